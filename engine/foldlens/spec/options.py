"""Each experiment's options, declared once for the shell, PyMOL and Python."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Optional, TypeVar

from foldlens.spec.codec import field_types, without_none
from foldlens.spec.errors import FoldlensError

Options = TypeVar("Options", bound="ModelOptions")

STRATEGIES = ("contact", "conserved", "random")
DEFAULT_FRACTION = 0.15
CONFIRMING_SEEDS = 5

_TRUTH = {"1": True, "on": True, "yes": True, "true": True}
_TRUTH |= {"0": False, "off": False, "no": False, "false": False}
_EXPECTED = {int: "a whole number", float: "a number", bool: "1 or 0"}


def option(default: Any, text: str, **limits: Any) -> Any:
    """`limits` may give `choices`, a range `within`, and the value `bare` of a flag given alone."""
    return field(default=default, metadata={"help": text, **limits})


@dataclass(frozen=True)
class ModelOptions:
    model: Optional[str] = option(None, "a model's name, or the path of a weight file")
    weights: Optional[str] = option(None, "stop unless the weights' SHA-256 starts with this")
    seed: int = option(0, "fixes conformers, alignment rows and noise", within=(0, 2**32 - 1))
    device: Optional[str] = option(None, "cpu or cuda", choices=("cpu", "cuda"))
    steps: Optional[int] = option(None, "sampler steps, if not the model's own", within=(1, 10_000))

    def __post_init__(self) -> None:
        for declared in fields(self):
            value, limits = getattr(self, declared.name), declared.metadata
            if value is None:
                continue
            if value not in limits.get("choices", [value]):
                choices = " or ".join(limits["choices"])
                raise FoldlensError(f"{declared.name} cannot be {value!r}; use {choices}.")
            low, high = limits.get("within", (value, value))
            if not low <= value <= high:
                raise FoldlensError(f"{declared.name} cannot be {value}; use {low} to {high}.")


@dataclass(frozen=True)
class TraceOptions(ModelOptions):
    probes: Optional[str] = option(None, "a probe file, if not the model's own")
    diffusion: Optional[str] = option(
        None, "sites to read with the diffusion module too, as in B+8-12, or all"
    )
    distogram: bool = option(False, "read every site with the distogram head too")


@dataclass(frozen=True)
class PatchOptions(TraceOptions):
    anchors: Optional[str] = option(None, "residue numbers, as in 3+5+10-20, or none")
    select: Optional[str] = option(None, "contact, conserved or random", choices=STRATEGIES)
    count: Optional[int] = option(None, "how many residues to select", within=(0, 10**6))
    fraction: Optional[float] = option(
        None, f"what share of the residues to select ({DEFAULT_FRACTION})", within=(0, 1)
    )
    controls: int = option(3, "random sets of the same size to run", within=(0, 100))
    confirm: int = option(
        0, "fresh seeds on which to repeat the set", within=(0, 20), bare=CONFIRMING_SEEDS
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        sized = [size for size in (self.count, self.fraction) if size is not None]
        if self.anchors is not None and (self.select or sized):
            raise FoldlensError("Anchors are both listed and to be selected; give one of the two.")
        if len(sized) > 1:
            raise FoldlensError("Both count and fraction are given; give one of the two.")
        if self.confirm == 1:
            raise FoldlensError("One seed gives no interval; use confirm with 2 to 20 seeds.")

    @property
    def strategy(self) -> Optional[str]:
        """How anchors are selected, unless they are listed."""
        return (self.select or STRATEGIES[0]) if self.anchors is None else None


def parse_options(kind: type[Options], given: Mapping[str, object]) -> Options:
    """Options from values, or from the text that a shell or PyMOL passes for them."""
    types = field_types(kind)
    if unknown := [name for name in given if name not in types]:
        raise FoldlensError(f"There is no option {unknown[0]!r}; use {', '.join(types)}.")
    values = {
        name: parse_value(name, without_none(types[name]), value)
        for name, value in given.items()
        if value is not None
    }
    return kind(**values)


def parse_value(name: str, kind: type, value: object) -> Any:
    try:
        return _TRUTH[str(value).lower()] if kind is bool else kind(str(value))
    except (KeyError, ValueError):
        raise FoldlensError(f"{name} cannot be {value!r}; use {_EXPECTED[kind]}.") from None


def chosen_options(options: ModelOptions, kind: type[ModelOptions] | None = None) -> dict[str, Any]:
    """Those that differ from their defaults, among the fields of `kind`, if given."""
    values = {declared: getattr(options, declared.name) for declared in fields(kind or options)}
    return {declared.name: value for declared, value in values.items() if value != declared.default}
