"""What a pass costs, from the network's sizes alone: for progress, forecasts and refusals."""

from __future__ import annotations

from dataclasses import dataclass

import torch

from foldlens.inputs.features import ROWS_PER_PASS
from foldlens.network.sizes import PairStack, Sizes
from foldlens.runtime.device import free_memory, peak_speed
from foldlens.spec.errors import FoldlensError

_ATOMS_PER_RESIDUE = 8
_SHARE_OF_PEAK = 0.25  # of the layer speed, that a whole pass reaches on a CPU
_PAIRS_AT_PEAK, _MSAS_AT_PEAK, _SLICES = 12, 5, 2**28


@dataclass(frozen=True)
class Cost:
    """Work is counted in multiplications."""

    sizes: Sizes
    length: int

    def _pair_block(self, stack: PairStack) -> float:
        attention = stack.heads * stack.head_width
        layers = stack.width * ((12 + 3 * stack.expansion) * stack.width + 10 * attention)
        return self.length**2 * (layers + 2 * self.length * (stack.width + 4 * attention))

    @property
    def block(self) -> float:
        return self._pair_block(self.sizes.pair)

    def to_checkpoint(self, rows: int) -> float:
        sizes, msa = self.sizes, self.sizes.msa
        rows = min(rows + 1, ROWS_PER_PASS)
        outer = self.length**2 * msa.outer_width**2 * (rows + sizes.pair.width)
        update = (
            rows * self.length * msa.width * (self.length + (3 + 3 * msa.expansion) * msa.width)
        )
        block = outer + update + self._pair_block(sizes.msa_pair)
        return sizes.msa_pair.blocks * block + sizes.template.blocks * self._pair_block(
            sizes.template
        )

    @property
    def step(self) -> float:
        atoms, stack = self.sizes.diffusion_atoms, self.sizes.diffusion
        token = atoms.token_width * (
            11 * atoms.token_width + 6 * stack.single_width + 2 * self.length
        )
        atom = _ATOMS_PER_RESIDUE * atoms.width * (11 * atoms.width + 256)
        return self.length * (stack.blocks * token + 2 * atoms.blocks * atom)

    @property
    def blocks(self) -> float:
        return self.sizes.pair.blocks * self.block

    @property
    def pair_bytes(self) -> int:
        return 4 * self.length**2 * self.sizes.pair.width

    @property
    def readout_bytes(self) -> int:
        """What the diffusion module holds for each state that it samples from."""
        stack = self.sizes.diffusion
        return 4 * self.pair_bytes + 4 * self.length**2 * stack.blocks * stack.heads

    def memory(self, rows: int) -> int:
        """Bytes at the peak of a trace or patch, beyond the weights."""
        msa = 4 * min(rows + 1, ROWS_PER_PASS) * self.length * self.sizes.msa.width
        maps = 4 * self.length**2 * (self.sizes.pair.blocks + 2)
        return _PAIRS_AT_PEAK * self.pair_bytes + _MSAS_AT_PEAK * msa + maps + _SLICES

    def check_memory(self, rows: int, device: torch.device) -> None:
        needed, free = self.memory(rows), free_memory(device)
        if needed > free:
            raise FoldlensError(
                f"{self.length:,} residues need about {needed / 1e9:.1f} GB and the {device.type} "
                f"device has {free / 1e9:.1f} GB free; use a single domain or a larger machine."
            )


def seconds(work: float, device: torch.device) -> float:
    return work / (_SHARE_OF_PEAK * peak_speed(device))
