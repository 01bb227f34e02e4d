"""Progress through a job. Each report is also a point at which the job can be cancelled."""

from collections.abc import Callable
from dataclasses import dataclass

from foldlens.spec.requests import Progress


@dataclass
class Meter:
    report: Callable[[Progress], None]
    total: float
    stage: str = ""
    done: float = 0

    def advance(self, work: float, text: str) -> None:
        self.done += work
        self.report(Progress(f"{self.stage}: {text}", min(1, self.done / self.total)))
