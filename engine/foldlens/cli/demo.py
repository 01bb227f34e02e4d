"""`foldlens demo`: start PyMOL on the demo, in a window if there is a display."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import foldlens
from foldlens.spec.errors import FoldlensError

# PyMOL may be the user's own, with a Python of its own: it is lent our two packages and no others.
_SCRIPT = """
import importlib.util, sys
for name, path in {packages!r}.items():
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
sys.modules["foldlens_pymol"].call("foldlens_demo", out={out!r})
sys.modules["foldlens_pymol"].call("foldlens_play")
"""


def demo(out: str | None) -> None:
    display = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    if not display and out is None:
        out = "foldlens-demo"
    package = Path(foldlens.__file__).parent
    plugin = find_spec("foldlens_pymol")
    assert plugin, "both packages come in one distribution"
    packages = {"foldlens": str(package / "__init__.py"), "foldlens_pymol": plugin.origin}
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "demo.py")
        script.write_text(_SCRIPT.format(packages=packages, out=out), encoding="utf-8")
        command = [*_pymol(), "-q" if out is None else "-ckqy", str(script)]
        environment = {**os.environ, "FOLDLENS_PYTHON": sys.executable}
        sys.exit(subprocess.run(command, env=environment, check=False).returncode)


def _pymol() -> list[str]:
    if find_spec("pymol"):
        return [sys.executable, "-m", "pymol"]
    if found := os.environ.get("FOLDLENS_PYMOL") or shutil.which("pymol"):
        return [found]
    raise FoldlensError("PyMOL is not installed; install foldlens with its [all] extra.")
