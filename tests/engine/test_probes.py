from dataclasses import replace

import numpy as np
import pytest
import torch

import foldlens
from foldlens import FoldlensError
from foldlens.cli.main import main
from foldlens.models.catalogue import find_model
from foldlens.probes.calibration import assess
from foldlens.probes.linear import decode, moments
from foldlens.probes.probe_set import find_probes, read_probes
from foldlens.probes.ridge import fit_ridge
from tests.samples import chey, parsed


def design(pair):
    """Section 4.15's inputs, written out."""
    rows = [
        [*pair[i, j], *pair[j, i], 1] for i in range(len(pair)) for j in range(i + 1, len(pair))
    ]
    return np.array(rows)


def proteins(noise, count=6):
    random = np.random.default_rng(0)
    truth = np.append(random.standard_normal(6), 20)
    for length in range(5, 5 + count):
        pair = random.standard_normal((length, length, 3)).astype(np.float32)
        x = design(pair)
        yield torch.from_numpy(pair)[None], x, x @ truth + noise * random.standard_normal(len(x))


def test_streamed_sums_minimise_the_papers_objective():
    data = list(proteins(noise=1))
    weights = [1 / np.sqrt(len(data) * len(y)) for _, _, y in data]
    x = np.concatenate([*(w * x for w, (_, x, _) in zip(weights, data)), np.sqrt(0.7) * np.eye(7)])
    y = np.concatenate([*(w * y for w, (_, _, y) in zip(weights, data)), np.zeros(7)])
    sums = np.stack([moments(pair, y) for pair, _, y in data])
    fit = fit_ridge(sums, np.ones(len(data)), penalty=0.7)
    assert np.allclose(fit.coefficients, np.linalg.lstsq(x, y, rcond=None)[0], atol=1e-4)

    errors = []
    for index, (_, x, y) in enumerate(data):
        others = fit_ridge(np.delete(sums, index, 0), np.ones(len(data) - 1), penalty=0.7)
        errors.append(np.mean((x @ others.coefficients - y) ** 2))
    assert fit.held_out_error == pytest.approx(np.sqrt(np.mean(errors)), rel=1e-4)


def test_cross_validation_penalises_noise_and_not_signal():
    def chosen(noise):
        sums = np.stack([moments(pair, y) for pair, _, y in proteins(noise)])
        return fit_ridge(sums, np.ones(len(sums)), None).penalty

    assert chosen(noise=0.01) < 1e-3 and chosen(noise=300) > 1


def test_decoding_is_the_same_linear_map_with_negatives_at_zero():
    pair, x, _ = next(proteins(noise=0))
    coefficients = np.array([1, -2, 3, 0.5, 0, -1, 0.2])
    assert (x @ coefficients).min() < 0
    assert np.allclose(decode(pair, coefficients), (x @ coefficients).clip(min=0), atol=1e-5)


def test_only_the_no_msa_run_has_its_own_family():
    probes = find_probes(find_model("mini"), None)
    for condition, family in (("no_msa", "no_msa"), ("msa", "msa"), ("zero_anchors", "msa")):
        assert np.array_equal(
            probes.for_condition(condition)["15"], probes.families[family].coefficients[-1]
        )


def test_a_probe_file_of_format_1_opens_whole(request):
    """The file is never regenerated: it stands for what users have stored."""
    probes = read_probes(request.path.parents[1] / "stored_formats/probes_1.npz")
    assert (probes.names, probes.sites[-1]) == (("first", "second"), "15")
    assert probes.for_condition("no_msa")["15"].shape == (129,)


def test_runs_are_marked_by_homology_and_length():
    probes = find_probes(find_model("mini"), None)
    marks, notices = assess(probes, parsed(chey(200)))
    assert (marks.homolog_of, marks.outside_lengths, notices) == (None, False, [])

    relative = chey(1000).split()[-1].replace("-", "")  # not among the 200 rows
    probes = replace(probes, names=(*probes.names, "kin"), sequences=(*probes.sequences, relative))
    marks, (notice,) = assess(probes, parsed(chey(200)))
    assert marks.homolog_of == "kin" and "homolog of kin" in notice

    marks, notices = assess(probes, parsed(">long\n" + "MKWVTFISLLHGAYCRPNEDQ" * 12))
    assert marks.outside_lengths and "61 to 150" in notices[-1]


def test_fitting_gives_a_model_its_fifty_probes(tmp_path, monkeypatch, narrow_model, capsys):
    monkeypatch.setenv("FOLDLENS_HOME", str(tmp_path / "home"))
    for start in (0, 30, 60):
        (tmp_path / f"part{start}.a3m").write_text(chey(20, 30, start))
    source, settings = tmp_path / "part30.a3m", {"model": narrow_model, "steps": 4}
    without = foldlens.trace(source, **settings)
    assert without.record.readout == "distogram" and "no probes" in without.record.notices[-1]

    fit = ["probes", "fit", str(tmp_path), "--model", str(narrow_model), "--steps", "4"]
    main(fit)
    assert "3 proteins of 30 to 30 residues" in capsys.readouterr().out
    run = foldlens.trace(source, **settings)
    assert len(run.scores("no_msa", "probe")) == 50 and run.record.probes.homolog_of == "part30"
    with pytest.raises(SystemExit, match="already exists"):
        main(fit)

    main([*fit, "--penalty", "1", "--out", str(tmp_path / "paper.npz")])
    paper = read_probes(tmp_path / "paper.npz")
    assert (paper.pass_number, paper.weights_sha256) == (1, run.record.weights_sha256)
    assert set(paper.families["msa"].penalties) == {1} and not paper.cross_validated
    with pytest.raises(FoldlensError, match="other weights"):
        foldlens.trace(source, model="mini", probes=tmp_path / "paper.npz")
    with pytest.raises(FoldlensError, match="not a probe file"):
        foldlens.trace(source, probes=source)
