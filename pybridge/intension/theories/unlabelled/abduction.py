"""Asserting unobserved core facts where they pay for themselves."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from intension.errors import LimitError
from intension.facts.joins import Bindings, Database, matching, solve, variables_of
from intension.facts.tables import Mask, Relation, Rows
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Predicate, Struct
from intension.theories.unlabelled.fitting import Fit, Prices, Sketch

__all__ = ["Guess", "guesses", "is_determined", "retractions", "support", "with_guesses"]

type _Fact = tuple[Predicate, tuple[int, ...]]

# A guess that blocks some unobserved facts blocks their consequences too, which go uncounted.
_KNOCK_ON = 2


class Guess(NamedTuple):
    """An unobserved fact, and the bits that asserting it is expected to save."""

    gain: float
    predicate: Predicate
    row: tuple[int, ...]


class _Support(NamedTuple):
    """Pairs of a fact for a body literal and the head that depends on it, row by row."""

    facts: Rows
    heads: Rows


def guesses(fit: Fit, prices: Prices) -> list[Guess]:
    """Return the facts worth asserting, best first, judged by what they do in one step.

    A fact pays by completing the derivation of core facts, which then need not be listed, or by
    blocking, through a negation, facts that were never observed.
    """
    open_predicates = {p for p in fit.core if p not in prices.scorer.problem.predicates}
    if prices.scorer.problem.likelihood == "sampled":
        open_predicates.update(prices.scorer.positives)
    places = [
        (law, literal)
        for law in fit.sketch.laws
        for literal in law.body
        if literal.atom.predicate in open_predicates and is_determined(law, literal)
    ]
    try:
        explained = _explained(places, fit)
        gains = _side_effects(
            places, [*_promising(explained, prices), *_blockers(places, fit, prices)], fit, prices
        )
    except LimitError:
        return []
    return _without_rivals(gains, explained, prices)


def with_guesses(sketch: Sketch, chosen: Sequence[Guess]) -> Sketch:
    return sketch.assuming(_as_tables([(guess.predicate, guess.row) for guess in chosen]))


def retractions(fit: Fit) -> Iterator[Callable[[Sketch], Sketch]]:
    """Yield for each assumed fact a function that takes it out of a sketch."""

    def retraction(predicate: Predicate, row: Rows) -> Callable[[Sketch], Sketch]:
        def retract(sketch: Sketch) -> Sketch:
            rows = sketch.assumed[predicate].rows
            kept = Relation(rows[(rows != row).any(axis=1)])
            return replace(sketch, assumed={**sketch.assumed, predicate: kept})

        return retract

    return (retraction(p, row) for p, facts in fit.sketch.assumed.items() for row in facts.rows)


def is_determined(law: Clause, literal: Literal) -> bool:
    """Return whether the rest of a law gives each of a literal's variables a value."""
    binders = (each.atom for each in law.body if each != literal and not each.negated)
    return set(variables_of(literal.atom)) <= set(variables_of(law.head, *binders))


def support(law: Clause, literal: Literal, start: Bindings, world: Database) -> _Support:
    """Return the pairs for which all of a law's body holds, but perhaps this literal."""
    rest = [each for each in law.body if each != literal]
    found = solve(rest, world, variables_of(law.head, literal.atom), start)
    pairs = Relation(found.values(literal.atom.args + law.head.args, world)).rows
    return _Support(*np.hsplit(pairs, [len(literal.atom.args)]))


def _explained(places: Sequence[tuple[Clause, Literal]], fit: Fit) -> dict[_Fact, set[_Fact]]:
    """Return for each missing fact the core facts that lack nothing else."""
    world = fit.world
    explained: defaultdict[_Fact, set[_Fact]] = defaultdict(set)
    for law, literal in places:
        head, called = law.head.predicate, literal.atom.predicate
        if not literal.negated and len(fit.core[head]):
            facts, heads = support(law, literal, matching(law.head, fit.core[head], world), world)
            missing = ~world.table(called).contains(facts)
            for fact, row in zip(facts[missing].tolist(), heads[missing].tolist(), strict=True):
                explained[called, tuple(fact)].add((head, tuple(row)))
    return explained


def _promising(explained: dict[_Fact, set[_Fact]], prices: Prices) -> list[_Fact]:
    return [
        fact
        for fact, heads in explained.items()
        if sum(prices.fact(head) for head, _ in heads) > prices.fact(fact[0])
    ]


def _blockers(
    places: Sequence[tuple[Clause, Literal]], fit: Fit, prices: Prices
) -> Iterator[_Fact]:
    """Yield the facts whose absence lets a law derive something unobserved."""
    for law, literal in places:
        if literal.negated:
            rows = fit.world.table(law.head.predicate).rows
            start = matching(law.head, rows[_is_surplus(law.head, rows, prices)], fit.world)
            facts = support(law, literal, start, fit.world).facts
            for row in facts[~fit.world.table(literal.atom.predicate).contains(facts)].tolist():
                yield literal.atom.predicate, tuple(row)


def _side_effects(
    places: Sequence[tuple[Clause, Literal]], facts: Sequence[_Fact], fit: Fit, prices: Prices
) -> dict[_Fact, float]:
    """Return each fact's gain apart from what it explains: its cost, and what it adds or blocks."""
    world, gains = fit.world, {}
    surplus = prices.surplus
    for predicate, rows in _as_tables(facts).items():
        table = Relation(rows)
        own = prices.fact(predicate) + surplus * (predicate in prices.scorer.positives)
        gain = np.full(len(table), -own)
        for law, literal in places:
            if literal.atom.predicate == predicate:
                start = matching(literal.atom, table.rows, world)
                causes, heads = support(law, literal, start, world)
                if literal.negated:
                    unobserved = _is_surplus(law.head, heads, prices)
                    lost = prices.fact(law.head.predicate)
                    effects = np.where(unobserved, surplus * _KNOCK_ON, -lost)
                else:
                    effects = -surplus * ~world.table(law.head.predicate).contains(heads)
                gain += np.bincount(table.positions(causes), effects, len(table))
        for row, bits in zip(table.rows.tolist(), gain.tolist(), strict=True):
            gains[predicate, tuple(row)] = bits
    return gains


def _without_rivals(
    gains: dict[_Fact, float], explained: dict[_Fact, set[_Fact]], prices: Prices
) -> list[Guess]:
    """Return the facts that still pay when each core fact is credited to one of them."""
    claimed: set[_Fact] = set()

    def gain(fact: _Fact) -> float:
        heads = explained.get(fact, set()) - claimed
        return round(gains[fact] + sum(prices.fact(head) for head, _ in heads), 6)

    chosen = []
    for fact in sorted(gains, key=gain, reverse=True):
        if (bits := gain(fact)) > 0:
            chosen.append(Guess(bits, *fact))
            claimed |= explained.get(fact, set())
    return chosen


def _is_surplus(head: Struct, rows: Rows, prices: Prices) -> Mask:
    if head.predicate not in prices.scorer.positives:
        return np.zeros(len(rows), dtype=np.bool_)
    return prices.scorer.surplus(head.predicate, rows)


def _as_tables(facts: Sequence[_Fact]) -> dict[Predicate, Rows]:
    grouped: defaultdict[Predicate, list[tuple[int, ...]]] = defaultdict(list)
    for predicate, row in facts:
        grouped[predicate].append(row)
    return {predicate: np.array(rows, dtype=np.int32) for predicate, rows in grouped.items()}
