"""How much of the fold a set of anchors brought back. None stands for undefined."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Optional

LEAST_GAP = 0.1
PAIR_CATEGORIES = ("none", "one", "both")
"""How many of a long-range pair's residues are anchors."""


@dataclass(frozen=True)
class Recovery:
    """Final TM-scores of a patched run and of the two runs that it lies between, on one seed."""

    seed: int
    tm: float
    tm_no_msa: float
    tm_msa: float

    @property
    def gap_recovered(self) -> float | None:
        gap = self.tm_msa - self.tm_no_msa
        return (self.tm - self.tm_no_msa) / gap if gap > LEAST_GAP else None


@dataclass(frozen=True)
class Interval:
    """A mean over seeds, with its 95% t interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class RandomSet:
    anchors: tuple[int, ...]
    recovery: Recovery


@dataclass(frozen=True)
class Confirmation:
    repeats: tuple[Recovery, ...]
    gain: Interval  # in TM-score, over no MSA
    gap_recovered: Optional[Interval]
    contiguous: bool
    random_sets: tuple[RandomSet, ...]
    rank: int  # 1 + the random sets that did as well as the anchors on the same seed


@dataclass(frozen=True)
class PatchReport:
    anchors: tuple[int, ...]
    chosen_by: Optional[str]  # the strategy, if the user did not list them
    against: str  # what the TM-scores here are measured against, in words
    pairs_overwritten: float
    recovery: Recovery
    by_category: dict[str, Optional[float]]
    controls: tuple[Recovery, ...] = ()
    confirmation: Optional[Confirmation] = None

    def lines(self) -> list[str]:
        recovery = self.recovery
        categories = (f"{name} {percent(share)}" for name, share in self.by_category.items())
        lines = [
            f"{counted(self.anchors)}: {self.pairs_overwritten:.0%} of the pairs overwritten.",
            f"TM-score against {self.against}: {recovery.tm:.2f} patched, "
            f"{recovery.tm_no_msa:.2f} without the MSA, {recovery.tm_msa:.2f} with it.",
            f"Gap recovered: {percent(recovery.gap_recovered)}"
            + (f" (the gap is under {LEAST_GAP})." if recovery.gap_recovered is None else "."),
            f"Long-range pairs recovered, by residues anchored: {', '.join(categories)}.",
        ]
        if self.controls:
            scores = (f"{c.tm:.2f} ({percent(c.gap_recovered)})" for c in self.controls)
            lines.append(f"Random sets of the same size: {', '.join(scores)}.")
        if confirmed := self.confirmation:
            gain, share = confirmed.gain, confirmed.gap_recovered
            recovered = f"{share.mean:.0%} ({share.low:.0%} to {share.high:.0%})" if share else None
            lines += [
                f"On {len(confirmed.repeats)} fresh seeds, with 95% intervals: TM-score gain "
                f"{gain.mean:+.2f} ({gain.low:+.2f} to {gain.high:+.2f}), "
                f"gap recovered {recovered or 'undefined'}.",
                f"Rank {confirmed.rank} of {len(confirmed.random_sets) + 1}, with "
                f"{len(confirmed.random_sets)} random {'contiguous ' * confirmed.contiguous}sets.",
            ]
        return lines


def counted(anchors: tuple[int, ...]) -> str:
    return f"{len(anchors)} anchor{'s' * (len(anchors) != 1)}"


def percent(share: float | None) -> str:
    return "undefined" if share is None else f"{share:.0%}"
