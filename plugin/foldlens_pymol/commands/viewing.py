"""Commands that change how an open run is seen. None needs the engine."""

from __future__ import annotations

from dataclasses import replace

from foldlens.runs.reference import Reference, match_reference
from foldlens.spec.errors import FoldlensError
from foldlens.spec.sites import parse_place
from foldlens_pymol.commands.arguments import choices, flag, layout_name
from foldlens_pymol.main_thread import pymol_window
from foldlens_pymol.residues import structure_of, tokens_of
from foldlens_pymol.scene import camera
from foldlens_pymol.scene.drawing import layers
from foldlens_pymol.view import View
from foldlens_pymol.workspace import Workspace


def foldlens(workspace: Workspace) -> None:
    """DESCRIPTION

        Open the foldlens panel. Each of its buttons logs the command that it runs.

    USAGE

        foldlens
    """
    if not pymol_window():
        print(" foldlens: PyMOL has no window, so the panel stays closed.")
        return
    from foldlens_pymol.panel.window import show_panel

    opened = workspace.tasks.main_thread.post(lambda: show_panel(workspace))
    if opened.done():
        opened.result()


def foldlens_goto(workspace: Workspace, site: object, name: object = None) -> None:
    """DESCRIPTION

        Go to a site by its name.

    USAGE

        foldlens_goto site [, name ]

    ARGUMENTS

        site: A, B, a block's number from 0, or final
        name: the run; the current one by default
    """
    sites = workspace.view(name).run.sites
    camera.go_to_state(workspace.cmd, sites.index(parse_place(str(site), sites)) + 1)


def foldlens_play(workspace: Workspace, state: object = True) -> None:
    """DESCRIPTION

        Step through the current run's sites, four a second, while the panel is open.

    USAGE

        foldlens_play [ on|off ]
    """
    workspace.playing = flag("state", state)
    workspace.changed()


def foldlens_show(
    workspace: Workspace, name: object = None, what: object = None, layout: object = None
) -> None:
    """DESCRIPTION

        Make a run the current one, and choose which of its objects are shown, and how.

    USAGE

        foldlens_show [ name [, what [, layout ]]]

    ARGUMENTS

        what: ends of object names, as in msa+patched+random_1+msa_diffusion, or all
        layout: overlay, or side for side by side. Do not measure between objects that
            stand side by side.
    """
    view = workspace.view(name)
    shown = tuple(choices(what, list(layers(view.run)), "object")) if what else view.choices.shown
    arrangement = layout_name(layout or view.choices.layout)
    view.choices = replace(view.choices, shown=shown, layout=arrangement)
    camera.line_up(workspace.cmd, view)
    workspace.present(view)
    camera.frame(workspace.cmd, view)


def foldlens_color(
    workspace: Workspace,
    name: object = None,
    measure: object = None,
    against: object = None,
    fit: object = None,
) -> None:
    """DESCRIPTION

        Change what the colours measure, or the residues that states are superposed on.
        What is not given stays as it is. No score changes.

    USAGE

        foldlens_color [ name [, measure [, against [, fit ]]]]

    ARGUMENTS

        measure: deviation, the distance after superposition; or lddt, which needs no
            superposition and so suits proteins with hinges
        against: prediction; reference, the one that the run was made with; or any
            object or selection of the same protein
        fit: residue numbers or a selection to superpose on, or all
    """
    cmd, view = workspace.cmd, workspace.view(name)
    old, residues = view.choices.colouring, view.run.record.residues
    fitted = None if fit else old.fit
    if fit and fit != "all":
        fitted = tokens_of(cmd, str(fit), residues, view.structure_names)
    target = _target(workspace, view, str(against)) if against else old.against
    new = replace(old, measure=str(measure or old.measure), against=target, fit=fitted)
    view.choices = replace(view.choices, colouring=new)
    workspace.present(view)
    if new.against != old.against:
        camera.frame(cmd, view)


def _target(workspace: Workspace, view: View, against: str) -> Reference | None:
    record = view.run.record
    if against == "prediction":
        return None
    if against == "reference" and record.reference:
        return record.reference
    if against == "reference" and against not in workspace.cmd.get_names("all"):
        raise FoldlensError(f"{view.name} was made without a reference; name an object instead.")
    reference = match_reference(structure_of(workspace.cmd, against), record.sequence)
    print(f" foldlens: {reference.describe(record.sequence)}")
    return reference
