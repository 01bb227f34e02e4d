"""Where foldlens keeps its files. install.py runs this before anything is installed."""

import os
import sys
from pathlib import Path


def data_home() -> Path:
    """FOLDLENS_HOME, or else the platform's folder for a program's data."""
    if chosen := os.environ.get("FOLDLENS_HOME"):
        return Path(chosen).expanduser().absolute()
    if sys.platform == "win32":
        base = os.environ["LOCALAPPDATA"]
    elif sys.platform == "darwin":
        base = "~/Library/Application Support"
    else:
        base = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    return Path(base).expanduser() / "foldlens"


def environment_python(home: Path) -> Path:
    """The interpreter of the engine's own environment."""
    return home / "engine" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
