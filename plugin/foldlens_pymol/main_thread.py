"""Waiting without freezing the window, and reaching the window's thread from another."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

_POLL_MILLISECONDS = 10


def pymol_window() -> Any:
    """PyMOL's Qt window, or None. Asking PyMOL itself would import Qt where it has none."""
    return getattr(sys.modules.get("pmg_qt.pymol_qt_gui"), "window", None)


def settle(future: Future[None], function: Callable[[], None]) -> None:
    try:
        function()
    except BaseException as error:
        future.set_exception(error)
    else:
        future.set_result(None)


class MainThread:
    """Without a window, any thread will do: PyMOL's own lock guards the scene."""

    def __init__(self) -> None:
        window = pymol_window()
        self._courier = _make_courier(window) if window else None

    @property
    def runs_event_loop(self) -> bool:
        """Whether the caller is on the thread that keeps a window alive."""
        return self._courier is not None and threading.current_thread() is threading.main_thread()

    def post(self, function: Callable[[], None]) -> Future[None]:
        """Run it on the window's thread: at once, if that is the caller's."""
        future: Future[None] = Future()
        if self._courier:
            self._courier.sent.emit(lambda: settle(future, function))
        else:
            settle(future, function)
        return future

    def wait(self, future: Future[None]) -> None:
        """Handle the window's events until the future is done, or the window is closed."""
        from pymol.Qt import QtCore

        loop, timer = QtCore.QEventLoop(), QtCore.QTimer()
        timer.timeout.connect(lambda: future.done() and loop.quit())
        timer.start(_POLL_MILLISECONDS)
        loop.exec()
        timer.stop()


def _make_courier(window: Any) -> Any:
    from pymol.Qt import QtCore

    class Courier(QtCore.QObject):
        sent = QtCore.Signal(object)

        @QtCore.Slot(object)
        def deliver(self, function: Callable[[], None]) -> None:
            function()

    courier = Courier()
    courier.moveToThread(window.thread())
    courier.sent.connect(courier.deliver)
    return courier
