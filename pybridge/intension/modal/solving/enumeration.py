"""Lists, counts and samples the worlds of one size that a rule or theory allows."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import compress, islice

import numpy as np

from intension.concepts.counting.counts import count_worlds, sample_worlds
from intension.concepts.domain import Universe, Worlds
from intension.concepts.evaluate import Evaluator
from intension.concepts.formula import Formula, Truth
from intension.concepts.language.rules import rule_formula
from intension.concepts.worlds import random_worlds
from intension.errors import InputError, LimitError
from intension.logic.asp import Solver
from intension.logic.terms import Predicate, Term, Var, conjunction, struct
from intension.modal.language.goals import respelt
from intension.modal.language.program import Program, Theory
from intension.modal.language.ranges import Ranges
from intension.modal.solving.encoding import PINNED, SORTED, Encoding
from intension.modal.solving.world import World
from intension.runtime.deadline import Deadline

__all__ = ["WorldSet"]

_DRAWS_AT_ONCE = 1 << 14
_MAX_DRAWS = 1 << 24


class WorldSet:
    """The worlds of `size` objects in which `where` is true and `concept` has so many instances.

    A concept world is a multiset of objects, unless its universe is ordered. A relational world is
    the facts that are true of objects with fixed names.
    """

    def __init__(
        self,
        theory: Theory,
        size: int,
        concept: str | None = None,
        positives: int | None = None,
        where: Term = "true",
    ) -> None:
        self.theory, self.size, self.concept, self.positives = theory, size, concept, positives
        self._where = where
        goals = [respelt(where, theory.domain)]
        if concept is not None and positives is not None:
            goals.append(struct("aggregate_all", "count", struct(concept, Var("_")), positives))
        if theory.universe is None:
            self._shown = sorted(theory.own)
        else:
            self._shown = [] if concept is None else [Predicate(concept, 1)]
        self._program = Program(theory, [conjunction(goals)], also=self._shown)
        Ranges(self._program, 1).check_comparisons()
        self._encoding = Encoding(self._program, range(size, size + 1))
        self._encoding.add_listing(self._program.goals[0], self._shown)
        if self._encoding.named > size:
            cause = f"the laws name {self._encoding.named} objects, and a world holds only {size}"
            raise InputError(cause, mend="ask for larger worlds")
        unordered = theory.universe is not None and not theory.universe.ordered
        self._given = [(SORTED, unordered), (PINNED, False)]

    def each(self, deadline: Deadline) -> Iterator[World]:
        """Yield every world once, as clingo finds it. Raises `LimitError` at the deadline."""
        solver = self._solver()
        # A long proof that there is no world can be interrupted, which a stream cannot.
        if solver.decide(self._given, deadline).satisfiable is None:
            raise _out_of_time("listed")
        for atoms in solver.stream(self._given):
            if deadline.expired:
                raise _out_of_time("listed")
            yield self._encoding.world(atoms)

    def count(self, deadline: Deadline) -> int:
        """Return how many worlds there are. Raises `LimitError` at the deadline."""
        if (universe := self.theory.universe) and self._rule is not None:
            if self.positives is None:
                return universe.count(self.size)
            if self.positives > self.size:
                return 0
            with suppress(LimitError):  # Too many to label one by one, but few may fit the rule.
                return count_worlds(self._rule, universe, self.size)[self.positives]
        if (number := self._solver().count(self._given, deadline)) is None:
            raise _out_of_time("counted")
        return number

    def sample(self, number: int, seed: int, deadline: Deadline) -> list[World]:
        """Return independent, uniform draws: none if there is no world."""
        if self._solver().decide(self._given, deadline).satisfiable is False:
            return []
        if (universe := self.theory.universe) and self._rule is not None:
            drawn = self._drawn(self._rule, universe, number, seed)
            if drawn is not None:
                return list(self._decoded(self._rule, universe, drawn))
        ranks = random.Random(seed).choices(range(self.count(deadline)), k=number)
        wanted = set(ranks)
        listed = enumerate(islice(self.each(deadline), max(ranks) + 1))
        found = {rank: world for rank, world in listed if rank in wanted}
        return [found[rank] for rank in ranks]

    @cached_property
    def _rule(self) -> Formula | None:
        """The rule as the bit kernels know it, if that is all there is to these worlds."""
        if self._where != "true" or self._program.constraints or self.theory.domain is None:
            return None
        if self.concept is None:
            return Truth(True)
        with suppress(InputError):  # The kernels have no recursion or arithmetic.
            return rule_formula(self.concept, self.theory.clauses, self.theory.domain)
        return None

    def _drawn(self, rule: Formula, universe: Universe, number: int, seed: int) -> Worlds | None:
        """Draw from all worlds and keep those that fit; if too few do, list the ones that do."""
        rng = np.random.default_rng(seed)
        if self.positives is None:
            return random_worlds(universe, self.size, number, rng)
        kept: list[Worlds] = []
        for _ in range(min(_MAX_DRAWS, universe.count(self.size)) // _DRAWS_AT_ONCE):
            worlds = random_worlds(universe, self.size, _DRAWS_AT_ONCE, rng)
            instances = Evaluator(universe.domain, worlds).labels(rule).sum(axis=1)
            kept.append(worlds[instances == self.positives])
            if sum(map(len, kept)) >= number:
                return np.concatenate(kept)[:number]
        with suppress(LimitError):
            return sample_worlds(rule, universe, self.size, self.positives, number, seed + 1)
        return None

    def _decoded(self, rule: Formula, universe: Universe, worlds: Worlds) -> Iterator[World]:
        objects = tuple(self._encoding.objects)
        for codes in worlds:
            if not universe.ordered:
                codes[:] = sorted(codes.tolist())
        for codes, labels in zip(
            worlds, Evaluator(universe.domain, worlds).labels(rule), strict=True
        ):
            rows = zip(objects, universe.domain.decode(codes), strict=True)
            facts = [struct("value", name, *pair) for name, row in rows for pair in row.items()]
            instances = [
                struct(each.name, name)
                for each in self._shown
                for name in compress(objects, labels)
            ]
            yield World(objects, tuple(facts), tuple(instances))

    def _solver(self) -> Solver:
        return self._encoding.solver("symmetry", options=["--opt-mode=ignore"])


def _out_of_time(done: str) -> LimitError:
    cause = f"time ran out before every world was {done}"
    return LimitError(cause, mend="ask for smaller worlds, or raise --timeout")
