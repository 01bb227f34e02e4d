"""PyMOL's commands. Each is a function of the workspace, and its docstring is its help."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from pymol import CmdException

from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import ModelOptions, PatchOptions, TraceOptions
from foldlens_pymol.commands import anchoring, exporting, patching, tracing, viewing
from foldlens_pymol.script import unquoted
from foldlens_pymol.workspace import Workspace

_RUN, _SITE, _SELECTION = "run", "site", "selection"

# What completes each leading argument. PyMOL completes file names wherever nothing else does.
_COMMANDS: dict[Callable[..., Any], tuple[str | tuple[str, ...], ...]] = {
    viewing.foldlens: (),
    tracing.foldlens_demo: (),
    tracing.foldlens_trace: (),
    tracing.foldlens_open: (),
    tracing.foldlens_cancel: (),
    viewing.foldlens_goto: (_SITE, _RUN),
    viewing.foldlens_play: (("on", "off"),),
    viewing.foldlens_show: (_RUN,),
    viewing.foldlens_color: (_RUN, ("deviation", "lddt")),
    anchoring.foldlens_anchors: (_RUN, _SELECTION),
    anchoring.foldlens_pick: (_RUN,),
    anchoring.foldlens_live: (_RUN, ("on", "off")),
    patching.foldlens_patch: (_RUN, _SELECTION),
    patching.foldlens_confirm: (_RUN,),
    patching.foldlens_history: (_RUN,),
    exporting.foldlens_export: (_RUN,),
}


def register(workspace: Workspace) -> None:
    cmd = workspace.cmd
    for function, completions in _COMMANDS.items():
        name = function.__name__
        workspace.commands[name] = function
        cmd.extend(name, _for_pymol(workspace, function))
        for position, kind in enumerate(completions):
            cmd.auto_arg[position][name] = _completion(workspace, kind)


def _for_pymol(workspace: Workspace, function: Callable[..., Any]) -> Callable[..., Any]:
    def command(*arguments: object, _self: object = None, **options: object) -> Any:
        try:
            named = {key: unquoted(value) for key, value in options.items()}
            return workspace.call(function.__name__, *map(unquoted, arguments), **named)
        except FoldlensError as error:
            raise CmdException(str(error), "foldlens-Error") from None

    command.__doc__ = inspect.cleandoc(function.__doc__ or "").format(
        trace_options=_option_help(TraceOptions),
        patch_options=_option_help(PatchOptions, without=TraceOptions),
    )
    return command


def _option_help(kind: type[ModelOptions], without: type[ModelOptions] | None = None) -> str:
    hidden = {option.name for option in fields(without)} if without else set()
    shown = (option for option in fields(kind) if option.name not in hidden)
    return "\n    ".join(f"{option.name}: {option.metadata['help']}" for option in shown)


def _completion(workspace: Workspace, kind: str | tuple[str, ...]) -> list[object]:
    cmd = workspace.cmd
    if kind == _SELECTION:
        return [cmd.selection_sc, kind, ""]

    def words() -> list[str]:
        views = workspace.views
        if kind == _SITE:
            return list(workspace.view().run.sites) if views else []
        return list(views if kind == _RUN else kind)

    return [lambda: cmd.Shortcut(words()), kind if isinstance(kind, str) else "choice", ""]
