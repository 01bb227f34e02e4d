"""Names for the places where the network can be read or edited."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from foldlens.spec.errors import FoldlensError

A = "A"
"""Before the MSA module."""

B = "B"
"""After the MSA module, before the Pairformer."""

FINAL = "final"
"""Not a place in the trunk: the structure that the diffusion module predicts at the end."""


@dataclass(frozen=True)
class Site:
    """A place (`A`, `B`, or a Pairformer block from `0`) in a pass, counted from 1."""

    pass_number: int
    place: str


def places(blocks: int) -> tuple[str, ...]:
    """Every place of one pass, in the order in which the network reaches them."""
    return (A, B, *map(str, range(blocks)))


def describe(place: str) -> str:
    if place == FINAL:
        return "final prediction"
    return f"checkpoint {place}" if place in (A, B) else f"block {place}"


def parse_place(text: str, known: Sequence[str]) -> str:
    """One of `known`, from a name such as `b`, `12`, `block 12` or `final`."""
    word = re.sub(r"^(block|checkpoint)\s*", "", text.strip(), flags=re.IGNORECASE)
    for place in known:
        if place.lower() == word.lower():
            return place
    blocks = [place for place in known if place.isdigit()]
    others = ", ".join(place for place in known if not place.isdigit())
    raise FoldlensError(f"There is no site {text!r}; use {others} or a block, 0 to {blocks[-1]}.")


def parse_places(text: str, known: Sequence[str]) -> tuple[str, ...]:
    """Those of `known` that `all`, or a list such as `B+8-12`, names."""
    if text.strip() == "all":
        return tuple(known)
    chosen: set[str] = set()
    for part in re.split(r"[+,]", text):
        ends = [known.index(parse_place(end, known)) for end in part.split("-", 1)]
        chosen.update(known[min(ends) : max(ends) + 1])
    return tuple(place for place in known if place in chosen)
