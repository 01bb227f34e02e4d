"""What a model and its probes achieve against experimental structures, as medians.

usage: python -m benchmarks.accuracy FOLDER [MODEL]     FOLDER holds NAME.a3m and NAME.pdb
"""

import statistics
import sys
from pathlib import Path

import numpy as np
from tmtools import tm_align

import foldlens

ANCHORS = 40


def tmtools_score(trace, target):
    """With residues matched by position, normalised by the trace's whole length."""
    matched = ~np.isnan(target[:, 0])
    whole, gapped = "A" * len(trace), "".join(np.where(matched, "A", "-"))
    arguments = (trace.astype(float), target[matched].astype(float), whole, gapped.replace("-", ""))
    return tm_align(*arguments, alignment=[whole, gapped]).tm_norm_chain1


def measure(engine, alignment, model):
    run = engine.patch(
        alignment,
        reference=alignment.with_suffix(".pdb"),
        model=model,
        select="contact",
        count=ANCHORS,
        controls=0,
    )
    final = {name: condition.final for name, condition in run.conditions.items()}
    last = run.record.sites[-1]
    differences = []
    for name in ("msa", "no_msa"):
        probe = run.conditions[name].readouts["probe"]
        for trace, scores in zip(
            (*probe.raw, final[name].alpha), (*probe.scores, final[name].scores)
        ):
            differences += [
                scores.tm - tmtools_score(trace, run.standard.alpha),
                scores.tm_reference - tmtools_score(trace, run.record.reference.alpha),
            ]
    figures = {
        "full MSA, against experiment": final["msa"].scores.tm_reference,
        "no MSA, against experiment": final["no_msa"].scores.tm_reference,
        f"{ANCHORS} contact-selected anchors, against experiment": final[
            "patched"
        ].scores.tm_reference,
        "last block's probe, against the prediction": run.scores("msa", "probe")[last].tm,
        "the same without the MSA": run.scores("no_msa", "probe")[last].tm,
    }
    return figures, differences, run.record.probes.homolog_of is not None


def evaluate(folder, model="mini"):
    """The medians, every TM-score's difference from tmtools', and how many runs were marked."""
    engine = foldlens.Engine()
    results = [measure(engine, path, model) for path in sorted(Path(folder).glob("*.a3m"))]
    figures, differences, marked = zip(*results)
    medians = {key: statistics.median(entry[key] for entry in figures) for key in figures[0]}
    return medians, np.concatenate(differences), sum(marked)


def main():
    medians, differences, marked = evaluate(*sys.argv[1:])
    for what, median in medians.items():
        print(f"| {what} | {median:.3f} |")
    print(
        f"{len(differences)} TM-scores less tmtools': {differences.min():+.4f} to "
        f"{differences.max():+.4f}. Marked as homologs of calibration proteins: {marked}."
    )


if __name__ == "__main__":
    main()
