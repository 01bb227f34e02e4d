"""A whole run, and how it is put together from what the engine sends."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Optional, Union

from foldlens.runs.conditions import (
    DIFFUSION,
    Condition,
    Prediction,
    Scores,
    condition_title,
)
from foldlens.runs.record import Record
from foldlens.runs.recovery import PatchReport
from foldlens.spec.requests import Notice, Preview, Progress, Protein
from foldlens.spec.sites import FINAL
from foldlens.spec.upload import Upload

Event = Union[Progress, Notice, Preview, Record, Condition, PatchReport, Upload]
"""A later condition or report replaces an earlier one of its name. An Upload is a drawn figure."""


@dataclass(frozen=True)
class Run:
    record: Record
    source: Upload
    conditions: dict[str, Condition] = field(default_factory=dict)
    patch: Optional[PatchReport] = None

    def updated(self, event: Condition | PatchReport) -> Run:
        if isinstance(event, PatchReport):
            return replace(self, patch=event)
        return replace(self, conditions={**self.conditions, event.name: event})

    @property
    def protein(self) -> Protein:
        """The input that gives this run again."""
        reference = self.record.reference
        return Protein(
            self.source, reference.structure if reference else None, self.record.residues
        )

    @property
    def sites(self) -> tuple[str, ...]:
        """In the order of the states."""
        return (*self.record.sites, FINAL)

    @property
    def standard(self) -> Prediction:
        """The final prediction that the scores are against."""
        return self.conditions[self.record.standard].final

    def scores(self, condition: str, readout: str) -> dict[str, Scores]:
        """By site. The final prediction counts among the diffusion readouts."""
        found = self.conditions[condition]
        trajectory = found.readouts.get(readout)
        scores = dict(zip(trajectory.sites, trajectory.scores)) if trajectory else {}
        if readout == DIFFUSION and found.prediction:
            scores[FINAL] = found.prediction.scores
        return scores

    def summary(self) -> list[str]:
        """The scores of each final prediction, or the report of a patch."""
        return self.patch.lines() if self.patch else self.final_scores()

    def final_scores(self) -> list[str]:
        """Of the unedited conditions, in words."""
        lines, record = [], self.record
        for name, condition in self.conditions.items():
            if condition.anchors is not None:
                continue
            scores, parts = condition.final.scores, []
            if name != record.standard:
                parts.append(f"{scores.tm:.2f} against {record.standard_title}")
            if record.reference:
                parts.append(f"{scores.tm_reference:.2f} against {record.reference_title}")
            if parts:
                lines.append(f"Final TM-score, {condition_title(name)}: {', '.join(parts)}.")
        return lines


class Assembly:
    """Folds the engine's events into a run."""

    def __init__(self, source: Upload) -> None:
        self._source = source
        self._run: Run | None = None

    def add(self, event: Event) -> None:
        if isinstance(event, Record):
            self._run = Run(event, self._source)
        elif isinstance(event, (Condition, PatchReport)):
            self._run = self.run.updated(event)

    @property
    def run(self) -> Run:
        assert self._run is not None, "the engine sends the record first"
        return self._run
