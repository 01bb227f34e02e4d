"""The name for a NumPy array in annotations. Its shape is given beside each use."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
