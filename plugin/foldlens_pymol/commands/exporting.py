"""Write a run's figures, tables and structures, and what is needed to repeat it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from foldlens.client.frames import Request
from foldlens.runs.figure_requests import MovieRequest, PlotsRequest, StripRequest
from foldlens.runs.folder import save_run, structure_files
from foldlens.runs.methods import methods
from foldlens.runs.metrics import metrics_csv
from foldlens.runs.run import Run
from foldlens.spec.errors import FoldlensError
from foldlens.spec.sites import FINAL, B, parse_places
from foldlens.spec.upload import Upload
from foldlens_pymol.commands.arguments import choices, flag
from foldlens_pymol.replay import replay_files
from foldlens_pymol.scene.camera import rotation_of
from foldlens_pymol.scene.render import Shoot
from foldlens_pymol.tasks import Task
from foldlens_pymol.view import View
from foldlens_pymol.workspace import Workspace

EXPORTS = ("strip", "plots", "movie", "csv", "cif", "script", "methods", "run")

_STRIP_BLOCKS = 5


def foldlens_export(
    workspace: Workspace,
    name: object,
    folder: object,
    what: object = "all",
    *,
    sites: object = None,
    wait: object = True,
) -> None:
    """DESCRIPTION

        Write a run's results into a folder, replacing files of the same names. Pictures
        are of the objects shown, in their colours, from the direction of the viewer.

    USAGE

        foldlens_export name, folder [, what ] [, sites=B+4+8+final ]

    ARGUMENTS

        what: all, or any of these joined by +
            strip: strip.png, the chosen sites in a row, with the legend
            plots: plots.png, .svg and .pdf, every metric by site
            movie: movie.gif, every site in turn
            csv: metrics.csv
            cif: each condition's prediction, and its states as a multi-model mmCIF
            script: replay.pml, pinned to the model, weights and seed, with its input
            methods: methods.txt, a paragraph for a paper
            run: a run folder for foldlens_open, named run, run-2 and so on
        sites: those of the strip
    """
    # A copy, since a live patch may change the view while this is being written.
    view = replace(workspace.view(name))
    run, target = view.run, Path(str(folder)).expanduser().absolute()
    parts = choices(what, list(EXPORTS), "export")
    strip_sites = parse_places(str(sites), run.sites) if sites else _spread(run)
    rotation = rotation_of(workspace.cmd)
    shoot = Shoot(view.name, run, [view.drawing(layer) for layer in view.shown], rotation)

    def work(task: Task) -> None:
        try:
            target.mkdir(parents=True, exist_ok=True)
            for part in parts:
                task.report(f"{part}: writing", 0)
                if part == "run":
                    save_run(run, _unused(target / "run"))
                for file in _files(part, task, view, shoot, strip_sites):
                    (path := target / Path(file.name).name).write_bytes(file.data)
                    print(f" foldlens: Wrote {path}")
        except OSError as error:
            raise FoldlensError(
                f"Cannot write in {target} ({error.strerror}); choose another folder."
            ) from None

    workspace.tasks.start(work, flag("wait", wait))


def _files(
    part: str, task: Task, view: View, shoot: Shoot, sites: tuple[str, ...]
) -> Iterator[Upload]:
    def report(fraction: float) -> None:
        task.report(f"{part}: ray tracing", fraction)

    def drawn(request: Request) -> Iterator[Upload]:
        return (event for event in task.events(request) if isinstance(event, Upload))

    if part == "strip":
        yield from drawn(StripRequest(shoot.strip(sites, report)))
    elif part == "movie":
        yield from drawn(MovieRequest(shoot.movie(report)))
    elif part == "plots":
        yield from drawn(PlotsRequest(view.run))
    elif part == "csv":
        yield Upload("metrics.csv", metrics_csv(view.run).encode())
    elif part == "cif":
        yield from (
            Upload(name.replace("/", "_"), data) for name, data in structure_files(view.run)
        )
    elif part == "script":
        yield from replay_files(view)
    elif part == "methods":
        yield Upload("methods.txt", methods(view.run).encode())


def _spread(run: Run) -> tuple[str, ...]:
    """Checkpoint B, evenly spaced blocks that end with the last, and the prediction."""
    blocks = [site for site in run.sites if site.isdigit()]
    chosen = np.linspace(-1, len(blocks) - 1, _STRIP_BLOCKS + 1)[1:].round().astype(int)
    return (B, *dict.fromkeys(blocks[max(index, 0)] for index in chosen), FINAL)


def _unused(path: Path) -> Path:
    """A run folder is never written over."""
    number, candidate = 1, path
    while candidate.exists():
        number += 1
        candidate = path.with_name(f"{path.name}-{number}")
    return candidate
