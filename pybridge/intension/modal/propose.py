"""Proposes the constraints that data support strongly, for `learn theory` to show and save."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from intension.errors import InputError
from intension.facts.joins import Database
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.terms import conjunction
from intension.modal.beliefs import TheoryBeliefs
from intension.modal.language.program import Program, Theory, callees
from intension.modal.language.ranges import Ranges
from intension.modal.regularities import regularities
from intension.runtime.deadline import Deadline

__all__ = ["propose_constraints"]

#: Worlds with this many unnamed objects can break any constraint that is proposed.
_TRIAL_OBJECTS = 5
_MAX_NAMED = 5
_MAX_TRIED = 120
#: A constraint that takes more conflicts than this to prove redundant is kept.
_MAX_CONFLICTS = 2000


def propose_constraints(
    model: Database, clauses: Sequence[Clause], deadline: Deadline | None = None
) -> tuple[Clause, ...]:
    """Return `impossible` clauses that hold in `model`, which is all that `clauses` make true.

    They say that a relation is irreflexive, asymmetric or acyclic, that an object has at most so
    many partners, or that two predicates are disjoint. Those that the laws and the others already
    enforce in small worlds are left out.
    """
    theory = TheoryBeliefs((Hypothesis(tuple(clauses)),)).theory
    tables = {each: model.table(each) for each in sorted(theory.own)}
    found = regularities(tables, theory.varying, model.size)
    if 1 < len(found) <= _MAX_TRIED:
        with suppress(InputError):  # Laws that `ask` cannot read show nothing to be redundant.
            return _independent(theory, found, deadline or Deadline())
    return tuple(found)


def _independent(theory: Theory, found: list[Clause], deadline: Deadline) -> tuple[Clause, ...]:
    from intension.modal.solving.search import Search

    breaches = [conjunction(literal.to_term() for literal in each.body) for each in found]
    program = Program(replace(theory, clauses=(*theory.clauses, *found)), breaches)
    named = len(Ranges(program, 1).named_objects())
    if named > _MAX_NAMED or deadline.expired:
        return tuple(found)
    sizes = range(1, named + _TRIAL_OBJECTS + 1)
    search = Search(program, sizes, deadline, program.constraints)

    def implied(number: int, by: Sequence[int]) -> bool:
        others = [program.constraints[each] for each in by if each != number]
        if found[number].body[0].atom.name == "chain":
            # Only a recursion rules out the cycles that are too long for these worlds.
            others = [law for law in others if any(map(program.cycle_of, callees(law.body)))]
        return search.decide(sizes, others, number, _MAX_CONFLICTS).satisfiable is False

    kept: list[int] = []
    for number in range(len(found)):
        if not implied(number, kept):
            kept.append(number)
    for number in list(kept):
        if implied(number, kept):
            kept.remove(number)
    return tuple(found[number] for number in kept)
