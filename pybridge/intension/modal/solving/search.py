"""Asks clingo for a world in which a goal is true, under one theory."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from intension.logic.asp import Assumption, Verdict
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, struct
from intension.modal.language.program import Law, Program, callees
from intension.modal.solving.encoding import PINNED, SORTED, Encoding, kept
from intension.modal.solving.world import World
from intension.runtime.deadline import Deadline

__all__ = ["Search"]

#: Most questions are settled within this many conflicts. Only the others look for an acyclic order.
_QUICK_CONFLICTS = 300
_CYCLE_CONFLICTS = 100
_SMALL_WORLD = 4
#: For each step that only sharpens an answer: fewer facts in a witness, or fewer laws to blame.
_POLISH_CONFLICTS = 200_000
#: Frequent restarts suit proofs about recursion, and cores prove a least number of facts soonest.
_OPTIONS = ("--configuration=jumpy", "--sat-prepro=0", "--opt-strategy=usc")


class Search:
    """One grounding of a program's goals, which answers for any sizes within `sizes`.

    The laws in `optional` can be set aside, as `Encoding` describes.
    """

    def __init__(
        self, program: Program, sizes: range, deadline: Deadline, optional: Sequence[Law] = ()
    ) -> None:
        self._deadline = deadline
        self._optional = optional
        self._encoding = Encoding(program, sizes, optional)
        self._encoding.add_goals()
        if program.theory.universe is None:
            self._encoding.add_marks(_telling(program))
        self._solver = self._encoding.solver("symmetry", options=_OPTIONS)

    def decide(
        self, sizes: range, laws: Sequence[Law] = (), goal: int = 0, conflicts: int | None = None
    ) -> Verdict:
        """Return whether some world of these sizes is a witness, with only these optional laws."""
        given = self._given(sizes, laws)

        def attempt(acyclic: Sequence[int], pinned: bool, budget: int | None) -> Verdict:
            asking = self._asking(goal, acyclic, pinned)
            return self._solver.decide([*given, *asking], self._deadline, budget)

        if (verdict := attempt([], True, _QUICK_CONFLICTS)).satisfiable is not None:
            return verdict
        acyclic, reasons = self._acyclic_links(given, sizes[-1], goal)
        if acyclic:  # Some proofs are immediate if the statement's objects are in the order too.
            verdict = attempt(acyclic, False, _QUICK_CONFLICTS)
        if verdict.satisfiable is None:
            verdict = attempt(acyclic, True, conflicts)
        return verdict._replace(core=[*verdict.core, *reasons])

    def responsible(self, refuted: Verdict) -> tuple[tuple[Clause, ...], bool]:
        """Return optional laws that rule out every witness, and whether none can be spared."""
        sizes, blamed = self._encoding.sizes, self._blamed(refuted)
        # What is needed in small worlds is needed in all, is quick to find, and is usually enough.
        small = sizes[: self._encoding.named + _SMALL_WORLD]
        needed, minimal = self._shrunk(blamed, small)
        if small != sizes:
            verdict = self.decide(sizes, needed, conflicts=_POLISH_CONFLICTS)
            if verdict.satisfiable is not False:
                needed, minimal = self._shrunk(blamed, sizes)
        return tuple(law.clause for law in needed if law.clause), minimal

    def witness(self, found: Verdict, smallest: bool) -> tuple[World, bool]:
        """Return a witness, and whether it is proved least: in objects, and then in facts."""
        world, laws = self._encoding.world(found.atoms), self._optional
        if not smallest:
            return world, False
        for size in range(max(self._encoding.sizes[0], self._encoding.named), world.size):
            verdict = self.decide(range(size, size + 1), laws)
            if verdict.satisfiable is None:
                return world, False
            if verdict.satisfiable:
                world = self._encoding.world(verdict.atoms)
                break
        if self._encoding.program.theory.universe or not world.facts:
            return world, True
        given = [*self._given(range(world.size, world.size + 1), laws), *self._asking(0)]
        for model in self._solver.models(given, self._deadline, _POLISH_CONFLICTS):
            world = self._encoding.world(model.atoms)
        return world, self._solver.finished

    def _shrunk(self, needed: list[Law], sizes: range) -> tuple[list[Law], bool]:
        """Drop each law in turn, if the others still rule out every witness of these sizes."""
        minimal = True
        for law in list(needed):
            if law in needed:
                others = [each for each in needed if each != law]
                verdict = self.decide(sizes, others, conflicts=_POLISH_CONFLICTS)
                minimal &= verdict.satisfiable is not None
                if verdict.satisfiable is False:
                    needed = self._blamed(verdict)
        return needed, minimal

    def _blamed(self, verdict: Verdict) -> list[Law]:
        return [law for number, law in enumerate(self._optional) if kept(number) in verdict.core]

    def _given(self, sizes: range, laws: Sequence[Law]) -> list[Assumption]:
        keeping = [kept(number, law in laws) for number, law in enumerate(self._optional)]
        return [*keeping, *self._encoding.sized(sizes)]

    def _asking(
        self, goal: int | None, acyclic: Sequence[int] = (), pinned: bool = True
    ) -> list[Assumption]:
        links = range(1, len(self._encoding.links) + 1)
        ascending = [(struct("ascends", link), link in acyclic) for link in links]
        return [
            *self._encoding.asking(goal),
            (SORTED, goal is not None),
            (PINNED, pinned),
            *ascending,
        ]

    def _acyclic_links(
        self, given: Sequence[Assumption], size: int, goal: int
    ) -> tuple[list[int], list[Assumption]]:
        """Return links that together form no cycle in any world, and the assumptions that show it.

        Unnamed objects are interchangeable, so one cycle of each length stands for all.
        """
        acyclic: list[int] = []
        reasons: list[Assumption] = []
        unnamed = list(range(self._encoding.named + 1, size + 1))
        program = self._encoding.program
        for link in _by_promise(program, program.goals[goal], self._encoding.links):
            asking = [*given, *self._asking(None, [*acyclic, link])]
            used: list[Assumption] = []
            for length in range(2, len(unnamed) + 1):
                steps = pairwise([*unnamed[:length], unnamed[0]])
                cycle = [(struct("step", *step), True) for step in steps]
                verdict = self._solver.decide([*asking, *cycle], self._deadline, _CYCLE_CONFLICTS)
                if verdict.satisfiable is not False:
                    break
                used += verdict.core
            else:
                acyclic, reasons = [*acyclic, link], used
        return acyclic, reasons


def _telling(program: Program) -> list[Predicate]:
    """Return the predicates to number objects by, recursive ones first."""
    recursive = [each for each in program.definitions if program.cycle_of(each)]
    asked = [each for goal in program.goals for each in callees(goal.body)]
    telling = [*recursive, *program.varying, *_steps(program, recursive), *asked]
    return [each for each in dict.fromkeys(telling) if each in program.definitions]


def _by_promise(program: Program, goal: Law, links: Sequence[Predicate]) -> list[int]:
    """Return the links' numbers, first those whose order is likeliest to refute the goal."""
    asked = callees(goal.body)
    steps = _steps(program, filter(program.cycle_of, asked))
    ranked = dict.fromkeys([*steps, *asked, *_steps(program, asked), *reversed(links)])
    return [links.index(each) + 1 for each in ranked if each in links]


def _steps(program: Program, predicates: Iterable[Predicate]) -> list[Predicate]:
    """Return the other predicates that these ones' laws call."""
    laws = (law for each in predicates for law in program.definitions.get(each, ()))
    return [each for law in laws for each in callees(law.body) if each != law.head.predicate]
