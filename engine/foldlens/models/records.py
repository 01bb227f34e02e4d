"""DeepMind's weight format: one zstd stream of named arrays.

A record is five little-endian int32 (the lengths of its scope, name and type, its number of axes
and of payload bytes), the three strings, the axes as int32, and the values in C order.
"""

import math
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import torch
import zstandard
from torch import Tensor

from foldlens.spec.errors import FoldlensError

_HEADER = struct.Struct("<5i")
_TYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16, "uint8": torch.uint8}
_LONGEST_TEXT, _MOST_AXES = 4096, 8


def read_records(path: Path) -> dict[str, Tensor]:
    """Every array of the file, by `scope:name`."""
    records = {}
    try:
        with path.open("rb") as file:
            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            while header := stream.read(_HEADER.size):
                name, values = _read_record(stream, header)
                records[name] = values
    except (EOFError, struct.error):
        raise FoldlensError(f"The weight file {path} is cut off; fetch it again.") from None
    except (zstandard.ZstdError, ValueError):
        raise FoldlensError(
            f"{path} is damaged or is not a weight file in AlphaFold 3's format (.bin.zst); "
            "check the path, or fetch the file again."
        ) from None
    return records


def _read_record(stream: BinaryIO, header: bytes) -> tuple[str, Tensor]:
    *lengths, axes, size = _HEADER.unpack(header)
    if not (all(0 < length < _LONGEST_TEXT for length in lengths) and 0 <= axes <= _MOST_AXES):
        raise ValueError("not a record header")
    scope, name, type_name = (_read(stream, length).decode() for length in lengths)
    shape = struct.unpack(f"<{axes}i", _read(stream, 4 * axes))
    if type_name not in _TYPES or size != math.prod(shape) * _TYPES[type_name].itemsize:
        raise ValueError("the payload does not fit its type and shape")
    values = torch.frombuffer(_read(stream, size), dtype=_TYPES[type_name])
    return f"{scope}:{name}", values.view(shape)


def _read(stream: BinaryIO, size: int) -> bytearray:
    data = bytearray(stream.read(size))
    if len(data) < size:
        raise EOFError
    return data


def write_records(path: Path, records: Mapping[str, Tensor]) -> None:
    with zstandard.open(path, "wb", cctx=zstandard.ZstdCompressor(level=1)) as stream:
        for full_name, values in records.items():
            type_name = str(values.dtype).removeprefix("torch.")
            texts = [text.encode() for text in (*full_name.split(":"), type_name)]
            payload = values.contiguous().view(torch.uint8).numpy().tobytes()
            stream.write(_HEADER.pack(*map(len, texts), values.dim(), len(payload)))
            stream.write(b"".join(texts) + struct.pack(f"<{values.dim()}i", *values.shape))
            stream.write(payload)
