"""Commands as users type them, in PyMOLs of their own."""

import shutil
import subprocess
import sys
from pathlib import Path

import gemmi
import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from PIL import Image

import foldlens
from foldlens.runs.metrics import metrics_csv
from tests.samples import CHEY

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "script", sorted((PROJECT / "examples").glob("*.pml")), ids=lambda p: p.name
)
def test_the_examples_run_and_pymol_never_imports_the_engine(run_script, script, tmp_path):
    (demo := tmp_path / "engine/foldlens/demo").mkdir(parents=True)
    shutil.copy(CHEY, demo)
    run_script(
        f"@{script}",
        "/import sys",
        "/assert cmd.count_states('chey_msa') == 19",
        "/assert not {'torch', 'scipy', 'matplotlib', 'gemmi'} & set(sys.modules)",
    )


def test_a_failure_is_one_line_and_stops_the_script(run_script, tmp_path):
    (tmp_path / "ragged.a3m").write_text(">q\nMKWVTF\n>r\nMK\n")
    output = run_script(
        "import foldlens_pymol", "foldlens_trace ragged.a3m", "print(6 * 7)", succeeds=False
    )
    assert "is ragged" in output and "Traceback" not in output and "42" not in output


def test_a_run_opens_without_an_engine(run_script, trace_folder, monkeypatch):
    monkeypatch.setenv("FOLDLENS_PYTHON", "/no/such/python")
    lines = [
        "import foldlens_pymol",
        f'foldlens_open "{trace_folder}", p',
        "foldlens_color p, lddt",
    ]
    output = run_script(
        *lines, "print(cmd.count_states('p_no_msa'))", "foldlens_patch p", succeeds=False
    )
    assert "\n19\n" in output and "There is no engine" in output


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(" ,;'\"()[]=\\/#$%.+-_aé\n", min_size=1, max_size=12))
@example("x; print(1)")
@example("a =b")
@example("C:\\new folder\\")
def test_logged_text_reaches_the_command_as_it_was(cmd, workspace, monkeypatch, text):
    from foldlens_pymol.script import command_line

    calls = []
    monkeypatch.setitem(
        workspace.commands, "foldlens_open", lambda _, *a, **k: calls.append((a, k))
    )
    cmd._parser.parse(command_line("foldlens_open", [text], {"name": text}))
    assert calls == [((text,), {"name": text})]


def test_every_command_has_help_and_run_names_complete(cmd, workspace, view):
    for name in workspace.commands:
        assert f"USAGE\n\n    {name}" in cmd.keyword[name][0].__doc__
    assert "seed: fixes" in cmd.keyword["foldlens_trace"][0].__doc__
    assert cmd._parser.complete("foldlens_goto fi") == "foldlens_goto final"
    assert cmd._parser.complete("foldlens_color p, ld") == "foldlens_color p, lddt"
    assert cmd._parser.complete("foldlens_patch ") == "foldlens_patch p"


def test_an_export_is_complete_and_its_script_gives_the_run_again(
    cmd, workspace, alignment, structure, run_script, tmp_path
):
    source = shutil.copy(alignment, tmp_path / "a $b$; (c), 'd'.a3m")
    cmd.load(structure, "crystal")
    workspace.call("foldlens_trace", source, name="p", reference="crystal", seed=5)
    workspace.call("foldlens_patch", "p", "5-12", controls=1)
    workspace.call("foldlens_show", "p", "no_msa+patched")
    camera, out = cmd.get_view(), tmp_path / "out"
    workspace.call("foldlens_export", "p", out)
    run = workspace.view().run
    assert cmd.get_view() == camera

    strip = np.array(Image.open(out / "strip.png").convert("RGB")).reshape(-1, 3).astype(int)
    for colour in ((0x00, 0x53, 0xD6), (0xFF, 0x7D, 0x45), (0xE6, 0x19, 0x9B)):
        assert (np.abs(strip - colour).max(axis=1) < 40).sum() > 500
    assert Image.open(out / "movie.gif").n_frames == 19
    assert (out / "plots.pdf").read_bytes().startswith(b"%PDF") and Image.open(
        out / "plots.png"
    ).width
    assert "zero anchors" in (out / "plots.svg").read_text()
    assert len(gemmi.read_structure(str(out / "patched_trajectory_probe.cif"))) == 18
    assert (out / "metrics.csv").read_text() == metrics_csv(foldlens.open_run(out / "run"))
    methods = (out / "methods.txt").read_text()
    assert all(
        part in methods for part in (run.record.weights_sha256, "seed 5", "not AlphaFold 3", "5-12")
    )

    assert f"weights={run.record.weights_sha256}" in (out / "replay.pml").read_text()
    run_script("@replay.pml", "foldlens_export p, again, csv", folder=out)
    assert (out / "again/metrics.csv").read_text() == metrics_csv(run)


def test_without_a_display_the_demo_writes_a_picture_and_a_session(
    cmd, workspace, tmp_path, monkeypatch
):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    out = [] if sys.platform == "linux" else ["--out", "foldlens-demo"]
    subprocess.run(
        [sys.executable, "-m", "foldlens", "demo", *out], cwd=tmp_path, check=True, timeout=300
    )
    assert Image.open(tmp_path / "foldlens-demo/strip.png").width > 2000
    cmd.load(tmp_path / "foldlens-demo/demo.pse")
    assert len(workspace.view("chey").run.record.residues) == 126
