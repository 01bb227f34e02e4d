"""The run folder. It appears whole or not at all, and is never changed afterwards."""

from __future__ import annotations

import hashlib
import io
import json
import re
import secrets
import shutil
import zipfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from foldlens.runs.conditions import Condition
from foldlens.runs.metrics import metrics_csv
from foldlens.runs.mmcif import prediction_cif, trajectory_cif
from foldlens.runs.record import Record
from foldlens.runs.recovery import PatchReport
from foldlens.runs.run import Run
from foldlens.spec.codec import decode, encode
from foldlens.spec.errors import FoldlensError
from foldlens.spec.home import data_home
from foldlens.spec.upload import Upload

FORMAT_VERSION = 1

_MANIFEST, _INPUT, _ARRAYS = "run.json", "input.a3m", "arrays.npz"
_CONDITION_NAME = re.compile(r"[a-z][a-z0-9_]*")


def check_destination(folder: Path) -> None:
    """Fail now, before the work, if a run could not be saved there."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise FoldlensError(f"{folder} is in use; choose a new or empty folder for the run.")
        nearest = next(parent for parent in folder.resolve().parents if parent.exists())
        _make_draft(nearest).rmdir()
    except OSError as error:
        raise _unwritable(folder, error) from None


def save_run(run: Run, folder: Path) -> None:
    check_destination(folder)
    folder = folder.resolve()
    draft = None
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = _make_draft(folder.parent)
        for name, data in chain(_primary_files(run), structure_files(run)):
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(data)
        (draft / "metrics.csv").write_bytes(metrics_csv(run).encode())
        if folder.exists():
            # The user's own empty folder stays, since a shell may stand in it. It is a run only
            # once the manifest is there.
            for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == _MANIFEST):
                shutil.move(entry, folder / entry.name)
        else:
            draft.rename(folder)
    except OSError as error:
        raise _unwritable(folder, error) from None
    finally:
        if draft:
            shutil.rmtree(draft, ignore_errors=True)


def keep_run(run: Run, name: str) -> Path:
    """Save among the user's data, named by what produced it, unless it is already there."""
    digest = hashlib.sha256(_manifest(run)[0]).hexdigest()[:12]
    folder = data_home() / "runs" / f"{name}-{digest}"
    if not (folder / _MANIFEST).exists():
        save_run(run, folder)
    return folder


def open_run(folder: str | Path) -> Run:
    """Read a run folder."""
    path = Path(folder).expanduser()
    path = path.parent if path.name == _MANIFEST else path
    if not (path / _MANIFEST).is_file():
        raise FoldlensError(f"{path} is not a run; give the folder that holds {_MANIFEST}.")
    return _parse(lambda name: (path / name).read_bytes(), str(path))


def pack_run(run: Run) -> bytes:
    """The folder as a zip archive, without the files that can be derived."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in _primary_files(run):
            archive.writestr(name, data)
    return buffer.getvalue()


def unpack_run(packed: bytes, origin: str) -> Run:
    return _parse(lambda name: zipfile.ZipFile(io.BytesIO(packed)).read(name), origin)


def _make_draft(parent: Path) -> Path:
    draft = parent / f".foldlens-draft-{secrets.token_hex(8)}"
    draft.mkdir()
    return draft


def _unwritable(folder: Path, error: OSError) -> FoldlensError:
    return FoldlensError(f"Cannot write {folder} ({error.strerror}); choose another folder.")


def _manifest(run: Run) -> tuple[bytes, dict[str, dict[str, Any]]]:
    """run.json, and each condition's arrays under the names by which it refers to them."""
    arrays: dict[str, dict[str, Any]] = {name: {} for name in run.conditions}
    manifest = {
        "format_version": FORMAT_VERSION,
        **encode(run.record, {}),
        "patch": encode(run.patch, {}),
        "conditions": [encode(c, arrays[name]) for name, c in run.conditions.items()],
    }
    return json.dumps(manifest, indent=1).encode(), arrays


def _primary_files(run: Run) -> Iterator[tuple[str, bytes]]:
    manifest, arrays = _manifest(run)
    yield _MANIFEST, manifest
    yield _INPUT, run.source.data
    for name, values in arrays.items():
        buffer = io.BytesIO()
        np.savez(buffer, **values)
        yield f"{_checked(name)}/{_ARRAYS}", buffer.getvalue()


def structure_files(run: Run) -> Iterator[tuple[str, bytes]]:
    """Each mmCIF file's path within the folder, and its content."""
    for name, condition in run.conditions.items():
        if condition.prediction:
            text = prediction_cif(run.record, name, condition.prediction)
            yield f"{name}/prediction.cif", text.encode()
        for readout in condition.readouts:
            text = trajectory_cif(run.record, condition, readout)
            yield f"{name}/trajectory_{_checked(readout)}.cif", text.encode()


def _checked(name: str) -> str:
    """These names become paths and PyMOL objects, and a run may come from anyone."""
    if not _CONDITION_NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot name a condition or readout")
    return name


def _parse(read: Callable[[str], bytes], origin: str) -> Run:
    try:
        manifest = dict(json.loads(read(_MANIFEST)))
        if (version := manifest.pop("format_version")) > FORMAT_VERSION:
            raise FoldlensError(
                f"{origin} has run format {version}, from a later foldlens; upgrade to open it."
            )
        conditions = {}
        for entry in manifest.pop("conditions"):
            name, *_ = map(_checked, (entry["name"], *entry["readouts"]))
            arrays = np.load(io.BytesIO(read(f"{name}/{_ARRAYS}")))
            conditions[name] = decode(Condition, entry, arrays)
        patch = manifest.pop("patch")
        record = decode(Record, manifest, {})
        source = Upload(record.input.name, read(_INPUT))
        if source.sha256 != record.input.sha256:
            raise ValueError(f"{_INPUT} was changed")
        return Run(record, source, conditions, patch and decode(PatchReport, patch, {}))
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise FoldlensError(
            f"The run in {origin} is damaged ({error}); copy it again or repeat it."
        ) from None
