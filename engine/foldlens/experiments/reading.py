"""Continue a pass from its checkpoint, reading each site where its tensors are."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from foldlens.analysis.distances import above_diagonal
from foldlens.arrays import Array
from foldlens.experiments.job import Job
from foldlens.experiments.yardstick import Yardstick
from foldlens.network.trunk import State
from foldlens.probes.linear import decode
from foldlens.runs.conditions import DIFFUSION, DISTOGRAM, PROBE, Trajectory, condition_title
from foldlens.runtime.device import free_memory
from foldlens.runtime.distogram import distogram_distances
from foldlens.runtime.runner import Checkpoint, Runner

_MOST_SAMPLED_AT_ONCE = 8


@dataclass(frozen=True)
class Reading:
    """One condition's pass through the Pairformer, and what can be made of it."""

    job: Job
    runner: Runner
    checkpoint: Checkpoint
    last: State
    decoded: dict[str, dict[str, Array]]  # condensed distances by readout and site

    @classmethod
    def take(cls, job: Job, runner: Runner, name: str, checkpoint: Checkpoint) -> Reading:
        decoded: dict[str, dict[str, Array]] = defaultdict(dict)
        probes = job.probes.for_condition(name) if job.probes else None

        def observe(place: str, state: State) -> None:
            if probes:
                decoded[PROBE][place] = decode(state.pair, probes[place])
            if job.record.settings.distogram or not probes:
                matrix = distogram_distances(runner.network.distogram, state.pair)
                decoded[DISTOGRAM][place] = matrix[above_diagonal(len(matrix))].astype(np.float32)

        runner.meter.stage = condition_title(name)
        return cls(job, runner, checkpoint, runner.finish(checkpoint, observe), decoded)

    def predict(self) -> Array:
        """[A, 3]. It is sampled alone, so that it is the same whatever else is read."""
        return self.runner.sample(self.checkpoint, [self.last])[0]

    def reconstructions(self, yardstick: Yardstick) -> dict[str, Trajectory]:
        def tick() -> None:
            self.runner.meter.advance(0, "reconstructing")

        return {
            readout: yardstick.from_distances(distances, tick, beta=readout == DISTOGRAM)
            for readout, distances in self.decoded.items()
        }

    def diffusion_readouts(self, yardstick: Yardstick) -> dict[str, Trajectory]:
        """Section 4.12. The Pairformer runs again, which costs less than keeping every state."""
        sites, runner = self.job.diffusion_sites, self.runner
        if not sites:
            return {}
        room = free_memory(runner.device) // (2 * self.job.cost.readout_bytes)
        waiting: list[State] = []
        sampled: list[Array] = []

        def observe(place: str, state: State) -> None:
            if place in sites:
                waiting.append(state)
                if place == sites[-1] or len(waiting) >= min(room, _MOST_SAMPLED_AT_ONCE):
                    sampled.append(runner.sample(self.checkpoint, waiting))
                    waiting.clear()

        runner.finish(self.checkpoint, observe)
        return {DIFFUSION: yardstick.from_atoms(sites, np.concatenate(sampled))}
