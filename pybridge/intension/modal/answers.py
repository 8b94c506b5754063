"""What the answer to a statement holds, and how much effort may go into it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from intension.logic.clauses import Clause
from intension.modal.language.program import Program
from intension.modal.language.statements import Statement
from intension.modal.solving.settle import Finding
from intension.modal.solving.witness import Witness, checked
from intension.modal.tally import Tally
from intension.runtime.deadline import Deadline
from intension.runtime.workers import Workers

__all__ = ["Answer", "Effort", "tallied", "with_witness"]


@dataclass(frozen=True)
class Answer:
    statement: str
    #: `possible`, `necessary` or `same`.
    kind: str
    probability: float
    #: The exact probability, for worlds of the sizes that were asked about, is within this.
    error_bound: float
    #: The answer is about worlds with from `min_size` to `max_size` objects.
    min_size: int
    max_size: int
    #: An example for `possible`, and a counterexample for `necessary` and `same`.
    witness: Witness | None = None
    #: Where there is no witness, there is none at any size.
    every_size: bool = False
    #: If the most probable theory has no witness: a minimal set of its clauses that rules one out.
    responsible: tuple[Clause, ...] = ()
    #: False if the search gave up before it showed that each of those clauses is needed.
    minimal: bool = True
    notes: tuple[str, ...] = ()


class Effort(NamedTuple):
    tolerance: float
    deadline: Deadline
    workers: Workers
    seed: int = 0


def tallied[T](statement: Statement, tally: Tally[T], sizes: range) -> Answer:
    """Return the answer that a tally gives, as yet with no witness."""
    probability = tally.share(witnessed=statement.kind == "possible")
    return Answer(statement.text, statement.kind, probability, tally.unsettled, sizes[0], sizes[-1])


def with_witness(answer: Answer, program: Program, finding: Finding, probability: float) -> Answer:
    """Return an answer with the world of a finding, found under a hypothesis this probable."""
    if finding.world is None:
        return replace(answer, notes=(*answer.notes, "Time ran out before a witness was shown."))
    return replace(answer, witness=checked(program, finding.world, probability, finding.finished))
