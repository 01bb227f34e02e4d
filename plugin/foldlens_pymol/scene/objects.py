"""Telling our objects from the user's."""

from collections.abc import Iterable

from foldlens.spec.errors import FoldlensError
from foldlens_pymol.pymol_api import Cmd

MARK = "foldlens"
"""Every atom that we make has this as its `custom` property, which sessions keep."""


def is_ours(cmd: Cmd, name: str) -> bool:
    if name not in cmd.get_names("objects") or cmd.get_type(name) != "object:molecule":
        return False
    return 0 < cmd.count_atoms(f"%{name} and custom {MARK}") == cmd.count_atoms(f"%{name}")


def check_free(cmd: Cmd, names: Iterable[str]) -> None:
    """PyMOL may ignore the case of names, so that is ignored here too."""
    taken = {name.lower(): name for name in cmd.get_names("all")}
    for name in names:
        if (existing := taken.get(name.lower())) and not is_ours(cmd, existing):
            raise FoldlensError(
                f"You already have something named {existing}; rename it, or choose another name."
            )


def remove(cmd: Cmd, name: str) -> None:
    if is_ours(cmd, name):
        cmd.delete(name)


def colour_index(colour: str) -> int:
    """PyMOL's index for #rrggbb, which needs no named colour."""
    return 0x40000000 | int(colour[1:], 16)
