"""The long part of a command: plain sequential code, on a thread, that can be cancelled."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial

from foldlens.client.connection import Connection, Job
from foldlens.client.frames import Request
from foldlens.client.launch import worker_command
from foldlens.runs.run import Event
from foldlens.spec.errors import CancelledError, FoldlensError
from foldlens.spec.requests import Progress
from foldlens_pymol.main_thread import MainThread, settle


@dataclass(frozen=True)
class Status:
    text: str = ""
    fraction: float | None = None  # None unless work is under way
    failed: bool = False


class Task:
    def __init__(self, tasks: Tasks, key: str | None, quiet: bool, inline: bool) -> None:
        self.key, self.quiet, self.cancelled = key, quiet, False
        self._tasks, self._inline = tasks, inline
        self._job: Job | None = None
        self._stage = ""

    def events(self, request: Request) -> Iterator[Event]:
        """Send a request to the engine, and yield what it answers besides progress."""
        self._job = job = self._tasks.connection().submit(request)
        try:
            self._check()
            for event in job.events():
                self._check()
                if isinstance(event, Progress):
                    self.report(event.text, event.fraction)
                else:
                    yield event
        except BaseException:
            job.cancel()
            raise

    def on_main(self, function: Callable[[], None]) -> None:
        """Change the scene or the workspace, unless the task has been cancelled by then."""

        def unless_cancelled() -> None:
            self._check()
            function()

        if self._inline:
            unless_cancelled()
        else:
            self._tasks.main_thread.post(unless_cancelled).result()

    def report(self, text: str, fraction: float) -> None:
        self._check()
        self._tasks.set_status(Status(text, fraction))
        if (stage := text.rpartition(":")[0]) and stage != self._stage and not self.quiet:
            self._stage = stage
            print(f" foldlens: {fraction:4.0%} {stage}")

    def cancel(self) -> None:
        self.cancelled = True
        if self._job:
            self._job.cancel()

    def _check(self) -> None:
        if self.cancelled:
            raise CancelledError


class Tasks:
    def __init__(self, changed: Callable[[], None]) -> None:
        self.status = Status()
        self._changed = changed
        self._running: list[Task] = []
        self._connection: Connection | None = None
        self._lock = threading.Lock()

    @cached_property
    def main_thread(self) -> MainThread:
        return MainThread()

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def connection(self) -> Connection:
        """The worker, started anew if there is none alive. It ends when PyMOL does."""
        with self._lock:
            if not (self._connection and self._connection.alive):
                self._connection = Connection(*worker_command())
            return self._connection

    def start(self, work: Callable[[Task], None], wait: bool, key: str | None = None) -> None:
        """Run `work`, in place of any task with the same `key`. If we `wait`, it raises here."""
        if key:
            self.cancel(key)
        # A command holds PyMOL's lock, so unless it waits in the window's event loop, no other
        # thread could reach the scene before it returns.
        inline = wait and not self.main_thread.runs_event_loop
        task, done = Task(self, key, quiet=not wait, inline=inline), Future[None]()
        self._running.append(task)
        self.set_status(Status("starting", 0))
        if inline:
            self._run(work, task)
            return
        run = partial(self._run, work, task)
        threading.Thread(target=settle, args=(done, run), daemon=True).start()
        if wait:
            self.main_thread.wait(done)
            if not done.done():
                task.cancel()
                raise CancelledError
            done.result()

    def cancel(self, key: str | None = None) -> None:
        """Those with this key, or all."""
        for task in list(self._running):
            if key in (None, task.key):
                task.cancel()

    def set_status(self, status: Status) -> None:
        self.status = status
        self._changed()

    def _run(self, work: Callable[[Task], None], task: Task) -> None:
        outcome = Status("Ready.")
        try:
            work(task)
        except CancelledError:
            outcome = Status("Cancelled.")
            raise
        except Exception as error:
            known = isinstance(error, FoldlensError)
            text = str(error) if known else f"Unexpected {error!r}; please report this."
            outcome = Status(text, failed=True)
            if task.quiet:
                print(f" foldlens-Error: {text}")
            raise
        finally:
            self._running.remove(task)
            self.set_status(self.status if self._running and not outcome.failed else outcome)
