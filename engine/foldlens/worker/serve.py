"""Answer requests from standard input on standard output, one at a time, until input ends."""

from __future__ import annotations

import os
import queue
import threading
import time
import traceback
from functools import cached_property
from typing import IO, TYPE_CHECKING

import foldlens
from foldlens.client.frames import GREETING, Cancel, Done, Failed, Message, read_frame, write_frame
from foldlens.runs.figure_requests import MovieRequest, PlotsRequest, StripRequest
from foldlens.runs.run import Event
from foldlens.spec.errors import CancelledError, FoldlensError, from_system
from foldlens.spec.requests import PatchRequest, PreviewRequest, Progress, TraceRequest

if TYPE_CHECKING:
    from foldlens.experiments.bench import Bench, Emit

_SECONDS_BETWEEN_REPORTS, _NICENESS = 0.1, 5


def serve() -> None:
    # Libraries print to descriptor 1 from C, so frames get a copy and it becomes standard error.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    replies.write(GREETING + foldlens.__version__.encode() + b"\n")
    replies.flush()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # PyTorch takes every core, and the window must still get its turn
    _Worker(os.fdopen(0, "rb"), replies).run()


class _Worker:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._waiting: queue.Queue[tuple[int, Message]] = queue.Queue()
        self._wanted: set[int] = set()

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            ticket, request = self._waiting.get()
            write_frame(self._replies, ticket, self._outcome(ticket, request))
            self._wanted.discard(ticket)

    def _listen(self) -> None:
        """Hears a cancellation while a job runs, and ends the process when the client is gone."""
        try:
            while frame := read_frame(self._requests):
                ticket, message = frame
                if isinstance(message, Cancel):
                    self._wanted.discard(ticket)
                else:
                    self._wanted.add(ticket)
                    self._waiting.put(frame)
        except Exception:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)

    def _outcome(self, ticket: int, request: Message) -> Done | Failed:
        last_report = 0.0

        def emit(event: Event) -> None:
            nonlocal last_report
            if ticket not in self._wanted:
                raise CancelledError
            if isinstance(event, Progress):
                if time.monotonic() < last_report + _SECONDS_BETWEEN_REPORTS:
                    return
                last_report = time.monotonic()
            write_frame(self._replies, ticket, event)

        try:
            emit(Progress("preparing", 0))
            self._perform(request, emit)
        except FoldlensError as error:
            return Failed(str(error), cancelled=isinstance(error, CancelledError))
        except OSError as error:
            return Failed(str(from_system(error)))
        except ModuleNotFoundError as error:
            return Failed(f"The engine lacks {error.name}; run `python install.py` again.")
        except Exception as error:  # a fault of ours must not cost the user the cached work
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = " ".join(f"{type(error).__name__} in {place.name}: {error}".split())
            return Failed(f"The engine failed unexpectedly ({cause}); please report this.")
        return Done()

    @cached_property
    def _bench(self) -> Bench:
        from foldlens.experiments.bench import Bench

        return Bench()

    def _perform(self, request: Message, emit: Emit) -> None:
        # Imported here, so that a figure never waits for PyTorch nor a trace for Matplotlib.
        if isinstance(request, (TraceRequest, PatchRequest, PreviewRequest)):
            from foldlens.experiments.dispatch import perform

            perform(request, self._bench, emit)
            return
        from foldlens.figures.plots import draw_plots
        from foldlens.figures.sheets import draw_movie, draw_strip

        if isinstance(request, PlotsRequest):
            files = draw_plots(request)
        elif isinstance(request, StripRequest):
            files = draw_strip(request)
        elif isinstance(request, MovieRequest):
            files = draw_movie(request)
        else:
            raise FoldlensError(f"{type(request).__name__} is not a request; upgrade foldlens.")
        for file in files:
            emit(file)
