"""Answers statements: the posterior mass under which each holds, with a witness or a reason."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.logic.printer import format_clauses, format_term
from intension.logic.terms import Term
from intension.modal.beliefs import Beliefs, ConceptBeliefs
from intension.modal.program import Program, Theory
from intension.modal.ranges import Ranges
from intension.modal.settle import Finding, Sizes, settle
from intension.modal.statements import Statement
from intension.modal.sweep import Sweep
from intension.modal.tally import Tally
from intension.modal.witness import Witness, checked
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress
from intension.runtime.workers import Workers

__all__ = ["Answer", "Effort", "answer_all"]

#: Once the probability is close enough, how many more theories to try for the sake of a witness.
_SPARE_THEORIES = 50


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
    notes: tuple[str, ...] = ()


class Effort(NamedTuple):
    tolerance: float
    deadline: Deadline
    workers: Workers
    seed: int = 0


def answer_all(
    beliefs: Beliefs, statements: Sequence[Statement], asked: Sizes, effort: Effort
) -> Iterator[Answer]:
    """Yield each statement's answer. Each may use an equal share of the time that is left."""
    asked.check()
    if isinstance(beliefs, ConceptBeliefs):
        theories, answer = [(beliefs.theory, 1.0)], _Concepts(beliefs, statements, asked).answer
    else:
        theories = beliefs.theories
        answer = partial(_under_theories, theories, asked)
    warnings = [_warnings(theories[0][0], statement) for statement in statements]
    for done, statement in enumerate(statements):
        deadline = effort.deadline.share(1 / (len(statements) - done))
        found = answer(statement, effort._replace(deadline=deadline))
        yield replace(found, notes=(*warnings[done], *found.notes))


def _warnings(theory: Theory, statement: Statement) -> list[str]:
    """Check a statement, and return what its author might not expect of it."""
    program = Program(theory, [statement.goal])
    strays = map(format_term, Ranges(program, 1).stray_values())
    empty = sorted(theory.empty.intersection(program.definitions))
    return [
        *statement.surprises(),
        *(f"No dimension has the value {value}." for value in strays),
        *(f"{each} has no clause and does not vary, so it is always false." for each in empty),
    ]


def _under_theories(
    theories: Sequence[tuple[Theory, float]], asked: Sizes, statement: Statement, effort: Effort
) -> Answer:
    if statement.kind == "same":
        asked = Sizes(max_size=asked.size or asked.max_size)
    tally, spare = Tally[tuple[Theory, Finding]](), _SPARE_THEORIES
    judge = partial(_judge, statement.goal, asked, effort.deadline)
    tasks = [(theory, rank == 0) for rank, (theory, _) in enumerate(theories)]
    findings: list[tuple[Finding, float]] = []
    worldless: list[Finding] = []
    with Progress("asking theories", len(theories)) as progress:
        for (theory, mass), (finding, void) in zip(
            theories, effort.workers.map(judge, tasks), strict=True
        ):
            if tally.unsettled <= effort.tolerance and (tally.example or (spare := spare - 1) < 0):
                break
            progress.advance()
            if void:
                worldless.append(finding)
                tally.discard(mass)
                continue
            findings.append((finding, mass))
            if finding.world:
                tally.offer((theory, finding), math.log(mass))
            if finding.world or finding.bound:
                tally.add(math.log(mass), witnessed=finding.world is not None)
        else:
            if all(finding.world or finding.bound for finding, _ in findings):
                tally.close()
    if not findings:
        raise _no_world(worldless[0])
    answer = _summary(statement, tally, findings)
    if worldless:
        note = f"{len(worldless)} of the theories allow no world under the constraints: left out."
        answer = replace(answer, notes=(*answer.notes, note))
    if tally.example is None:
        return answer
    theory, finding = tally.example
    program = Program(theory, [statement.goal])
    if not finding.finished:
        better = settle(program, asked, effort.deadline, thorough=True)
        finding = better if better.world else finding
    return _with_witness(answer, program, finding, math.exp(tally.log_example))


def _judge(
    goal: Term, asked: Sizes, deadline: Deadline, task: tuple[Theory, bool]
) -> tuple[Finding, bool]:
    """Return a theory's finding on a goal, or on worlds at all (and `True`) if it has none."""
    theory, thorough = task
    program = Program(theory, [goal])
    finding = settle(program, asked, deadline, thorough)
    if finding.world is None and finding.settled and program.constraints:
        same_sizes = asked if asked.size else Sizes(max_size=finding.sizes[-1])
        anything = settle(Program(theory, ["true"]), same_sizes, deadline, thorough)
        if anything.world is None:
            return (anything, True) if anything.settled else (Finding(finding.sizes), False)
    return finding, False


def _no_world(finding: Finding) -> InputError:
    sizes = finding.sizes
    size = f"{'at most ' if len(sizes) > 1 else ''}{sizes[-1]} objects"
    cause = f"the constraints allow no world{'' if finding.every_size else f' of {size}'}"
    blamed = " ".join(format_clauses(finding.responsible))
    return InputError(cause, mend=f"change or remove one of: {blamed}" if blamed else None)


def _summary[T](
    statement: Statement, tally: Tally[T], findings: Sequence[tuple[Finding, float]]
) -> Answer:
    best = findings[0][0]
    lacking = [finding for finding, _ in findings if finding.world is None]
    partly = [
        (finding, mass) for finding, mass in findings if finding.bound and not finding.settled
    ]
    answer = _answer(statement, tally, best.sizes)
    notes = []
    if not all(finding.settled for finding in lacking):
        notes.append(f"The search stopped short of worlds of {best.sizes[-1]} objects.")
    elif best.responsible and not best.finished:
        notes.append("Time ran out before the responsible laws were proved a minimal set.")
    return replace(
        answer,
        error_bound=min(1.0, answer.error_bound + sum(mass for _, mass in partly)),
        max_size=min((each.bound for each in lacking if each.bound), default=answer.max_size),
        every_size=bool(lacking) and all(finding.every_size for finding in lacking),
        responsible=best.responsible,
        notes=tuple(notes),
    )


def _answer[T](statement: Statement, tally: Tally[T], sizes: range) -> Answer:
    probability = tally.share(witnessed=statement.kind == "possible")
    return Answer(statement.text, statement.kind, probability, tally.unsettled, sizes[0], sizes[-1])


def _with_witness(answer: Answer, program: Program, finding: Finding, probability: float) -> Answer:
    if finding.world is None:
        return replace(answer, notes=(*answer.notes, "Time ran out before a witness was shown."))
    return replace(answer, witness=checked(program, finding.world, probability, finding.finished))


class _Concepts:
    """Answers about concept worlds. Statements about the same learned concepts share a `Sweep`."""

    def __init__(
        self, beliefs: ConceptBeliefs, statements: Sequence[Statement], asked: Sizes
    ) -> None:
        self._beliefs, self._asked = beliefs, asked
        self._groups: dict[tuple[str, ...], list[Statement]] = {}
        self._sweeps: dict[tuple[str, ...], Sweep] = {}
        if beliefs.universe.count(asked.size or 1) == 0:
            raise InputError(f"no world has {asked.size} objects that all differ")
        for statement in statements:
            learned = Program(beliefs.theory, [statement.goal]).varying
            self._groups.setdefault(tuple(sorted(p.name for p in learned)), []).append(statement)

    def answer(self, statement: Statement, effort: Effort) -> Answer:
        model, theory, asked = self._beliefs.model, self._beliefs.theory, self._sizes(statement)
        concepts, group = next(pair for pair in self._groups.items() if statement in pair[1])
        if model is None or not concepts:
            return _under_theories([(theory, 1.0)], asked, statement, effort)
        if concepts not in self._sweeps:
            each = [self._sizes(other).up_to(model.universe.max_size) for other in group]
            every = range(min(sizes[0] for sizes in each), max(sizes[-1] for sizes in each) + 1)
            goals = [other.goal for other in group]
            self._sweeps[concepts] = Sweep(model, theory, concepts, goals, every, effort.seed)
        sweep, sizes = self._sweeps[concepts], asked.up_to(model.universe.max_size)
        tally = sweep.weigh(
            group.index(statement), sizes, effort.tolerance, effort.deadline.share(0.9)
        )
        answer = _answer(statement, tally, sizes)
        notes = (
            [] if model.exact else ["The posterior is an estimate, from the rules that were found."]
        )
        if tally.unsettled > effort.tolerance:
            notes.append("Time ran out before all the probable rules were tried.")
        counting = sum(model.posteriors[name].error for name in concepts)
        answer = replace(
            answer, error_bound=min(1.0, answer.error_bound + counting), notes=(*notes,)
        )
        if tally.example is None:
            return answer
        chosen = Theory((*sweep.clauses(tally.example), *theory.clauses), universe=theory.universe)
        program = Program(chosen, [statement.goal])
        finding = settle(program, asked, effort.deadline, thorough=True)
        return _with_witness(answer, program, finding, math.exp(tally.log_example))

    def _sizes(self, statement: Statement) -> Sizes:
        """An intension covers worlds of every size, whatever size the other statements are about."""
        if statement.kind != "same":
            return self._asked
        largest = max(self._asked.size or 1, self._beliefs.universe.max_size)
        return Sizes(max_size=self._asked.max_size or largest)
