import numpy as np
import pytest
import torch
from scipy import stats

import foldlens
from foldlens import FoldlensError
from foldlens.experiments.bench import Bench
from foldlens.experiments.confirm import interval
from foldlens.experiments.job import prepare
from foldlens.runs.conditions import Condition
from foldlens.runs.recovery import Recovery
from foldlens.spec.options import TraceOptions
from foldlens.spec.requests import Progress, Protein
from foldlens.spec.upload import Upload
from tests.samples import chey


@pytest.fixture(scope="module")
def passes(alignment):
    job = prepare(Protein(Upload.read(alignment)), TraceOptions(), Bench())
    runner = job.runner(lambda _: None, 1)
    return runner, *(runner.checkpoint(rows, 0) for rows in job.alignments.values())


def states(runner, checkpoint):
    seen = {}
    runner.finish(checkpoint, seen.__setitem__)
    return seen


def test_only_the_anchors_rows_and_columns_change(passes):
    _, full, bare = passes
    before = bare.at_b.pair.clone()
    expected = before.clone()
    expected[:, [3, 17]] = full.at_b.pair[:, [3, 17]]
    expected[:, :, [3, 17]] = full.at_b.pair[:, :, [3, 17]]
    patched = bare.patched(full, [3, 17])
    assert torch.equal(patched.at_b.pair, expected) and torch.equal(bare.at_b.pair, before)
    assert patched.at_b.single is bare.at_b.single and patched.at_b.target is bare.at_b.target


def test_all_anchors_give_the_full_msa_pair_track_at_every_block(passes):
    runner, full, bare = passes
    patched, expected = states(runner, bare.patched(full, range(60))), states(runner, full)
    assert len(patched) == 18
    for place in list(patched)[1:]:
        assert torch.equal(patched[place].pair, expected[place].pair)


def test_no_anchors_give_the_no_msa_run_read_with_the_full_msa_probes(engine, alignment, traced):
    run = engine.patch(alignment, anchors="none", controls=0)
    patched, zero, bare = (run.conditions[name] for name in ("patched", "zero_anchors", "no_msa"))
    assert np.array_equal(patched.final.positions, traced.conditions["no_msa"].final.positions)
    assert patched.readouts["probe"].scores == zero.readouts["probe"].scores
    assert zero.readouts["probe"].scores != bare.readouts["probe"].scores
    assert (run.patch.pairs_overwritten, run.patch.recovery.gap_recovered) == (0, 0)


def test_the_default_is_a_contact_selected_share_with_three_controls(engine, alignment, structure):
    run = engine.patch(alignment, reference=structure)
    report, final = run.patch, {name: c.final.scores for name, c in run.conditions.items()}
    assert list(final) == [
        "msa",
        "no_msa",
        "patched",
        "zero_anchors",
        "random_1",
        "random_2",
        "random_3",
    ]
    assert (len(report.anchors), report.chosen_by) == (9, "contact")
    assert report.pairs_overwritten == pytest.approx((60**2 - 51**2) / 60**2)
    assert report.against == "the reference crystal.pdb"
    scores = (final[name].tm_reference for name in ("patched", "no_msa", "msa"))
    assert report.recovery == Recovery(0, *scores)
    assert [control.tm for control in report.controls] == [
        final[f"random_{n}"].tm_reference for n in (1, 2, 3)
    ]
    drawn = {run.conditions[f"random_{n}"].anchors for n in (1, 2, 3)}
    assert len(drawn) == 3 and {len(anchors) for anchors in drawn} == {9}


def test_a_second_patch_repeats_only_what_it_must_and_states_come_first(alignment):
    events = []
    engine = foldlens.Engine(events.append)
    engine.patch(alignment, anchors="5-12", controls=1)
    events.clear()
    warm = engine.patch(alignment, anchors="30-37", controls=1)
    assert {e.text.partition(":")[0] for e in events if isinstance(e, Progress)} == {"patched"}
    patched = [e for e in events if isinstance(e, Condition) and e.name == "patched"]
    assert [bool(condition.prediction) for condition in patched] == [False, True]
    cold = foldlens.patch(alignment, anchors="30-37", controls=1)
    assert warm.patch == cold.patch


def test_the_gap_is_undefined_when_it_is_small():
    assert Recovery(0, tm=0.5, tm_no_msa=0.3, tm_msa=0.8).gap_recovered == pytest.approx(0.4)
    assert Recovery(0, tm=0.5, tm_no_msa=0.45, tm_msa=0.54).gap_recovered is None


def test_the_interval_is_students():
    values = [0.1, 0.4, 0.3, 0.25]
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert (interval(values).low, interval(values).high) == pytest.approx(tuple(expected))


def test_confirming_uses_fresh_paired_seeds_and_contiguous_rivals(engine, tmp_path):
    (source := tmp_path / "short.a3m").write_text(chey(100, 40))
    report = engine.patch(source, anchors="5-12", controls=0, confirm=2, steps=10).patch
    confirmed = report.confirmation
    own = {repeat.seed: repeat for repeat in confirmed.repeats}
    assert len(own) == 2 and 0 not in own and len(confirmed.random_sets) == 20
    assert all(np.ptp(rival.anchors) == 7 for rival in confirmed.random_sets)
    better = [rival.recovery.tm >= own[rival.recovery.seed].tm for rival in confirmed.random_sets]
    assert confirmed.rank == 1 + sum(better) and "random contiguous sets" in report.lines()[-1]
    for seed, repeat in own.items():
        assert (
            engine.patch(source, anchors="5-12", controls=0, seed=seed, steps=10).patch.recovery
            == repeat
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"anchors": "61"}, "no residue 61"),
        ({"count": 61}, "only 60"),
        ({"fraction": 15}, "0 to 1"),
        ({"anchors": "3", "select": "random"}, "one of the two"),
        ({"select": "best"}, "contact or conserved or random"),
        ({"confirm": 1}, "no interval"),
    ],
)
def test_bad_anchors_are_refused_before_any_work(alignment, options, message):
    events = []
    with pytest.raises(FoldlensError, match=message):
        foldlens.Engine(events.append).patch(alignment, **options)
    assert events == []


def test_a_bare_sequence_cannot_be_patched(engine, tmp_path):
    (tmp_path / "alone.fasta").write_text(chey(1, 30))
    with pytest.raises(FoldlensError, match="no signal to restore"):
        engine.patch(tmp_path / "alone.fasta")
