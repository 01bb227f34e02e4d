"""Watch a protein's fold form inside AlphaFold 3, and intervene.

run = foldlens.trace("protein.a3m", out="run", reference="protein.pdb")
run.scores("msa", "probe")["8"].tm
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from foldlens.api import Engine, FoldlensError, open_run, patch, trace

__all__ = ["Engine", "FoldlensError", "open_run", "patch", "trace"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # PyMOL imports this package too, and must not be handed the engine's libraries.
    if name in __all__:
        return getattr(import_module("foldlens.api"), name)
    raise AttributeError(f"module 'foldlens' has no attribute {name!r}")
