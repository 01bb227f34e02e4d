"""Notices and progress, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from foldlens.runs.run import Event
from foldlens.spec.requests import Notice, Progress

_CLEAR_LINE = "\r\033[K"


@contextmanager
def console() -> Iterator[Callable[[Event], None]]:
    """A listener. A terminal gets one line that is rewritten, and a log a line for each stage."""
    live, stages = sys.stderr.isatty(), set()

    def show(event: Event) -> None:
        if isinstance(event, Notice):
            print(_CLEAR_LINE * live + event.text, file=sys.stderr)
        elif isinstance(event, Progress):
            stage = event.text.rpartition(":")[0]
            if live:
                print(f"{_CLEAR_LINE}{event.fraction:4.0%} {event.text}", end="", file=sys.stderr)
            elif stage not in stages:
                stages.add(stage)
                print(f"{event.fraction:4.0%} {stage}", file=sys.stderr)

    try:
        yield show
    finally:
        print(_CLEAR_LINE * live, end="", file=sys.stderr, flush=True)
