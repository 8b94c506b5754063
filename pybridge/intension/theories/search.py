"""What every search for theories is given, and what it yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.runtime.deadline import Deadline
from intension.runtime.workers import Workers
from intension.theories.scoring import Score

__all__ = ["Candidate", "Effort", "Findings", "Proof"]


@dataclass(frozen=True)
class Effort:
    """How long a search may run, where and from which seed. It calls `report` as it works."""

    deadline: Deadline = field(default_factory=Deadline)
    seed: int = 0
    workers: Workers = field(default_factory=Workers)
    report: Callable[[str], None] = lambda stage: None
    #: Multiplies the work that a search does without finding better, before it gives up.
    patience: float = 1.0

    def __post_init__(self) -> None:
        if not self.patience > 0:
            raise InputError(f"the effort must be more than 0, not {self.patience}")


@dataclass(frozen=True)
class Candidate:
    """A theory from which no clause can be dropped.

    A search that knows them gives the score, and how many positives each clause `explains`. A
    `provisional` one may have an idle clause, so it counts only for as long as it is the best.
    """

    clauses: tuple[Clause, ...]
    score: Score | None = None
    explains: tuple[int, ...] | None = None
    provisional: bool = False


@dataclass(frozen=True)
class Proof:
    """No theory within these bounds beats the best one yielded so far."""

    bounds: str


# A search yields each improvement at once, and runners-up for the posterior as it meets them.
type Findings = Iterator[Candidate | Proof]
