import pickle
import time

import numpy as np
import pytest

import foldlens
from foldlens import FoldlensError
from tests.plugin.scene_reading import alphas, colours, labels, marked


def test_anchors_are_marked_in_every_state_and_can_be_undone(cmd, workspace, view):
    workspace.call("foldlens_anchors", "p", "3+5+10-12")
    for name in ("p_msa", "p_no_msa"):
        assert all(marked(cmd, name, state) == [3, 5, 10, 11, 12] for state in range(1, 20))
    assert workspace.call("foldlens_anchors", "p", "p_no_msa and state 4 and 7/O") == "7"
    assert workspace.call("foldlens_anchors", "p", "none") == "none"
    assert marked(cmd, "p_msa", 1) == []
    assert workspace.call("foldlens_anchors", "p", undo=1) == "7"
    assert workspace.call("foldlens_anchors", "p", undo=1) == "3+5+10-12"


def test_selections_on_the_users_structure_are_matched_by_sequence(cmd, workspace, view, structure):
    cmd.load(structure, "crystal")
    cmd.fab("WWHHWWHHWWHHWWHHWWHHWWHH", "other")
    assert workspace.call("foldlens_anchors", "p", "crystal and resi 127-133") == "27-28+32-33"
    assert workspace.call("foldlens_anchors", "p", "resi 9") == "9"
    cmd.alter("crystal", "resv -= 98")
    for selection, message in (
        ("resi 9", "different residues"),
        ("other", "no residue of this protein"),
        ("nothing_here", "knows no object"),
    ):
        with pytest.raises(FoldlensError, match=message):
            workspace.call("foldlens_anchors", "p", selection)
    assert view.anchors == (8,)


@pytest.mark.parametrize("strategy", ["contact", "conserved", "random"])
def test_a_strategy_gives_the_anchors_that_the_engine_would(
    workspace, view, engine, alignment, strategy
):
    workspace.call("foldlens_anchors", "p", select=strategy, fraction="0.2")
    assert (
        view.anchors == engine.patch(alignment, select=strategy, count=12, controls=0).patch.anchors
    )


def test_a_reopened_run_is_patched_as_the_shell_would(
    cmd, workspace, view, engine, alignment, tmp_path
):
    workspace.call("foldlens_patch", "p", controls=1, out=tmp_path / "run")
    expected = engine.patch(alignment, controls=1)
    assert view.run.patch == expected.patch == foldlens.open_run(tmp_path / "run").patch
    assert np.allclose(
        alphas(cmd, "p_patched", 19), expected.conditions["patched"].final.alpha, atol=0.05
    )
    assert marked(cmd, "p_patched", 7) == [token + 1 for token in expected.patch.anchors]

    workspace.call("foldlens_show", "p", "patched+random_1")
    assert marked(cmd, "p_random_1", 7) == [t + 1 for t in expected.conditions["random_1"].anchors]
    workspace.call("foldlens_anchors", "p", "1-3")
    assert "earlier anchors" in labels(cmd, "p_captions")
    with pytest.raises(FoldlensError, match="keeps the seed"):
        workspace.call("foldlens_patch", "p", seed=3)


def test_the_history_brings_a_set_back(cmd, workspace, view, capsys):
    workspace.call("foldlens_patch", "p", "5-12", controls=0)
    first = alphas(cmd, "p_patched", 19)
    workspace.call("foldlens_patch", "p", "none", controls=0)
    assert np.array_equal(alphas(cmd, "p_patched", 19), alphas(cmd, "p_no_msa", 19))
    workspace.call("foldlens_history", "p")
    assert "1. 8 anchors" in capsys.readouterr().out
    workspace.call("foldlens_history", "p", "1")
    assert np.array_equal(alphas(cmd, "p_patched", 19), first) and len(view.choices.history) == 2


def wait(workspace):
    deadline = time.monotonic() + 120
    while workspace.tasks.busy:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_in_live_mode_a_newer_change_cancels_the_older_run(cmd, workspace, view):
    workspace.call("foldlens_live", "p", "on")
    for anchors in ("3", "3+9", "3+9+20"):
        workspace.call("foldlens_anchors", "p", anchors)
    wait(workspace)
    assert [report.anchors for report in view.choices.history] == [(2, 8, 19)]
    assert cmd.count_states("p_patched") == 19


def test_a_cancelled_or_killed_job_leaves_finished_work_and_the_next_one_runs(
    cmd, workspace, view, alignment
):
    for stop, outcome in (
        (lambda: workspace.call("foldlens_cancel"), "Cancelled"),
        (lambda: workspace.tasks.connection().process.kill(), "engine stopped"),
    ):
        workspace.call("foldlens_trace", alignment, name="p", steps=10_000, wait=0)
        while "diffusion" not in workspace.tasks.status.text:
            assert workspace.tasks.busy
            time.sleep(0.02)
        stop()
        wait(workspace)
        assert outcome in workspace.tasks.status.text and workspace.view() is view
    workspace.call("foldlens_patch", "p", "3", controls=0)
    assert cmd.count_states("p_patched") == 19


def test_the_wizard_toggles_in_both_mouse_modes_and_restores_the_users(cmd, workspace, view):
    cmd.set("mouse_selection_mode", 2)
    workspace.call("foldlens_pick", "p")
    wizard = cmd.get_wizard()
    for residue in (4, 9, 4):
        cmd.select("sele", f"p_no_msa and state 6 and resi {residue}")
        wizard.do_select("sele")
    cmd.edit("p_msa and state 2 and 30/CA")
    wizard.do_pick(0)
    assert view.anchors == (8, 29) and workspace.log[-1] == "foldlens_anchors p, 9+30"
    assert b"foldlens" not in pickle.dumps(wizard)
    workspace.call("foldlens_pick", "p", "off")
    assert cmd.get_wizard() is None and cmd.get_setting_int("mouse_selection_mode") == 2


def test_a_session_keeps_its_runs_through_a_pymol_without_the_plugin(
    cmd, workspace, view, run_script, tmp_path
):
    workspace.call("foldlens_patch", "p", "5-12", controls=1)
    workspace.call("foldlens_color", "p", "lddt", fit="1-30")
    workspace.call("foldlens_pick", "p")
    cmd.save(tmp_path / "saved.pse")
    expected = colours(cmd, "p_patched", 12)
    output = run_script(
        "load saved.pse",
        "iterate_state 12, p_patched and name CA, print('colour #%06x' % (color & 0xffffff))",
        "/import sys",
        "/assert 'foldlens' not in sys.modules",
        "save again.pse",
    )
    assert [line[7:] for line in output.splitlines() if line.startswith("colour")] == expected

    cmd.reinitialize()
    cmd.load(tmp_path / "again.pse")
    restored = workspace.view("p")
    assert restored is not view and restored.choices == view.choices
    workspace.call("foldlens_patch", "p", controls=1)
    assert restored.run.patch == view.run.patch and colours(cmd, "p_patched", 12) == expected


def test_a_session_of_format_1_opens_whole(cmd, workspace, request):
    """The file is never regenerated: it stands for what users have stored."""
    cmd.load(request.path.parents[1] / "stored_formats/session_1.pse.gz")
    view = workspace.view("kept")
    assert (view.anchors, len(view.choices.history)) == ((4, 5, 6), 1)
    workspace.call("foldlens_color", "kept", "lddt")
    assert "lDDT against the reference" in labels(cmd, "kept_legend")
