"""The first pass of the network in three parts: to checkpoint B, from it, and the sampler."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from foldlens.alignments.alignment import Alignment
from foldlens.arrays import Array
from foldlens.inputs.features import draw_rows, featurise
from foldlens.network.features import Features, mapped
from foldlens.network.model import Network
from foldlens.network.sampler import Noise, sample_steps
from foldlens.network.trunk import State
from foldlens.randomness import Stream, random_rotations
from foldlens.runtime.cost import Cost
from foldlens.runtime.meter import Meter
from foldlens.spec import sites
from foldlens.spec.errors import FoldlensError
from foldlens.spec.sites import Site

Observer = Callable[[str, State], None]
"""Shown the state at each place. It must not change the tensors."""


@dataclass(frozen=True)
class Checkpoint:
    """A pass stopped after the MSA module, from which any number of continuations can start."""

    features: Features
    seed: int
    at_a: State
    at_b: State

    def patched(self, donor: Checkpoint, anchors: Sequence[int]) -> Checkpoint:
        """Section 4.4: the anchors' rows and columns of the pair at B are the donor's."""
        chosen = torch.zeros_like(self.features.tokens.mask)
        chosen[:, list(anchors)] = True
        touched = (chosen[:, :, None] | chosen[:, None])[..., None]
        pair = torch.where(touched, donor.at_b.pair, self.at_b.pair)
        return replace(self, at_b=replace(self.at_b, pair=pair))


@dataclass(frozen=True)
class Runner:
    network: Network
    device: torch.device
    precision: torch.dtype
    steps: int
    meter: Meter

    @torch.inference_mode()
    def checkpoint(self, alignment: Alignment, seed: int) -> Checkpoint:
        self.meter.advance(0, "MSA module")
        features = featurise(alignment, seed)
        features = Features(mapped(features.tokens, self._put), mapped(features.atoms, self._put))
        rows = mapped(draw_rows(alignment, seed), self._put)
        seen = []

        def keep(site: Site, state: State) -> State:
            seen.append(state)
            return state

        start = self.network.trunk.start(features)
        with self._autocast():
            at_b = self.network.trunk.run_to_b(features.tokens, rows, start, keep)
        self.meter.advance(self._cost(features).to_checkpoint(alignment.depth), "MSA module")
        return Checkpoint(features, seed, seen[0], at_b)

    @torch.inference_mode()
    def finish(
        self, checkpoint: Checkpoint, observe: Observer | None = None, single: bool = True
    ) -> State:
        """Run the Pairformer. Only the diffusion module needs the `single` track."""
        work = self._cost(checkpoint.features).block

        def tap(site: Site, state: State) -> State:
            if observe:
                with torch.autocast(self.device.type, enabled=False):
                    observe(site.place, state)
            self.meter.advance(work * site.place.isdigit(), sites.describe(site.place))
            return state

        start = checkpoint.at_b if single else replace(checkpoint.at_b, single=None)
        with self._autocast():
            tap(Site(1, sites.A), checkpoint.at_a)
            return self.network.trunk.run_from_b(checkpoint.features.tokens, start, tap)

    @torch.inference_mode()
    def sample(self, checkpoint: Checkpoint, states: Sequence[State]) -> Array:
        """Positions [states, A, 3]. Every sampling with one seed draws the same noise."""
        features, denoiser = checkpoint.features, self.network.denoiser
        singles = [state.single for state in states if state.single is not None]
        batch = State(
            torch.cat([state.target for state in states]),
            torch.cat([state.pair for state in states]),
            torch.cat(singles) if singles else None,
        )
        conditioning = denoiser.condition(features, batch)
        work = self._cost(features).step * len(states)
        for positions in sample_steps(denoiser, conditioning, self._noise(checkpoint)):  # noqa: B007
            self.meter.advance(work, "diffusion")
        return finite(positions[:, features.atoms.mask[0]])

    def _noise(self, checkpoint: Checkpoint) -> Noise:
        # NumPy draws it, so that a seed means the same on every device.
        random = Stream.NOISE.generator(checkpoint.seed)
        shape = (1, checkpoint.features.atoms.mask.shape[1], 3)
        arrays = (
            random.standard_normal(shape, dtype=np.float32),
            random.standard_normal((self.steps, *shape), dtype=np.float32),
            random_rotations(random, self.steps)[:, None],
            random.standard_normal((self.steps, 1, 1, 3), dtype=np.float32),
        )
        return Noise(*(self._put(torch.from_numpy(values).float()) for values in arrays))

    def _put(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(self.device)

    def _autocast(self) -> torch.autocast:
        lowered = self.precision != torch.float32
        return torch.autocast(self.device.type, torch.bfloat16, enabled=lowered)

    def _cost(self, features: Features) -> Cost:
        return Cost(self.network.sizes, features.tokens.mask.shape[1])


def finite(values: torch.Tensor) -> Array:
    """The values on the host, provided that they are numbers."""
    array = values.cpu().numpy()
    if not np.isfinite(array).all():
        raise FoldlensError("The network's output is not finite; check the weight file.")
    return array
