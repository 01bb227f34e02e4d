"""Residue identities, and the notation in which users list them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from foldlens.spec.errors import FoldlensError

LETTERS = "ARNDCQEGHILKMFPSTWYVX"
"""The amino acids in the order of AlphaFold 3's classes; X is unknown."""

RESIDUE_NAMES = (
    *("ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU", "GLY", "HIS", "ILE", "LEU"),
    *("LYS", "MET", "PHE", "PRO", "SER", "THR", "TRP", "TYR", "VAL", "UNK"),
)

_LABEL = r"-?\d+[A-Za-z]?"
_RANGE = re.compile(f"({_LABEL})(?:-({_LABEL}))?")


@dataclass(frozen=True)
class Residue:
    """A residue as the user knows it. In a run, residue i is the network's token i."""

    chain: str
    number: int
    insertion: str
    letter: str

    def __post_init__(self) -> None:
        # These go into PyMOL's selections and mmCIF's columns, and a run may come from anyone.
        if not (self.chain.isprintable() and re.fullmatch("[A-Za-z]?", self.insertion)):
            raise ValueError(f"{self.chain!r} {self.insertion!r} is no chain and insertion code")

    @property
    def label(self) -> str:
        """As PyMOL's `resi` has it, such as `52A`."""
        return f"{self.number}{self.insertion}"

    @property
    def name(self) -> str:
        return RESIDUE_NAMES[LETTERS.find(self.letter)]  # -1, for any other letter, is UNK


def numbered(sequence: str) -> tuple[Residue, ...]:
    """Chain A, from 1."""
    return tuple(Residue("A", number, "", letter) for number, letter in enumerate(sequence, 1))


def sequence_of(residues: Iterable[Residue]) -> str:
    return "".join(residue.letter for residue in residues)


def is_residue_list(text: str) -> bool:
    return all(_RANGE.fullmatch(part) for part in _parts(text))


def parse_residue_list(text: str, residues: Sequence[Residue]) -> tuple[int, ...]:
    """The sorted tokens that a list such as `3+5+10-20` names. `none` names no token."""
    tokens = {residue.label: token for token, residue in enumerate(residues)}
    chosen: set[int] = set()
    for part in _parts(text):
        match = _RANGE.fullmatch(part)
        if not match:
            raise FoldlensError(f"{part!r} is not a residue number; list them as in 3+5+10-20.")
        first, last = match[1], match[2] or match[1]
        for label in (first, last):
            if label not in tokens:
                raise FoldlensError(
                    f"There is no residue {label}; choose from {residues[0].label} "
                    f"to {residues[-1].label}."
                )
        if tokens[first] > tokens[last]:
            raise FoldlensError(f"The range {part} runs backwards; write {last}-{first}.")
        chosen.update(range(tokens[first], tokens[last] + 1))
    return tuple(sorted(chosen))


def format_residue_list(tokens: Iterable[int], residues: Sequence[Residue]) -> str:
    """The inverse of `parse_residue_list`."""
    ranges = (
        residues[first].label + (f"-{residues[last].label}" if last > first else "")
        for first, last in stretches(tokens)
    )
    return "+".join(ranges) or "none"


def stretches(tokens: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last token of each run of consecutive ones."""
    chosen = set(tokens)
    firsts = sorted(token for token in chosen if token - 1 not in chosen)
    lasts = sorted(token for token in chosen if token + 1 not in chosen)
    return list(zip(firsts, lasts))


def _parts(text: str) -> list[str]:
    return [] if text.strip() == "none" else re.split(r"[+,\s]+", text.strip())
