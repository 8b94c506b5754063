"""Choosing core facts: few facts from which some laws derive all the others.

Facts are numbered, and laws are ground. An instance is a row of numbers: a head, then the facts
of its own stratum that it needs. Short rows are padded with -1, which names a last, true fact.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from intension.facts.joins import Database, solve, variables_of
from intension.facts.tables import Mask, Positions
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate

__all__ = ["choose_core"]

# How many instances one round of choosing, and the whole test of minimality, may visit.
_ROUND_WORK = 2_000_000
_MINIMALITY_WORK = 20_000_000
_MOST_HOPS = 32


def choose_core(
    laws: Sequence[Clause],
    world: Database,
    given: Mapping[Predicate, Mask],
    preferred: Mapping[Predicate, Mask],
    minimal: bool = False,
) -> dict[Predicate, Mask]:
    """Return which rows to list so that one stratum's laws derive the rest of its tables.

    `given` rows are true at no cost. The fewest is NP-hard to find, so the choice is greedy, and
    takes `preferred` rows first. With `minimal`, each row of a small core is tested for need.
    """
    ends = np.cumsum([len(mask) for mask in given.values()]).tolist()
    starts = dict(zip(given, [0, *ends], strict=False))
    instances = _instances(laws, world, starts)
    true = np.concatenate([*given.values(), [True]])
    derivations = np.bincount(instances[:, 0], minlength=len(true))
    core = ~true & (derivations == 0)
    true |= core
    instances = _propagate(instances, true)
    if len(instances):
        first = np.concatenate([*(preferred[predicate] for predicate in given), [False]])
        core[_break_cycles(instances, true, first, minimal)] = True
    return {p: core[start:end] for (p, start), end in zip(starts.items(), ends, strict=True)}


def _instances(laws: Sequence[Clause], world: Database, starts: dict[Predicate, int]) -> Positions:
    """Return the laws' instances whose heads are in the world and do not need themselves."""
    atoms = [[law.head, *(a for a, _ in law.body if a.predicate in starts)] for law in laws]
    parts = []
    for law, own in zip(laws, atoms, strict=True):
        found = solve(law.body, world, variables_of(*own))
        found = found.where(
            world.table(law.head.predicate).contains(found.values(law.head.args, world))
        )
        part = np.full((len(found.rows), max(map(len, atoms))), -1)
        for column, atom in zip(part.T, own, strict=False):
            rows = found.values(atom.args, world)
            column[:] = starts[atom.predicate] + world.table(atom.predicate).positions(rows)
        parts.append(part[(part[:, 1:] != part[:, :1]).all(axis=1)])
    return np.concatenate(parts)


def _propagate(instances: Positions, true: Mask) -> Positions:
    """Mark all that follows as true, and return the instances whose heads still are not."""
    while True:
        instances = instances.compress(~true[instances[:, 0]], axis=0)
        ready = np.ones(len(instances), dtype=np.bool_)
        for column in instances.T[1:]:
            ready &= true[column]
        if not ready.any():
            return instances
        true[instances[:, 0][ready]] = True


def _break_cycles(instances: Positions, true: Mask, first: Mask, minimal: bool) -> Positions:
    """Return facts to list where each of those left could only be derived from another."""
    uses = np.bincount(instances[:, 1:].ravel() % len(true), minlength=len(true))
    derivations = np.bincount(instances[:, 0], minlength=len(true))
    rank = np.lexsort((uses, -derivations, first)).argsort()
    batches: list[Positions] = []
    waiting, reached = instances, true.copy()
    while len(waiting):
        hops = min(_MOST_HOPS, 1 + _ROUND_WORK // (len(waiting) * (1 + len(batches)) ** 2))
        batches.append(_cycle_leaders(waiting, reached, rank, hops))
        reached[batches[-1]] = True
        waiting = _propagate(waiting, reached)
    # A late choice often derives an early one, so go through them again from the last.
    kept = []
    waiting, reached = instances, true.copy()
    for batch in reversed(batches):
        kept.append(batch[~reached[batch]])
        reached[batch] = True
        waiting = _propagate(waiting, reached)
    chosen = np.concatenate(kept)
    if minimal and len(chosen) * len(instances) <= _MINIMALITY_WORK:
        return _needed(chosen, instances, true)
    return chosen


def _cycle_leaders(instances: Positions, true: Mask, rank: Positions, hops: int) -> Positions:
    """Return the top-ranking fact of each cycle that nothing outside it could help to derive."""
    needs = instances[:, 1:]
    missing = ~true[needs]
    sources, targets = needs[missing], instances[:, 0].repeat(missing.sum(axis=1))

    def highest_upstream(labels: Positions) -> Positions:
        labels = labels.copy()
        for _ in range(hops):
            offered = labels[sources]
            if (offered <= labels[targets]).all():
                break
            np.maximum.at(labels, targets, offered)
        return labels

    leaders = ~true & (highest_upstream(rank) == rank)
    # Only a leader of lower rank can lie upstream of another, and then the other can wait.
    lowness = np.where(leaders, len(rank) - rank, 0)
    return np.flatnonzero(leaders & (highest_upstream(lowness) == lowness))


def _needed(chosen: Positions, instances: Positions, true: Mask) -> Positions:
    for fact in chosen.tolist():
        others, reached = chosen[chosen != fact], true.copy()
        reached[others] = True
        _propagate(instances, reached)
        if reached[fact]:
            chosen = others
    return chosen
