"""The sequence, with each column's conservation and coverage. A click toggles an anchor."""

from __future__ import annotations

import math
from typing import Any

from pymol.Qt import QtCore, QtGui, QtWidgets

from foldlens_pymol.panel.canvas import Align, Canvas
from foldlens_pymol.panel.controls import row
from foldlens_pymol.scene.states import ANCHOR_COLOUR
from foldlens_pymol.view import View

_MOST_ENTROPY = math.log2(20)
_ROWS = ("conserved", "coverage", "anchors", "")
_CONSERVATION_COLOUR, _COVERAGE_COLOUR = "#1f8ad0", "#999999"


class _RowTitles(Canvas):
    def draw(self, painter: Any, view: View) -> None:
        for index, title in enumerate(_ROWS):
            self.write(painter, 2, (index + 0.5) * self.line_height, title, Align.AlignLeft)


class Residues(Canvas):
    clicked = QtCore.Signal(int)  # the token

    @property
    def cell(self) -> int:
        return int(self.fontMetrics().horizontalAdvance("W"))

    def draw(self, painter: Any, view: View) -> None:
        record, line, cell = view.run.record, self.line_height, self.cell
        visible, anchors = self.visibleRegion().boundingRect(), set(view.anchors)
        first, last = max(visible.left() // cell - 2, 0), visible.right() // cell + 3
        for token, residue in enumerate(record.residues[first:last], start=first):
            x = token * cell
            bars = (
                (1 - record.input.entropy[token] / _MOST_ENTROPY, _CONSERVATION_COLOUR),
                (record.input.coverage[token], _COVERAGE_COLOUR),
            )
            for index, (share, colour) in enumerate(bars, start=1):
                height = share * (line - 2)
                bar = QtCore.QRectF(x, index * line - height, cell - 1, height)
                painter.fillRect(bar, QtGui.QColor(colour))
            box = QtCore.QRectF(x, 2 * line + 1, cell, line)
            if token in anchors:
                painter.fillRect(box, QtGui.QColor(ANCHOR_COLOUR))
            painter.setPen(QtGui.QColor("white") if token in anchors else self.ink())
            painter.drawText(box, Align.AlignCenter, residue.letter)
            if residue.number % 10 == 0 and not residue.insertion:
                self.write(painter, x + cell / 2, 3.5 * line, residue.label)

    def mousePressEvent(self, event: Any) -> None:
        token = event.pos().x() // self.cell
        if self.view and token < len(self.view.run.record.residues):
            self.clicked.emit(token)


class SequenceStrip(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._titles, self.residues = _RowTitles(), Residues()
        self._titles.setFixedWidth(self._titles.fontMetrics().horizontalAdvance(_ROWS[0]) + 10)
        scroll = QtWidgets.QScrollArea(frameShape=QtWidgets.QFrame.Shape.NoFrame)
        scroll.setWidget(self.residues)
        scroll.setWidgetResizable(True)
        scroll.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setLayout(row(self._titles, scroll))
        self.layout().setContentsMargins(0, 0, 0, 0)
        self.layout().setSpacing(0)
        bar = scroll.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(len(_ROWS) * self.residues.line_height + bar)

    def follow(self, view: View | None) -> None:
        length = len(view.run.record.residues) if view else 0
        self.residues.setMinimumWidth(length * self.residues.cell)
        for canvas in (self._titles, self.residues):
            canvas.follow(view, "", 0)
