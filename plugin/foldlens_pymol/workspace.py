"""All that the plugin holds in one PyMOL: its commands, its open runs and its work in progress."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from foldlens.spec.errors import FoldlensError
from foldlens.spec.residues import format_residue_list
from foldlens_pymol.pymol_api import Cmd
from foldlens_pymol.scene import camera, stage
from foldlens_pymol.script import command_line
from foldlens_pymol.tasks import Status, Tasks
from foldlens_pymol.view import View


class Workspace:
    def __init__(self, cmd: Cmd) -> None:
        self.cmd = cmd
        self.commands: dict[str, Callable[..., Any]] = {}
        self.tasks = Tasks(self.changed)
        self.log: list[str] = []
        self.listeners: list[Callable[[], None]] = []  # called on any thread
        self.panel: Any = None
        self.playing = False
        self._views: dict[str, View] = {}

    @property
    def views(self) -> dict[str, View]:
        """The open runs, the current one last. A run closes when its structures are deleted."""
        existing = set(self.cmd.get_names("objects"))
        for name, view in list(self._views.items()):
            if existing.isdisjoint(view.structure_names):
                del self._views[name]
                stage.clear(self.cmd, view)
        return self._views

    def view(self, name: object = None) -> View:
        """The run of that name, or else the current one."""
        views = self.views
        if not views:
            raise FoldlensError("No run is open; start one with foldlens_trace or foldlens_open.")
        self.follow_object_list()
        if not name:
            return list(views.values())[-1]
        if str(name) not in views:
            raise FoldlensError(f"No run is named {name!r}; use {' or '.join(views)}.")
        return views[str(name)]

    def follow_object_list(self) -> None:
        """Keep up with the user's showing, hiding and deleting of the current run's objects."""
        if view := next(reversed(self.views.values()), None):
            shown, existing = stage.enabled_layers(self.cmd, view), self.cmd.get_names("objects")
            for layer in [key for key in view.loaded if view.object_name(key) not in existing]:
                del view.loaded[layer]
            if shown != view.choices.shown:
                view.choices = replace(view.choices, shown=shown)
                self.present(view)

    def open(self, view: View) -> None:
        """Show a new run, in place of any of its name."""
        stage.check_names(self.cmd, view.name)
        if old := self.views.pop(view.name, None):
            self.tasks.cancel(f"patch {view.name}")
            stage.clear(self.cmd, old)
        camera.orient(self.cmd, view)
        camera.line_up(self.cmd, view)
        self.present(view)
        stage.load_other_readouts(self.cmd, view)
        camera.frame(self.cmd, view)
        camera.go_to_state(self.cmd, len(view.run.sites))

    def present(self, view: View) -> None:
        """Make a run the current one, and the only one shown: there is room for one legend."""
        others = [other for other in self.views.values() if other is not view]
        for other in others:
            stage.hide(self.cmd, other)
        stage.present(self.cmd, view)
        self.restore([*others, view])

    def restore(self, views: Iterable[View]) -> None:
        """Take these as the open runs, their objects being there already."""
        self._views = {view.name: view for view in views}
        self.changed()

    def changed(self) -> None:
        for listener in self.listeners:
            listener()

    def call(self, command: str, /, *arguments: object, **options: object) -> Any:
        """Run a command from Python. Failures are raised as FoldlensError."""
        function = self.commands[command]
        try:
            inspect.signature(function).bind(self, *arguments, **options)
        except TypeError as error:
            raise FoldlensError(f"{command}: {error}; see `help {command}`.") from None
        return function(self, *arguments, **options)

    def perform(self, command: str, /, *arguments: object, **options: object) -> None:
        """What a button or a click does: log a command and run it, showing any failure.

        A script of the log must run in order, so `wait=0` is left out of it.
        """
        line = command_line(command, arguments, {**options, "wait": None})
        print(f"PyMOL>{line}")
        self.cmd.log(f"{line}\n")
        self.log.append(line)
        position = len(self.log) - 1
        if self.tasks.status.failed:
            self.tasks.set_status(Status())
        try:
            self.call(command, *arguments, **options)
        except FoldlensError as error:
            print(f" foldlens-Error: {error}")
            self.log[position] = f"# failed: {line}"
            self.tasks.set_status(Status(str(error), failed=True))
        self.changed()

    def perform_on_current(self, command: str, /, *arguments: object, **options: object) -> None:
        """`perform` a command whose first argument is a run's name."""
        self.perform(command, next(reversed(self.views), ""), *arguments, **options)

    def script(self) -> str:
        """The log, as a .pml script."""
        return "\n".join(["import foldlens_pymol", *self.log, ""])

    def toggle_anchors(self, view: View, tokens: Iterable[int]) -> None:
        """The log gets the whole set, so that each of its lines stands alone."""
        anchors = format_residue_list(set(view.anchors) ^ set(tokens), view.run.record.residues)
        self.perform("foldlens_anchors", view.name, anchors)
