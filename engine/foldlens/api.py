"""foldlens from Python, in the caller's own process."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from foldlens.experiments.bench import Bench
from foldlens.experiments.dispatch import perform
from foldlens.inputs.structures import read_structure
from foldlens.runs.folder import check_destination, open_run, save_run
from foldlens.runs.run import Assembly, Event, Run
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import PatchOptions, TraceOptions, parse_options
from foldlens.spec.requests import PatchRequest, Protein, TraceRequest
from foldlens.spec.upload import Upload

__all__ = ["Engine", "FoldlensError", "open_run", "patch", "trace"]

Location = str | Path


class Engine:
    """Keeps the model and the last protein's checkpoints, so that repeated patches are quick.

    `listener` is shown every event as it happens, among them Progress and Notice.
    """

    def __init__(self, listener: Callable[[Event], None] | None = None) -> None:
        self._bench, self._listener = Bench(), listener

    def trace(
        self,
        source: Location,
        out: Location | None = None,
        reference: Location | None = None,
        **options: object,
    ) -> Run:
        """Trace the A3M or FASTA file `source`, with the options of TraceOptions."""
        request = TraceRequest(_protein(source, reference), parse_options(TraceOptions, options))
        return self._run(request, out)

    def patch(
        self,
        source: Location,
        out: Location | None = None,
        reference: Location | None = None,
        **options: object,
    ) -> Run:
        """Restore the alignment's signal at anchors, with the options of PatchOptions."""
        request = PatchRequest(_protein(source, reference), parse_options(PatchOptions, options))
        return self._run(request, out)

    def _run(self, request: TraceRequest | PatchRequest, out: Location | None) -> Run:
        folder = Path(out).expanduser() if out else None
        if folder:
            check_destination(folder)
        assembly = Assembly(request.protein.source)

        def emit(event: Event) -> None:
            assembly.add(event)
            if self._listener:
                self._listener(event)

        perform(request, self._bench, emit)
        if folder:
            save_run(assembly.run, folder)
        return assembly.run


def trace(
    source: Location,
    out: Location | None = None,
    reference: Location | None = None,
    **options: object,
) -> Run:
    """`Engine.trace`, on an engine of its own."""
    return Engine().trace(source, out, reference, **options)


def patch(
    source: Location,
    out: Location | None = None,
    reference: Location | None = None,
    **options: object,
) -> Run:
    """`Engine.patch`, on an engine of its own."""
    return Engine().patch(source, out, reference, **options)


def _protein(source: Location, reference: Location | None) -> Protein:
    structure = read_structure(Path(reference).expanduser()) if reference else None
    return Protein(Upload.read(Path(source).expanduser()), structure)
