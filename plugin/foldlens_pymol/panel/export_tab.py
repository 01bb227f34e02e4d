"""Export the current run, and show the commands that the panel has run."""

from __future__ import annotations

from pathlib import Path

from pymol.Qt import QtWidgets

from foldlens_pymol.commands.exporting import EXPORTS
from foldlens_pymol.panel.controls import button, column, row, text_box
from foldlens_pymol.tasks import Status
from foldlens_pymol.workspace import Workspace


class ExportTab(QtWidgets.QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._logged = workspace, 0
        self._parts = {part: QtWidgets.QCheckBox(part, checked=True) for part in EXPORTS}
        self._sites = QtWidgets.QLineEdit(placeholderText="evenly spaced, or as in B+4+8+final")
        self._log = text_box()
        self._log.setPlaceholderText("Every button's command appears here.")
        column(
            self,
            row(*self._parts.values(), None),
            row("Strip of", self._sites, button("Export…", self._export)),
            self._log,
            row(None, button("Save commands as .pml…", self._save_log)),
        )

    def refresh(self) -> None:
        for line in self._workspace.log[self._logged :]:
            self._log.appendPlainText(line)
        self._logged = len(self._workspace.log)

    def _export(self) -> None:
        what = "+".join(part for part, box in self._parts.items() if box.isChecked())
        if folder := QtWidgets.QFileDialog.getExistingDirectory(self, "Export into"):
            sites = self._sites.text().strip() or None
            self._workspace.perform_on_current(
                "foldlens_export", folder, what, sites=sites, wait=False
            )

    def _save_log(self) -> None:
        if path := QtWidgets.QFileDialog.getSaveFileName(self, "Script", "foldlens.pml", "*.pml")[
            0
        ]:
            try:
                Path(path).write_text(self._workspace.script(), encoding="utf-8")
            except OSError as error:
                text = f"Cannot write {path} ({error.strerror}); choose another place."
                self._workspace.tasks.set_status(Status(text, failed=True))
