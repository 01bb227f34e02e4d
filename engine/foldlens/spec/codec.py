"""Frozen dataclasses as JSON, with their arrays and bytes set aside under their paths."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")

_PLAIN = (str, int, float, bool, type(None))


def encode(value: object, blobs: dict[str, Any], path: str = "") -> Any:
    """The JSON form. What JSON cannot hold goes into `blobs`, and its path stands in its place."""
    if isinstance(value, _PLAIN):
        return value
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, dict):
        return {key: encode(item, blobs, f"{path}/{key}") for key, item in value.items()}
    if isinstance(value, tuple):
        return [encode(item, blobs, f"{path}/{index}") for index, item in enumerate(value)]
    blobs[path[1:]] = value
    return path[1:]


def decode(kind: type[T], data: Any, blobs: Mapping[str, Any]) -> T:
    """The inverse of `encode`. Data of another shape raises KeyError, TypeError or ValueError."""
    value: T = _decode(kind, data, blobs)
    return value


field_types: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def without_none(kind: Any) -> Any:
    """X, for both X and Optional[X]."""
    return get_args(kind)[0] if get_origin(kind) is Union else kind


def _decode(kind: Any, data: Any, blobs: Mapping[str, Any]) -> Any:
    if data is None and get_origin(kind) is Union:
        return None
    kind = without_none(kind)
    if kind in _PLAIN:
        if not isinstance(data, (int, float) if kind is float else kind):
            raise TypeError(f"{data!r} is not of type {kind.__name__}")
        return data
    if get_origin(kind) is tuple:
        return tuple(_decode(get_args(kind)[0], item, blobs) for item in data)
    if get_origin(kind) is dict:
        return {key: _decode(get_args(kind)[1], item, blobs) for key, item in dict(data).items()}
    if isinstance(kind, type) and is_dataclass(kind):
        types = field_types(kind)
        return kind(**{key: _decode(types[key], item, blobs) for key, item in dict(data).items()})
    return bytes(blobs[data]) if kind is bytes else blobs[data]
