"""The name for PyMOL's untyped `cmd` in annotations."""

from typing import Any

Cmd = Any
