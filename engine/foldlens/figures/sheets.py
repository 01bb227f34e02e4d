"""The strip of blocks and the movie, laid out from structures that PyMOL rendered."""

import io
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from PIL import Image

from foldlens.runs.figure_requests import MovieRequest, Sheet, StripRequest
from foldlens.spec.upload import Upload

# In inches.
_LEFT, _TOP, _BOTTOM, _CAPTION, _LEAST_WIDTH = 0.4, 0.7, 0.95, 0.25, 7.0
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 300, 2000


def draw_strip(request: StripRequest) -> Iterator[Upload]:
    yield Upload("strip.png", _png(request.sheet, dots_per_inch=200))


def draw_movie(request: MovieRequest) -> Iterator[Upload]:
    images = [Image.open(io.BytesIO(_png(sheet, dots_per_inch=120))) for sheet in request.frames]
    durations = [_FRAME_MILLISECONDS] * (len(images) - 1) + [_LAST_FRAME_MILLISECONDS]
    first, *rest = (image.convert("RGB") for image in images)
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    yield Upload("movie.gif", buffer.getvalue())


def _png(sheet: Sheet, dots_per_inch: int) -> bytes:
    images = [[Image.open(io.BytesIO(tile.png)) for tile in row] for row in sheet.tiles]
    side, columns = images[0][0].width / dots_per_inch, len(sheet.column_titles)
    width = max(_LEFT + columns * side, _LEAST_WIDTH)
    height = _TOP + len(images) * (side + _CAPTION) + _BOTTOM
    left = max(_LEFT, (width - columns * side) / 2)
    figure = Figure(figsize=(width, height), dpi=dots_per_inch)

    def write(x: float, y: float, text: str, size: float, **style: object) -> None:
        style |= {"ha": "center", "va": "center", "size": size, "parse_math": False}
        figure.text(x / width, y / height, text, style)

    write(width / 2, height - 0.22, sheet.title, 11, weight="bold")
    for column, title in enumerate(sheet.column_titles):
        write(left + (column + 0.5) * side, height - _TOP + 0.12, title, 10)
    for row, (tiles, row_images) in enumerate(zip(sheet.tiles, images, strict=True)):
        bottom = height - _TOP - (row + 1) * side - row * _CAPTION
        write(left / 2, bottom + side / 2, sheet.row_titles[row], 10, rotation=90)
        for column, (tile, image) in enumerate(zip(tiles, row_images, strict=True)):
            x = left + column * side
            figure.figimage(
                np.asarray(image), round(x * dots_per_inch), round(bottom * dots_per_inch)
            )
            write(x + side / 2, bottom - 0.08, tile.caption, 9)
    legend = figure.legend(
        handles=[Patch(color=swatch.colour, label=swatch.label) for swatch in sheet.swatches],
        title=sheet.legend_title,
        loc="lower center",
        bbox_to_anchor=(0.5, 0.32 / height),
        ncols=len(sheet.swatches),
        frameon=False,
        fontsize=9,
        title_fontsize=9,
    )
    legend.get_title().set_parse_math(False)
    write(width / 2, 0.2, sheet.footnote, 7.5, color="#555555")
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=dots_per_inch)
    return buffer.getvalue()
