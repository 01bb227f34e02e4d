"""A model's probes, and the file that holds them."""

from __future__ import annotations

import hashlib
import io
import json
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from foldlens.arrays import Array
from foldlens.models.catalogue import Model
from foldlens.runs.conditions import MSA, NO_MSA
from foldlens.spec.codec import decode, encode
from foldlens.spec.errors import FoldlensError
from foldlens.spec.home import data_home

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Family:
    """A probe for each of S sites."""

    coefficients: Array  # [S, 2 x pair width + 1]
    penalties: tuple[float, ...]
    held_out_errors: tuple[float, ...]  # root mean square, in angstroms


@dataclass(frozen=True)
class ProbeSet:
    model: str
    weights_sha256: str
    pass_number: int
    seed: int
    cross_validated: bool  # whether the penalties were chosen, not given
    sites: tuple[str, ...]
    names: tuple[str, ...]  # of the calibration proteins
    sequences: tuple[str, ...]
    families: dict[str, Family]

    def for_condition(self, condition: str) -> dict[str, Array]:
        """By site. The no-MSA run has a family of its own; all others share the full-MSA one."""
        family = self.families[NO_MSA if condition == NO_MSA else MSA]
        return dict(zip(self.sites, family.coefficients, strict=True))

    @property
    def sha256(self) -> str:
        """Of the coefficients."""
        arrays = (self.families[name].coefficients.tobytes() for name in (MSA, NO_MSA))
        return hashlib.sha256(b"".join(arrays)).hexdigest()

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {}
        manifest = {"format_version": FORMAT_VERSION, **encode(self, arrays)}
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with draft.open("wb") as file:
                np.savez(file, manifest=json.dumps(manifest), **arrays)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def read_probes(path: Path) -> ProbeSet:
    try:
        arrays = np.load(io.BytesIO(path.read_bytes()))
        manifest = json.loads(str(arrays["manifest"]))
        if (version := manifest.pop("format_version")) > FORMAT_VERSION:
            raise FoldlensError(
                f"{path} has probe format {version}, from a later foldlens; upgrade to read it."
            )
        return decode(ProbeSet, manifest, arrays)
    except (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile):
        raise FoldlensError(
            f"{path} is missing, damaged or not a probe file; make one with `foldlens probes fit`."
        ) from None


def fitted_path(model: Model) -> Path:
    """Where `foldlens probes fit` leaves a model's probes for later runs to find."""
    return data_home() / "probes" / f"{model.sha256[:16]}.npz"


def find_probes(model: Model, choice: str | None) -> ProbeSet | None:
    """The file chosen; or else the user's own probes for these weights, or the model's."""
    candidates = [fitted_path(model)]
    if model.catalogued:
        candidates.append(model.path.with_name(f"{model.name}.probes.npz"))
    path = Path(choice).expanduser() if choice else next(filter(Path.exists, candidates), None)
    if path is None:
        return None
    probes = read_probes(path)
    if probes.weights_sha256 != model.sha256:
        raise FoldlensError(
            f"The probes in {path} were fitted on other weights ({probes.model}); "
            f"fit some for {model.name} with `foldlens probes fit`."
        )
    return probes
