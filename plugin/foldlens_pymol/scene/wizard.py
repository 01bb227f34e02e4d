"""Toggle anchors by clicking residues."""

from __future__ import annotations

from typing import Any

from pymol.wizard import Wizard

from foldlens.spec.errors import FoldlensError
from foldlens_pymol.residues import tokens_of
from foldlens_pymol.workspace import Workspace

_TITLE, _BUTTON, _RESIDUES = 1, 2, 1


class AnchorWizard(Wizard):
    """A click selects atoms of one state, so it is turned into a residue's identity at once."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace.cmd)
        self._workspace, self.name, self._complaint = workspace, name, ""
        self._users_mode = self.cmd.get_setting_int("mouse_selection_mode")
        self.cmd.set("mouse_selection_mode", _RESIDUES)
        self.cmd.deselect()  # or the click would add to the active selection

    def cleanup(self) -> None:
        self.cmd.set("mouse_selection_mode", self._users_mode)
        self._workspace.changed()

    def __reduce__(self) -> tuple[Any, ...]:
        """Sessions pickle their wizards, and must open without the plugin."""
        return Wizard, ()

    def get_prompt(self) -> list[str]:
        return [self._complaint or "Click a residue to make it an anchor, or to release it."]

    def get_panel(self) -> list[list[object]]:
        view = self._workspace.views.get(self.name)
        count, live = (len(view.anchors), view.choices.live) if view else (0, False)
        return [
            [_TITLE, f"Anchors: {count}", ""],
            [_BUTTON, "Patch", "cmd.get_wizard().perform('foldlens_patch', wait=0)"],
            [
                _BUTTON,
                f"Live: {'on' if live else 'off'}",
                f"cmd.get_wizard().perform('foldlens_live', {int(not live)})",
            ],
            [_BUTTON, "Undo", "cmd.get_wizard().perform('foldlens_anchors', undo=1)"],
            [_BUTTON, "Clear", "cmd.get_wizard().perform('foldlens_anchors', 'none')"],
            [_BUTTON, "Done", "cmd.set_wizard()"],
        ]

    def do_select(self, selection: str) -> None:
        self._toggle(selection)
        self.cmd.delete(selection)

    def do_pick(self, bond: int) -> None:
        self._toggle("pk1")
        self.cmd.unpick()

    def perform(self, command: str, *arguments: object, **options: object) -> None:
        self._workspace.perform(command, self.name, *arguments, **options)

    def _toggle(self, selection: str) -> None:
        self._complaint = ""
        try:
            view = self._workspace.view(self.name)
            tokens = tokens_of(self.cmd, selection, view.run.record.residues, view.structure_names)
        except FoldlensError:
            self._complaint = f"That residue is not part of {self.name}'s protein."
        else:
            self._workspace.toggle_anchors(view, tokens)
        self.cmd.refresh_wizard()
