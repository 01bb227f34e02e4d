import errno
import shutil
from pathlib import Path

import numpy as np
import pytest

from foldlens import FoldlensError, open_run
from foldlens.runs.folder import keep_run, pack_run, save_run, unpack_run
from foldlens.runs.metrics import metrics_csv
from foldlens.spec.codec import encode


def assert_same(first, second):
    blobs = [{}, {}]
    assert encode(first, blobs[0]) == encode(second, blobs[1])
    np.testing.assert_equal(*blobs)


def test_a_run_survives_its_folder_and_its_archive(engine, alignment, structure, tmp_path):
    run = engine.patch(alignment, tmp_path / "run", structure, controls=1, distogram=True)
    assert_same(open_run(tmp_path / "run"), run)
    assert_same(unpack_run(pack_run(run), "a session"), run)


def test_a_run_of_format_1_opens_whole(tmp_path):
    """The archive is never regenerated: it stands for what users have stored."""
    shutil.unpack_archive(Path(__file__).parents[1] / "stored_formats/run_1.zip", tmp_path)
    run = open_run(tmp_path)
    assert metrics_csv(run) == (tmp_path / "metrics.csv").read_text()
    assert run.patch.anchors == (4, 5, 6) and len(run.patch.confirmation.repeats) == 2
    assert run.record.reference.alpha.shape == run.standard.alpha.shape == (26, 3)


def test_a_folder_in_use_is_left_alone_and_an_empty_one_is_filled(traced, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(FoldlensError, match="in use"):
        save_run(traced, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    (empty := tmp_path / "empty").mkdir()
    identity = empty.stat().st_ino
    save_run(traced, empty)
    assert empty.stat().st_ino == identity and open_run(empty).record == traced.record


def test_a_full_disk_leaves_no_half_written_run(traced, tmp_path, monkeypatch):
    write = Path.write_bytes

    def until_full(path, data):
        if path.name == "prediction.cif":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", until_full)
    with pytest.raises(FoldlensError, match="No space left"):
        save_run(traced, tmp_path / "run")
    assert list(tmp_path.iterdir()) == []


def test_kept_runs_are_named_by_what_produced_them(engine, alignment, traced):
    assert (
        keep_run(traced, "x")
        == keep_run(traced, "x")
        != keep_run(engine.trace(alignment, seed=1), "x")
    )


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("run.json", lambda data: data[:500], "damaged"),
        (
            "run.json",
            lambda data: data.replace(b'"format_version": 1', b'"format_version": 2'),
            "later",
        ),
        (
            "run.json",
            lambda data: data.replace(b'"name": "msa"', b'"name": "../msa"'),
            "cannot name",
        ),
        ("run.json", lambda data: data.replace(b'"chain": "A"', b'"chain": "A\\nB"', 1), "damaged"),
        (
            "run.json",
            lambda data: data.replace(b'"insertion": ""', b'"insertion": " or all"'),
            "damaged",
        ),
        ("msa/arrays.npz", lambda data: data[:-99], "damaged"),
        ("input.a3m", lambda data: data + b">more\n", "was changed"),
    ],
)
def test_a_damaged_run_is_refused(trace_folder, tmp_path, file, change, message):
    path = shutil.copytree(trace_folder, tmp_path / "run") / file
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(FoldlensError, match=message):
        open_run(tmp_path / "run")
