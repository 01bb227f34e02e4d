"""Commands that choose anchors."""

from __future__ import annotations

from dataclasses import replace

from foldlens.runs.anchor_choice import choose_anchors
from foldlens.runs.recovery import counted
from foldlens.spec.options import PatchOptions, parse_options
from foldlens.spec.residues import format_residue_list
from foldlens_pymol.commands.arguments import flag
from foldlens_pymol.residues import tokens_of
from foldlens_pymol.scene.wizard import AnchorWizard
from foldlens_pymol.view import View
from foldlens_pymol.workspace import Workspace


def foldlens_anchors(
    workspace: Workspace,
    name: object = None,
    selection: object = None,
    *,
    select: object = None,
    count: object = None,
    fraction: object = None,
    undo: object = False,
) -> str:
    """DESCRIPTION

        Set a run's anchors and mark them in every state; with only a name, list them.
        In live mode the patch then runs again.

    USAGE

        foldlens_anchors name, selection
        foldlens_anchors name, select=contact|conserved|random [, count=N | fraction=F ]
        foldlens_anchors name, undo=1

    ARGUMENTS

        selection: residue numbers as in 3+5+10-20; none; or any selection on the run's
            objects or on another structure of the protein
    """
    view = workspace.view(name)
    before = view.choices.anchors
    if flag("undo", undo):
        view.undo_anchors()
    elif any(value is not None for value in (selection, select, count, fraction)):
        given = {"anchors": selection, "select": select, "count": count, "fraction": fraction}
        choose(workspace, view, parse_options(PatchOptions, given))
    listed = format_residue_list(view.anchors, view.run.record.residues)
    print(f" foldlens: {counted(view.anchors)}: {listed}")
    if view.choices.anchors != before:
        workspace.present(view)
        workspace.cmd.refresh_wizard()
        if view.choices.live:
            workspace.perform("foldlens_patch", view.name, wait=False)
    return listed


def choose(workspace: Workspace, view: View, options: PatchOptions) -> None:
    """Give the view the anchors that the options list, as a selection, or ask for by strategy."""
    record = view.run.record
    if options.anchors is not None:
        tokens = tokens_of(workspace.cmd, options.anchors, record.residues, view.structure_names)
        options = replace(options, anchors=format_residue_list(tokens, record.residues))
    view.set_anchors(choose_anchors(options, record, view.run.standard), options.strategy)


def foldlens_pick(workspace: Workspace, name: object = None, state: object = True) -> None:
    """DESCRIPTION

        Toggle anchors by clicking residues: on any of the run's objects, in any state,
        or on your own structure of the protein.

    USAGE

        foldlens_pick [ name [, on|off ]]
    """
    cmd, view = workspace.cmd, workspace.view(name)
    picking = flag("state", state)
    if isinstance(cmd.get_wizard(), AnchorWizard):
        cmd.set_wizard()
    if picking:
        cmd.set_wizard(AnchorWizard(workspace, view.name))
    workspace.changed()


def foldlens_live(workspace: Workspace, name: object = None, state: object = True) -> None:
    """DESCRIPTION

        In live mode every change of the anchors runs the patch again, and cancels the
        run before it.

    USAGE

        foldlens_live [ name [, on|off ]]
    """
    view = workspace.view(name)
    view.choices = replace(view.choices, live=flag("state", state))
    workspace.cmd.refresh_wizard()
    workspace.changed()
