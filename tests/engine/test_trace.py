import csv
import json

import gemmi
import numpy as np
import pytest
import torch

import foldlens
from foldlens import FoldlensError
from foldlens.analysis.agreement import radius_of_gyration
from foldlens.analysis.superposition import superpose
from foldlens.runs.metrics import metrics_csv
from foldlens.spec.requests import Progress
from tests.samples import CHEY, chey

SITES = ["A", "B", *map(str, range(16))]


def test_the_fold_forms_block_by_block_and_later_without_the_alignment(engine):
    run = engine.trace(CHEY)
    full, bare = (run.scores(name, "probe") for name in ("msa", "no_msa"))
    assert full["A"].tm < 0.3 and full["15"].tm > 0.85
    assert full["8"].tm > 0.5 > 0.35 > bare["8"].tm
    assert full["15"].lddt_long > bare["15"].lddt_long + 0.15 and full["15"].r2 > 0.9
    assert "not AlphaFold 3" in run.record.notices[0]


def test_the_same_seed_gives_the_same_run(alignment, traced):
    again, other = foldlens.trace(alignment), foldlens.trace(alignment, seed=1)
    assert metrics_csv(again) == metrics_csv(traced)
    assert np.array_equal(again.standard.positions, traced.standard.positions)
    assert not np.allclose(other.standard.positions, traced.standard.positions, atol=0.1)


def test_further_readouts_change_nothing_and_end_at_the_prediction(engine, alignment, traced):
    run = engine.trace(alignment, diffusion="B+7-15", distogram=True)
    for name, condition in run.conditions.items():
        plain = traced.conditions[name]
        assert np.array_equal(condition.final.positions, plain.final.positions)
        assert np.array_equal(condition.readouts["probe"].raw, plain.readouts["probe"].raw)
    diffusion, distogram = run.scores("msa", "diffusion"), run.scores("msa", "distogram")
    assert list(diffusion) == ["B", *SITES[9:], "final"] and list(distogram) == SITES
    assert diffusion["B"].tm < 0.5 and diffusion["15"].tm > 0.999
    assert distogram["B"].tm < 0.4 and distogram["15"].tm > 0.6


def test_scores_describe_the_unrefined_trace(traced):
    probe, final = traced.conditions["msa"].readouts["probe"], traced.standard.alpha
    scores = [score.tm for score in probe.scores]
    assert np.allclose(superpose(probe.raw, final).scores, scores, atol=1e-4)
    assert not np.allclose(superpose(probe.backbone[:, :, 1], final).scores, scores, atol=0.01)
    ratio = radius_of_gyration(probe.raw[3]) / radius_of_gyration(final)
    assert probe.scores[3].rg_ratio == pytest.approx(ratio, rel=1e-4)


def test_the_run_folder(trace_folder, traced):
    manifest = json.loads((trace_folder / "run.json").read_text())
    assert (manifest["format_version"], manifest["model"], manifest["seed"]) == (1, "mini", 0)
    assert manifest["settings"]["steps"] == 50 and len(manifest["weights_sha256"]) == 64
    assert manifest["residues"][1] == {"chain": "A", "number": 2, "insertion": "", "letter": "D"}

    rows = list(csv.DictReader((trace_folder / "metrics.csv").read_text().splitlines()))
    per_condition = [*(("probe", site) for site in SITES), ("diffusion", "final")]
    assert [(row["condition"], row["readout"], row["site"]) for row in rows] == [
        (name, *key) for name in ("msa", "no_msa") for key in per_condition
    ]
    assert (rows[18]["tm"], rows[18]["tm_reference"], rows[18]["model"]) == ("1.0000", "", "mini")

    prediction = gemmi.read_structure(str(trace_folder / "no_msa/prediction.cif"))
    positions = [atom.pos.tolist() for residue in prediction[0][0] for atom in residue]
    assert np.allclose(positions, traced.conditions["no_msa"].final.positions, atol=1e-3)
    assert len(gemmi.read_structure(str(trace_folder / "msa/trajectory_probe.cif"))) == 18
    assert np.load(trace_folder / "msa/arrays.npz")["readouts/probe/raw"].shape == (18, 60, 3)


def test_reference_scores_are_normalised_by_the_predictions_length(engine, alignment, trace_folder):
    own = gemmi.read_structure(str(trace_folder / "msa/prediction.cif"))
    del own[0][0][45:]
    own.write_minimal_pdb(str(path := trace_folder.parent / "part.pdb"))
    run = engine.trace(alignment, reference=path)
    assert run.standard.scores.tm_reference == pytest.approx(45 / 60, abs=1e-3)
    assert "covers 45 of 60" in run.record.notices[1]


@pytest.mark.parametrize("length", [5, 30])
def test_a_bare_sequence_runs_one_condition_and_says_so(engine, tmp_path, length):
    (tmp_path / "alone.fasta").write_text(chey(1, length))
    run = engine.trace(tmp_path / "alone.fasta", tmp_path / "run", distogram=True)
    assert list(run.conditions) == ["no_msa"] and "nothing to compare" in run.record.notices[1]
    assert "no MSA" in run.record.standard_title


def test_a_bfloat16_trunk_gives_nearly_the_same_run(alignment, traced, monkeypatch):
    """The precision that a GPU uses, on the CPU."""
    monkeypatch.setattr("foldlens.experiments.job.trunk_precision", lambda _: torch.bfloat16)
    run = foldlens.trace(alignment)
    score = superpose(run.standard.alpha[None], traced.standard.alpha).scores[0]
    assert 0.9 < score < 1 - 1e-6


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_gpu_agrees_with_the_cpu_and_with_itself():
    cpu, gpu, again = (foldlens.trace(CHEY, device=device) for device in ("cpu", "cuda", "cuda"))
    assert superpose(gpu.standard.alpha[None], cpu.standard.alpha).scores[0] > 0.9
    assert np.array_equal(gpu.standard.positions, again.standard.positions)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "af4"}, "no model or weight file"),
        ({"seed": -1}, "seed cannot be"),
        ({"seed": "x"}, "whole number"),
        ({"device": "tpu"}, "cpu or cuda"),
        ({"diffusion": "16"}, "no site"),
        ({"weights": "abc"}, "SHA-256"),
        ({"colour": "red"}, "no option"),
        ({"reference": "nowhere.pdb"}, "Cannot read"),
    ],
)
def test_bad_requests_are_refused_before_any_work(alignment, tmp_path, options, message):
    events = []
    with pytest.raises(FoldlensError, match=message):
        foldlens.Engine(events.append).trace(alignment, tmp_path / "run", **options)
    assert events == [] and list(tmp_path.iterdir()) == []


def test_a_job_too_large_for_memory_is_refused_before_any_work(alignment, tmp_path, monkeypatch):
    monkeypatch.setattr("foldlens.runtime.cost.free_memory", lambda _: 10**8)
    events = []
    with pytest.raises(FoldlensError, match=r"60 residues need about .* has 0\.1 GB free"):
        foldlens.Engine(events.append).trace(alignment, tmp_path / "run")
    assert events == [] and list(tmp_path.iterdir()) == []


def test_progress_rises_to_the_end_and_an_interruption_leaves_nothing(alignment, tmp_path):
    fractions = []

    def listen(event):
        if isinstance(event, Progress):
            fractions.append(event.fraction)
            if event.fraction > 0.999999:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        foldlens.Engine(listen).trace(alignment, tmp_path / "run")
    assert fractions == sorted(fractions) and fractions.count(fractions[-1]) == 1
    assert list(tmp_path.iterdir()) == []
