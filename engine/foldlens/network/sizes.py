"""The widths and depths that tell one network from another. The defaults are AlphaFold 3's."""

from dataclasses import dataclass

TOKEN_CLASSES = 31
"""20 amino acids, unknown, gap, four RNA bases, four DNA bases and an unknown base."""

SLOTS_PER_TOKEN = 24
"""The most atoms that one token can hold."""


@dataclass(frozen=True)
class PairStack:
    """A stack of blocks of triangle updates."""

    blocks: int
    width: int = 128
    heads: int = 4
    head_width: int = 32
    expansion: int = 4


@dataclass(frozen=True)
class SingleTrack:
    width: int = 384
    heads: int = 16
    expansion: int = 4


@dataclass(frozen=True)
class MsaTrack:
    width: int = 64
    heads: int = 8
    outer_width: int = 32
    expansion: int = 4


@dataclass(frozen=True)
class AtomStack:
    """An atom encoder, and the decoder that mirrors it."""

    token_width: int
    blocks: int = 3
    width: int = 128
    pair_width: int = 16
    heads: int = 4


@dataclass(frozen=True)
class DiffusionStack:
    blocks: int = 24
    heads: int = 16
    pair_width: int = 128
    single_width: int = 384


@dataclass(frozen=True)
class Sizes:
    input_atoms: AtomStack = AtomStack(token_width=384)
    template: PairStack = PairStack(blocks=2, width=64, head_width=16, expansion=2)
    msa: MsaTrack = MsaTrack()
    msa_pair: PairStack = PairStack(blocks=4)
    pair: PairStack = PairStack(blocks=48)
    single: SingleTrack = SingleTrack()
    diffusion_atoms: AtomStack = AtomStack(token_width=768)
    diffusion: DiffusionStack = DiffusionStack()
    confidence_pair: PairStack = PairStack(blocks=4)
    confidence_single: SingleTrack = SingleTrack()

    @property
    def target_width(self) -> int:
        """Residue type, profile, mean deletions and the atom encoder's summary."""
        return 2 * TOKEN_CLASSES + 1 + self.input_atoms.token_width
