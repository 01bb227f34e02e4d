"""Trace a protein through the network with and without its alignment (sections 4.2 and 4.15)."""

from __future__ import annotations

from foldlens.experiments.bench import Baseline, Bench, Emit
from foldlens.experiments.job import Job, prepare
from foldlens.experiments.reading import Reading
from foldlens.experiments.yardstick import Yardstick
from foldlens.inputs.chemistry import Topology
from foldlens.runs.conditions import Condition, condition_title
from foldlens.runtime.cost import seconds
from foldlens.runtime.device import used_memory
from foldlens.runtime.runner import Runner
from foldlens.spec.requests import Notice, Preview, PreviewRequest, TraceRequest


def trace(request: TraceRequest, bench: Bench, emit: Emit) -> None:
    job = prepare(request.protein, request.options, bench)
    run_baseline(job, job.runner(emit, job.baseline_work), bench, emit)


def preview(request: PreviewRequest, bench: Bench, emit: Emit) -> None:
    job = prepare(request.protein, request.options, bench)
    record, device = job.record, job.loaded.device
    job.cost.check_memory(record.input.depth, device)
    memory = used_memory(device) + job.cost.memory(record.input.depth)
    for notice in record.notices:
        emit(Notice(notice))
    time = seconds(job.baseline_work, device)
    emit(Preview(record.sequence, record.input.depth, record.model, device.type, time, memory))


def is_cached(job: Job, bench: Bench) -> bool:
    return bench.baseline is not None and bench.baseline.record == job.record


def run_baseline(job: Job, runner: Runner, bench: Bench, emit: Emit) -> Baseline:
    """Emit the record and the unedited conditions, and leave their checkpoints on the bench."""
    if not is_cached(job, bench):
        bench.baseline = None
        job.cost.check_memory(job.alignment.depth, runner.device)
    for notice in job.record.notices:
        emit(Notice(notice))
    emit(job.record)
    if bench.baseline:
        for condition in bench.baseline.conditions.values():
            emit(condition)
        return bench.baseline

    baseline, yardstick = Baseline(job.record, {}, {}), None
    for name, alignment in job.alignments.items():
        runner.meter.stage = condition_title(name)
        baseline.checkpoints[name] = runner.checkpoint(alignment, job.record.seed)
        reading = Reading.take(job, runner, name, baseline.checkpoints[name])
        positions = reading.predict()
        yardstick = yardstick or Yardstick(
            Topology.of(alignment.query), positions, job.record.reference
        )
        readouts = reading.reconstructions(yardstick) | reading.diffusion_readouts(yardstick)
        baseline.conditions[name] = Condition(name, readouts, yardstick.prediction(positions))
        emit(baseline.conditions[name])
        del reading  # its last state is as large as a checkpoint
    bench.baseline = baseline
    return baseline
