"""The search for recursive programs, mutually recursive ones included.

A few descents turn each example into the set of goals that it leads to. Finding base clauses is
then the ordinary clause search, in which an example is covered if any of its goals is. All these
searches share the time, and one literal more in a program makes its share several times smaller.
"""

import heapq
import math
import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

from intension.clauses.covering.choice import EPSILON
from intension.clauses.covering.pool import FORBIDDEN
from intension.clauses.examples import Costs, Goals
from intension.clauses.language import Mode
from intension.clauses.learning.record import Record
from intension.clauses.learning.recursion.calls import CallGraph, as_atoms
from intension.clauses.learning.recursion.descents import Descent, Descents, Goal, term_size
from intension.clauses.learning.recursion.guards import Base, Guards
from intension.clauses.refine import Refiner
from intension.clauses.search import Search
from intension.facts.tables import Positions
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Struct

__all__ = ["RecursiveSearch"]

#: Does a little work at each turn, and yields how much.
type Task = Iterator[float]

_SHARE_PER_LITERAL = 2.5
_FIRST_TURN = 6
_WAIT_UNLESS_SHRINKING = 2.5
_EDGES_PER_UNIT_OF_WORK = 25
_MOST_STEPS = 4
_OPENING_SAMPLE = 12
_MOST_DESCENTS = 3
_MOST_BASE_FACTS = 4
_MOST_GOALS = 50_000
_SAMPLE, _LARGE_SAMPLE = 3, 24
_DRAWS, _WORK_PER_DRAW, _MOST_TRUSTED = 12, 4.0, 12


class _Turn(NamedTuple):
    """A task in the queue, where the lowest rank goes first."""

    rank: float
    ticket: int
    task: Task
    #: The least that its programs cost, and how many literals' worth of turns it waits.
    least: float
    wait: float
    spent: float


@dataclass
class _Attempt:
    """Some descents, and their calls from the sample as it then was."""

    descents: Sequence[Descent]
    sample: list[int]
    graph: CallGraph
    positives: int
    cost: float
    refuted: bool = False
    #: Whether the labels are noisy, and the sample is a few that are taken to be right.
    trusting: bool = False


class RecursiveSearch:
    """Offers recursive programs to a record, judging them first on a few small examples."""

    def __init__(self, refiner: Refiner, record: Record, seed: int) -> None:
        self.work = 0.0
        self._rng = random.Random(seed)
        self._refiner, self._record = refiner, record
        self._language, self._knowledge = refiner.language, refiner.knowledge
        self._exact = math.isinf(record.costs.error)
        self._bits = record.costs.clause_bits
        self._literal = float(refiner.literal_bits(self._bits).min(initial=FORBIDDEN))
        heads = (self._bits(Clause(head.literal.atom)) for head in self._language.heads)
        self._least_base = min(heads) + (0 if self._language.facts else self._literal)
        self._queue: list[_Turn] = []
        self._tickets = count()
        self._sizes = self._example_sizes()
        self._structured = len(set(self._sizes.tolist())) > 1
        order = self._sizes.argsort(kind="stable")
        self._true, self._false = (order[(order < record.examples.positives) == t] for t in (1, 0))
        size = _SAMPLE if self._exact and self._structured else _LARGE_SAMPLE
        self._sample = {
            *_spread(self._true, size, self._sizes),
            *_spread(self._false, size, self._sizes),
        }

    def run(self) -> Iterator[None]:
        """Yield often, and end when no program that it can form could beat the record."""
        if len(self._true):
            self._start(self._openings(), 0)
        while self._queue:
            _, ticket, task, least, wait, spent = heapq.heappop(self._queue)
            if least < self._record.best.bits - EPSILON and (work := next(task, None)) is not None:
                self.work += work
                rank = wait + math.log(spent + work, _SHARE_PER_LITERAL)
                heapq.heappush(self._queue, _Turn(rank, ticket, task, least, wait, spent + work))
                yield

    def _start(self, task: Task, least: float, descents: Sequence[Descent] = ()) -> None:
        """Queue a task whose programs have these descents and cost at least so many bits."""
        wait = least / self._literal
        if self._structured:
            wait += _WAIT_UNLESS_SHRINKING * sum(not descent.shrinks for descent in descents)
        rank = wait + math.log(_FIRST_TURN, _SHARE_PER_LITERAL)
        heapq.heappush(
            self._queue, _Turn(rank, next(self._tickets), task, least, wait, _FIRST_TURN)
        )

    def _openings(self) -> Task:
        places = np.linspace(0, len(self._true) - 1, _OPENING_SAMPLE, dtype=int)
        goals = self._goals(np.unique(self._true[places]).tolist())
        yield from self._lengthen(Descents(self._language, self._knowledge, goals), [], 1)

    def _lengthen(self, source: Descents, usable: list[Descent], steps: int) -> Task:
        """Queue the descents with this many steps, and after them the longer ones."""
        for descent in source.longer():
            if descent is not None:
                least = self._cost([descent]) + self._least_base
                self._start(self._alone(descent, usable), least, [descent])
            work, source.work = source.work, 0
            yield work
        if steps < min(_MOST_STEPS, self._language.max_body - 1):
            least = 2 * self._least_base + (steps + 1 + self._language.facts) * self._literal
            self._start(self._lengthen(source, usable, steps + 1), least)

    def _alone(self, descent: Descent, usable: list[Descent]) -> Task:
        """Try one descent and, if its calls come to an end, queue it with the earlier ones."""
        graph = CallGraph([descent], self._knowledge)
        ends = all(graph.add([goal]) for goal in self._goals(sorted(self._sample)))
        self.work += len(graph.edges) / _EDGES_PER_UNIT_OF_WORK
        yield 0.5
        if not ends:
            return
        if descent.shrinks or not self._structured:
            language = self._language
            for size in range(
                1, min(language.max_clauses - 1, _MOST_DESCENTS, 1 + len(language.calls))
            ):
                least = self._cost([descent]) + (size + 1) * self._least_base + size * self._literal
                self._start(self._together(descent, tuple(usable), size), least)
            usable.append(descent)
        is_test = all(slot.input for slot in descent.call.slots)
        if is_test and descent.shrinks and not self._exact and len(self._false):
            least = self._cost([descent]) + self._least_base + self._literal
            self._start(self._draws([descent], least), least)
        yield from self._attempt([descent])

    def _draws(self, descents: Sequence[Descent], least: float) -> Task:
        """Queue searches for guards, which need right labels, each on a few examples of its own."""
        for draw in range(_DRAWS):
            some = {int(self._rng.choice(each)) for each in (self._true, self._false) * 2}
            self._start(self._attempt(descents, some), least)
            yield _WORK_PER_DRAW * (draw + 1)

    def _together(self, descent: Descent, earlier: Sequence[Descent], size: int) -> Task:
        for others in combinations(earlier, size):
            group = [*others, descent]
            self._start(self._attempt(group), self._cost(group) + self._least_base, group)
            yield 0.05

    def _attempt(self, descents: Sequence[Descent], trusted: Collection[int] = ()) -> Task:
        """Look for base clauses and guards, and start again whenever an example refutes them."""
        sample = sorted(trusted or self._sample)
        graph = CallGraph(descents, self._knowledge)
        ends = graph.add(self._goals(sample))
        self.work += len(graph.edges) / _EDGES_PER_UNIT_OF_WORK
        yield 0.5
        positives = sum(example < self._record.examples.positives for example in sample)
        if not ends or len({edge.descent for edge in graph.edges}) < len(descents):
            return
        cost = self._cost(descents)
        attempt = _Attempt(descents, sample, graph, positives, cost, trusting=bool(trusted))
        if self._exact or trusted:
            least = attempt.cost + self._least_base + self._literal
            self._start(self._guard_all(attempt), least, descents)
        if trusted:
            return
        clauses = [clause for descent in descents if (clause := descent.clause())]
        if len(clauses) == len(descents) and not any(descent.owed for descent in descents):
            yield from self._bases(attempt, clauses)

    def _bases(self, attempt: _Attempt, recursive: list[Clause]) -> Task:
        graph, sample, positives = attempt.graph, attempt.sample, attempt.positives
        reached = [list(graph.reached(start)) for start in graph.starts]
        if (size := sum(map(len, reached))) > _MOST_GOALS:
            return
        atoms = as_atoms(graph.goals).take(np.concatenate(reached))
        examples = np.arange(len(sample)).repeat([len(goals) for goals in reached])
        goals = Goals(atoms, examples, positives, len(sample) - positives)
        costs = self._sample_costs(goals)
        facts = self._base_facts(graph, reached[:positives]) if self._language.facts else []
        search = Search(self._refiner, goals, costs, more_heads=facts)
        counted, per_turn = -4.0, 1 + size / 500
        search.bound = self._bound(attempt, costs)
        for cheaper in search.run():
            if cheaper and search.pool.price < search.bound - EPSILON:
                self._try(attempt, search.chosen(), recursive, search.pool.price < FORBIDDEN)
            if attempt.refuted:
                return
            search.bound = self._bound(attempt, costs)
            # Large graphs make every turn dear, which is no reason to try longer programs first.
            work, counted = search.work - counted, search.work
            self.work += work - work / per_turn
            yield work / per_turn

    def _guard_all(self, attempt: _Attempt) -> Task:
        guards = Guards(
            self._refiner, self._bits, attempt.descents, attempt.graph, attempt.positives
        )
        for bases in guards.bases(lambda: self._record.best.bits - attempt.cost - self._literal):
            if attempt.refuted:
                return
            for base in bases:
                least = attempt.cost + base.cost + self._literal
                self._start(self._guard(attempt, guards, base), least, attempt.descents)
            yield guards.spent()

    def _guard(self, attempt: _Attempt, guards: Guards, base: Base) -> Task:
        for clauses in guards.programs(base, lambda: self._record.best.bits - base.cost - EPSILON):
            if clauses and not attempt.refuted:
                self._try(attempt, [base.clause], clauses)
            if attempt.refuted:
                return
            yield guards.spent()

    def _try(
        self, attempt: _Attempt, bases: list[Clause], recursive: list[Clause], fits: bool = True
    ) -> None:
        """Judge a program on all the examples. If it `fits` the sample, add some that refute it."""
        record = self._record
        solution = record.judge([*bases, *recursive], chained=True)
        if solution.bits < record.best.bits + 20 and all(
            record.admits([b, *recursive]) for b in bases
        ):
            record.offer(solution)
        if (self._exact or attempt.trusting) and fits and not solution.mistakes.all():
            wrong = solution.mistakes | solution.listed
            if fresh := [n for n in wrong.nonzero()[0].tolist() if n not in attempt.sample]:
                self._refute(attempt, fresh)

    def _refute(self, attempt: _Attempt, fresh: Sequence[int]) -> None:
        """Start an attempt again, with some of the examples that its program got wrong."""
        attempt.refuted = True
        trusted = [*attempt.sample, self._rng.choice(fresh)] if attempt.trusting else []
        if not trusted and self._sample.isdisjoint(fresh):
            smallest = np.array(sorted(fresh, key=self._sizes.__getitem__))
            self._sample.update(_spread(smallest, len(self._sample) // 8 + 1, self._sizes))
        if len(trusted) <= _MOST_TRUSTED:
            least = attempt.cost + self._least_base
            self._start(self._attempt(attempt.descents, trusted), least, attempt.descents)

    def _bound(self, attempt: _Attempt, costs: Costs) -> float:
        """Return what base clauses may cost on a sample, if they are to beat the record there."""
        best = self._record.best
        if self._exact and best.bits < FORBIDDEN:
            return best.bits - attempt.cost
        missed, wrong = np.split(best.mistakes[attempt.sample], [attempt.positives])
        labels = (
            min(costs.miss, FORBIDDEN) * missed.sum() + min(costs.error, FORBIDDEN) * wrong.sum()
        )
        if self._exact:
            return float(max(labels, FORBIDDEN))
        return float(sum(map(self._bits, best.clauses)) + labels - attempt.cost)

    def _sample_costs(self, goals: Goals) -> Costs:
        (bits, miss, error), examples = self._record.costs, self._record.examples
        more_false = examples.negatives / goals.negatives if goals.negatives else 1
        return Costs(bits, miss * examples.positives / goals.positives, error * more_false)

    def _base_facts(self, graph: CallGraph, reached: Sequence[list[int]]) -> list[Mode]:
        """Return as heads the goals that most positives lead to, such as `even(0)`."""
        common = Counter(goal for goals in reached for goal in reversed(goals))
        terms = self._knowledge.constants.terms
        goals = (graph.goals[goal] for goal, n in common.most_common(_MOST_BASE_FACTS) if n > 1)
        facts = (Struct(p.name, tuple(terms[code] for code in key)) for p, key in goals)
        return [Mode(Literal(fact), ()) for fact in facts]

    def _cost(self, descents: Sequence[Descent]) -> float:
        return sum(self._bits(descent.bare()) for descent in descents)

    def _goals(self, examples: Sequence[int]) -> list[Goal]:
        predicates, kinds, rows = self._record.examples.atoms
        pairs = ((predicates[kinds[number]], rows[number]) for number in examples)
        return [(predicate, tuple(row[: predicate.arity].tolist())) for predicate, row in pairs]

    def _example_sizes(self) -> Positions:
        rows, terms = self._record.examples.atoms.rows, self._knowledge.constants.terms
        sizes = np.zeros(len(terms), dtype=np.intp)
        for code in set(rows.ravel().tolist()):
            sizes[code] = term_size(terms[code])
        return sizes[rows].sum(axis=1)


def _spread(examples: Positions, most: int, sizes: Positions) -> list[int]:
    """Return the smallest of some examples in order of size, taking equals at even steps."""
    if len(examples) > most:
        small = examples[sizes[examples] <= sizes[examples[most - 1]]]
        examples = small[np.linspace(0, len(small) - 1, most, dtype=int)]
    return list(map(int, examples))
