"""A whole trace through each interface, as a ratio to the network's own time in the same run.

usage: python -m benchmarks.interfaces [--full] [RESIDUES ...]
"""

import argparse
import contextlib
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from pymol import cmd

import foldlens
import foldlens_pymol
from benchmarks.inputs import write_alignment
from foldlens.experiments.bench import Bench
from foldlens.experiments.job import prepare
from foldlens.runtime.cost import seconds
from foldlens.spec.options import TraceOptions
from foldlens.spec.requests import Protein
from foldlens.spec.upload import Upload
from tests.random_models import FULL, write_random_model


def timed(function, *arguments, **options):
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        function(*arguments, **options)
    return time.perf_counter() - start


def watched(*words, folder):
    """A shell command's seconds, and the peak memory of all its processes together, in GB."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", "foldlens", *words], cwd=folder, **quiet)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e9


def bare_passes(job):
    runner = job.runner(lambda _: None, 1)
    for alignment in job.alignments.values():
        checkpoint = runner.checkpoint(alignment, 0)
        runner.sample(checkpoint, [runner.finish(checkpoint)])


def measure(folder, residues, model):
    source = write_alignment(folder / f"p{residues}.a3m", residues, rows=1024)
    job = prepare(Protein(Upload.read(source)), TraceOptions(model=model), Bench())
    bare = timed(bare_passes, job)
    python = timed(foldlens.Engine().trace, source, folder / f"python{residues}", model=model)
    cmd.reinitialize()
    pymol = timed(
        foldlens_pymol.call, "foldlens_trace", source, model=model, out=folder / f"pymol{residues}"
    )
    shell, peak = watched(
        "trace", source, "--model", model, "--out", f"shell{residues}", folder=folder
    )
    forecast = f"{seconds(job.baseline_work, job.loaded.device):.0f} s"
    ratios = " | ".join(f"{total / bare:.2f}" for total in (python, pymol, shell))
    print(f"| {residues} | {bare:.1f} s | {ratios} | {peak:.1f} GB | {forecast} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("residues", nargs="*", type=int, default=[60, 150, 300])
    parser.add_argument("--full", action="store_true", help="full-size random weights, not mini")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(
            "The demo: {:.1f} s, {:.2f} GB".format(*watched("demo", "--out", "demo", folder=folder))
        )
        model = str(write_random_model(folder / "full.bin.zst", FULL)) if arguments.full else "mini"
        timed(foldlens_pymol.call, "foldlens_trace", "MKWVTFISLL", model=model)  # starts the worker
        print(
            "| residues | bare passes | Python | PyMOL | shell | shell's peak | panel's forecast |"
        )
        for residues in arguments.residues:
            measure(folder, residues, model)


if __name__ == "__main__":
    main()
