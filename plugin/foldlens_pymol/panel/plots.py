"""The three plots, of which one is shown, with the choice of what it shows."""

from __future__ import annotations

from pymol.Qt import QtWidgets

from foldlens.runs.curves import metrics_of
from foldlens_pymol.panel.controls import Choice, column, row, text_label
from foldlens_pymol.panel.maps import DeviationMap, DistanceMaps
from foldlens_pymol.panel.metric_plot import MetricPlot
from foldlens_pymol.scene.drawing import layers
from foldlens_pymol.view import View


class Plots(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.metrics, self.deviations = MetricPlot(), DeviationMap()
        self._view: View | None = None
        self._site = 0
        self._stack = QtWidgets.QStackedWidget(minimumHeight=150)
        titles = {self.metrics: "Metric by site", DistanceMaps(): "Distance map"}
        titles[self.deviations] = "Residue by site"
        for canvas in titles:
            self._stack.addWidget(canvas)
        self.kind, self.subject = Choice(titles, self._redraw), Choice({}, self._redraw)
        self.kind.setMinimumContentsLength(13)
        self.subject.setMinimumContentsLength(26)
        self._caption = text_label()
        self._caption.setFont(self.metrics.font())
        layout = column(self, row(self.kind, self.subject, None), self._stack, self._caption)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(1, 1)

    def follow(self, view: View | None, site: int) -> None:
        self._view, self._site = view, site
        self._redraw()

    def _redraw(self, *_: object) -> None:
        view, canvas = self._view, self.kind.value
        subjects = {}
        if view:
            names = {layer: view.object_name(layer) for layer in layers(view.run)}
            subjects = metrics_of(view.run) if canvas is self.metrics else names
        self.subject.offer(subjects)
        self._stack.setCurrentWidget(canvas)
        canvas.follow(view, self.subject.value, self._site)
        self._caption.setText(self._describe(view) if view else "")

    def _describe(self, view: View) -> str:
        record = view.run.record
        if self.kind.value is self.deviations:
            return f"Model {record.model}. {view.choices.colouring.title(view.run)}."
        against = record.reference_title if self.subject.value == "tm_reference" else None
        text = f"Model {record.model}, against {against or record.standard_title}."
        if self.kind.value is self.metrics:
            text += f" Lines: {record.readout}"
            others = {readout for _, readout in layers(view.run).values()} - {record.readout}
            styles = {"diffusion": "dashed", "distogram": "dotted"}
            text += "".join(f"; {styles[readout]}: {readout}" for readout in sorted(others)) + "."
        return text
