"""metrics.csv: a row for each condition, readout and site."""

import csv
import io
from dataclasses import astuple, fields

from foldlens.runs.conditions import DIFFUSION, Scores
from foldlens.runs.run import Run


def metrics_csv(run: Run) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    keys = ("condition", "readout", "seed", "sample", "pass", "site")
    table.writerow([*keys, *(field.name for field in fields(Scores)), "model"])
    for name, condition in run.conditions.items():
        for readout in dict.fromkeys([*condition.readouts, DIFFUSION]):
            for site, scores in run.scores(name, readout).items():
                values = ("" if value is None else f"{value:.4f}" for value in astuple(scores))
                table.writerow(
                    [name, readout, run.record.seed, 0, 1, site, *values, run.record.model]
                )
    return text.getvalue()
