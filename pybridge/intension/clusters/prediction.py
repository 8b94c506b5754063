"""Link probabilities, averaged over the samples, for known entities and for new ones.

A new entity's cells are missing except those observed. Within each sample, every way to seat the
new entities is weighed by its prior and by the observations, so the samples are reweighted too.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from intension.clusters.data import Floats, Integers, Relation
from intension.clusters.listing import FEATURE, RELATION
from intension.clusters.posterior import Blocks, Posterior, Sample, count_blocks
from intension.errors import InputError, LimitError
from intension.logic.terms import Struct, Term, Var, variables

__all__ = ["Answer", "Observation", "Predictor"]

_MAX_ANSWERS = 5_000_000
_MAX_SEATINGS = 200_000

type _Entity = tuple[str, Term]  # A type and a name.
type _Labels = dict[str, Integers]


class Observation(NamedTuple):
    fact: Struct
    holds: bool


class Answer(NamedTuple):
    """An instance of a query, the cell that it stands for, and its probability."""

    fact: Struct
    cell: Struct
    probability: float


class Predictor:
    """Answers queries from a posterior and further observations, which may name new entities."""

    def __init__(self, posterior: Posterior, observations: Sequence[Observation] = ()) -> None:
        self._posterior = posterior
        self._data = posterior.data
        self._numbers = {
            kind: {name: number for number, name in enumerate(names)}
            for kind, names in self._data.types.items()
        }
        self.newcomers: list[_Entity] = []
        self._observed: list[tuple[Relation, list[int], bool]] = []
        for fact, holds in dict.fromkeys(observations):
            relation, cell = self.locate(fact)
            numbers = [self._admit(each) for each in zip(relation.types, cell, strict=True)]
            self._observed.append((relation, numbers, holds))

    def locate(self, fact: Struct) -> tuple[Relation, tuple[Term, ...]]:
        """Return a fact's relation and cell. `likes(a,b)` may stand for `triple(a,likes,b)`."""
        for relation in self._data.relations:
            if relation.predicate == fact.predicate:
                return relation, fact.args
        for relation in self._data.relations:
            for axis, kind in enumerate(relation.types):
                names_it = kind in (RELATION, FEATURE) and fact.name in self._numbers[kind]
                if names_it and len(relation.types) == len(fact.args) + 1:
                    return relation, (*fact.args[:axis], fact.name, *fact.args[axis:])
        known = ", ".join(f"{r.name}({', '.join(r.types)})" for r in self._data.relations[:10])
        raise InputError(f"the model has no relation {fact.predicate}", mend=f"it has {known}")

    def answers(self, query: Struct, top: int) -> list[Answer]:
        """Return a query's `top` most probable instances. Variables range over their types."""
        relation, cell = self.locate(query)
        unknowns = variables(*(term for term in cell if isinstance(term, Var)))
        kinds = [self._type_of(unknown, relation, cell) for unknown in unknowns]
        shape = [len(self._numbers[kind]) for kind in kinds]
        if math.prod(shape) > _MAX_ANSWERS:
            cause = f"this query has more instances than the limit of {_MAX_ANSWERS}"
            raise LimitError(cause, mend="replace a variable by a name")
        values = np.indices(shape).reshape(len(shape), math.prod(shape))
        columns = [
            values[unknowns.index(term)]
            if isinstance(term, Var)
            else np.full(values.shape[1], self.number((kind, term)))
            for kind, term in zip(relation.types, cell, strict=True)
        ]
        chances = self.probabilities(relation, np.column_stack(columns))
        names = [list(self._numbers[kind]) for kind in kinds]
        found = []
        for row in np.argsort(-chances, kind="stable")[:top]:
            chosen = {each: names[n][values[n, row]] for n, each in enumerate(unknowns)}
            fact, place = (
                Struct(name, tuple(chosen[t] if isinstance(t, Var) else t for t in terms))
                for name, terms in (query, (relation.name, cell))
            )
            found.append(Answer(fact, place, float(chances[row])))
        return found

    def probabilities(self, relation: Relation, cells: Integers) -> Floats:
        """Return the probability of a link in each cell, given as a row of entities' numbers."""
        samples = self._posterior.samples
        self._check_size(samples)
        total, log_mass = np.zeros(len(cells)), -math.inf
        for sample in samples:
            for log_weight, labels, tables in self._seatings(sample, [relation]):
                blocks = tuple(labels[kind][cells[:, n]] for n, kind in enumerate(relation.types))
                chances = tables[relation].probabilities(sample.beta)[blocks]
                log_mass = np.logaddexp(log_mass, log_weight)
                total += math.exp(log_weight - log_mass) * (chances - total)
        return total

    def memberships(self) -> dict[_Entity, tuple[int, float]]:
        """Return each new entity's likeliest cluster of the best partition, and its probability.

        The cluster is -1 if it is none of them.
        """
        best = self._posterior.best
        counts = {kind: best.labels[span].max() + 1 for kind, span in self._data.spans.items()}
        log_weights, seats = [], []
        for log_weight, labels, _ in self._seatings(best, []):
            log_weights.append(log_weight)
            seats.append([labels[kind][self._numbers[kind][name]] for kind, name in self.newcomers])
        weights = np.exp(np.array(log_weights) - np.logaddexp.reduce(log_weights))
        found = {}
        for (kind, name), column in zip(self.newcomers, np.transpose(seats), strict=True):
            chances = np.bincount(np.where(column < counts[kind], column + 1, 0), weights)
            found[kind, name] = int(chances.argmax()) - 1, float(chances.max())
        return found

    def _seatings(
        self, sample: Sample, wanted: Sequence[Relation]
    ) -> Iterator[tuple[float, _Labels, dict[Relation, Blocks]]]:
        """Yield each seating of the new entities: its log weight, labels and updated blocks."""
        room = len(self.newcomers)
        counted = {
            relation: [
                np.pad(n, (0, room)) for n in count_blocks(self._data, relation, sample.labels)
            ]
            for relation in {*wanted, *(relation for relation, _, _ in self._observed)}
        }
        arrivals = Counter(kind for kind, _ in self.newcomers)
        known = {kind: sample.labels[span] for kind, span in self._data.spans.items()}
        options = [
            list(_arrivals(np.bincount(labels).tolist(), arrivals[kind], sample.alpha))
            for kind, labels in known.items()
        ]
        for choice in product(*options):
            log_weight = sum(log_prior for log_prior, _ in choice)
            labels = {
                kind: np.append(old, new) if new else old
                for (kind, old), (_, new) in zip(known.items(), choice, strict=True)
            }
            tables = {
                key: Blocks(true.copy(), false.copy()) for key, (true, false) in counted.items()
            }
            for relation, cell, holds in self._observed:
                block = tuple(labels[kind][n] for kind, n in zip(relation.types, cell, strict=True))
                alike, unlike = tables[relation] if holds else tables[relation][::-1]
                seen = alike[block] + unlike[block]
                log_weight += math.log((alike[block] + sample.beta) / (seen + 2 * sample.beta))
                alike[block] += 1
                if relation.undirected:
                    alike[block[::-1]] += 1
            yield log_weight, labels, tables

    def _admit(self, entity: _Entity) -> int:
        kind, name = entity
        if name not in self._numbers[kind]:
            self._numbers[kind][name] = len(self._numbers[kind])
            self.newcomers.append(entity)
        return self._numbers[kind][name]

    def number(self, entity: _Entity) -> int:
        """Return an entity's number within its type, or raise `InputError` if it is unknown."""
        kind, name = entity
        if name not in self._numbers[kind]:
            mend = "check its spelling, or give some observations of it with `--given`"
            raise InputError(f"the model knows no {kind} called `{name}`", mend=mend)
        return self._numbers[kind][name]

    def _type_of(self, unknown: Var, relation: Relation, cell: Sequence[Term]) -> str:
        kinds = sorted({k for k, term in zip(relation.types, cell, strict=True) if term == unknown})
        if len(kinds) > 1:
            raise InputError(f"{unknown.name} stands for two types, {kinds[0]} and {kinds[1]}")
        return kinds[0]

    def _check_size(self, samples: Sequence[Sample]) -> None:
        labels, spans = self._posterior.best.labels, self._data.spans
        sides = (int(labels[spans[kind]].max()) + 2 for kind, _ in self.newcomers)
        if len(self.newcomers) > 1 and len(samples) * math.prod(sides) > _MAX_SEATINGS:
            cause = f"{len(self.newcomers)} new entities can be seated in too many ways"
            raise LimitError(cause, mend="give observations of fewer at a time, or learn again")


def _arrivals(sizes: list[int], count: int, alpha: float) -> Iterator[tuple[float, list[int]]]:
    """Yield each way for `count` entities to join clusters of these sizes, with its log prior."""
    if count == 0:
        yield 0.0, []
        return
    for seat, size in enumerate([*sizes, 0]):
        log_prior = math.log((size or alpha) / (sum(sizes) + alpha))
        grown = [*sizes[:seat], size + 1, *sizes[seat + 1 :]]
        for later, seats in _arrivals(grown, count - 1, alpha):
            yield log_prior + later, [seat, *seats]
