"""`foldlens trace` and `foldlens patch`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from foldlens.api import Engine
from foldlens.cli.console import console
from foldlens.runs.run import Run


def _run(experiment: Callable[..., Run], out: str, **arguments: Any) -> None:
    with console() as listener:
        run = experiment(Engine(listener), out=out, **arguments)
    print(*run.summary(), f"Saved the run of model {run.record.model} in {out}", sep="\n")


trace = partial(_run, Engine.trace)
patch = partial(_run, Engine.patch)
