"""Figures that PyMOL asks the engine to draw, since Matplotlib lives there."""

from dataclasses import dataclass

from foldlens.runs.run import Run


@dataclass(frozen=True)
class Swatch:
    colour: str
    label: str


@dataclass(frozen=True)
class Tile:
    png: bytes
    caption: str


@dataclass(frozen=True)
class Sheet:
    """Rendered structures in a grid, with their legend."""

    title: str
    column_titles: tuple[str, ...]
    row_titles: tuple[str, ...]
    tiles: tuple[tuple[Tile, ...], ...]
    legend_title: str
    swatches: tuple[Swatch, ...]
    footnote: str


@dataclass(frozen=True)
class StripRequest:
    sheet: Sheet


@dataclass(frozen=True)
class MovieRequest:
    frames: tuple[Sheet, ...]


@dataclass(frozen=True)
class PlotsRequest:
    run: Run
