import json
import subprocess
import sys

import pytest

from foldlens import open_run
from foldlens.cli.main import main
from foldlens.runs.metrics import metrics_csv


def shell(*words):
    command = [sys.executable, "-m", "foldlens", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_trace_gives_the_same_run_as_python(alignment, traced, tmp_path):
    result = shell("trace", alignment, "--out", tmp_path / "a run")
    assert result.returncode == 0 and "Final TM-score" in result.stdout
    assert result.stderr.count("not AlphaFold 3") == 1
    assert (tmp_path / "a run/metrics.csv").read_text() == metrics_csv(traced)


def test_patch(alignment, structure, tmp_path, capsys):
    options = ["--anchors", "3+5+10-20", "--reference", str(structure), "--controls", "0"]
    main(["patch", str(alignment), "--out", str(tmp_path), *options])
    assert "13 anchors: 39% of the pairs" in capsys.readouterr().out
    assert open_run(tmp_path).conditions["patched"].anchors == (2, 4, *range(9, 20))


def test_inspect_loads_no_model(alignment):
    program = (
        "import sys; from foldlens.cli.main import main; main(); assert 'torch' not in sys.modules"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program, "inspect", alignment, "--json"]
    )
    sequence = alignment.read_text().split()[1]
    assert json.loads(output) == {"chains": [{"id": "A", "sequence": sequence, "msa_depth": 200}]}


@pytest.mark.parametrize(
    "words",
    [
        ("trace", "missing.a3m", "--out", "run"),
        ("trace", "missing.a3m"),
        ("probes", "fit", "nowhere"),
        ("probes", "fit", "nowhere", "--out", "/dev/null/probes.npz"),
        ("inspect", "."),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = shell(*words)
    assert result.returncode and len(result.stderr.splitlines()) == 1 and "; " in result.stderr
    assert list(tmp_path.iterdir()) == []
