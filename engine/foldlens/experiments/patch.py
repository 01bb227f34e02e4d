"""Restore the alignment's signal at chosen residues only (sections 4.4, 4.5, S8.1 and S8.2)."""

from __future__ import annotations

from dataclasses import dataclass, replace

from foldlens.analysis.anchors import Anchors, at_random
from foldlens.analysis.pair_recovery import recovery_by_anchored_ends
from foldlens.experiments.bench import Baseline, Bench, Emit
from foldlens.experiments.confirm import confirm, confirmation_work
from foldlens.experiments.job import Job, prepare
from foldlens.experiments.reading import Reading
from foldlens.experiments.trace import is_cached, run_baseline
from foldlens.experiments.yardstick import Yardstick
from foldlens.inputs.chemistry import Topology
from foldlens.randomness import Stream
from foldlens.runs.anchor_choice import choose_anchors, count_anchors
from foldlens.runs.conditions import MSA, NO_MSA, PATCHED, ZERO_ANCHORS, Condition
from foldlens.runs.recovery import PAIR_CATEGORIES, PatchReport, Recovery
from foldlens.runtime.runner import Runner
from foldlens.spec.requests import PatchRequest


def patch(request: PatchRequest, bench: Bench, emit: Emit) -> None:
    """Results come in the order a user waits for them: states, structure, report, controls."""
    options = request.options
    job = prepare(request.protein, options, bench)
    record, length = job.record, len(job.record.residues)
    count = count_anchors(options, record)

    work = (1 + options.controls) * job.continuation_work + job.cost.blocks + job.diffusion_work
    work += confirmation_work(job, options.confirm) + job.baseline_work * (
        not is_cached(job, bench)
    )
    runner = job.runner(emit, work)
    baseline = run_baseline(job, runner, bench, emit)
    yardstick = Yardstick(
        Topology.of(record.sequence), baseline.conditions[MSA].final.positions, record.reference
    )
    patcher = _Patcher(job, runner, baseline, yardstick, emit)

    anchors = choose_anchors(options, record, baseline.conditions[MSA].final)
    report = patcher.report(patcher.run(PATCHED, anchors), options.strategy)
    emit(report)

    patcher.run_control(ZERO_ANCHORS, ())
    for number in range(1, options.controls + 1):
        drawn = at_random(length, count, Stream.CONTROLS.generator(record.seed, number))
        control = patcher.run_control(f"random_{number}", drawn)
        report = replace(report, controls=(*report.controls, patcher.recovery(control)))
        emit(report)
    if options.confirm:
        emit(replace(report, confirmation=confirm(job, runner, anchors, options.confirm)))


@dataclass(frozen=True)
class _Patcher:
    job: Job
    runner: Runner
    baseline: Baseline
    yardstick: Yardstick
    emit: Emit

    def run(self, name: str, anchors: Anchors) -> Condition:
        checkpoints = self.baseline.checkpoints
        checkpoint = checkpoints[NO_MSA].patched(checkpoints[MSA], anchors)
        reading = Reading.take(self.job, self.runner, name, checkpoint)
        condition = Condition(name, reading.reconstructions(self.yardstick), None, anchors)
        if name == PATCHED:
            self.emit(condition)
            readouts = condition.readouts | reading.diffusion_readouts(self.yardstick)
            condition = replace(condition, readouts=readouts)
        if name == ZERO_ANCHORS:  # the no-MSA pass itself, which differs only in its probes
            condition = replace(condition, prediction=self.baseline.conditions[NO_MSA].final)
        else:
            condition = replace(condition, prediction=self.yardstick.prediction(reading.predict()))
        self.emit(condition)
        return condition

    def run_control(self, name: str, anchors: Anchors) -> Condition:
        """A control depends only on the number of anchors, so the last of its name may serve."""
        kept = self.baseline.controls
        if name in kept and kept[name].anchors == anchors:
            self.emit(kept[name])
        else:
            kept[name] = self.run(name, anchors)
        return kept[name]

    def recovery(self, condition: Condition) -> Recovery:
        ends = self.baseline.conditions[NO_MSA], self.baseline.conditions[MSA]
        scores = (found.final.scores.judging_tm for found in (condition, *ends))
        return Recovery(self.job.record.seed, *scores)

    def report(self, patched: Condition, strategy: str | None) -> PatchReport:
        record, anchors = self.job.record, patched.anchors or ()
        bare, full = (self.baseline.conditions[name].final.beta for name in (NO_MSA, MSA))
        shares = recovery_by_anchored_ends(patched.final.beta, bare, full, anchors)
        return PatchReport(
            anchors=anchors,
            chosen_by=strategy,
            against=record.reference_title or record.standard_title,
            pairs_overwritten=1 - (1 - len(anchors) / len(record.residues)) ** 2,
            recovery=self.recovery(patched),
            by_category=dict(zip(PAIR_CATEGORIES, shares, strict=True)),
        )
