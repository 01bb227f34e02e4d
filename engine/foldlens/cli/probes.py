"""`foldlens probes`."""

from __future__ import annotations

import os
from pathlib import Path

from foldlens.cli.console import console
from foldlens.experiments.bench import Bench
from foldlens.experiments.fit_probes import fit_probes
from foldlens.models.catalogue import find_model
from foldlens.probes.probe_set import ProbeSet, find_probes, fitted_path
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import ModelOptions, parse_options


def fit(folder: str, out: str | None, penalty: float | None, **given: object) -> None:
    options = parse_options(ModelOptions, given)
    path = Path(out) if out else fitted_path(find_model(options.model))
    if path.exists():
        raise FoldlensError(f"{path} already exists; remove it, or choose another with --out.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise FoldlensError(f"Cannot write in {path.parent}; choose another place with --out.")
    found = (file for pattern in ("*.a3m", "*.a3m.gz") for file in Path(folder).glob(pattern))
    files = sorted(file for file in found if not file.name.startswith("."))
    with console() as listener:
        probes = fit_probes(files, options, penalty, Bench(), listener)
    probes.save(path)
    print(_table(probes), f"Saved the probes as {path}", sep="\n")


def show(model: str | None, probes: str | None) -> None:
    chosen = find_model(model)
    if not (found := find_probes(chosen, probes)):
        raise FoldlensError(f"{chosen.name} has no probes; make them with `foldlens probes fit`.")
    print(_table(found))


def _table(probes: ProbeSet) -> str:
    lengths = [len(sequence) for sequence in probes.sequences]
    lines = [
        f"Probes of model {probes.model}, pass {probes.pass_number}, fitted on {len(lengths)} "
        f"proteins of {min(lengths)} to {max(lengths)} residues.",
        "site"
        + "".join(f"{f'{name} penalty':>16}{'held-out RMSE':>15}" for name in probes.families),
    ]
    for index, site in enumerate(probes.sites):
        cells = (
            f"{family.penalties[index]:16.2g}{family.held_out_errors[index]:15.2f}"
            for family in probes.families.values()
        )
        lines.append(f"{site:>4}{''.join(cells)}")
    return "\n".join(lines)
