"""Choose what the viewer shows of the current run, and what its colours measure."""

from __future__ import annotations

from pymol.Qt import QtCore, QtWidgets

from foldlens.spec.residues import format_residue_list
from foldlens_pymol.panel.controls import Choice, button, column, row, set_text, text_box
from foldlens_pymol.scene.colouring import DEVIATION, LDDT
from foldlens_pymol.scene.drawing import layers
from foldlens_pymol.view import OVERLAY, SIDE_BY_SIDE, View
from foldlens_pymol.workspace import Workspace

_CHECKED, _UNCHECKED = QtCore.Qt.CheckState.Checked, QtCore.Qt.CheckState.Unchecked


class ViewTab(QtWidgets.QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._run = Choice({}, lambda name: workspace.perform("foldlens_show", name))
        self.arrangement = Choice(
            {SIDE_BY_SIDE: "side by side", OVERLAY: "overlaid"},
            lambda layout: self._perform("foldlens_show", layout=layout),
        )
        self.measure = Choice(
            {DEVIATION: "distance", LDDT: "lDDT"},
            lambda measure: self._perform("foldlens_color", measure),
        )
        self._against = Choice({}, self._colour_against)
        self._fit = QtWidgets.QLineEdit(placeholderText="all residues, or numbers or a selection")
        self._fit.returnPressed.connect(self._superpose)
        self.layers = QtWidgets.QListWidget(maximumWidth=150)
        self.layers.setSizePolicy(text_box().sizePolicy())
        self.layers.itemChanged.connect(self._show_checked)
        self._about = text_box()
        column(
            self,
            row("Run", self._run, "Show", self.arrangement, None),
            row(self.layers, self._about),
            row("Colour by", self.measure, "against", self._against, None),
            row("Superpose on", self._fit, button("Apply", self._superpose)),
        )

    def refresh(self, view: View) -> None:
        colouring, record = view.choices.colouring, view.run.record
        self._run.offer({name: name for name in sorted(self._workspace.views)})
        self._run.choose(view.name)
        self.arrangement.choose(view.choices.layout)
        self.measure.choose(colouring.measure)
        targets: dict[str | None, str] = {"prediction": "prediction"}
        if record.reference:
            targets["reference"] = record.reference.structure.name
        chosen: str | None = "reference" if colouring.against else "prediction"
        if colouring.against and colouring.against != record.reference:
            chosen, targets[None] = None, colouring.against.structure.name
        self._against.offer(targets)
        self._against.choose(chosen)
        if not self._fit.hasFocus():
            self._fit.setText(
                format_residue_list(colouring.fit, record.residues) if colouring.fit else ""
            )
        set_text(self._about, "\n".join([*view.run.final_scores(), *record.notices]))

        self.layers.blockSignals(True)
        names = list(layers(view.run))
        if names != [item.text() for item in self._items()]:
            self.layers.clear()
            self.layers.addItems(names)
        for item in self._items():
            item.setCheckState(_CHECKED if item.text() in view.shown else _UNCHECKED)
        self.layers.blockSignals(False)

    def _items(self) -> list[QtWidgets.QListWidgetItem]:
        return [self.layers.item(index) for index in range(self.layers.count())]

    def _perform(self, command: str, *arguments: object, **options: object) -> None:
        self._workspace.perform_on_current(command, *arguments, **options)

    def _show_checked(self) -> None:
        checked = [item.text() for item in self._items() if item.checkState() == _CHECKED]
        self._perform("foldlens_show", "+".join(checked) or None)

    def _colour_against(self, target: str | None) -> None:
        self._perform("foldlens_color", against=target)

    def _superpose(self) -> None:
        self._perform("foldlens_color", fit=self._fit.text().strip() or "all")
