"""Repeat a set of anchors on seeds that played no part in choosing it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from foldlens.analysis.anchors import Anchors, is_contiguous, rivals
from foldlens.arrays import Array
from foldlens.experiments.job import Job
from foldlens.experiments.yardstick import Yardstick
from foldlens.inputs.chemistry import Topology
from foldlens.randomness import Stream
from foldlens.runs.recovery import Confirmation, Interval, RandomSet, Recovery
from foldlens.runtime.runner import Checkpoint, Runner

RANDOM_SETS = 20


def confirmation_work(job: Job, seeds: int) -> float:
    starts = sum(job.cost.to_checkpoint(alignment.depth) for alignment in job.alignments.values())
    return seeds and seeds * starts + (3 * seeds + RANDOM_SETS) * job.continuation_work


def confirm(job: Job, runner: Runner, anchors: Anchors, seeds: int) -> Confirmation:
    """The random sets are dealt out among the seeds, and each meets the anchors on its own seed."""
    random = Stream.CONFIRMATION.generator(job.record.seed)
    drawn = random.choice(2**32, seeds + 1, replace=False).tolist()
    fresh = [seed for seed in drawn if seed != job.record.seed][:seeds]
    others = rivals(anchors, len(job.record.residues), RANDOM_SETS, random)
    repeats, rank = [], 1
    random_sets: list[RandomSet] = []
    for index, seed in enumerate(fresh):
        runner.meter.stage = f"fresh seed {index + 1} of {seeds}"
        dealt = others[index::seeds]
        own, *theirs = _recoveries(job, runner, seed, [anchors, *dealt])
        repeats.append(own)
        random_sets += map(RandomSet, dealt, theirs)
        rank += sum(other.tm >= own.tm for other in theirs)
    shares = [repeat.gap_recovered for repeat in repeats if repeat.gap_recovered is not None]
    return Confirmation(
        repeats=tuple(repeats),
        gain=interval([repeat.tm - repeat.tm_no_msa for repeat in repeats]),
        gap_recovered=interval(shares) if len(shares) == seeds else None,
        contiguous=is_contiguous(anchors),
        random_sets=tuple(random_sets),
        rank=rank,
    )


def interval(values: Sequence[float]) -> Interval:
    mean, error = np.mean(values), np.std(values, ddof=1) / np.sqrt(len(values))
    margin = stdtrit(len(values) - 1, 0.975) * error
    return Interval(float(mean), float(mean - margin), float(mean + margin))


def _recoveries(job: Job, runner: Runner, seed: int, sets: list[Anchors]) -> list[Recovery]:
    def predict(checkpoint: Checkpoint) -> Array:
        return runner.sample(checkpoint, [runner.finish(checkpoint)])[0]

    full, bare = (runner.checkpoint(alignment, seed) for alignment in job.alignments.values())
    yardstick = Yardstick(Topology.of(job.record.sequence), predict(full), job.record.reference)

    def score(positions: Array) -> float:
        return yardstick.prediction(positions).scores.judging_tm

    ends = score(predict(bare)), score(yardstick.positions)
    return [Recovery(seed, score(predict(bare.patched(full, chosen))), *ends) for chosen in sets]
