"""PyMOL's arguments arrive as text."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from foldlens.spec.errors import FoldlensError
from foldlens.spec.options import TraceOptions, parse_value
from foldlens_pymol.view import OVERLAY, SIDE_BY_SIDE

Options = TypeVar("Options", bound=TraceOptions)


def with_absolute_paths(options: Options) -> Options:
    """The worker stays in the folder where it started, and PyMOL may have left that since."""

    def absolute(value: str | None) -> str | None:
        is_path = value and re.search(r"[./\\]", value)
        return str(Path(value).expanduser().absolute()) if value and is_path else value

    return replace(options, model=absolute(options.model), probes=absolute(options.probes))


def flag(name: str, value: object) -> bool:
    return bool(parse_value(name, bool, value))


def run_name(given: object, fallback: str) -> str:
    """Names become parts of selections and paths, so they hold nothing that either reads."""
    if not given:
        return re.sub(r"[^A-Za-z0-9]+", "_", fallback).strip("_")[:40] or "protein"
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", str(given)):
        raise FoldlensError(f"{given!r} cannot name a run; use letters, digits and underscores.")
    return str(given)


def layout_name(given: object) -> str:
    if given not in (OVERLAY, SIDE_BY_SIDE):
        raise FoldlensError(f"There is no layout {given!r}; use {OVERLAY} or {SIDE_BY_SIDE}.")
    return str(given)


def choices(given: object, known: list[str], what: str) -> list[str]:
    """Those that a list such as `msa+patched`, or `all`, names."""
    words = known if given == "all" else list(dict.fromkeys(re.split(r"[+,\s]+", str(given))))
    if unknown := [word for word in words if word not in known]:
        raise FoldlensError(f"There is no {what} {unknown[0]!r}; use {', '.join(known)} or all.")
    return words
