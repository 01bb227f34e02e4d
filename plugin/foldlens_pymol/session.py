"""Keep runs and anchors in PyMOL's session files, as one JSON string that needs no plugin."""

from __future__ import annotations

import base64
import json
from typing import Any

from foldlens.runs.folder import pack_run, unpack_run
from foldlens.spec.codec import decode, encode
from foldlens.spec.errors import FoldlensError
from foldlens_pymol.view import Choices, View
from foldlens_pymol.workspace import Workspace

FORMAT_VERSION = 1

_ATTRIBUTE = "foldlens"


def register(workspace: Workspace) -> None:
    pymol = workspace.cmd._pymol

    def save_foldlens(session: dict[str, Any], **_: object) -> int:
        if views := workspace.views:
            entries = [_entry(view) for view in views.values()]
            text = json.dumps({"format_version": FORMAT_VERSION, "views": entries})
            setattr(session["session"], _ATTRIBUTE, text)
        return 1

    def restore_foldlens(*_: object, **__: object) -> int:
        workspace.tasks.cancel()
        workspace.restore([])
        if text := getattr(pymol.session, _ATTRIBUTE, None):
            try:
                workspace.restore(_views(text))
            except FoldlensError as error:  # the text stays, and is saved again as it is
                print(f" foldlens-Error: {error}")
            else:
                delattr(pymol.session, _ATTRIBUTE)
        return 1

    pymol._session_save_tasks.append(save_foldlens)
    pymol._session_restore_tasks.append(restore_foldlens)
    restore_foldlens()  # in case a session was opened before the plugin was imported


def _entry(view: View) -> dict[str, Any]:
    return {
        "name": view.name,
        "loaded": list(view.loaded),
        "choices": encode(view.choices, {}),
        "run": base64.b64encode(pack_run(view.run)).decode(),
    }


def _views(text: str) -> list[View]:
    stored = json.loads(text)
    if stored["format_version"] > FORMAT_VERSION:
        raise FoldlensError("This session's runs are from a later foldlens; upgrade to use them.")
    views = []
    for entry in stored["views"]:
        run = unpack_run(base64.b64decode(entry["run"]), "this session")
        view = View(entry["name"], run, decode(Choices, entry["choices"], {}))
        view.loaded = {layer: view.drawing(layer) for layer in entry["loaded"]}
        views.append(view)
    return views
