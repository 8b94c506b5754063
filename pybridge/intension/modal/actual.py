"""Runs laws on the facts that stand beside them, where they say more than joins can compute."""

from collections.abc import Collection, Iterable, Sequence

from intension.errors import InputError
from intension.facts.programs import check_datalog
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Term
from intension.modal.beliefs import called_in
from intension.modal.language.program import OBJECT, OTHER, Program, Theory
from intension.modal.language.ranges import Ranges
from intension.modal.solving.witness import inspect
from intension.modal.solving.world import World

__all__ = ["beyond_joins", "flattened"]

_IMPLICIT = {OBJECT, OTHER, Predicate("chain", 3), Predicate("member", 2)}


def beyond_joins(clauses: Sequence[Clause]) -> list[Clause]:
    """Return the laws that count, branch or quantify, or that call `object/1` and its like."""
    defined = {clause.head.predicate for clause in clauses}
    return [clause for clause in clauses if clause.body and not _is_join(clause, defined)]


def flattened(clauses: Sequence[Clause], objects: Iterable[Term]) -> tuple[Clause, ...]:
    """Return the clauses, with each law that is `beyond_joins` replaced by the facts it gives."""
    rich = beyond_joins(clauses)
    wanted = sorted({law.head.predicate for law in rich})
    if not wanted:
        return tuple(clauses)
    theory = Theory(tuple(clauses), empty=frozenset(called_in(clauses) - {OBJECT, OTHER}))
    program = Program(theory, ["true"], also=wanted)
    world = World(tuple(dict.fromkeys([*objects, *Ranges(program, 1).named_objects()])), ())
    _, derived = inspect(program, world) or ({}, ())
    facts = (Clause(fact) for fact in derived if fact.predicate in wanted)
    return (*(clause for clause in clauses if clause not in rich), *facts)


def _is_join(law: Clause, defined: Collection[Predicate]) -> bool:
    try:
        check_datalog(law, defined)
    except InputError:
        return False
    return all(atom.predicate in defined or atom.predicate not in _IMPLICIT for atom, _ in law.body)
