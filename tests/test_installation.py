"""foldlens as it is installed, away from the checkout.

The new environments borrow this one's libraries, so that nothing large is fetched again.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
SOURCES = ("engine", "plugin", "pyproject.toml", "setup.py", "README.md", "LICENSE", "NOTICE")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def borrowing_environment(folder):
    run(sys.executable, "-m", "venv", folder)
    python = folder / "bin/python"
    own = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    Path(own, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return python


@pytest.fixture
def sources(tmp_path):
    (folder := tmp_path / "sources").mkdir()
    for name in SOURCES:
        if (PROJECT / name).is_dir():
            shutil.copytree(
                PROJECT / name,
                folder / name,
                ignore=shutil.ignore_patterns("*.egg-info", "__pycache__"),
            )
        else:
            shutil.copy(PROJECT / name, folder)
    return folder


def as_wheel(sources):
    run(sys.executable, "-m", "build", "--outdir", sources.parent / "dist", sources)  # by an sdist
    return next((sources.parent / "dist").glob("*.whl"))


def as_git_url(sources):
    shutil.copy(PROJECT / ".gitignore", sources)
    git = ("git", "-C", sources, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for words in (("init",), ("add", "."), ("commit", "-m", "Test")):
        run(*git, *words)
    return f"git+{sources.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_the_demo_runs_from(package, sources, tmp_path):
    python = borrowing_environment(tmp_path / "environment")
    run(python, "-m", "pip", "install", "--no-deps", "--ignore-installed", package(sources))
    shutil.rmtree(sources)
    location = run(python, "-c", "import foldlens; print(foldlens.__file__)", cwd=tmp_path)
    assert location.startswith(str(tmp_path / "environment"))
    run(python.with_name("foldlens"), "demo", "--out", "shown", cwd=tmp_path)
    assert (tmp_path / "shown/strip.png").stat().st_size > 10**5


@pytest.mark.parametrize(
    "pymol",
    [Path(sys.executable).with_name("pymol"), Path("/usr/bin/pymol")],
    ids=["wheel", "system"],
)
def test_the_installer_registers_with_the_users_pymol_and_leaves_again(pymol, alignment, tmp_path):
    if not pymol.exists():
        pytest.skip(f"needs a PyMOL at {pymol}")
    home = tmp_path / "a data folder"
    borrowing_environment(home / "engine")
    (home / "engine/made-by-foldlens").touch()
    preferences = tmp_path / ".pymolpluginsrc.py"
    preferences.write_text(
        "import pymol.plugins\npymol.plugins.preferences = {'verbose': False, 'mine': 7}\n"
    )
    environment = {**os.environ, "HOME": str(tmp_path), "FOLDLENS_HOME": str(home)}
    environment["PATH"] = f"{pymol.parent}{os.pathsep}{environment['PATH']}"
    installer = (sys.executable, "-S", PROJECT / "install.py")

    def in_pymol(*lines):
        (tmp_path / "script.pml").write_text(
            "\n".join(["import pymol.plugins", "pymol.plugins.initialize()", *lines, ""])
        )
        plain = {name: value for name, value in environment.items() if name != "FOLDLENS_HOME"}
        return run(pymol, "-cqy", tmp_path / "script.pml", env=plain, cwd=tmp_path)

    assert "foldlens is installed" in run(*installer, env=environment)
    shutil.copy(alignment, tmp_path / "p.a3m")
    output = in_pymol(
        "foldlens_trace p.a3m, layout=side, diffusion=3",
        "foldlens_patch p, p_msa and resi 5-12, controls=0",
        "foldlens_color p, lddt, fit=1-30",
        "/assert cmd.count_atoms('p_patched and rep spheres') == 8 * 19",
        "print(sys.modules['foldlens'].__file__)",
    )
    assert str(home / "plugin") in output and len(list(home.glob("runs/*/run.json"))) == 1

    run(*installer, "--uninstall", env=environment)
    assert [path.name for path in home.iterdir()] == ["runs"]
    assert "'mine': 7" in preferences.read_text() and str(home) not in preferences.read_text()
    in_pymol("/assert 'foldlens_trace' not in cmd.keyword")


def test_the_installer_passes_over_a_pymol_that_does_not_start(tmp_path):
    (broken := tmp_path / "pymol").write_text("#!/bin/sh\nexit 1\n")
    broken.chmod(0o755)
    environment = {**os.environ, "FOLDLENS_HOME": str(tmp_path), "PATH": str(tmp_path)}
    command = [sys.executable, PROJECT / "install.py", "--uninstall"]
    assert "a PyMOL of its own" in run(*command, env=environment)
    named = subprocess.run([*command, "--pymol", broken], env=environment, capture_output=True)
    assert named.returncode == 1 and b"does not start" in named.stderr


def test_the_installer_leaves_a_folder_that_is_not_its_own(tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine/mine.txt").touch()
    environment = {**os.environ, "FOLDLENS_HOME": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, PROJECT / "install.py"], env=environment, capture_output=True
    )
    assert result.returncode == 1 and b"is in use" in result.stderr
    run(sys.executable, PROJECT / "install.py", "--uninstall", env=environment)
    assert (tmp_path / "engine/mine.txt").exists()
