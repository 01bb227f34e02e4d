"""Redraw docs/images from the real demo and the real window.

usage: python -m tools.draw_doc_images
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.window import run_in_window

IMAGES = Path(__file__).parents[1] / "docs/images"


def photograph(window, folder):
    """Runs inside PyMOL."""
    from pymol.Qt import QtGui, QtWidgets

    workspace = window.workspace
    workspace.perform("foldlens_demo")
    panel = workspace.panel
    panel.tabs.setCurrentWidget(panel.anchors_tab)
    workspace.perform("foldlens_anchors", "chey", select="contact", count=40)
    workspace.perform("foldlens_patch", "chey")
    workspace.perform("foldlens_goto", 15)
    window.screenshot(IMAGES / "panel.png")

    palette = QtGui.QPalette(QtGui.QColor("#353535"))
    palette.setColor(QtGui.QPalette.ColorRole.Base, QtGui.QColor("#1e1e1e"))
    QtWidgets.QApplication.setPalette(palette)
    # In PyMOL, widgets keep the palette that they were made with.
    panel.close()
    workspace.panel = None
    workspace.perform("foldlens")
    panel = workspace.panel
    panel.plots.kind.choose(panel.plots.deviations)
    workspace.perform("foldlens_goto", 12)
    window.pause(0.5)
    panel.tabs.setCurrentWidget(panel.anchors_tab)
    window.pause(0.2)
    panel.grab().save(str(IMAGES / "panel-dark.png"))


def main():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "foldlens", "demo", "--out", folder], check=True)
        shutil.copy(Path(folder, "strip.png"), IMAGES / "demo.png")
        run_in_window("tools.draw_doc_images:photograph", folder)


if __name__ == "__main__":
    main()
