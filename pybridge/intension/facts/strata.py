"""The order in which a program's predicates can be computed."""

from collections.abc import Iterable
from graphlib import TopologicalSorter

from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate

__all__ = ["UnstratifiedError", "dependencies", "strata"]


class UnstratifiedError(InputError):
    """A predicate depends on its own negation, so the program has no one meaning."""


def dependencies(clauses: Iterable[Clause]) -> dict[Predicate, set[Predicate]]:
    """Return for each head all the predicates that it calls, directly or not."""
    # A program has few predicates, and importing networkx would outlast a whole small job.
    reached: dict[Predicate, set[Predicate]] = {}
    for head, body, _ in clauses:
        reached.setdefault(head.predicate, set()).update(each.atom.predicate for each in body)
    for middle, beyond in reached.items():
        for called in reached.values():
            if middle in called:
                called |= beyond
    return reached


def strata(clauses: Iterable[Clause]) -> list[tuple[Predicate, ...]]:
    """Return the heads in groups that call each other, each after the groups that it calls.

    Raises `UnstratifiedError` if a group negates one of its own predicates.
    """
    program = list(clauses)
    reached = dependencies(program)
    group = {
        head: tuple(sorted({head, *(p for p in called if head in reached.get(p, ()))}))
        for head, called in reached.items()
    }
    for head, body, _ in program:
        for atom, negated in body:
            if negated and atom.predicate in group[head.predicate]:
                cause = f"{head.predicate} depends on its own negation, through {atom.predicate}"
                raise UnstratifiedError(cause, mend="negate only predicates that do not call it")
    calls = {
        members: sorted({group[p] for p in reached[head] if p in group} - {members})
        for head, members in group.items()
    }
    return list(TopologicalSorter(calls).static_order())
