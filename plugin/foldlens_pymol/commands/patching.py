"""Commands that run the network with anchors."""

from __future__ import annotations

from dataclasses import fields, replace
from functools import partial
from pathlib import Path

from foldlens.runs.conditions import PATCHED, Condition
from foldlens.runs.folder import check_destination, save_run
from foldlens.runs.recovery import PatchReport, counted, percent
from foldlens.runs.run import Assembly, Run
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import (
    CONFIRMING_SEEDS,
    PatchOptions,
    TraceOptions,
    parse_options,
    parse_value,
)
from foldlens.spec.requests import PatchRequest
from foldlens.spec.residues import format_residue_list
from foldlens_pymol.commands.anchoring import choose
from foldlens_pymol.commands.arguments import flag, with_absolute_paths
from foldlens_pymol.scene import camera, stage
from foldlens_pymol.tasks import Task
from foldlens_pymol.view import SIDE_BY_SIDE, View
from foldlens_pymol.workspace import Workspace


def foldlens_patch(
    workspace: Workspace,
    name: object = None,
    anchors: object = None,
    *,
    out: object = None,
    wait: object = True,
    **options: object,
) -> None:
    """DESCRIPTION

        Take the no-MSA pass at checkpoint B, give the anchors' rows and columns their
        full-MSA values, and run on. Loads NAME_patched. The anchors are the run's own
        unless given here; if none were ever chosen, they are selected by contacts.

    USAGE

        foldlens_patch [ name [, anchors ]] [, option=value ...]

    ARGUMENTS

        {patch_options}
        model, device: where the trace's weight file is now, and where to run
        out: a new folder in which to save the patched run
        wait: 0 returns at once, while the run goes on
    """
    view, waiting = workspace.view(name), flag("wait", wait)
    record = view.run.record
    inherited = {option.name for option in fields(TraceOptions)} - {"model", "device"}
    if fixed := sorted(inherited & set(options)):
        raise FoldlensError(f"A patch keeps the {fixed[0]} of its trace; trace again to change it.")
    # The weights stay pinned by their hash, so `model` can only say where the file is now.
    given = {**record.options_to_repeat(), "anchors": anchors, **options}
    asked = with_absolute_paths(parse_options(PatchOptions, given))
    folder = Path(str(out)).expanduser().absolute() if out else None
    if folder:
        check_destination(folder)
    stage.check_names(workspace.cmd, view.name)
    choice = (asked.anchors, asked.select, asked.count, asked.fraction)
    if view.choices.anchors is None or any(value is not None for value in choice):
        choose(workspace, view, asked)
        workspace.present(view)
    listed = format_residue_list(view.anchors, record.residues)
    settings = replace(asked, anchors=listed, select=None, count=None, fraction=None)
    request, strategy = PatchRequest(view.run.protein, settings), view.choices.chosen_by

    def work(task: Task) -> None:
        assembly = Assembly(request.protein.source)
        for event in task.events(request):
            if isinstance(event, PatchReport):
                event = replace(event, chosen_by=strategy)
            assembly.add(event)
            if isinstance(event, (Condition, PatchReport)) and PATCHED in assembly.run.conditions:
                task.on_main(partial(_update, workspace, view, assembly.run))
        task.on_main(partial(stage.load_other_readouts, workspace.cmd, view))
        if folder:
            save_run(assembly.run, folder)
        for line in assembly.run.summary():
            print(f" foldlens: {line}")

    workspace.tasks.start(work, waiting, key=f"patch {view.name}")


def _update(workspace: Workspace, view: View, run: Run) -> None:
    if workspace.views.get(view.name) is not view:
        raise FoldlensError(f"{view.name} was deleted during its patch; open it again.")
    workspace.follow_object_list()
    first = PATCHED not in view.loaded
    view.adopt(run)
    if stage.is_current(view):
        workspace.changed()
        return
    workspace.present(view)
    if first and view.choices.layout == SIDE_BY_SIDE:
        camera.frame(workspace.cmd, view)


def foldlens_confirm(
    workspace: Workspace, name: object = None, seeds: object = CONFIRMING_SEEDS, **options: object
) -> None:
    """DESCRIPTION

        Patch, then repeat the anchors on fresh seeds. Reports the interval of their
        effect, and their rank among 20 random sets, contiguous ones if they are.

    USAGE

        foldlens_confirm [ name [, seeds ]] [, any option of foldlens_patch ]
    """
    workspace.call("foldlens_patch", name, **{**options, "confirm": seeds})


def foldlens_history(
    workspace: Workspace, name: object = None, restore: object = None, *, wait: object = True
) -> None:
    """DESCRIPTION

        List the anchor sets tried, with their scores, or bring one back.

    USAGE

        foldlens_history [ name [, restore ]]

    ARGUMENTS

        restore: the number of the set to patch with again
    """
    view = workspace.view(name)
    history = view.choices.history
    if restore is None:
        for number, report in enumerate(history, start=1):
            listed = format_residue_list(report.anchors, view.run.record.residues)
            scores = f"TM {report.recovery.tm:.2f}, gap {percent(report.recovery.gap_recovered)}"
            print(f" foldlens: {number}. {counted(report.anchors)}, {scores}: {listed}")
        return
    number = parse_value("restore", int, restore)
    if not 1 <= number <= len(history):
        raise FoldlensError(f"There is no set {number}; foldlens_history lists {len(history)}.")
    view.set_anchors(history[number - 1].anchors, history[number - 1].chosen_by)
    workspace.present(view)
    foldlens_patch(workspace, view.name, wait=wait)
