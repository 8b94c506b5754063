r"""Filling the gaps that show only through a negation.

Suppose `brother(X,Y) :- sibling(X,Y), \+ female(X)`, and that someone is brother to none of several
siblings. One hidden `female` fact is then likelier than that many hidden `brother` facts.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from intension.errors import LimitError
from intension.facts.joins import START, Database, matching
from intension.facts.tables import Mask, Positions, Relation, Rows
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate
from intension.theories.unlabelled.abduction import is_determined, support
from intension.theories.unlabelled.completion import Completer, surest, with_rows
from intension.theories.unlabelled.evidence import Evidence

__all__ = ["blame"]

_LAWS_TRIED = 4
_LEAST_BLOCKED = 10
# Of the heads that an absent fact lets through, this share must be true.
_SURE = 0.85
_LEAST_ODDS = 2
_MANY_GAPS = 50


class _Effects(NamedTuple):
    """Blocking facts, once for each true fact and once for each gap that they would block."""

    against: Rows
    gaps: Rows


def blame(tried: Sequence[Evidence], world: Database, completer: Completer) -> Database:
    """Return the world with the negated facts that would best explain other facts' absence."""
    observed = {evidence.predicate for evidence in tried}
    effects: defaultdict[Predicate, list[_Effects]] = defaultdict(list)
    try:
        for evidence in tried:
            for blocker, found in _blockings(evidence, world, completer.laws).items():
                effects[blocker] += found
        blamed = ((p, _blamed(p, effects[p], world, completer)) for p in effects if p in observed)
        return with_rows(world, blamed)
    except LimitError:
        return world


def _blockings(
    evidence: Evidence, world: Database, laws: Sequence[Clause]
) -> dict[Predicate, list[_Effects]]:
    """Return for each predicate that blocks the evidence's own what rests on its facts' absence."""
    found: dict[Predicate, list[_Effects]] = {}
    for law, *_ in surest(evidence, negation=True)[:_LAWS_TRIED]:
        for literal in law.body:
            blocker = literal.atom.predicate
            if literal.negated and blocker not in found and is_determined(law, literal):
                causes, heads = support(law, literal, START, world)
                true = world.table(evidence.predicate).contains(heads)
                present = world.table(blocker).contains(causes)
                absent = Relation(causes[true]).contains(causes)
                always_blocks = present.sum() >= _LEAST_BLOCKED and not true[present].any()
                if always_blocks and true.sum() >= _SURE * absent.sum():
                    further = _gaps_implied(evidence.predicate, heads, world, laws)
                    found[blocker] = [_Effects(causes[true], causes[~true])]
                    found[blocker] += [_Effects(causes[:0], causes[rows]) for rows in further]
    return found


def _gaps_implied(
    predicate: Predicate, facts: Rows, world: Database, laws: Sequence[Clause]
) -> Iterator[Positions]:
    """Yield a fact's position for each gap that it implies, by one law for each other head."""
    done = {predicate}
    numbered = Relation(np.column_stack([facts, np.arange(len(facts), dtype=np.int32)]))
    for law in laws:
        head = law.head.predicate
        for literal in law.body:
            if (
                literal.atom.predicate == predicate
                and head not in done
                and is_determined(law, literal)
            ):
                done.add(head)
                sources, heads = support(law, literal, matching(literal.atom, facts, world), world)
                sources = sources[~world.table(head).contains(heads)]
                _, rows = numbered.matches(sources, tuple(range(predicate.arity)), world.limit)
                yield numbered.rows[rows, -1].astype(np.intp)


def _blamed(
    blocker: Predicate, effects: Sequence[_Effects], world: Database, completer: Completer
) -> Rows:
    """Return the facts that are likelier hidden than all that they would block."""
    both = [np.concatenate(parts) for parts in zip(*effects, strict=True)]
    facts = Relation(np.concatenate(both))
    seen, gaps = (np.bincount(facts.positions(rows), minlength=len(facts)) for rows in both)
    # A fact would be hidden together with whatever it implies.
    for rows in _gaps_implied(blocker, facts.rows, world, completer.laws):
        gaps -= np.bincount(rows, minlength=len(facts))
    present = world.table(blocker).contains(facts.rows)
    prior_odds = int(present.sum()) / max(int((seen > 0).sum()), 1)
    odds = prior_odds * (1 - completer.rate) ** (1.0 - gaps.clip(-_MANY_GAPS, _MANY_GAPS))
    likely: Mask = (seen == 0) & (odds > _LEAST_ODDS) & ~present
    # Far more than sampling could have hidden means that the law is wrong, not the data.
    believable = len(world.table(blocker)) + likely.sum() <= completer.most_facts_of(blocker)
    return facts.rows[likely & believable]
