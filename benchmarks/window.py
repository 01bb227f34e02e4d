"""How quickly PyMOL's real window answers, under Xvfb with software rendering.

usage: python -m benchmarks.window
"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.window import run_in_window

CLICKED = (9, 54, 83, 20, 105)


def measure(window, folder):
    """Runs inside PyMOL."""
    from pymol.Qt import QtCore

    cmd, workspace, beats = window.cmd, window.workspace, []
    heart = QtCore.QTimer(interval=5)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))

    def longest_stall():
        gaps = [after - before for before, after in zip(beats, beats[1:])]
        beats.clear()
        return max(gaps)

    def say(what, seconds):
        print(f"| {what} | {seconds:.2f} s |")

    workspace.perform("foldlens")
    window.pause(1)
    heart.start()
    workspace.perform("foldlens_demo", wait=False)
    window.settle()
    say("longest stall during the demo's trace", longest_stall())

    view = workspace.view()
    workspace.perform("foldlens_live")
    workspace.perform("foldlens_pick")
    states, structures = [], []
    for number, residue in enumerate(CLICKED, start=1):
        window.aim_at(f"chey_msa and resi {residue} and name CA")

        def patched(number=number):
            condition = view.run.conditions.get("patched")
            return condition if condition and len(condition.anchors) == number else None

        start = time.perf_counter()
        window.click_viewer()
        window.until(patched)
        window.main.pymolwidget.repaint()
        states.append(time.perf_counter() - start)
        window.until(lambda: patched().prediction)
        structures.append(time.perf_counter() - start)
    window.settle()
    say("click to new states, median", statistics.median(states))
    say("click to new states, slowest", max(states))
    say("click to the final structure, median", statistics.median(structures))
    say("longest stall during live patches", longest_stall())

    cmd.set_wizard()
    cmd.delete("all")
    start = time.perf_counter()
    workspace.call("foldlens_open", folder / "large")
    window.main.pymolwidget.repaint()
    seconds = time.perf_counter() - start
    assert cmd.count_states("large_msa") == cmd.count_states("large_no_msa") == 51
    say(
        "open and draw a run of 300 residues, for each of its two objects of 51 states", seconds / 2
    )


def main():
    import foldlens
    from benchmarks.inputs import write_alignment
    from tests.random_models import NARROW, write_random_model

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = write_random_model(folder / "narrow.bin.zst", NARROW)
        source = write_alignment(folder / "large.a3m", residues=300, rows=16)
        foldlens.trace(source, folder / "large", model=model, steps=10)
        output = run_in_window("benchmarks.window:measure", folder)
    print(*(line for line in output.splitlines() if line.startswith("|")), sep="\n")


if __name__ == "__main__":
    main()
