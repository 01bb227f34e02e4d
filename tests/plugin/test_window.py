"""PyMOL's real window under Xvfb, worked with the mouse."""

import shutil

import pytest

from tests.plugin.scene_reading import marked
from tests.window import run_in_window

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


def test_from_the_menu_to_a_patch_by_clicking(tmp_path, run_script):
    run_in_window("tests.plugin.test_window:click_through_the_demo", tmp_path)
    run_script("@log.pml", "foldlens_export chey, replayed, csv")
    assert (tmp_path / "replayed/metrics.csv").read_text() == (tmp_path / "metrics.csv").read_text()


def test_the_input_tab_and_waiting_commands(tmp_path, alignment, structure):
    shutil.copy(alignment, tmp_path / "small.a3m")
    shutil.copy(structure, tmp_path / "crystal.pdb")
    run_in_window("tests.plugin.test_window:trace_a_file", tmp_path)


def open_from_menu(window):
    from pymol.Qt import QtWidgets

    import foldlens_pymol

    foldlens_pymol.__init_plugin__()  # as the Plugin Manager does
    bar = window.main.menuBar()
    (plugins,) = (action for action in bar.actions() if action.text() == "Plugin")
    window.click(bar, bar.actionGeometry(plugins).center())
    menu = QtWidgets.QApplication.activePopupWidget()
    (entry,) = (action for action in menu.actions() if action.text() == "foldlens")
    window.click(menu, menu.actionGeometry(entry).center())
    window.until(lambda: window.workspace.panel and window.workspace.panel.isVisible())
    window.pause(0.5)
    return window.workspace.panel


def show_tab(window, tab):
    tabs = window.workspace.panel.tabs
    window.click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(tab)).center())


def click_through_the_demo(window, folder):
    from pymol.Qt import QtCore

    cmd, workspace, panel = window.cmd, window.workspace, open_from_menu(window)
    window.click(panel.input_tab.demo_button)
    window.settle()
    view, anchors = workspace.view("chey"), panel.anchors_tab

    cmd.frame(5)
    window.until(lambda: panel.slider.title.text() == "block 2")
    panel.slider.slider.setValue(9)
    assert cmd.get_state() == 10
    plot = panel.plots.metrics
    window.click(plot, QtCore.QPoint(round(plot.x_of(view, 17)), plot.height() // 2))
    assert (cmd.get_state(), panel.slider.slider.value(), plot.site) == (18, 17, 17)
    window.click(panel.slider.play)
    window.until(lambda: cmd.get_state() == 2)
    window.click(panel.slider.play)

    show_tab(window, anchors)
    window.click(anchors.pick)
    for name, site, residue in (
        ("chey_msa", 15, 20),
        ("chey_no_msa", "final", 95),
        ("chey_msa", 4, 60),
    ):
        workspace.call("foldlens_goto", site)
        window.click_residue(f"{name} and resi {residue} and name CA")
    assert view.anchors == (19, 59, 94), view.anchors
    window.click_residue("chey_msa and resi 60 and name CA")
    letters = panel.strip.residues
    window.click(letters, QtCore.QPoint(round(7.5 * letters.cell), 5))
    assert anchors.listed.text() == "8+20+95"
    window.click(anchors.patch)
    window.settle()
    assert view.run.conditions["patched"].anchors == (7, 19, 94)
    assert cmd.count_states("chey_patched") == 19 and marked(cmd, "chey_patched", 3) == [8, 20, 95]
    assert "Gap recovered" in anchors.report.toPlainText()

    window.click(anchors.live)
    window.click_residue("chey_patched and resi 110 and name CA")
    window.settle()
    assert view.run.patch.anchors == (7, 19, 94, 109) and anchors.history.topLevelItemCount() == 2

    pictures = set()
    for kind in range(3):
        panel.plots.kind.setCurrentIndex(kind)
        workspace.changed()
        window.pause(0.2)
        picture = panel.plots.kind.value.grab().toImage()
        pictures.add(tuple(picture.pixel(x, 60) for x in range(picture.width())))
    assert len(pictures) == 3 and all(len(set(row)) > 2 for row in pictures)
    assert panel.height() <= 728 and panel.width() <= 560
    (folder / "log.pml").write_text(workspace.script())
    workspace.call("foldlens_export", "chey", folder, "csv+strip", sites="final")


def trace_a_file(window, folder):
    from pymol.Qt import QtCore

    cmd, workspace, panel = window.cmd, window.workspace, open_from_menu(window)
    tab = panel.input_tab
    tab.source.setEditText("ACGTACGTACGT")
    window.until(lambda: "nucleotides" in tab.forecast.toPlainText())
    assert not tab.run_button.isEnabled()
    tab.source.setEditText("small.a3m")
    window.until(tab.run_button.isEnabled)
    assert "60 residues, alignment depth 200. Model mini" in tab.forecast.toPlainText()
    window.click(tab.run_button)
    window.settle()
    assert workspace.log[-1] == "foldlens_trace small.a3m, model=mini, layout=side"

    workspace.perform("foldlens_trace", "small.a3m", name="slow", steps=10_000, wait=False)
    window.until(lambda: "diffusion" in panel.status.text())
    window.click(panel.cancel)
    window.settle()
    assert panel.status.text() == "Cancelled." and list(workspace.views) == ["small"]

    cmd.load("crystal.pdb")
    cmd.disable("small_*")
    workspace.perform("foldlens_pick", "small")
    window.click_residue("crystal and resi 140 and name CA")
    assert workspace.view().anchors == (39,) and marked(cmd, "crystal", 1) == []

    # Queued commands wait their turn, while the window goes on handling events.
    ticks, timer = [], QtCore.QTimer(interval=20)
    timer.timeout.connect(lambda: workspace.tasks.busy and ticks.append(1))
    timer.start()
    cmd.do("foldlens_trace small.a3m, name=second, seed=1")
    cmd.do("foldlens_anchors second, 5-9")
    window.until(lambda: "second" in workspace.views and workspace.view("second").anchors)
    assert len(ticks) > 5
