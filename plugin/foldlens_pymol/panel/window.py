"""The panel's window. It floats: docking breaks picking on some of Qt's OpenGL back ends."""

from __future__ import annotations

from pymol.Qt import QtCore, QtWidgets

from foldlens_pymol.main_thread import pymol_window
from foldlens_pymol.panel.anchors_tab import AnchorsTab
from foldlens_pymol.panel.controls import button, column, row, text_label
from foldlens_pymol.panel.export_tab import ExportTab
from foldlens_pymol.panel.input_tab import InputTab
from foldlens_pymol.panel.plots import Plots
from foldlens_pymol.panel.sequence_strip import SequenceStrip
from foldlens_pymol.panel.slider import SiteSlider
from foldlens_pymol.panel.view_tab import ViewTab
from foldlens_pymol.view import View
from foldlens_pymol.workspace import Workspace

_SIZE, _TABS_HEIGHT, _POLL_MILLISECONDS = (540, 700), 265, 40


def show_panel(workspace: Workspace) -> None:
    workspace.panel = workspace.panel or Panel(workspace)
    workspace.panel.show()
    workspace.panel.raise_()


class Panel(QtWidgets.QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(pymol_window(), QtCore.Qt.WindowType.Window)
        self._workspace, self._stale = workspace, True
        self._view: View | None = None
        self._site = -1
        self.input_tab, self.view_tab = InputTab(workspace), ViewTab(workspace)
        self.anchors_tab, self.export_tab = AnchorsTab(workspace), ExportTab(workspace)
        self.tabs = QtWidgets.QTabWidget()
        self.tabs.setMinimumHeight(_TABS_HEIGHT)
        for tab, title in (
            (self.input_tab, "Input"),
            (self.view_tab, "View"),
            (self.anchors_tab, "Anchors"),
            (self.export_tab, "Export"),
        ):
            self.tabs.addTab(tab, title)
        self.slider, self.plots, self.strip = SiteSlider(workspace), Plots(), SequenceStrip()
        self.plots.metrics.chosen.connect(self.slider.go)
        self.plots.deviations.chosen.connect(self.slider.go)
        self.strip.residues.clicked.connect(self._toggle)
        self.status = text_label()
        self._bar = QtWidgets.QProgressBar(maximumWidth=110)
        self.cancel = button("Cancel", lambda: workspace.perform("foldlens_cancel"))
        footer = row(self.status, self._bar, self.cancel)
        footer.setStretch(0, 1)
        layout = column(self, self.tabs, self.slider, self.plots, self.strip, footer)
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        self._place()

        # PyMOL signals nothing when its state changes or an object is deleted, so we look.
        workspace.listeners.append(self._mark_stale)
        self._clock = QtCore.QTimer(self, interval=_POLL_MILLISECONDS)
        self._clock.timeout.connect(self._follow)
        self._clock.start()

    def _place(self) -> None:
        """Beside PyMOL's window if there is room, and else over its right edge."""
        beside, screen = self.parent().frameGeometry(), self.parent().screen().availableGeometry()
        self.resize(_SIZE[0], min(_SIZE[1], screen.height() - 40))
        self.move(
            min(beside.right() + 4, screen.right() - _SIZE[0]), max(screen.top(), beside.top())
        )

    def _mark_stale(self) -> None:
        self._stale = True

    def _follow(self) -> None:
        cmd = self._workspace.cmd
        # Another thread may hold PyMOL's lock for long, as while it ray-traces.
        if not self.isVisible() or not cmd.lock_attempt():
            return
        try:
            self._workspace.follow_object_list()
            view = next(reversed(self._workspace.views.values()), None)
            site = max(cmd.get_state(), 1) - 1
            stale, self._stale = self._stale or view is not self._view, False
            if stale:
                self._refresh(view)
            if stale or site != self._site:
                self.slider.follow(view.run.sites if view else (), site)
                self.plots.follow(view, site)
            self._view, self._site = view, site
        finally:
            cmd.unlock(-1)

    def _refresh(self, view: View | None) -> None:
        title = f"foldlens: {view.name}, model {view.run.record.model}" if view else "foldlens"
        self.setWindowTitle(title)
        for widget in (self.slider, self.plots, self.strip):
            widget.setVisible(view is not None)
        for tab in (self.view_tab, self.anchors_tab):
            tab.setEnabled(view is not None)
        if view:
            self.view_tab.refresh(view)
            self.anchors_tab.refresh(view)
            if view is not self._view and self.tabs.currentWidget() is self.input_tab:
                self.tabs.setCurrentWidget(self.view_tab)
        self.strip.follow(view)
        self.export_tab.refresh()
        status = self._workspace.tasks.status
        self.status.setText(status.text)
        self.status.setStyleSheet("color: #e0442e; font-weight: bold" if status.failed else "")
        self._bar.setVisible(status.fraction is not None)
        self._bar.setValue(round(100 * (status.fraction or 0)))
        self.cancel.setEnabled(self._workspace.tasks.busy)

    def _toggle(self, token: int) -> None:
        if self._view:
            self._workspace.toggle_anchors(self._view, [token])
