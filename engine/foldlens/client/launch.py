"""Which Python runs the engine, and in what environment."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from foldlens.spec.errors import FoldlensError
from foldlens.spec.home import data_home, environment_python


def worker_command() -> tuple[list[str], dict[str, str]]:
    """FOLDLENS_PYTHON; or this Python, if it has the engine; or the one that install.py made."""
    environment = dict(os.environ)
    python = environment.get("FOLDLENS_PYTHON")
    if not python and all(map(find_spec, ("torch", "zstandard", "gemmi", "pyhmmer"))):
        python = sys.executable
    else:
        python = python or str(environment_python(data_home()))
        # PyMOL's launchers point these at its own libraries, which would shadow the engine's.
        for name in ("PYTHONHOME", "PYTHONPATH"):
            environment.pop(name, None)
    if not Path(python).is_file():
        raise FoldlensError(
            f"There is no engine at {python}; run `python install.py`, or set FOLDLENS_PYTHON to "
            "a Python that has foldlens[engine]."
        )
    # Not `-m`, which would let a file in PyMOL's working folder stand in for a library.
    start = "import sys; del sys.path[0]; from foldlens.cli.main import main; main(['worker'])"
    return [python, "-c", start], environment
