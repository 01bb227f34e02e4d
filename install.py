"""Set up foldlens: the engine's own environment, PyMOL if there is none, and the plugin.

Only the standard library is used, and nothing is ever installed into PyMOL's Python.
"""

from __future__ import annotations

import argparse
import os
import runpy
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
_HOME = runpy.run_path(str(PROJECT / "engine/foldlens/spec/home.py"))

OLDEST_PYTHON = (3, 10)
TESTED_TORCH = "torch==2.13.0"
MARKER = "made-by-foldlens"

# PyMOL's Plugin Manager imports this as a package, and it brings in the two beside it.
LOADER = '''\
# Version: {version}
"""Loads foldlens. In a script without a window, `run` this file."""

import os
import sys

os.environ.setdefault("FOLDLENS_HOME", {home!r})
if "foldlens" in sys.modules:
    print(" foldlens: using the copy already loaded from", sys.modules["foldlens"].__path__[0])
elif {library!r} not in sys.path:
    sys.path.insert(0, {library!r})

from foldlens_pymol import __init_plugin__
'''

# Adds a folder to the plugin search path, or removes it, and keeps PyMOL's other preferences.
REGISTER = """\
from pymol import plugins

plugins.initialize(-2)
paths = [path for path in plugins.get_startup_path(True) if path != {folder!r}]
plugins.set_startup_path(paths + [{folder!r}] * {wanted}, autosave=False)
plugins.pref_save(quiet=1)
"""

# Runs a short alignment through the worker, and draws it.
CHECK = """\
exec(open({loader!r}, encoding="utf-8").read())
import foldlens_pymol

foldlens_pymol.call("foldlens_trace", {alignment!r}, "check", "mini", out={folder!r} + "/run")
foldlens_pymol.call("foldlens_export", "check", {folder!r}, "strip", sites="final")
"""


class InstallError(Exception):
    """Its message names the cause and the remedy."""


class Installation:
    def __init__(self, pymol: str | None) -> None:
        self.home: Path = _HOME["data_home"]()
        self.python: Path = _HOME["environment_python"](self.home)
        self.environment = self.python.parents[1]
        self.plugins = self.home / "plugin"
        self.loader = self.plugins / "foldlens_plugin" / "__init__.py"
        self.users_pymol = self._find_pymol(pymol)

    def _find_pymol(self, named: str | None) -> str | None:
        found = shutil.which(named or "pymol")
        if found and self.environment in Path(found).parents:
            return None
        if found and subprocess.run([found, "-ckq"], capture_output=True).returncode == 0:
            return found
        if named:
            raise InstallError(f"{named} does not start; give the path of a working PyMOL.")
        if found:  # Debian's, for one, fails while another Python comes first on the PATH
            print(f"{found} does not start, so foldlens uses a PyMOL of its own.")
        return None

    @property
    def pymol(self) -> list[str]:
        return [self.users_pymol] if self.users_pymol else [str(self.python), "-m", "pymol"]

    def install(self, tests: bool) -> None:
        if sys.version_info < OLDEST_PYTHON:
            raise InstallError("The engine needs Python 3.10 or later; run this with a newer one.")
        for folder in (self.environment, self.plugins):
            _claim(folder)
        if not self.python.exists():
            venv = [sys.executable, "-m", "venv", str(self.environment)]
            _run("Making the engine's environment", venv, "install Python's venv module")
        extra = "test" if tests else "engine" if self.users_pymol else "all"
        pip = [str(self.python), "-m", "pip", "install", "--quiet"]
        # Built from a copy, so that the checkout may be read-only and holds no stale build.
        with tempfile.TemporaryDirectory() as folder:
            ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
            for name in ("engine", "plugin"):
                shutil.copytree(PROJECT / name, Path(folder, name), ignore=ignored)
            for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE", "NOTICE"):
                shutil.copyfile(PROJECT / name, Path(folder, name))
            packages = [TESTED_TORCH, f"{folder}[{extra}]"]
            _run("Installing the engine", [*pip, *packages], "check the network and disk space")
        self._copy_plugin()
        self._register(wanted=True)
        self._check()
        print(f"foldlens is installed in {self.home}")
        print(f"  PyMOL, with foldlens in its Plugin menu: {shlex.join(self.pymol)}")
        print(f"  The shell command: {shlex.quote(str(self.python.with_name('foldlens')))}")

    def uninstall(self) -> None:
        if (self.plugins / MARKER).exists() and (self.users_pymol or self.python.exists()):
            try:
                self._register(wanted=False)
            except InstallError:
                print(f"PyMOL did not start; remove {self.plugins} in its Plugin Manager.")
        for folder in (self.plugins, self.environment):
            if (folder / MARKER).exists():
                shutil.rmtree(folder)
        print(f"foldlens is removed. Your runs, probes and models stay in {self.home}")

    def _copy_plugin(self) -> None:
        library = self.loader.with_name("_lib")
        shutil.rmtree(library, ignore_errors=True)
        for package in ("engine/foldlens", "plugin/foldlens_pymol"):
            ignored = shutil.ignore_patterns("__pycache__")
            shutil.copytree(PROJECT / package, library / Path(package).name, ignore=ignored)
        version = runpy.run_path(str(library / "foldlens/__init__.py"))["__version__"]
        text = LOADER.format(version=version, home=str(self.home), library=str(library))
        self.loader.write_text(text, encoding="utf-8")

    def _register(self, wanted: bool) -> None:
        script = REGISTER.format(folder=str(self.plugins), wanted=wanted)
        self._run_in_pymol("Updating PyMOL's list of plugin folders", script)

    def _check(self) -> None:
        rows = (PROJECT / "engine/foldlens/demo/chey.a3m").read_text().splitlines()[:20]
        with tempfile.TemporaryDirectory() as folder:
            alignment = Path(folder, "check.a3m")
            alignment.write_text("\n".join(row[:30] for row in rows))
            script = CHECK.format(loader=str(self.loader), alignment=str(alignment), folder=folder)
            self._run_in_pymol("Checking the engine from PyMOL", script)
            if not Path(folder, "strip.png").exists():
                raise InstallError("PyMOL drew nothing; name another with --pymol.")

    def _run_in_pymol(self, step: str, script: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "script.py")
            path.write_text(script, encoding="utf-8")
            remedy = "install the library that it names, or name another PyMOL with --pymol"
            _run(step, [*self.pymol, "-ckqy", path], remedy)


def _claim(folder: Path) -> None:
    """Uninstalling deletes these folders, so they must never be the user's own."""
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise InstallError(f"{folder} is in use; set FOLDLENS_HOME to another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).touch()


def _run(step: str, command: Sequence[str | Path], remedy: str) -> None:
    print(f"{step}...", flush=True)
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    if result.returncode:
        print(result.stdout, file=sys.stderr)
        raise InstallError(f"{step} failed, as shown above; {remedy}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--demo", action="store_true", help="then show CheY's fold forming")
    action.add_argument("--test", action="store_true", help="then run the tests")
    action.add_argument("--uninstall", action="store_true", help="remove all but runs and models")
    parser.add_argument("--pymol", metavar="PROGRAM", help="your PyMOL, if it is not on the PATH")
    arguments = parser.parse_args()
    try:
        installation = Installation(arguments.pymol)
        if arguments.uninstall:
            installation.uninstall()
            return 0
        installation.install(tests=arguments.test)
    except (InstallError, OSError) as error:
        print(f"install.py: {error}", file=sys.stderr)
        return 1
    sys.stdout.flush()
    if arguments.test:
        return subprocess.call([installation.python, "-m", "pytest"], cwd=PROJECT)
    if arguments.demo:
        environment = {**os.environ, "FOLDLENS_PYMOL": installation.users_pymol or ""}
        demo = [str(installation.python.with_name("foldlens")), "demo"]
        return subprocess.call(demo, env=environment)
    return 0


if __name__ == "__main__":
    sys.exit(main())
