"""How many objects a world needs, if any world at all makes a goal true.

Take such a world, and keep only the named objects, those that the goal and the constraints say
exist, and the chosen facts among them. A claim about all objects survives that, provided that it
does not itself ask for further objects. So if no such claim does, the smaller world is a witness
too. `docs/modal.md` has the argument in full.
"""

import math

from intension.logic.terms import Predicate, Var
from intension.modal.language.formulas import All, AtLeast, Atom, Count, Either, Formula, Not, Some
from intension.modal.language.program import Law, Program, exception_of
from intension.modal.language.ranges import Ranges

__all__ = ["sufficient_size"]


def sufficient_size(program: Program, ranges: Ranges, goal: Law) -> float:
    """Return a size that the goal's smallest witness cannot exceed: infinite if none is known."""
    needs = _Needs(program, ranges)
    objects = needs.of(goal, goal.body, True) + sum(
        needs.of(law, law.body, False) for law in program.constraints
    )
    return max(1, len(ranges.named_objects()) + objects)


class _Needs:
    """Counts the objects to keep, besides its arguments, for a formula to keep its truth value."""

    def __init__(self, program: Program, ranges: Ranges) -> None:
        self._program = program
        self._ranges = ranges
        self._known: dict[tuple[Predicate, bool], float] = {}

    def of(self, law: Law, formula: Formula, truth: bool) -> float:
        match formula:
            case Atom(predicate):
                return self._of_predicate(predicate, truth)
            case Not(body):
                return self.of(law, body, not truth)
            case All(parts) | Either(parts):
                each = [self.of(law, part, truth) for part in parts]
                return sum(each) if isinstance(formula, All) == truth else max(each, default=0)
            case Some(local, body):
                return self._of_solution(law, local, body, truth)
            case AtLeast(cases, number) if number > 0:
                return number * max(self._of_solution(law, *case, truth) for case in cases)
            case Count():
                return math.inf
        return 0

    def _of_solution(self, law: Law, local: tuple[Var, ...], body: Formula, truth: bool) -> float:
        inner = self.of(law, body, truth)
        if truth:
            return inner + sum(self._ranges[law][each].objects for each in local)
        return math.inf if inner else 0

    def _of_predicate(self, predicate: Predicate, truth: bool) -> float:
        if (predicate, truth) not in self._known:
            self._known[predicate, truth] = self._unfolded(predicate, truth)
        return self._known[predicate, truth]

    def _unfolded(self, predicate: Predicate, truth: bool) -> float:
        laws = self._program.definitions.get(predicate, [])
        if self._program.cycle_of(predicate):
            # A derivation may be any length. But fewer objects derive no more, if the rest allows.
            return math.inf if truth else self._of_false_recursion(predicate)
        each = [self.of(law, law.body, truth) for law in laws]
        if predicate in self._program.theory.varying:
            excepted = self._of_predicate(exception_of(predicate), not truth)
            each.append(excepted)
        return max(each, default=0) if truth else sum(each)

    def _of_false_recursion(self, predicate: Predicate) -> float:
        cycle = self._program.cycle_of(predicate)
        self._known.update({(each, False): 0 for each in cycle})
        laws = [law for each in cycle for law in self._program.definitions[each]]
        exceptions = [self._of_predicate(exception_of(each), True) for each in cycle]
        needs = any(exceptions) or any(self.of(law, law.body, False) for law in laws)
        self._known.update({(each, False): math.inf if needs else 0 for each in cycle})
        return self._known[predicate, False]
