"""The site slider. PyMOL's state is the one truth, and the slider follows it."""

from __future__ import annotations

from pymol.Qt import QtCore, QtWidgets

from foldlens.spec.sites import describe
from foldlens_pymol.panel.controls import button, row
from foldlens_pymol.workspace import Workspace

_PLAY_MILLISECONDS = 250


class SiteSlider(QtWidgets.QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._sites: tuple[str, ...] = ()
        self.play = button("Play", self._play_or_stop)
        self.slider = QtWidgets.QSlider(QtCore.Qt.Orientation.Horizontal, pageStep=1)
        self.slider.valueChanged.connect(
            lambda index: self.go(index, not self.slider.isSliderDown())
        )
        self.slider.sliderReleased.connect(lambda: self.go(self.slider.value(), True))
        self.title = QtWidgets.QLabel()
        self.title.setMinimumWidth(self.fontMetrics().horizontalAdvance("final prediction "))
        self._clock = QtCore.QTimer(self, interval=_PLAY_MILLISECONDS)
        self._clock.timeout.connect(self._step)
        self._clock.start()
        self.setLayout(row(self.play, self.slider, self.title))
        self.layout().setContentsMargins(0, 0, 0, 0)

    def follow(self, sites: tuple[str, ...], index: int) -> None:
        self._sites = sites
        self.play.setText("Pause" if self._workspace.playing else "Play")
        self.slider.blockSignals(True)
        self.slider.setMaximum(max(len(sites) - 1, 0))
        if not self.slider.isSliderDown():
            self.slider.setValue(index)
        self.slider.blockSignals(False)
        self.title.setText(describe(sites[index]) if index < len(sites) else "")

    def go(self, index: int, settled: bool) -> None:
        """Only where a drag or a playing comes to rest is logged."""
        if index >= len(self._sites) or not self._workspace.views:
            return
        run = self._workspace.perform if settled else self._workspace.call
        run("foldlens_goto", self._sites[index])

    def _play_or_stop(self) -> None:
        self._workspace.perform("foldlens_play", "off" if self._workspace.playing else "on")
        if not self._workspace.playing:
            self.go(self.slider.value(), True)

    def _step(self) -> None:
        if self._workspace.playing and self._sites and self.isVisible():
            self.go(self._workspace.cmd.get_state() % len(self._sites), False)
