"""What the engine can be asked to do, and what it says while it works."""

from dataclasses import dataclass
from typing import Optional

from foldlens.spec.options import PatchOptions, TraceOptions
from foldlens.spec.residues import Residue
from foldlens.spec.upload import Upload


@dataclass(frozen=True)
class Structure:
    """The amino acids of a structure, in any number of chains."""

    name: str
    residues: tuple[Residue, ...]
    alpha: tuple[tuple[float, ...], ...]  # [M, 3]
    beta: tuple[tuple[float, ...], ...]  # [M, 3]; the alpha carbon where there is no beta

    def subset(self, members: list[int]) -> "Structure":
        return Structure(
            self.name,
            tuple(self.residues[index] for index in members),
            tuple(self.alpha[index] for index in members),
            tuple(self.beta[index] for index in members),
        )


@dataclass(frozen=True)
class Protein:
    source: Upload  # A3M or FASTA
    reference: Optional[Structure] = None
    residues: Optional[tuple[Residue, ...]] = None  # the user's numbering, if not from 1


@dataclass(frozen=True)
class TraceRequest:
    protein: Protein
    options: TraceOptions


@dataclass(frozen=True)
class PatchRequest:
    protein: Protein
    options: PatchOptions


@dataclass(frozen=True)
class PreviewRequest:
    """Check a trace and say what it would cost, without running it."""

    protein: Protein
    options: TraceOptions


@dataclass(frozen=True)
class Preview:
    sequence: str
    depth: int
    model: str
    device: str
    seconds: float
    memory_bytes: int


@dataclass(frozen=True)
class Progress:
    text: str
    fraction: float


@dataclass(frozen=True)
class Notice:
    """Something that the user should know before trusting the result."""

    text: str
