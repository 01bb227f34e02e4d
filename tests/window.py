"""Start PyMOL's real window on a virtual screen, and work it from inside with a real mouse."""

import os
import subprocess
import sys
import time
import traceback
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).parents[1]
PYMOL = [sys.executable, "-m", "pymol"]


@contextmanager
def virtual_screen(size="1366x768"):
    """Yields the environment in which programs use it."""
    read, write = os.pipe()
    screen = ["-screen", "0", f"{size}x24", "-nolisten", "tcp", "+extension", "GLX"]
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write), *screen], pass_fds=[write], stderr=subprocess.DEVNULL
    )
    os.close(write)
    try:
        with os.fdopen(read) as pipe:
            number = pipe.readline().strip()
        yield {**os.environ, "DISPLAY": f":{number}", "LIBGL_ALWAYS_SOFTWARE": "1"}
    finally:
        server.terminate()
        server.wait()


def run_in_window(function, folder, timeout=240):
    """Call `module:function` with a Window and `folder`, inside PyMOL. Returns what it printed."""
    script = Path(folder, "in_window.py")
    script.write_text(
        f"import sys; sys.path.append({str(PROJECT)!r})\n"
        f"import tests.window; tests.window.start({function!r}, {str(folder)!r})\n"
    )
    with virtual_screen() as environment:
        result = subprocess.run(
            [*PYMOL, "-q", script],
            env={**environment, "HOME": str(folder)},
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=timeout,
        )
    assert result.returncode == 0 and "Traceback" not in result.stdout, result.stdout
    assert result.stdout.endswith("finished\n"), result.stdout
    return result.stdout


def start(function, folder):
    from pkgutil import resolve_name

    from pymol.Qt import QtCore

    def run():
        try:
            resolve_name(function)(Window(), Path(folder))
            print("finished", file=sys.__stdout__, flush=True)
        except BaseException:
            traceback.print_exc(file=sys.__stdout__)
            sys.__stdout__.flush()
            os._exit(1)
        os._exit(0)

    QtCore.QTimer.singleShot(300, run)


class Window:
    def __init__(self):
        from pmg_qt.pymol_qt_gui import window
        from pymol import cmd

        import foldlens_pymol

        self.cmd, self.main, self.workspace = cmd, window, foldlens_pymol.workspace
        window.setGeometry(0, 0, 820, 740)
        self.pause(0.3)

    def pause(self, seconds):
        from pymol.Qt import QtCore

        loop = QtCore.QEventLoop()
        QtCore.QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def until(self, condition, timeout=120):
        deadline = time.monotonic() + timeout
        while not condition():
            assert time.monotonic() < deadline, f"timed out; {self.workspace.tasks.status}"
            self.pause(0.01)

    def settle(self):
        """Until the engine is idle and the panel has caught up."""
        self.pause(0.2)
        self.until(lambda: not self.workspace.tasks.busy)
        self.pause(0.2)

    def xdotool(self, *words):
        process = subprocess.Popen(["xdotool", *map(str, words)])
        self.until(lambda: process.poll() is not None)

    def click(self, widget, point=None, times=1):
        point = widget.mapToGlobal(point or widget.rect().center())
        self.xdotool(
            "mousemove", point.x(), point.y(), "click", "--repeat", times, "--delay", 30, 1
        )
        self.pause(0.1)

    def aim_at(self, selection):
        """Put a residue under the middle of the viewer, with all that is in front clipped away."""
        self.cmd.center(selection, state=-1)
        self.cmd.clip("slab", 3)
        self.pause(0.6)  # longer than a double click

    def click_residue(self, selection):
        self.aim_at(selection)
        self.click_viewer()
        self.pause(0.5)

    def click_viewer(self):
        from pymol.Qt import QtCore

        width, height = self.cmd.get_viewport(output=0)
        self.click(self.main.pymolwidget, QtCore.QPoint(width // 2, height // 2))

    def screenshot(self, path):
        self.pause(0.5)
        self.main.screen().grabWindow(0).save(str(path))
