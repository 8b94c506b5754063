"""The posterior over the theories that a search found, and what it predicts."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

from intension.facts.joins import Database, matching
from intension.facts.programs import is_listed_fact
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.terms import Predicate, Struct
from intension.theories.forms import canonical, with_names
from intension.theories.scoring import Score, Scorer
from intension.theories.search import Candidate

__all__ = ["MARGIN_BITS", "Posterior", "Theory", "answer"]

# A theory this far behind the best has less than a millionth of its probability.
MARGIN_BITS = 20

_MOST_THEORIES = 500
_MOST_NAMES_PERMUTED = 3


@dataclass(frozen=True)
class Theory:
    """A set of clauses with its score and its posterior probability."""

    clauses: tuple[Clause, ...]
    score: Score
    probability: float
    explains: tuple[int, ...] | None = None

    @property
    def laws(self) -> list[Clause]:
        """The clauses that say more than one fact."""
        return [c for c in self.clauses if not (c.exception or is_listed_fact(c))]

    @property
    def hypothesis(self) -> Hypothesis:
        return Hypothesis(self.clauses, self.probability)


class Posterior:
    """Gathers candidates, counting each once up to renaming and order."""

    def __init__(self, scorer: Scorer) -> None:
        self.best: Theory | None = None
        self.best_with_laws: Theory | None = None
        self._scorer = scorer
        self._provisional = False
        self._close: list[Theory] = []

    def add(self, candidate: Candidate) -> bool:
        """Take a candidate, and return whether it is the best so far."""
        score = candidate.score or self._scorer.score(candidate.clauses)
        theory = Theory(candidate.clauses, score, 0.0, candidate.explains)
        if theory.laws and _replaces(theory, self.best_with_laws):
            self.best_with_laws = theory
        settles = self._provisional and not candidate.provisional
        if self.best is None or _replaces(theory, self.best, on_tie=settles):
            self.best, self._provisional = theory, candidate.provisional
        cutoff = self.best.score.bits + MARGIN_BITS
        close = self._close if candidate.provisional else [*self._close, theory]
        self._close = [each for each in close if each.score.bits < cutoff]
        return self.best is theory

    def theories(self) -> tuple[Theory, ...]:
        """Return the theories, best first. If none fits the data, the nearest has probability 0."""
        if self.best is None or math.isinf(self.best.score.bits):
            return () if self.best is None else (self.best,)
        others = (each for each in self._close if each.clauses != self.best.clauses)
        ranked = [self.best, *sorted(others, key=lambda each: each.score.bits)]
        distinct: dict[frozenset[frozenset[Clause]], Theory] = {}
        for theory in ranked:
            distinct.setdefault(self._spellings(theory) if ranked[1:] else frozenset(), theory)
        kept = list(distinct.values())[:_MOST_THEORIES]
        weights = [2 ** (kept[0].score.bits - theory.score.bits) for theory in kept]
        total = math.fsum(weights)
        return tuple(
            Theory(theory.clauses, theory.score, weight / total, theory.explains)
            for theory, weight in zip(kept, weights, strict=True)
        )

    def _spellings(self, theory: Theory) -> frozenset[frozenset[Clause]]:
        """Return a theory under every way of numbering its invented predicates."""
        heads = dict.fromkeys(clause.head.predicate for clause in theory.clauses)
        invented = [p for p in heads if p not in self._scorer.problem.predicates]
        orders = permutations(invented) if len(invented) <= _MOST_NAMES_PERMUTED else [invented]
        namings = ({p: Predicate(f"${n}", p.arity) for n, p in enumerate(o)} for o in orders)
        return frozenset(
            frozenset(canonical(with_names(clause, names)) for clause in theory.clauses)
            for names in namings
        )


def answer(query: Struct, models: Iterable[tuple[Database, float]]) -> dict[Struct, float]:
    """Return each instance of a query that some model makes true, with those models' mass."""
    masses: defaultdict[Struct, list[float]] = defaultdict(list)
    count = 0
    for model, probability in models:
        count += 1
        rows = matching(query, model.table(query.predicate).rows, model).values(query.args, model)
        for fact in model.constants.facts(query.name, rows):
            masses[fact].append(probability)
    return {
        fact: 1.0 if len(parts) == count else min(1.0, math.fsum(parts))
        for fact, parts in masses.items()
    }


def _replaces(theory: Theory, holder: Theory | None, on_tie: bool = False) -> bool:
    """Among theories that the data rule out, the search's latest is its nearest miss."""
    if holder is None or math.isinf(holder.score.bits):
        return True
    return theory.score.bits < holder.score.bits + (1e-9 if on_tie else -1e-9)
