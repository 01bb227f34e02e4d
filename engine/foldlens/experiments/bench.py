"""What the engine keeps between jobs: a loaded network, and the last protein's two passes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import torch

from foldlens.models.catalogue import Model, find_model
from foldlens.models.weights import load_network
from foldlens.network.model import Network
from foldlens.runs.conditions import Condition
from foldlens.runs.record import Record
from foldlens.runs.run import Event
from foldlens.runtime.device import choose_device
from foldlens.runtime.runner import Checkpoint
from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import ModelOptions

Emit = Callable[[Event], None]
"""Takes each result as it is ready. It raises CancelledError to stop the job."""


@dataclass(frozen=True)
class LoadedModel:
    model: Model
    sha256: str
    network: Network
    device: torch.device


@dataclass(frozen=True)
class Baseline:
    """The unedited passes of one protein, by condition, which interventions start from."""

    record: Record
    checkpoints: dict[str, Checkpoint]
    conditions: dict[str, Condition]
    controls: dict[str, Condition] = field(default_factory=dict)  # the latest of each name


class Bench:
    def __init__(self) -> None:
        self._loaded: LoadedModel | None = None
        self.baseline: Baseline | None = None

    def load(self, options: ModelOptions, residues: int = 0) -> LoadedModel:
        model, device = find_model(options.model, residues), choose_device(options.device)
        if options.weights and not model.sha256.startswith(options.weights.lower()):
            raise FoldlensError(
                f"The weights of {model.name} have SHA-256 {model.sha256[:16]}, not "
                f"{options.weights[:16]}; use the weight file that made the run."
            )
        wanted = (model, model.sha256, device)
        if not (loaded := self._loaded) or (loaded.model, loaded.sha256, loaded.device) != wanted:
            loaded = self._loaded = self.baseline = None  # frees the old before the new arrives
            network = load_network(model.path).to(device)
            loaded = self._loaded = LoadedModel(model, model.sha256, network, device)
        return loaded
