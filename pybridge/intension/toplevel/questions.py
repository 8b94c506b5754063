"""The REPL's questions of probability, possibility and necessity."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import intension
from intension.errors import InputError
from intension.logic.clauses import as_goal
from intension.logic.terms import ListTerm, Struct, Term, Var, struct, substitute
from intension.toplevel.session import Session

if TYPE_CHECKING:
    from intension.api.ask import AskResult, Witness

__all__ = ["Solutions", "bounds", "necessary", "possible", "probability", "world"]

type Solutions = Iterator[tuple[Term, ...]]

_STATEMENTS = (("possible", 1), ("necessary", 1), ("same", 2))
_OPEN_QUESTION = 0.1


def possible(session: Session, goal: Term, witness: Term | None = None) -> bool | Solutions:
    """Ask whether a goal is true in some world.

    possible/1 shows the answer, and succeeds if its probability is over one half. possible/2
    succeeds if any hypothesis has a witness: it binds the goal's variables, and lists the facts of
    a smallest one.
    """
    result = _ask(session, struct("possible", goal))
    if witness is None:
        return _shown(result)
    found = _settled(result).answers[0].witness
    values = {Var(name): value for name, value in found.bindings.items()} if found else {}
    return iter([(substitute(goal, values), _facts(found))] if found else [])


def necessary(session: Session, goal: Term, counterexample: Term | None = None) -> bool | Solutions:
    """Ask whether a goal is true in every world.

    necessary/1 shows the answer, and succeeds if its probability is over one half. necessary/2
    gives the facts of a smallest counterexample, or `none`.
    """
    result = _ask(session, struct("necessary", goal))
    if counterexample is None:
        return _shown(result)
    found = _settled(result).answers[0].witness
    return iter([(goal, _facts(found) if found else "none")])


def probability(session: Session, query: Term, p: Term) -> Solutions:
    """Give the probability of possible(Goal), necessary(Goal), same(A, B) or a fact.

    For a fact with variables, go through its instances.
    """
    goal = as_goal(query)
    if goal.predicate in _STATEMENTS and goal.predicate not in session.predicates:
        yield goal, _settled(_ask(session, goal)).answers[0].probability
    else:
        yield from session.subject.chances(goal)


def world(session: Session, size: Term, facts: Term, goal: Term | None = None) -> Solutions:
    """Go through the worlds of so many objects, or those in which a goal is true."""
    if not isinstance(size, int):
        raise InputError("the size of a world is a number of objects")
    where = None if goal is None else as_goal(goal)
    for each in intension.worlds(session.subject.beliefs(), size=size, where=where):
        found = ListTerm((*each.facts, *each.derived))
        yield (size, found) if goal is None else (size, found, goal)


def bounds(session: Session, bound: Term) -> bool:
    """Ask about worlds of exactly size(N), or of at most max_size(N), objects; or `default`."""
    match bound:
        case "default":
            session.bounds = {}
        case Struct("size" | "max_size" as name, (int(objects),)):
            session.bounds = {name: objects}
        case _:
            raise InputError("expected size(N), max_size(N) or default")
    return True


def _ask(session: Session, statement: Struct) -> "AskResult":
    size, max_size = session.bounds.get("size"), session.bounds.get("max_size")
    return intension.ask(session.subject.beliefs(), statement, size=size, max_size=max_size)


def _shown(result: "AskResult") -> bool:
    result.show()
    return _settled(result).answers[0].probability > 0.5


def _settled(result: "AskResult") -> "AskResult":
    """Keep a search that was cut short from passing for a plain yes or no."""
    if (error := result.answers[0].error_bound) > _OPEN_QUESTION:
        raise InputError(f"the search was cut short, with the probability open by {error:.2g}")
    return result


def _facts(witness: "Witness") -> ListTerm:
    return ListTerm((*witness.facts, *witness.derived))
