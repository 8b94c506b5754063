"""Answers a statement theory by theory, from the most probable down."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.logic.printer import format_clauses
from intension.logic.terms import Struct, Term, subterms
from intension.modal.answers import Answer, Effort, tallied, with_witness
from intension.modal.language.program import IMPOSSIBLE, Program, Theory
from intension.modal.language.statements import Statement
from intension.modal.solving.settle import Finding, Sizes, settle
from intension.modal.tally import Tally
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress

__all__ = ["under_theories"]

#: Once the probability is close enough, how many more theories to try for the sake of a witness.
_SPARE_THEORIES = 50
_NUMERIC = ("aggregate_all", "is")


def under_theories(
    theories: Sequence[tuple[Theory, float]], asked: Sizes, statement: Statement, effort: Effort
) -> Answer:
    """Return the answer under theories and their probabilities, which come best first."""
    if statement.kind == "same":
        asked = Sizes(max_size=asked.size or asked.max_size)
    tally, spare = Tally[tuple[Theory, Finding]](), _SPARE_THEORIES
    judgements = _judgements([theory for theory, _ in theories], statement.goal, asked, effort)
    findings: list[tuple[Finding, float]] = []
    worldless: list[Finding] = []
    with Progress("asking theories", len(theories)) as progress:
        for (theory, mass), (finding, void) in zip(theories, judgements, strict=True):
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
    return with_witness(answer, program, finding, math.exp(tally.log_example))


def _judgements(
    theories: Sequence[Theory], goal: Term, asked: Sizes, effort: Effort
) -> Iterator[tuple[Finding, bool]]:
    """Yield what `_judge` finds for each theory.

    Rivals mostly differ in laws that a refutation does not use. So where the best theory has no
    witness, those that agree on the predicates to blame share one proof with all others set free.
    """
    judge = partial(_judge, goal, asked, effort.deadline)
    best, void = judge((theories[0], True, None))
    yield best, void
    loosened = [_loosened(theory, best.responsible) for theory in theories[1:]]
    sizes = asked if asked.size else Sizes(max_size=best.sizes[-1])
    proofs = {}
    for loose, sharers in Counter(loosened if best.responsible and not void else ()).items():
        if sharers > 1:
            proofs[loose] = _refutation(loose, goal, sizes, effort.deadline)
    tasks = [(t, False, proofs.get(loose)) for t, loose in zip(theories[1:], loosened, strict=True)]
    yield from effort.workers.map(judge, tasks)


def _refutation(theory: Theory, goal: Term, sizes: Sizes, deadline: Deadline) -> Finding | None:
    try:
        finding = settle(Program(theory, [goal]), sizes, deadline)
    except InputError:  # Setting a predicate free can go past a limit. Each is then asked alone.
        return None
    return finding if finding.world is None and finding.settled else None


def _loosened(theory: Theory, blamed: Sequence[Clause]) -> Theory:
    """Return a theory that has all of this one's worlds, and keeps only what concerns `blamed`."""
    laws = (clause.to_term() for clause in theory.clauses if clause.head.predicate != IMPOSSIBLE)
    if any(isinstance(t, Struct) and t.name in _NUMERIC for law in laws for t in subterms(law)):
        return (
            theory  # A predicate that is set free holds only objects, and these may hold numbers.
        )
    fixed = {clause.head.predicate for clause in blamed} - {IMPOSSIBLE}
    kept = [c for c in theory.clauses if c.head.predicate in fixed or c in blamed]
    varying = theory.varying | (theory.own - fixed)
    return replace(theory, clauses=tuple(kept), varying=varying, empty=theory.empty & fixed)


def _judge(
    goal: Term, asked: Sizes, deadline: Deadline, task: tuple[Theory, bool, Finding | None]
) -> tuple[Finding, bool]:
    """Return a theory's finding on a goal, or on worlds at all (and `True`) if it has none."""
    theory, thorough, refutation = task
    program = Program(theory, [goal])
    finding = refutation or settle(program, asked, deadline, thorough)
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
    answer = tallied(statement, tally, best.sizes)
    notes = []
    if not all(finding.settled for finding in lacking):
        notes.append(f"The search stopped short of worlds of {best.sizes[-1]} objects.")
    return replace(
        answer,
        error_bound=min(1.0, answer.error_bound + sum(mass for _, mass in partly)),
        max_size=min((each.bound for each in lacking if each.bound), default=answer.max_size),
        every_size=bool(lacking) and all(finding.every_size for finding in lacking),
        responsible=best.responsible,
        minimal=best.finished or not best.responsible,
        notes=tuple(notes),
    )
