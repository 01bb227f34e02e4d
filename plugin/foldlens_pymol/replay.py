"""A script that computes and shows a view again, with the files that it reads."""

from __future__ import annotations

from collections.abc import Iterator

from foldlens.runs.mmcif import reference_cif
from foldlens.runs.reference import Reference
from foldlens.spec.residues import format_residue_list, numbered
from foldlens.spec.upload import Upload
from foldlens_pymol.script import command_line
from foldlens_pymol.view import View


def replay_files(view: View) -> Iterator[Upload]:
    run, name, colouring = view.run, view.name, view.choices.colouring
    record, residues = run.record, numbered(run.record.sequence)
    files = [Upload("replay_input.a3m", run.source.data)]
    lines = [
        f"# Made by foldlens {record.versions['foldlens']}. Run it from this folder.",
        "import foldlens_pymol",
    ]

    def add(command: str, *arguments: object, **options: object) -> None:
        lines.append(command_line(command, arguments, options))

    def loaded(reference: Reference | None, role: str) -> str | None:
        if reference:
            files.append(Upload(f"replay_{role}.cif", reference_cif(reference.structure).encode()))
            add("load", files[-1].name, f"{name}_{role}")
            add("disable", f"{name}_{role}")
        return f"{name}_{role}" if reference else None

    settings = record.options_to_repeat()
    reference = loaded(record.reference, "reference")
    add("foldlens_trace", files[0].name, name=name, reference=reference, **settings)
    if patch := run.patch:
        add("foldlens_anchors", name, format_residue_list(patch.anchors, residues))
        seeds = len(patch.confirmation.repeats) if patch.confirmation else None
        add("foldlens_patch", name, controls=len(patch.controls), confirm=seeds)
    against = "reference" if colouring.against else "prediction"
    if colouring.against not in (None, record.reference):
        against = str(loaded(colouring.against, "colour_reference"))
    fit = format_residue_list(colouring.fit, residues) if colouring.fit else None
    add("foldlens_color", name, colouring.measure, against, fit=fit)
    add("foldlens_show", name, "+".join(view.shown), view.choices.layout)
    yield Upload("replay.pml", "\n".join([*lines, ""]).encode())
    yield from files
