"""From a request to the experiment that answers it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from foldlens.experiments.bench import Bench, Emit
from foldlens.experiments.patch import patch
from foldlens.experiments.trace import preview, trace
from foldlens.spec.errors import FoldlensError
from foldlens.spec.requests import PatchRequest, PreviewRequest, TraceRequest


def perform(
    request: TraceRequest | PatchRequest | PreviewRequest, bench: Bench, emit: Emit
) -> None:
    with _explaining_exhaustion(bench):
        if isinstance(request, TraceRequest):
            trace(request, bench, emit)
        elif isinstance(request, PatchRequest):
            patch(request, bench, emit)
        else:
            preview(request, bench, emit)


@contextmanager
def _explaining_exhaustion(bench: Bench) -> Iterator[None]:
    try:
        yield
    except (MemoryError, torch.OutOfMemoryError):
        bench.baseline = None
        raise FoldlensError(
            "The device ran out of memory; close other programs, or use a single domain."
        ) from None
