"""What the drawn widgets share: the run that they show, the palette's colours, and a site axis."""

from __future__ import annotations

from typing import Any

import numpy as np
from pymol.Qt import QtCore, QtGui, QtWidgets

from foldlens.arrays import Array
from foldlens.runs.curves import site_ticks
from foldlens_pymol.view import View

Align = QtCore.Qt.AlignmentFlag

_SMALL_TEXT = 0.85


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def image_of(pixels: Array) -> Any:
    """From [rows, columns, 3] of bytes."""
    rows, columns, _ = pixels.shape
    data = np.ascontiguousarray(pixels, dtype=np.uint8).tobytes()
    return QtGui.QImage(data, columns, rows, 3 * columns, QtGui.QImage.Format.Format_RGB888).copy()


class Canvas(QtWidgets.QWidget):
    """Subclasses give `draw`. `subject` is the metric or the layer that the user chose."""

    def __init__(self) -> None:
        super().__init__()
        self.view: View | None = None
        self.subject, self.site = "", 0
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * _SMALL_TEXT)
        self.setFont(font)

    def follow(self, view: View | None, subject: str, site: int) -> None:
        self.view, self.subject, self.site = view, subject, site
        self.update()

    def draw(self, painter: Any, view: View) -> None:
        raise NotImplementedError

    def ink(self, opacity: float = 1) -> Any:
        colour = self.palette().color(QtGui.QPalette.ColorRole.Text)
        colour.setAlphaF(opacity)
        return colour

    @property
    def line_height(self) -> int:
        return int(self.fontMetrics().height())

    def write(
        self, painter: Any, x: float, y: float, text: str, align: Any = Align.AlignHCenter
    ) -> None:
        """Text that is centred on y, and starts, ends or is centred at x."""
        width = self.fontMetrics().horizontalAdvance(text) + 2
        left = (
            x - {Align.AlignLeft: 0, Align.AlignHCenter: width / 2, Align.AlignRight: width}[align]
        )
        painter.setPen(self.ink())
        box = QtCore.QRectF(left, y - self.line_height / 2, width, self.line_height)
        painter.drawText(box, Align.AlignCenter, text)

    def paintEvent(self, event: Any) -> None:
        painter = QtGui.QPainter(self)
        try:
            painter.fillRect(self.rect(), self.palette().color(QtGui.QPalette.ColorRole.Base))
            if self.view:
                self.draw(painter, self.view)
        finally:
            painter.end()


class SiteCanvas(Canvas):
    """Sites run along x, with a cursor at the current one. A click or a drag moves it."""

    chosen = QtCore.Signal(int, bool)  # the site's index, and whether the button was released

    @property
    def area(self) -> Any:
        """Leaves a line above for a legend, and room for both axes' labels."""
        line = self.line_height
        return QtCore.QRectF(self.rect()).adjusted(2.6 * line, 1.7 * line, -line, -1.3 * line)

    def x_of(self, view: View, index: float) -> float:
        return float(self.area.left() + (index + 0.5) * self.area.width() / len(view.run.sites))

    def draw_site_axis(self, painter: Any, view: View) -> None:
        area = self.area
        for tick in site_ticks(view.run, most=int(area.width() / 40)):
            y = area.bottom() + 0.65 * self.line_height
            self.write(painter, self.x_of(view, tick), y, view.run.sites[tick])
        if self.site < len(view.run.sites):
            x = self.x_of(view, self.site)
            painter.setPen(QtGui.QPen(self.ink(0.8), 1.5))
            painter.drawLine(QtCore.QLineF(x, area.top(), x, area.bottom()))

    def draw_legend(self, painter: Any, entries: dict[str, str]) -> None:
        """Colours by label, along the top."""
        x, y = 6.0, 0.8 * self.line_height
        for label, colour in entries.items():
            painter.fillRect(QtCore.QRectF(x, y - 4, 8, 8), QtGui.QColor(colour))
            self.write(painter, x + 10, y, label, Align.AlignLeft)
            x += 20 + self.fontMetrics().horizontalAdvance(label)

    def mousePressEvent(self, event: Any) -> None:
        self._choose(event, False)

    def mouseMoveEvent(self, event: Any) -> None:
        self._choose(event, False)

    def mouseReleaseEvent(self, event: Any) -> None:
        self._choose(event, True)

    def _choose(self, event: Any, settled: bool) -> None:
        if self.view:
            count = len(self.view.run.sites)
            index = int((event.pos().x() - self.area.left()) / self.area.width() * count)
            self.chosen.emit(min(max(index, 0), count - 1), settled)
