"""A request with everything checked, so that bad input is refused before the work starts."""

from __future__ import annotations

import platform
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

import foldlens
from foldlens.alignments.alignment import Alignment
from foldlens.experiments.bench import Bench, Emit, LoadedModel
from foldlens.inputs.a3m import read_alignment
from foldlens.probes.calibration import assess
from foldlens.probes.probe_set import ProbeSet, find_probes
from foldlens.runs.conditions import DISTOGRAM, MSA, NO_MSA, PROBE
from foldlens.runs.record import InputRecord, Record
from foldlens.runs.reference import match_reference
from foldlens.runtime.cost import Cost
from foldlens.runtime.device import trunk_precision
from foldlens.runtime.meter import Meter
from foldlens.runtime.runner import Runner
from foldlens.spec import sites
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import TraceOptions, chosen_options
from foldlens.spec.requests import Protein
from foldlens.spec.residues import numbered


@dataclass(frozen=True)
class Job:
    record: Record
    alignment: Alignment
    loaded: LoadedModel
    probes: ProbeSet | None
    diffusion_sites: tuple[str, ...]
    steps: int

    @property
    def alignments(self) -> dict[str, Alignment]:
        """Of the unedited conditions, the standard first."""
        bare = {NO_MSA: self.alignment.query_only()}
        return {MSA: self.alignment, **bare} if self.record.standard == MSA else bare

    @property
    def cost(self) -> Cost:
        return Cost(self.loaded.network.sizes, len(self.record.residues))

    @property
    def continuation_work(self) -> float:
        """From a checkpoint to a prediction."""
        return self.cost.blocks + self.steps * self.cost.step

    @property
    def diffusion_work(self) -> float:
        """Of one condition's diffusion readouts."""
        count = len(self.diffusion_sites)
        return count and self.cost.blocks + count * self.steps * self.cost.step

    @property
    def baseline_work(self) -> float:
        return sum(
            self.cost.to_checkpoint(alignment.depth) + self.continuation_work + self.diffusion_work
            for alignment in self.alignments.values()
        )

    def runner(self, emit: Emit, work: float) -> Runner:
        network, device = self.loaded.network, self.loaded.device
        return Runner(network, device, trunk_precision(device), self.steps, Meter(emit, work))


def prepare(protein: Protein, options: TraceOptions, bench: Bench) -> Job:
    alignment = read_alignment(protein.source)
    query = alignment.query
    residues = protein.residues or numbered(query)
    if len(residues) != len(query):
        raise FoldlensError(
            f"{len(residues)} residue numbers for {len(query)} residues; give one each."
        )
    reference = match_reference(protein.reference, query) if protein.reference else None
    loaded = bench.load(options, len(query))
    model, places = loaded.model, sites.places(loaded.network.sizes.pair.blocks)
    diffusion_sites = sites.parse_places(options.diffusion, places) if options.diffusion else ()
    probes = find_probes(model, options.probes)

    notices = [model.caveat] if model.caveat else []
    if not alignment.has_homologs:
        notices.append(
            f"{protein.source.name} holds no homologs, so there is nothing to compare: "
            "only the no-MSA condition runs."
        )
    if reference:
        notices.append(reference.describe(query))
    marks = None
    if probes:
        marks, doubts = assess(probes, alignment)
        notices += doubts
    else:
        notices.append(
            f"The model {model.name} has no probes, so its sites are read with the distogram "
            "head; `foldlens probes fit FOLDER` makes them."
        )

    steps = options.steps or model.steps
    settings = replace(
        TraceOptions(**chosen_options(options, TraceOptions)),
        model=model.argument,
        weights=loaded.sha256,
        device=loaded.device.type,
        steps=steps,
        probes=options.probes and str(Path(options.probes).expanduser().absolute()),
    )
    record = Record(
        model=model.name,
        weights_sha256=loaded.sha256,
        seed=options.seed,
        settings=settings,
        versions={
            "foldlens": foldlens.__version__,
            "python": platform.python_version(),
            "torch": str(torch.__version__),
            "numpy": np.__version__,
        },
        notices=tuple(notices),
        sites=places,
        standard=MSA if alignment.has_homologs else NO_MSA,
        readout=PROBE if probes else DISTOGRAM,
        probes=marks,
        input=InputRecord(
            protein.source.name,
            protein.source.sha256,
            alignment.depth,
            tuple(alignment.entropy().round(4).tolist()),
            tuple(alignment.coverage().round(4).tolist()),
        ),
        residues=residues,
        reference=reference,
    )
    return Job(record, alignment, loaded, probes, diffusion_sites, steps)
