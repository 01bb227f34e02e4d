"""foldlens in PyMOL. Importing this package registers its commands."""

from pymol import cmd

from foldlens_pymol import session
from foldlens_pymol.commands import register
from foldlens_pymol.workspace import Workspace

workspace = Workspace(cmd)
register(workspace)
session.register(workspace)

call = workspace.call


def __init_plugin__(app: object = None) -> None:  # noqa: N807 (the Plugin Manager's name)
    from pymol.plugins import addmenuitemqt

    addmenuitemqt("foldlens", lambda: workspace.perform("foldlens"))
