import numpy as np
import pytest
from pymol import setting

from foldlens import FoldlensError
from foldlens.analysis.agreement import residue_lddt
from foldlens.analysis.distances import distance_matrix
from foldlens.inputs.structures import read_structure
from tests.plugin.scene_reading import alphas, colours, labels
from tests.samples import chey

FINAL = 19
BLUE, LIGHT_BLUE, YELLOW, ORANGE, GREY = "#0053d6", "#65cbf3", "#ffdb13", "#ff7d45", "#999999"


def banded(distances):
    return [
        GREY
        if np.isnan(d)
        else BLUE
        if d <= 1
        else LIGHT_BLUE
        if d <= 2
        else YELLOW
        if d <= 4
        else ORANGE
        for d in distances
    ]


def test_each_state_is_a_titled_site_coloured_by_what_is_drawn(cmd, view):
    final = alphas(cmd, "p_msa", FINAL)
    assert np.allclose(final, view.run.standard.alpha, atol=1e-3)
    seen = set()
    for name in ("p_msa", "p_no_msa"):
        assert cmd.count_states(name) == FINAL
        for state in range(1, FINAL + 1):
            distances = np.linalg.norm(alphas(cmd, name, state) - final, axis=1)
            assert colours(cmd, name, state) == banded(distances)
            assert np.allclose(alphas(cmd, name, state, "b"), distances, atol=1e-3)
            seen |= set(colours(cmd, name, state))
    assert len(seen) == 4
    tm = view.run.scores("no_msa", "probe")["8"].tm
    assert cmd.get_title("p_no_msa", 11) == f"mini | block 8 | probe | TM {tm:.2f}"
    assert cmd.get_title("p_msa", FINAL) == "mini | final prediction | diffusion | TM 1.00"
    assert f"no MSA: block 8, TM {tm:.2f}" in labels(cmd, "p_captions", 11)
    assert "distance from the model's own prediction" in labels(cmd, "p_legend")


def test_bonds_and_cartoons_belong_to_each_state(cmd, view):
    assert len(cmd.get_model("p_msa and state 1", 1).bond) == 4 * 60 - 1
    assert len(cmd.get_model(f"p_msa and state {FINAL}", FINAL).bond) == len(
        view.run.standard.bonds
    )
    assert cmd.count_atoms("p_msa and polymer.protein") == cmd.count_atoms("p_msa")
    first, last = (list(alphas(cmd, "p_msa", state, "ss")).count("H") for state in (1, FINAL))
    assert first < 10 < last


def test_a_reference_gives_the_frame_and_the_colours(cmd, workspace, alignment, structure):
    cmd.load(structure, "crystal")
    cmd.set_object_ttt("crystal", [0, -1, 0, 30, 1, 0, 0, 0, 0, 0, 1, 5, 0, 0, 0, 1])
    drawn = cmd.get_coords("crystal and name CA")
    workspace.call("foldlens_trace", alignment, name="p", reference="crystal")
    target = np.full((60, 3), np.nan)
    target[[int(number) - 101 for number in alphas(cmd, "crystal", 1, "resv")]] = drawn
    for state in (5, FINAL):
        distances = np.linalg.norm(alphas(cmd, "p_msa", state) - target, axis=1)
        assert colours(cmd, "p_msa", state) == banded(distances)
    assert colours(cmd, "p_msa", FINAL).count(GREY) == 5 and np.nanmedian(distances) < 3
    assert "from the reference crystal" in labels(cmd, "p_legend")
    assert "vs reference" in cmd.get_title("p_msa", 1)
    assert np.array_equal(cmd.get_coords("crystal and name CA"), drawn)

    workspace.call("foldlens_color", "p", against="prediction")
    assert set(colours(cmd, "p_msa", FINAL)) == {BLUE} and "crystal" not in labels(cmd, "p_legend")


def test_the_measure_and_the_superposition_can_be_changed(cmd, workspace, view):
    def deviations():
        return np.linalg.norm(alphas(cmd, "p_no_msa", FINAL) - alphas(cmd, "p_msa", FINAL), axis=1)

    before, shape = (
        deviations(),
        cmd.get_distance(*(f"p_no_msa and state 19 and {a}" for a in ("2/OD1", "4/CB")), FINAL),
    )
    workspace.call("foldlens_color", "p", fit="52-60")
    assert deviations()[51:].mean() < before[51:].mean() / 2
    assert colours(cmd, "p_no_msa", FINAL) == banded(deviations())
    assert cmd.get_distance(
        *(f"p_no_msa and state 19 and {a}" for a in ("2/OD1", "4/CB")), FINAL
    ) == pytest.approx(shape, abs=1e-3)

    workspace.call("foldlens_color", "p", "lddt")
    maps = (distance_matrix(alphas(cmd, "p_msa", state)) for state in (12, FINAL))
    lddt = residue_lddt(*maps)
    assert np.allclose(alphas(cmd, "p_msa", 12, "b"), lddt, atol=0.01)
    assert colours(cmd, "p_msa", 12)[lddt.argmin()] == ORANGE and "lDDT" in labels(cmd, "p_legend")
    for options, message in (
        ({"measure": "rmsd"}, "no measure"),
        ({"fit": "3-4"}, "three matched"),
    ):
        with pytest.raises(FoldlensError, match=message):
            workspace.call("foldlens_color", "p", **options)


def test_sites_are_reached_by_name_even_under_a_movie(cmd, workspace, view):
    for site, state in (("A", 1), ("b", 2), ("block 0", 3), ("final", FINAL)):
        workspace.call("foldlens_goto", site)
        assert cmd.get_state() == state
    cmd.mset("1 x30")
    workspace.call("foldlens_goto", 12)
    assert cmd.get_state() == 15


def test_sparse_readouts_keep_their_sites_states(cmd, workspace, alignment):
    workspace.call("foldlens_trace", alignment, name="p", diffusion="3+12", distogram=1)
    filled = [s for s in range(1, FINAL + 1) if len(alphas(cmd, "p_msa_diffusion", s))]
    assert filled == [6, 15, FINAL] and "block 12 | diffusion" in cmd.get_title(
        "p_msa_diffusion", 15
    )
    assert "p_no_msa_distogram" in set(cmd.get_names()) - set(cmd.get_names(enabled_only=1))


def test_a_full_depth_model_gives_fifty_states_and_the_prediction(
    cmd, workspace, narrow_model, tmp_path
):
    (tmp_path / "deep.a3m").write_text(chey(8, 24))
    workspace.call("foldlens_trace", tmp_path / "deep.a3m", model=narrow_model, steps=4)
    assert cmd.count_states("deep_msa") == 51
    assert cmd.get_title("deep_msa", 50).startswith("file_narrow | block 47 | distogram")


def test_side_by_side_moves_no_atom_and_stays_put_when_the_view_turns(cmd, workspace, view):
    before = alphas(cmd, "p_no_msa", 5)
    workspace.call("foldlens_show", "p", layout="side")
    matrix = cmd.get_object_ttt("p_no_msa")
    assert np.linalg.norm(matrix[3:12:4]) > 25 and np.array_equal(
        alphas(cmd, "p_no_msa", 5), before
    )
    cmd.turn("y", 90)
    workspace.call("foldlens_anchors", "p", "3")
    assert cmd.get_object_ttt("p_no_msa") == matrix


def test_what_the_user_hides_or_deletes_stays_so(cmd, workspace, view):
    cmd.disable("p_no_msa")
    workspace.call("foldlens_anchors", "p", "3")
    assert "p_no_msa" not in cmd.get_names(enabled_only=1) and "no MSA" not in labels(
        cmd, "p_captions"
    )
    cmd.delete("p_no_msa")
    workspace.call("foldlens_color", "p", "lddt")
    assert "p_no_msa" not in cmd.get_names()
    cmd.delete("p_msa")
    with pytest.raises(FoldlensError, match="No run is open"):
        workspace.call("foldlens_goto", "A")
    assert cmd.get_names() == []


def test_the_users_objects_selections_and_settings_are_left_alone(
    cmd, workspace, alignment, structure
):
    def snapshot():
        names = set(setting.get_name_list()) - {"state", "frame", "auto_color_next", "sel_counter"}
        atoms = []
        cmd.iterate_state(
            1, "crystal", "atoms.append((x, y, z, b, color, ss, reps))", space=locals()
        )
        return (
            {name: cmd.get(name) for name in names},
            atoms,
            cmd.get_names("all")[:3],
            cmd.count_atoms("sele"),
        )

    cmd.load(structure, "crystal")
    cmd.fab("ACD", "q_msa")
    cmd.select("sele", "crystal and resi 110")
    before = snapshot()
    workspace.call("foldlens_trace", alignment, name="p", reference="crystal", layout="side")
    workspace.call("foldlens_patch", "p", "sele", controls=0)
    workspace.call("foldlens_color", "p", "lddt")
    with pytest.raises(FoldlensError, match="already have something named q_msa"):
        workspace.call("foldlens_trace", alignment, name="Q")
    assert snapshot() == before


def test_a_sequence_or_a_loaded_chain_can_be_traced(cmd, workspace, structure):
    workspace.call("foldlens_trace", "MKWVTFISLLHGAYCRPNEDQ")
    assert list(workspace.view("sequence").run.conditions) == ["no_msa"]
    cmd.load(structure, "crystal")
    with pytest.raises(FoldlensError, match="lacks residues between 128 and 132"):
        workspace.call("foldlens_trace", "crystal")
    cmd.alter("crystal", "resv -= 110")
    cmd.alter("crystal and resi 5", "resi = '4A'")
    cmd.sort()
    workspace.call("foldlens_trace", "crystal and resi \\-7-12")
    numbers = list(alphas(cmd, "crystal_no_msa", 3, "chain + resi"))
    assert numbers == [f"Q{n}" for n in (*range(-7, 5), "4A", *range(6, 13))]
    assert "sequence_no_msa" not in cmd.get_names(enabled_only=1)


@pytest.mark.parametrize("file", ["1A8O.cif", "1A8O.pdb", "1GBT.cif", "1LCD.cif", "5yiu.pdb"])
def test_pymol_and_the_shell_read_a_real_structure_alike(cmd, shared, file):
    """Selenomethionine, insertion codes, a calcium ion, DNA and several models."""
    from foldlens_pymol.residues import structure_of

    cmd.load(shared / "wild" / file, "crystal")
    ours, theirs = structure_of(cmd, "crystal"), read_structure(shared / "wild" / file)
    assert ours.residues == theirs.residues
    assert np.allclose([ours.alpha, ours.beta], [theirs.alpha, theirs.beta], atol=1e-3)
