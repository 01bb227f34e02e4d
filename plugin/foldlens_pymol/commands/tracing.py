"""Commands that start, open and stop runs."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

import foldlens
from foldlens.runs.folder import check_destination, keep_run, open_run, save_run
from foldlens.runs.run import Assembly
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import TraceOptions, parse_options
from foldlens.spec.requests import Notice, Protein, TraceRequest
from foldlens.spec.upload import Upload
from foldlens_pymol.commands.arguments import flag, layout_name, run_name, with_absolute_paths
from foldlens_pymol.main_thread import pymol_window
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.residues import protein_of, sequence_file, structure_of
from foldlens_pymol.scene import stage
from foldlens_pymol.tasks import Task
from foldlens_pymol.view import OVERLAY, SIDE_BY_SIDE, View
from foldlens_pymol.workspace import Workspace

DEMO_ALIGNMENT = Path(foldlens.__file__).parent / "demo" / "chey.a3m"


def foldlens_trace(
    workspace: Workspace,
    source: object,
    name: object = None,
    model: object = None,
    reference: object = None,
    *,
    out: object = None,
    layout: object = OVERLAY,
    wait: object = True,
    **options: object,
) -> None:
    """DESCRIPTION

        Run a protein through the network with and without its alignment, and load
        NAME_msa and NAME_no_msa with a state for each site and the prediction last.

    USAGE

        foldlens_trace source [, name [, model [, reference ]]] [, option=value ...]

    ARGUMENTS

        source: an A3M or FASTA file, a sequence in capitals, or a loaded chain
        name: what the objects' names start with; the file's name by default
        reference: an object or selection to colour and score against
        out: a new folder for the run; by default it is kept in foldlens's data folder
        layout: overlay or side
        wait: 0 returns at once, while the run goes on
        {trace_options}
    """
    request = trace_request(workspace.cmd, source, reference, model=model, **options)
    label = run_name(name, request.protein.source.name.partition(".")[0])
    arrangement, folder = layout_name(layout), Path(str(out)).expanduser() if out else None
    stage.check_names(workspace.cmd, label)
    if folder:
        check_destination(folder)

    def work(task: Task) -> None:
        assembly = Assembly(request.protein.source)
        for event in task.events(request):
            assembly.add(event)
            if isinstance(event, Notice):
                print(f" foldlens: {event.text}")
        run = assembly.run
        task.report("saving", 1)
        try:
            if folder:
                save_run(run, folder)
            print(f" foldlens: Saved the run in {folder or keep_run(run, label)}")
        finally:  # a full disk must not cost the result
            _show(workspace, task, View.of(label, run, arrangement))

    workspace.tasks.start(work, flag("wait", wait), key=f"open {label}")


def trace_request(cmd: Cmd, source: object, reference: object, **options: object) -> TraceRequest:
    parsed = with_absolute_paths(parse_options(TraceOptions, options))
    structure = structure_of(cmd, str(reference)) if reference else None
    return TraceRequest(replace(_protein(cmd, str(source)), reference=structure), parsed)


def _protein(cmd: Cmd, source: str) -> Protein:
    if source in cmd.get_names("all"):
        return protein_of(cmd, source)
    if re.fullmatch(r"[A-Z\s]+", source) and not _is_file(source):
        return Protein(sequence_file("sequence", "".join(source.split())))
    if _is_file(source) or re.search(r"\.(?!protein$)\w+$", source):
        return Protein(Upload.read(Path(source).expanduser()))
    return protein_of(cmd, source)


def _is_file(text: str) -> bool:
    try:
        return Path(text).expanduser().is_file()
    except OSError:  # a sequence is often too long to be a file's name
        return False


def _show(workspace: Workspace, task: Task, view: View) -> None:
    for layer in view.shown:
        view.drawing(layer)  # here, so that the window's thread need only load it
    task.on_main(lambda: workspace.open(view))
    for line in view.run.summary():
        print(f" foldlens: {line}")


def foldlens_open(
    workspace: Workspace,
    folder: object,
    name: object = None,
    *,
    layout: object = OVERLAY,
    wait: object = True,
) -> None:
    """DESCRIPTION

        Load a saved run. It needs no engine.

    USAGE

        foldlens_open folder [, name ] [, layout=overlay|side ]
    """
    path, arrangement = Path(str(folder)).expanduser().absolute(), layout_name(layout)

    def work(task: Task) -> None:
        run = open_run(path)
        for notice in run.record.notices:
            print(f" foldlens: {notice}")
        label = run_name(name, run.record.input.name.partition(".")[0])
        _show(workspace, task, View.of(label, run, arrangement))

    workspace.tasks.start(work, flag("wait", wait))


def foldlens_demo(workspace: Workspace, out: object = None, *, wait: object = True) -> None:
    """DESCRIPTION

        Trace CheY, a 126-residue signalling protein, with the bundled mini model. The
        run is named chey.

    USAGE

        foldlens_demo [ out ]

    ARGUMENTS

        out: a folder in which to save a picture and a session
    """
    if out and not flag("wait", wait):
        raise FoldlensError("The demo can be saved only once it has run; leave out wait=0.")
    if pymol_window():
        workspace.call("foldlens")
    foldlens_trace(workspace, DEMO_ALIGNMENT, "chey", "mini", layout=SIDE_BY_SIDE, wait=wait)
    if out:
        workspace.call("foldlens_export", "chey", out, "strip")
        session = Path(str(out)).expanduser() / "demo.pse"
        workspace.cmd.save(str(session))
        print(f" foldlens: Wrote {session}")


def foldlens_cancel(workspace: Workspace) -> None:
    """DESCRIPTION

        Stop whatever foldlens is computing. Results already shown stay.

    USAGE

        foldlens_cancel
    """
    workspace.tasks.cancel()
