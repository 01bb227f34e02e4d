"""Choose anchors, patch with them, and go back to sets already tried."""

from __future__ import annotations

from pymol.Qt import QtWidgets

from foldlens.runs.recovery import PatchReport, percent
from foldlens.spec.options import DEFAULT_FRACTION, STRATEGIES
from foldlens.spec.residues import format_residue_list
from foldlens_pymol.panel.controls import Choice, button, column, row, set_text, text_box
from foldlens_pymol.scene.wizard import AnchorWizard
from foldlens_pymol.view import View
from foldlens_pymol.workspace import Workspace

_HISTORY_COLUMNS = ("Set", "TM", "Gap", "Random TM", "Anchors")


class AnchorsTab(QtWidgets.QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, perform = workspace, workspace.perform_on_current
        self.pick = button(
            "Pick",
            lambda: perform("foldlens_pick", _on_or_off(self.pick)),
            "Toggle anchors by clicking residues in the viewer",
            checkable=True,
        )
        self.live = QtWidgets.QCheckBox("Live", toolTip="Patch again at every change")
        self.live.clicked.connect(lambda: perform("foldlens_live", _on_or_off(self.live)))
        self.undo = button("Undo", lambda: perform("foldlens_anchors", undo=True))
        self.clear = button("Clear", lambda: perform("foldlens_anchors", "none"))
        self.patch = button("Patch", lambda: perform("foldlens_patch", wait=False))
        confirm = button(
            "Confirm",
            lambda: perform("foldlens_confirm", wait=False),
            "Repeat on fresh seeds, against 20 random sets",
        )
        self.listed = QtWidgets.QLineEdit(placeholderText="3+5+10-20, or a selection; then Enter")
        self.listed.returnPressed.connect(self._set_listed)
        self._strategy = Choice({name: name for name in STRATEGIES}, lambda _: None)
        self._amount = QtWidgets.QSpinBox(maximum=9999, value=round(100 * DEFAULT_FRACTION))
        self._unit = Choice({"fraction": "% of residues", "count": "residues"}, lambda _: None)
        self.select = button("Select", self._select)
        self.report = text_box()
        self.history = QtWidgets.QTreeWidget(rootIsDecorated=False)
        self.history.setHeaderLabels(_HISTORY_COLUMNS)
        self.history.header().setSectionResizeMode(
            QtWidgets.QHeaderView.ResizeMode.ResizeToContents
        )
        self.history.setToolTip("Double-click a set to bring it back")
        self.history.itemActivated.connect(
            lambda item: perform("foldlens_history", item.text(0), wait=False)
        )
        self._listed_history: tuple[PatchReport, ...] = ()
        results = QtWidgets.QTabWidget(tabPosition=QtWidgets.QTabWidget.TabPosition.South)
        results.setDocumentMode(True)
        results.setSizePolicy(self.report.sizePolicy())
        results.addTab(self.report, "Result")
        results.addTab(self.history, "History")
        column(
            self,
            row(self.pick, self.listed, self.undo, self.clear),
            row(self._strategy, self._amount, self._unit, self.select, None),
            results,
            row(self.live, None, confirm, self.patch),
        )

    def refresh(self, view: View) -> None:
        residues, patch = view.run.record.residues, view.run.patch
        self.pick.setChecked(isinstance(self._workspace.cmd.get_wizard(), AnchorWizard))
        self.live.setChecked(view.choices.live)
        self.undo.setEnabled(bool(view.earlier_anchors))
        if not self.listed.isModified():
            self.listed.setText(format_residue_list(view.anchors, residues) if view.anchors else "")
            self.listed.setCursorPosition(0)
        lines = patch.lines() if patch else ["Choose anchors, then press Patch."]
        if patch and patch.anchors != view.anchors:
            lines.insert(0, "These results are of the earlier set; press Patch for the new one.")
        set_text(self.report, "\n".join(lines))
        if view.choices.history is not self._listed_history:
            self._listed_history = view.choices.history
            self.history.clear()
            for number, report in enumerate(view.choices.history, start=1):
                cells = [
                    str(number),
                    f"{report.recovery.tm:.2f}",
                    percent(report.recovery.gap_recovered),
                    ", ".join(f"{control.tm:.2f}" for control in report.controls),
                    f"{len(report.anchors)}: {format_residue_list(report.anchors, residues)}",
                ]
                self.history.insertTopLevelItem(0, QtWidgets.QTreeWidgetItem(cells))

    def _set_listed(self) -> None:
        self.listed.setModified(False)
        self._workspace.perform_on_current("foldlens_anchors", self.listed.text().strip() or "none")

    def _select(self) -> None:
        amount = self._amount.value()
        size = {"fraction": amount / 100} if self._unit.value == "fraction" else {"count": amount}
        self._workspace.perform_on_current("foldlens_anchors", select=self._strategy.value, **size)


def _on_or_off(control: QtWidgets.QAbstractButton) -> str:
    return "on" if control.isChecked() else "off"
