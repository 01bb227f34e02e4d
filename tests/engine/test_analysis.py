import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.accuracy import tmtools_score
from foldlens.analysis import agreement, anchors
from foldlens.analysis.backbone import build_backbone
from foldlens.analysis.distances import above_diagonal, distance_matrix, expanded
from foldlens.analysis.embedding import classical_mds, completed
from foldlens.analysis.pair_recovery import recovery_by_anchored_ends
from foldlens.analysis.refinement import refine
from foldlens.analysis.secondary import secondary_structure
from foldlens.analysis.superposition import MIRROR, superpose, superpose_either_hand, tm_scale
from tests.samples import helix, moved, random_walk

lengths, seeds = st.integers(5, 150), st.integers(0, 1000)


@given(lengths, seeds)
def test_exact_distances_give_back_the_structure_in_its_own_hand(length, seed):
    chain = random_walk(length, seed)
    condensed = distance_matrix(chain)[above_diagonal(length)]
    (placed,), (score,) = superpose_either_hand(classical_mds(expanded(condensed))[None], chain)
    assert score == pytest.approx(1) and np.allclose(placed, chain, atol=1e-4)


@given(lengths, seeds)
def test_a_superposition_is_a_proper_motion_that_earns_its_score(length, seed):
    target, other = random_walk(length, seed), random_walk(length, seed + 1) * MIRROR
    fit = superpose(other[None], target)
    distances = np.linalg.norm(fit.apply(other[None])[0] - target, axis=1)
    assert np.linalg.det(fit.rotations[0]) == pytest.approx(1)
    assert fit.scores[0] == pytest.approx(np.mean(1 / (1 + (distances / tm_scale(length)) ** 2)))


def test_a_hinged_chain_is_superposed_on_its_larger_domain():
    target = random_walk(120)
    hinged = moved(np.concatenate([target[:80], moved(target[80:], seed=5)]))
    deviations = np.linalg.norm(
        superpose(hinged[None], target).apply(hinged[None])[0] - target, axis=1
    )
    assert deviations[:80].max() < 0.1 and np.median(deviations[80:]) > 10


def test_tm_scores_agree_with_tmtools(engine, alignment, structure):
    run = engine.trace(alignment, reference=structure)
    for condition in run.conditions.values():
        probe = condition.readouts["probe"]
        for trace, scores in zip(probe.raw, probe.scores):
            assert scores.tm == pytest.approx(tmtools_score(trace, run.standard.alpha), abs=0.02)
            theirs = tmtools_score(trace, run.record.reference.alpha)
            assert scores.tm_reference == pytest.approx(theirs, abs=0.02)


def test_lddt_and_r_squared_by_hand():
    true = np.array([[0, 4, 10, 20], [4, 0, 6, 16], [10, 6, 0, 20], [20, 16, 20, 0.0]])
    found = true + expanded(np.array([0.4, 1.5, 9, 5, 0, 0]))
    assert agreement.residue_lddt(found, true)[:3].tolist() == [0.75, 0.5, 0.25]
    assert agreement.lddt(found, true) == 0.5  # the last residue has no partner
    assert agreement.lddt(found, true, least_separation=24) is None
    spread = 6 * np.var([4, 10, 20, 6, 16, 20])
    assert agreement.r_squared(found, true) == pytest.approx(1 - (0.16 + 2.25 + 81 + 25) / spread)


def with_contacts(*pairs):
    """Sixty points far apart, except that the second of each pair lies by the first."""
    points = 100.0 * np.arange(60)[:, None] * [1, 0, 0]
    for first, second in pairs:
        points[second] = points[first] + [0, 7, 0]
    return points


def test_contact_jaccard_counts_only_long_range_pairs():
    true = distance_matrix(with_contacts((0, 24), (1, 40), (2, 25)))
    found = distance_matrix(with_contacts((0, 24), (3, 50)))
    assert agreement.contact_jaccard(found, true) == pytest.approx(1 / 3)
    assert agreement.contact_jaccard(*[distance_matrix(with_contacts())] * 2) is None


def test_recovery_by_anchored_ends_by_hand():
    full = with_contacts((0, 30), (1, 41), (2, 42), (3, 43), (4, 44))
    patched = with_contacts((0, 30), (1, 41), (3, 43), (4, 44))
    shares = recovery_by_anchored_ends(patched, with_contacts((3, 43)), full, [0, 1, 2, 30])
    assert shares == pytest.approx([1, 0.5, 1])
    assert recovery_by_anchored_ends(full, with_contacts(), full, []) == [1, None, None]


def test_far_distances_are_filled_in_along_the_chain():
    true = distance_matrix(3.8 * np.arange(20)[:, None] * [1.0, 0, 0])
    assert np.allclose(completed(np.where(true > 21, np.inf, true), 21), true)
    assert np.isfinite(completed(np.where(true > 0, np.inf, 0), 21)).all()


def test_refinement_mends_spacing_and_clashes(traced):
    probe = traced.conditions["msa"].readouts["probe"]
    for site in (1, -1):
        distances = distance_matrix(refine(probe.raw[site], expanded(probe.distances[site])))
        before = distance_matrix(probe.raw[site])
        assert (
            np.abs(distances.diagonal(1) - 3.8).max() < 0.4 < np.abs(before.diagonal(1) - 3.8).max()
        )
        assert distances[above_diagonal(60)].min() > 3


def test_the_rebuilt_backbone_lies_on_a_real_one(traced):
    real = traced.standard.backbone
    built = build_backbone(real[None, :, 1])[0]
    assert np.array_equal(built[:, 1], real[:, 1])
    assert (np.median(np.linalg.norm(built - real, axis=-1), axis=0) < [0.3, 1e-9, 0.3, 0.6]).all()
    assert np.isfinite(build_backbone(np.zeros((1, 5, 3)))).all()


def test_only_right_handed_helices_and_paired_strands_count():
    assert "".join(secondary_structure(helix(12))) == "L" + "H" * 10 + "L"
    assert set(secondary_structure(helix(12) * MIRROR)) == {"L"}
    strand = np.column_stack([3.3 * np.arange(8), np.zeros(8), 0.95 * (-1) ** np.arange(8)])
    assert set(secondary_structure(strand)) == {"L"}
    hairpin = np.concatenate([strand, strand[::-1] + np.array([0, 4.8, 0])])
    assert (secondary_structure(hairpin) == "S").sum() >= 10


def test_strategies_rank_as_the_paper_does():
    random = np.random.default_rng(0)
    points = with_contacts((0, 30), (0, 31), (5, 6))
    assert anchors.by_contacts(points, 1, random) == (0,)
    assert anchors.by_contacts(points, 3, random) == (0, 30, 31)
    entropy, coverage = np.array([[3, 0.5, 2, 0.1, 0], [1, 0.6, 1, 1, 0.01]])
    assert anchors.by_conservation(entropy, coverage, 2, random) == (1, 3)


@given(st.sets(st.integers(0, 29)), seeds)
def test_rivals_are_distinct_sets_of_the_same_size_and_kind(chosen, seed):
    chosen = tuple(sorted(chosen))
    others = anchors.rivals(chosen, 30, 20, np.random.default_rng(seed))
    assert len({chosen, *others}) == len(others) + 1
    assert all(len(set(other)) == len(chosen) and max(other) < 30 for other in others)
    if anchors.is_contiguous(chosen):
        assert all(map(anchors.is_contiguous, others)) and len(others) == min(20, 30 - len(chosen))
    else:
        assert len(others) == (20 if chosen else 0)
