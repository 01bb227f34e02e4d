import subprocess
import sys

import pytest


@pytest.fixture
def cmd():
    """A real PyMOL without a window, emptied. Its worker lives on from test to test."""
    from pymol import cmd

    import foldlens_pymol

    cmd.reinitialize()
    assert not foldlens_pymol.workspace.views
    return cmd


@pytest.fixture
def workspace(cmd):
    import foldlens_pymol

    return foldlens_pymol.workspace


@pytest.fixture
def view(workspace, trace_folder):
    workspace.call("foldlens_open", trace_folder, "p")
    return workspace.view()


@pytest.fixture
def run_script(tmp_path):
    """Run lines of .pml in a new `pymol -cqy`."""

    def run(*lines, folder=tmp_path, succeeds=True):
        (tmp_path / "script.pml").write_text("\n".join([*lines, ""]), encoding="utf-8")
        command = [sys.executable, "-m", "pymol", "-ckqy", tmp_path / "script.pml"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
        output = result.stdout + result.stderr
        assert (result.returncode == 0) == succeeds, output
        return output

    return run
