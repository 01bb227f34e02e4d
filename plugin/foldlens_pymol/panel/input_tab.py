"""Choose a protein and a model, see what the run would cost, and start it."""

from __future__ import annotations

from typing import Any

from pymol.Qt import QtCore, QtWidgets

from foldlens.models.catalogue import catalogue
from foldlens.spec.errors import CancelledError, FoldlensError
from foldlens.spec.requests import Notice, Preview, PreviewRequest
from foldlens_pymol.commands.tracing import trace_request
from foldlens_pymol.panel.controls import Choice, button, column, row, set_text, text_box
from foldlens_pymol.residues import protein_chains
from foldlens_pymol.tasks import Task
from foldlens_pymol.view import SIDE_BY_SIDE
from foldlens_pymol.workspace import Workspace

_PAUSE_MILLISECONDS = 500
_INVITATION = "Choose an alignment, or press Demo to watch CheY's fold form."


class _Field(QtWidgets.QComboBox):
    """Free text, with suggestions that are looked up when the list opens."""

    def __init__(self, hint: str, suggest: Any) -> None:
        super().__init__()
        self._suggest = suggest
        self.setEditable(True)
        self.setCompleter(None)
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        policy = QtWidgets.QSizePolicy.Policy
        self.setSizePolicy(policy.Expanding, policy.Fixed)
        self.lineEdit().setPlaceholderText(hint)

    def showPopup(self) -> None:  # noqa: N802
        text = self.currentText()
        self.clear()
        self.addItems(self._suggest())
        self.setEditText(text)
        super().showPopup()

    @property
    def value(self) -> str | None:
        return self.currentText().strip() or None


class InputTab(QtWidgets.QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, cmd = workspace, workspace.cmd
        self._previewed_model: str | None = None
        self.source = _Field("A3M or FASTA file, sequence, or chain", lambda: protein_chains(cmd))
        self._reference = _Field("none", lambda: protein_chains(cmd))
        self._model = _Field(
            "best installed", lambda: [model.name for model in catalogue() if model.path.is_file()]
        )
        self._device = Choice({None: "automatic", "cpu": "CPU", "cuda": "GPU"}, self._edited)
        self._seed = QtWidgets.QSpinBox(maximum=2**31 - 1)
        self._diffusion = QtWidgets.QLineEdit(placeholderText="sites, as in B+8-12, or all")
        self._distogram = QtWidgets.QCheckBox("Distogram")
        self.forecast = text_box()
        self.run_button = button("Trace", self._trace, "Run with and without the alignment")
        self.demo_button = button("Demo", lambda: workspace.perform("foldlens_demo", wait=False))
        column(
            self,
            row("Input", self.source, button("Browse…", self._browse)),
            row("Reference", self._reference, "Model", self._model, self._device),
            row("Seed", self._seed, "Diffusion at", self._diffusion, self._distogram),
            self.forecast,
            row(self.demo_button, button("Open run…", self._open), None, self.run_button),
        )
        self._pause = QtCore.QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._preview)
        for field in (self.source, self._reference, self._model):
            field.editTextChanged.connect(self._edited)
        self._diffusion.textChanged.connect(self._edited)
        self._preview()

    def _options(self) -> dict[str, object]:
        return {
            "model": self._model.value,
            "device": self._device.value,
            "seed": self._seed.value() or None,
            "diffusion": self._diffusion.text().strip() or None,
            "distogram": self._distogram.isChecked() or None,
        }

    def _edited(self, *_: object) -> None:
        self.run_button.setEnabled(False)
        self._pause.start()

    def _preview(self) -> None:
        self._workspace.tasks.cancel("preview")
        self.run_button.setEnabled(False)
        if not self.source.value:
            set_text(self.forecast, _INVITATION)
            return
        try:
            asked = trace_request(
                self._workspace.cmd, self.source.value, self._reference.value, **self._options()
            )
        except FoldlensError as error:
            set_text(self.forecast, str(error))
            return

        def work(task: Task) -> None:
            try:
                events = list(task.events(PreviewRequest(asked.protein, asked.options)))
            except CancelledError:
                return
            except FoldlensError as error:
                text = str(error)
                task.on_main(lambda: set_text(self.forecast, text))
            else:
                task.on_main(lambda: self._show(events))

        set_text(self.forecast, "Checking the input…")
        self._workspace.tasks.start(work, wait=False, key="preview")

    def _show(self, events: list[Any]) -> None:
        preview = next(event for event in events if isinstance(event, Preview))
        seconds = preview.seconds
        time = f"{max(1, seconds):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
        lines = [
            f"{len(preview.sequence)} residues, alignment depth {preview.depth:,}. Model "
            f"{preview.model} on the {preview.device.upper()}: about {time}, "
            f"{preview.memory_bytes / 1e9:.1f} GB.",
            preview.sequence,
            *(event.text for event in events if isinstance(event, Notice)),
        ]
        set_text(self.forecast, "\n".join(lines))
        self._previewed_model = preview.model
        self.run_button.setEnabled(True)

    def _trace(self) -> None:
        options = self._options()
        options["model"] = options["model"] or self._previewed_model  # the log always names it
        self._workspace.perform(
            "foldlens_trace",
            self.source.value,
            reference=self._reference.value,
            **options,
            layout=SIDE_BY_SIDE,
            wait=False,
        )

    def _browse(self) -> None:
        kinds = "Alignments (*.a3m *.a2m *.fasta *.fa *.gz);;All files (*)"
        if path := QtWidgets.QFileDialog.getOpenFileName(self, "Alignment", "", kinds)[0]:
            self.source.setEditText(path)

    def _open(self) -> None:
        if folder := QtWidgets.QFileDialog.getExistingDirectory(self, "Run folder"):
            self._workspace.perform("foldlens_open", folder, layout=SIDE_BY_SIDE, wait=False)
