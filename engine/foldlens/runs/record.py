"""What produced a run."""

from dataclasses import dataclass
from typing import Any, Optional

from foldlens.runs.conditions import condition_title
from foldlens.runs.reference import Reference
from foldlens.spec.options import TraceOptions, chosen_options
from foldlens.spec.residues import Residue, sequence_of


@dataclass(frozen=True)
class InputRecord:
    name: str
    sha256: str
    depth: int
    entropy: tuple[float, ...]  # [N], in bits
    coverage: tuple[float, ...]  # [N]


@dataclass(frozen=True)
class ProbeRecord:
    sha256: str
    proteins: int
    homolog_of: Optional[str]  # a calibration protein that the query is related to
    outside_lengths: bool


@dataclass(frozen=True)
class Record:
    model: str
    weights_sha256: str
    seed: int
    settings: TraceOptions  # with every default filled in, so that they give this run again
    versions: dict[str, str]
    notices: tuple[str, ...]
    sites: tuple[str, ...]
    standard: str  # the condition whose final prediction the scores are against
    readout: str  # the one that every condition has at every site
    probes: Optional[ProbeRecord]
    input: InputRecord
    residues: tuple[Residue, ...]
    reference: Optional[Reference]

    @property
    def sequence(self) -> str:
        return sequence_of(self.residues)

    def options_to_repeat(self) -> dict[str, Any]:
        """Those that give this run again, with a GPU's run left free to use the CPU elsewhere."""
        options = {**chosen_options(self.settings), "seed": self.seed}
        return {
            name: value for name, value in options.items() if (name, value) != ("device", "cuda")
        }

    @property
    def standard_title(self) -> str:
        return f"the model's own prediction ({condition_title(self.standard)})"

    @property
    def reference_title(self) -> Optional[str]:
        return f"the reference {self.reference.structure.name}" if self.reference else None
