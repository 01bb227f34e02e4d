"""A user's file, carried by content so that the engine never needs its path."""

import gzip
import hashlib
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from foldlens.spec.errors import FoldlensError
from foldlens.spec.limits import MOST_FILE_BYTES


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes

    @classmethod
    def read(cls, path: Path) -> "Upload":
        """The file's content, unpacked if its name ends in .gz."""
        packed = path.suffix == ".gz"
        try:
            too_large = path.stat().st_size > MOST_FILE_BYTES
            with gzip.open(path) if packed else path.open("rb") as file:
                data = b"" if too_large else file.read(MOST_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise FoldlensError(f"Cannot read {path} ({cause}); check the file.") from None
        if too_large or len(data) > MOST_FILE_BYTES:
            raise FoldlensError(f"{path} is over the limit of 1 GiB; use a smaller file.")
        return cls(path.stem if packed else path.name, data)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def text(self) -> str:
        return self.data.decode("utf-8-sig", errors="replace")
