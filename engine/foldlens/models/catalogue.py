"""Which weight file a model's name stands for. Nothing here imports PyTorch."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from foldlens.spec.errors import FoldlensError
from foldlens.spec.home import data_home


@dataclass(frozen=True)
class Model:
    name: str
    path: Path
    steps: int = 200
    longest_unasked: int | None = None  # past this many residues it is never the default
    caveat: str | None = None
    catalogued: bool = True

    @property
    def argument(self) -> str:
        """What `--model` takes to find it again."""
        return self.name if self.catalogued else str(self.path)

    @property
    def sha256(self) -> str:
        status = self.path.stat()
        return _sha256(self.path, status.st_size, status.st_mtime_ns)


def catalogue() -> list[Model]:
    """The models known by name, best first."""
    full = Model("alphafold3", data_home() / "models" / "af3.bin.zst")
    # The caveat is stored in runs, which are shared, so it does not name the user's home folder.
    inside = full.path.is_relative_to(Path.home())
    place = "~" / full.path.relative_to(Path.home()) if inside else full.path
    caveat = (
        "Model mini is a small teaching network, not AlphaFold 3; for the full model, get "
        f"AlphaFold 3's weights from Google DeepMind and save them as {place}."
    )
    bundled = Path(__file__).with_name("mini") / "mini.bin.zst"
    return [full, Model("mini", bundled, steps=50, longest_unasked=250, caveat=caveat)]


def find_model(choice: str | None, residues: int = 0) -> Model:
    """The model with that name or path, or else the best one installed."""
    known = catalogue()
    present = [model for model in known if model.path.is_file()]
    # A copy of the mini model under another's name is still the mini model.
    installed = [_identified(model, present) for model in present]
    if choice is None:
        best = installed[0]
        if best.longest_unasked and residues > best.longest_unasked:
            raise FoldlensError(
                f"The only model installed is {best.name}, which is unreliable past "
                f"{best.longest_unasked} residues, and this protein has {residues}; install "
                f"AlphaFold 3's weights as {known[0].path}, or ask for {best.name} by name."
            )
        return best
    for model in known:
        if model.name == choice:
            if model not in present:
                raise FoldlensError(
                    f"The model {choice} is not installed; save its weights as {model.path}."
                )
            return _identified(model, present)
    path = Path(choice).expanduser().absolute()
    if not path.is_file():
        names = " or ".join(model.name for model in installed)
        raise FoldlensError(f"There is no model or weight file {choice!r}; use {names}, or a path.")
    # A file is never named like a catalogue model unless it is one.
    stem = re.sub(r"\W+", "_", path.name.partition(".")[0], flags=re.ASCII)
    return _identified(Model(f"file_{stem}", path, catalogued=False), present)


def _identified(model: Model, present: list[Model]) -> Model:
    """The least of the catalogue's models that has the same weights, or else the model itself."""
    for other in reversed(present):
        if other.path.stat().st_size == model.path.stat().st_size and other.sha256 == model.sha256:
            return other
    return model


@lru_cache(maxsize=8)
def _sha256(path: Path, size: int, modified: int) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(2**22):
            digest.update(piece)
    return digest.hexdigest()
