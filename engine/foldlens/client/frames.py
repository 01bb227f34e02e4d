"""The messages between PyMOL and the worker: a JSON line, then the raw bytes of its arrays."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from typing import IO, Any, Union, get_args

import numpy as np

from foldlens.runs.figure_requests import MovieRequest, PlotsRequest, StripRequest
from foldlens.runs.run import Event
from foldlens.spec.codec import decode, encode
from foldlens.spec.requests import PatchRequest, PreviewRequest, TraceRequest

GREETING = b"foldlens worker "
"""The worker's first line is this and its version. Whatever comes before it is start-up noise."""

_LONGEST_LINE, _MOST_BYTES = 2**26, 2**33
_ARRAY_KINDS = "biufU"


@dataclass(frozen=True)
class Cancel:
    pass


@dataclass(frozen=True)
class Done:
    pass


@dataclass(frozen=True)
class Failed:
    text: str
    cancelled: bool = False


Request = Union[
    TraceRequest, PatchRequest, PreviewRequest, StripRequest, MovieRequest, PlotsRequest
]
Message = Union[Request, Cancel, Event, Done, Failed]

_TYPES: dict[str, Any] = {kind.__name__: kind for kind in get_args(Message)}


class BrokenFrameError(Exception):
    """The stream was cut inside a frame, or does not hold frames."""


def write_frame(stream: IO[bytes], ticket: int, message: Message) -> None:
    """`ticket` is the number of the job that the message belongs to."""
    blobs: dict[str, Any] = {}
    body = encode(message, blobs)
    arrays = {
        key: np.frombuffer(blob, np.uint8)
        if isinstance(blob, bytes)
        else np.ascontiguousarray(blob)
        for key, blob in blobs.items()
    }
    listing = [[key, array.dtype.str, array.shape] for key, array in arrays.items()]
    header = {"ticket": ticket, "type": type(message).__name__, "body": body, "arrays": listing}
    stream.write(json.dumps(header).encode() + b"\n")
    for array in arrays.values():
        stream.write(array.tobytes())
    stream.flush()


def read_frame(stream: IO[bytes]) -> tuple[int, Message] | None:
    """The next ticket and message, or None if the stream ended between frames."""
    line = stream.readline(_LONGEST_LINE)
    if not line:
        return None
    try:
        header, arrays, total = json.loads(line), {}, 0
        for key, type_name, shape in header["arrays"]:
            dtype = np.dtype(type_name)
            size = math.prod(shape) * dtype.itemsize
            total += size
            if dtype.kind not in _ARRAY_KINDS or size < 0 or total > _MOST_BYTES:
                raise ValueError(f"the array {key} is too large or of a forbidden type")
            arrays[key] = np.frombuffer(stream.read(size), dtype).reshape(shape)
        return int(header["ticket"]), decode(_TYPES[header["type"]], header["body"], arrays)
    except (LookupError, TypeError, ValueError) as error:
        raise BrokenFrameError(str(error)) from error
