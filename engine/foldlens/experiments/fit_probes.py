"""Fit both families of probes on a set of alignments (section 4.15)."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from foldlens.alignments.alignment import Alignment
from foldlens.analysis.distances import above_diagonal, distance_matrix
from foldlens.arrays import Array
from foldlens.experiments.bench import Bench, Emit
from foldlens.inputs.a3m import read_alignment
from foldlens.inputs.chemistry import Topology
from foldlens.probes.linear import moments
from foldlens.probes.probe_set import Family, ProbeSet
from foldlens.probes.ridge import fit_ridge
from foldlens.runs.conditions import MSA, NO_MSA
from foldlens.runtime.cost import Cost
from foldlens.runtime.device import trunk_precision
from foldlens.runtime.meter import Meter
from foldlens.runtime.runner import Checkpoint, Runner
from foldlens.spec import sites
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import ModelOptions
from foldlens.spec.upload import Upload

FOLDS = 5


def fit_probes(
    paths: Sequence[Path], options: ModelOptions, penalty: float | None, bench: Bench, emit: Emit
) -> ProbeSet:
    """Without a `penalty`, each probe's is chosen by cross-validation over the proteins."""
    if len(paths) < 2:
        raise FoldlensError("Probes need two or more proteins; give a folder of .a3m files.")
    if penalty is not None and not 0 < penalty < np.inf:
        raise FoldlensError(f"The penalty cannot be {penalty}; use a positive number.")
    # Every file is read once now, so that a bad one stops the fit at its start.
    sequences, depths = zip(*((a.query, a.depth) for a in map(_read, paths)), strict=True)
    loaded = bench.load(options)
    sizes, device, steps = loaded.network.sizes, loaded.device, options.steps or loaded.model.steps
    costs, work = [Cost(sizes, len(sequence)) for sequence in sequences], 0.0
    for cost, depth in zip(costs, depths, strict=True):
        cost.check_memory(depth, device)
        work += cost.to_checkpoint(depth) + cost.to_checkpoint(1)
        work += 3 * cost.blocks + steps * cost.step
    runner = Runner(loaded.network, device, trunk_precision(device), steps, Meter(emit, work))

    places, width = sites.places(sizes.pair.blocks), 2 * sizes.pair.width + 2
    folds = np.arange(len(paths)) % FOLDS
    sums = {name: np.zeros((len(places), folds.max() + 1, width, width)) for name in (MSA, NO_MSA)}
    for path, fold in zip(paths, folds, strict=True):
        runner.meter.stage = path.stem
        for name, found in _protein_moments(runner, _read(path), options.seed).items():
            sums[name][:, fold] += found

    families = {}
    for name, by_site in sums.items():
        fits = [fit_ridge(site, np.bincount(folds), penalty) for site in by_site]
        families[name] = Family(
            np.stack([fit.coefficients for fit in fits]).astype(np.float32),
            tuple(fit.penalty for fit in fits),
            tuple(fit.held_out_error for fit in fits),
        )
    return ProbeSet(
        model=loaded.model.name,
        weights_sha256=loaded.sha256,
        pass_number=1,
        seed=options.seed,
        cross_validated=penalty is None,
        sites=places,
        names=tuple(path.name.removesuffix(".gz").removesuffix(".a3m") for path in paths),
        sequences=sequences,
        families=families,
    )


def _read(path: Path) -> Alignment:
    alignment = read_alignment(Upload.read(path))
    if not alignment.has_homologs:
        raise FoldlensError(f"{path} holds no homologs, so it cannot calibrate probes; remove it.")
    return alignment


def _protein_moments(runner: Runner, alignment: Alignment, seed: int) -> dict[str, Array]:
    """By family, [sites, D + 1, D + 1]. Both are fitted to the full-MSA prediction's distances."""
    full = runner.checkpoint(alignment, seed)
    (positions,) = runner.sample(full, [runner.finish(full)])
    alpha = positions[Topology.of(alignment.query).alpha_atoms]
    distances = distance_matrix(alpha)[above_diagonal(len(alpha))]

    def along_pair_track(checkpoint: Checkpoint) -> Array:
        found: list[Array] = []
        runner.finish(
            checkpoint, lambda _, state: found.append(moments(state.pair, distances)), single=False
        )
        return np.stack(found)

    # The target is known only at the end, so the pair track runs again; no site's pair is kept.
    bare = runner.checkpoint(alignment.query_only(), seed)
    return {MSA: along_pair_track(full), NO_MSA: along_pair_track(bare)}
