"""One open run, with what the user has chosen about it. A session stores these."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Optional

from foldlens.analysis.anchors import Anchors
from foldlens.runs.conditions import MSA, NO_MSA, PATCHED, Condition
from foldlens.runs.recovery import PatchReport
from foldlens.runs.run import Run
from foldlens_pymol.scene.colouring import Colouring
from foldlens_pymol.scene.drawing import Drawing, draw, layers
from foldlens_pymol.scene.labels import Labels

OVERLAY, SIDE_BY_SIDE = "overlay", "side"
UNEDITED = (MSA, NO_MSA)


@dataclass(frozen=True)
class Choices:
    colouring: Colouring
    shown: tuple[str, ...]  # layers
    layout: str = OVERLAY
    across: tuple[float, ...] = (1.0, 0.0, 0.0)  # the direction in which they stand side by side
    anchors: Optional[tuple[int, ...]] = None  # None until the user has chosen any
    chosen_by: Optional[str] = None  # the strategy that gave the anchors
    live: bool = False
    history: tuple[PatchReport, ...] = ()


@dataclass
class View:
    name: str
    run: Run
    choices: Choices
    earlier_anchors: list[Anchors] = field(default_factory=list)  # for undo
    loaded: dict[str, Drawing] = field(default_factory=dict)  # what each layer's object shows
    labels: dict[str, Labels] = field(default_factory=dict)  # and each label object
    _drawings: dict[str, Drawing] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, run: Run, layout: str) -> View:
        shown = tuple(name for name in (MSA, NO_MSA, PATCHED) if name in run.conditions)
        choices = Choices(Colouring(against=run.record.reference), shown, layout)
        if run.patch:
            choices = replace(
                choices,
                anchors=run.patch.anchors,
                chosen_by=run.patch.chosen_by,
                history=(run.patch,),
            )
        return cls(name, run, choices)

    def object_name(self, suffix: str) -> str:
        return f"{self.name}_{suffix}"

    @property
    def structure_names(self) -> list[str]:
        return [self.object_name(layer) for layer in self.loaded]

    @property
    def shown(self) -> list[str]:
        """The chosen layers that the run has now. A new patch replaces its controls one by one."""
        present = [layer for layer in self.choices.shown if layer in layers(self.run)]
        return present or [self.run.record.standard]

    @property
    def anchors(self) -> Anchors:
        return self.choices.anchors or ()

    def drawing(self, layer: str) -> Drawing:
        """The same object for as long as the condition and the colouring stay the same."""
        condition = self.run.conditions[layers(self.run)[layer][0]]
        kept, colouring = self._drawings.get(layer), self.choices.colouring
        if not kept or kept.condition is not condition or kept.colouring is not colouring:
            kept = self._drawings[layer] = draw(self.run, layer, colouring)
        return kept

    def set_anchors(self, anchors: Anchors, chosen_by: str | None) -> None:
        if anchors != self.choices.anchors:
            self.earlier_anchors.append(self.anchors)
            self.choices = replace(self.choices, anchors=anchors, chosen_by=chosen_by)

    def undo_anchors(self) -> None:
        if self.earlier_anchors:
            self.choices = replace(self.choices, anchors=self.earlier_anchors.pop(), chosen_by=None)

    def adopt(self, run: Run) -> None:
        """Take a patch's results so far in place of the last patch's."""
        conditions = dict(run.conditions)
        for name in UNEDITED:
            if _same_prediction(conditions[name], self.run.conditions[name]):
                conditions[name] = self.run.conditions[name]  # and so their objects stay
        self.run = replace(run, conditions=conditions)
        shown, history = self.choices.shown, self.choices.history
        if PATCHED not in self.loaded and PATCHED not in shown:
            shown = (*shown, PATCHED)
        if report := run.patch:
            tried = {entry.anchors: entry for entry in history}
            if (earlier := tried.get(report.anchors)) and not report.confirmation:
                report = replace(report, confirmation=earlier.confirmation)
            history = tuple((tried | {report.anchors: report}).values())
        self.choices = replace(self.choices, shown=shown, history=history)


def _same_prediction(new: Condition, old: Condition) -> bool:
    """They differ if the engine had to repeat the trace, on other hardware or with other probes."""
    same_scores = all(
        readout in old.readouts and trajectory.scores == old.readouts[readout].scores
        for readout, trajectory in new.readouts.items()
    )
    return same_scores and bool((new.final.positions == old.final.positions).all())
