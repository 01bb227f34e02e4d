"""One metric by site, for every condition."""

from __future__ import annotations

import math
from typing import Any

from pymol.Qt import QtCore, QtGui

from foldlens.runs.curves import curves
from foldlens_pymol.panel.canvas import Align, SiteCanvas
from foldlens_pymol.view import View


class MetricPlot(SiteCanvas):
    def draw(self, painter: Any, view: View) -> None:
        painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
        lines, area = curves(view.run, self.subject), self.area
        values = [value for line in lines for _, value in line.points]
        values += [line.final for line in lines if line.final is not None]
        low = math.floor(4 * min([0, *values])) / 4
        high = math.ceil(4 * max([1, *values]) - 1e-6) / 4

        def point(index: int, value: float) -> Any:
            y = area.bottom() - (value - low) / (high - low) * area.height()
            return QtCore.QPointF(self.x_of(view, index), y)

        step = 0.25 * math.ceil((high - low) / 1.25)
        for multiple in range(math.ceil(low / step), math.floor(high / step) + 1):
            y = point(0, multiple * step).y()
            painter.setPen(self.ink(0.15))
            painter.drawLine(QtCore.QLineF(area.left(), y, area.right(), y))
            self.write(painter, area.left() - 3, y, f"{multiple * step:g}", Align.AlignRight)
        self.draw_site_axis(painter, view)
        for line in lines:
            colour = QtGui.QColor(line.colour)
            pen = QtGui.QPen(colour, 1.8)
            if line.dashes:
                pen.setDashPattern(list(line.dashes))
            painter.setPen(pen)
            points = [point(*entry) for entry in line.points]
            painter.drawPolyline(QtGui.QPolygonF(points))
            painter.setPen(colour)
            painter.setBrush(colour)
            for centre in points if line.dashes else ():
                painter.drawEllipse(centre, 1.5, 1.5)
            if line.final is not None:
                painter.drawEllipse(point(len(view.run.sites) - 1, line.final), 3, 3)
        solid = {line.label: line.colour for line in reversed(lines) if not line.dashes}
        self.draw_legend(painter, solid)
