"""One worker process. Sending never blocks, and its death ends every open job with an error."""

from __future__ import annotations

import itertools
import queue
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import foldlens
from foldlens.client.frames import (
    GREETING,
    BrokenFrameError,
    Cancel,
    Done,
    Failed,
    Message,
    Request,
    read_frame,
    write_frame,
)
from foldlens.runs.run import Event
from foldlens.spec.errors import CancelledError, FoldlensError

_LOG_TAIL_BYTES = 2000


@dataclass(frozen=True)
class Job:
    _replies: queue.Queue[Message]
    _tell_worker_to_stop: Callable[[], None]

    def events(self) -> Iterator[Event]:
        """Blocks for each, and raises FoldlensError if the job fails."""
        while not isinstance(reply := self._replies.get(), Done):
            if isinstance(reply, Failed):
                raise CancelledError() if reply.cancelled else FoldlensError(reply.text)
            yield cast(Event, reply)

    def cancel(self) -> None:
        """Whoever waits for the events is released at once; the worker stops at its next block."""
        self._tell_worker_to_stop()
        self._replies.put(Failed("", cancelled=True))


class Connection:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the worker)
        try:
            self.process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            self._log.close()
            raise FoldlensError(
                f"Cannot start {command[0]} ({error.strerror}); run `python install.py` again."
            ) from None
        self._outgoing: queue.Queue[tuple[int, Message] | None] = queue.Queue()
        self._open: dict[int, queue.Queue[Message]] = {}
        self._tickets = itertools.count(1)
        self._lock = threading.Lock()
        self._death: Failed | None = None
        for loop in (self._write, self._read):
            threading.Thread(target=loop, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._death is None and self.process.poll() is None

    def submit(self, request: Request) -> Job:
        with self._lock:
            ticket, replies = next(self._tickets), queue.Queue[Message]()
            if self._death:
                replies.put(self._death)
            else:
                self._open[ticket] = replies
                self._outgoing.put((ticket, request))
        return Job(replies, lambda: self._outgoing.put((ticket, Cancel())))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as stream:  # the reader reports the death
            while item := self._outgoing.get():
                write_frame(stream, *item)

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stream:
            greeting = next((line for line in stream if line.startswith(GREETING)), b"")
            version = greeting[len(GREETING) :].decode(errors="replace").strip()
            with suppress(BrokenFrameError, FoldlensError, KeyError):
                while version == foldlens.__version__ and (frame := read_frame(stream)):
                    ticket, reply = frame
                    self._open[ticket].put(reply)
                    if isinstance(reply, (Done, Failed)):
                        del self._open[ticket]
        self.close()
        self._outgoing.put(None)
        with self._lock, self._log:
            self._death = Failed(self._cause_of_death(version))
            for replies in self._open.values():
                replies.put(self._death)

    def _cause_of_death(self, version: str) -> str:
        if version and version != foldlens.__version__:
            return (
                f"The engine is version {version} and the plugin {foldlens.__version__}; "
                "run `python install.py` again so that they match."
            )
        self._log.seek(max(0, self._log.seek(0, 2) - _LOG_TAIL_BYTES))
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        cause = lines[-1] if lines else "it was killed, perhaps for want of memory"
        if not version:
            return f"The engine did not start ({cause}); run `python install.py` again."
        return f"The engine stopped ({cause}); repeat the command to start a new one."
