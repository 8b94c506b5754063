"""Latent classes: objects that behave alike become an invented predicate, with laws over it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from intension.facts.joins import EQUALS
from intension.facts.tables import FactTables, Positions, Relation
from intension.logic.clauses import Clause, Literal, variable_named
from intension.logic.terms import Predicate, Struct
from intension.runtime.deadline import Deadline
from intension.theories.forms import fresh_predicates
from intension.theories.scoring import Scorer
from intension.theories.unlabelled.climbing import Climber
from intension.theories.unlabelled.evidence import Evidence
from intension.theories.unlabelled.fitting import Fit, Sketch
from intension.theories.unlabelled.selection import Shelf, select

__all__ = ["invent_classes"]

type _Profiles = NDArray[np.float32]
type _Block = tuple[int, ...]

_FEATURES = 512
_MOST_CLASSES = 12
# Objects are alike if the cosine of their profiles is above one of these.
_LIKENESSES = (0.4, 0.6, 0.8)
_DENSE = 0.3
# Classes are tried if their dense blocks hold this share of a predicate's facts.
_WORTH_TRYING = 0.4
_FEW_CLASSES = 5


def invent_classes(climber: Climber, rng: np.random.Generator, deadline: Deadline) -> Iterator[str]:
    """Offer the climber theories with classes, yielding stages to report."""
    scorer = climber.fitter.scorer
    profiles = _profiles(scorer, rng)
    partitions = {
        labels.tobytes(): labels for labels in (_partition(profiles, x) for x in _LIKENESSES)
    }
    base, starts = climber.best, []
    for labels in partitions.values():
        blocks = {p: _dense_blocks(facts, labels) for p, facts in scorer.positives.items()}
        if blocks := {p: found for p, found in blocks.items() if found}:
            classes = _classes(labels, blocks, scorer)
            shelves = {p: _shelf(p, blocks[p], classes, base, climber, rng) for p in blocks}
            members = dict(classes.values())
            starts += [
                (f, shelves) for f in _starts(base, shelves, members, climber, rng, deadline)
            ]
            yield "inventing classes"
    for start, shelves in sorted(starts, key=lambda each: each[0].score.bits)[:2]:
        usual, climber.shelves = climber.shelves, {**climber.shelves, **shelves}
        for _ in climber.climb(start):
            yield "improving the classes"
        if climber.best is base:
            climber.shelves = usual


def _profiles(scorer: Scorer, rng: np.random.Generator) -> _Profiles:
    """Return a unit vector for each object, of the facts it is in, hashed to a fixed length."""
    profiles = np.zeros((scorer.background.size, _FEATURES), dtype=np.float32)
    used = 0
    for predicate, facts in scorer.positives.items():
        for place in range(predicate.arity if predicate.arity > 1 else 0):
            others = np.delete(facts.rows, place, axis=1)
            contexts = Relation(others)
            numbers = contexts.positions(others)
            signs = rng.choice(np.array([-1, 1], dtype=np.float32), len(contexts))[numbers]
            np.add.at(profiles, (facts.rows[:, place], (used + numbers) % _FEATURES), signs)
            used += len(contexts)
    return profiles / np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1)


def _partition(profiles: _Profiles, likeness: float) -> Positions:
    """Return each object's class, or -1. Each class grows from the most typical object left."""
    labels = np.full(len(profiles), -1)
    free, centres = profiles.any(axis=1), []
    for _ in range(2 * _MOST_CLASSES):
        if not free.any() or len(centres) == _MOST_CLASSES:
            break
        seed = np.where(free, profiles @ profiles[free].sum(axis=0), -np.inf).argmax()
        centre = profiles[seed]
        for _ in range(3):
            members = free & (profiles @ centre > likeness)
            members[seed] = True
            centre = profiles[members].sum(axis=0)
            centre /= np.linalg.norm(centre)
        free &= ~members
        if members.sum() > 1:
            centres.append(centre)
    if centres:
        cosines = profiles @ np.array(centres).T
        near = cosines.max(axis=1) > min(_LIKENESSES)
        labels[near] = cosines.argmax(axis=1)[near]
    return labels


def _dense_blocks(facts: Relation, labels: Positions) -> list[_Block]:
    """Return the tuples of classes of which a predicate mostly holds, if they say much of it."""
    sizes = Counter(labels.tolist())
    counts = Counter(map(tuple, labels[facts.rows].tolist()))
    dense = [
        block
        for block, count in counts.items()
        if min(block, default=-1) >= 0 and count > _DENSE * np.prod([sizes[c] for c in block])
    ]
    return dense if sum(counts[block] for block in dense) > _WORTH_TRYING * len(facts) else []


def _classes(
    labels: Positions, blocks: Mapping[Predicate, Sequence[_Block]], scorer: Scorer
) -> dict[int, tuple[Predicate, Relation]]:
    used = sorted({label for found in blocks.values() for block in found for label in block})
    names = fresh_predicates("class", 1, scorer.problem.predicates)
    return {
        label: (name, Relation(np.flatnonzero(labels == label).astype(np.int32)[:, None]))
        for label, name in zip(used, names, strict=False)
    }


def _shelf(
    predicate: Predicate,
    blocks: Sequence[_Block],
    classes: Mapping[int, tuple[Predicate, Relation]],
    base: Fit,
    climber: Climber,
    rng: np.random.Generator,
) -> Shelf:
    """Return the predicate's present laws and laws for its blocks, all tried."""
    world = climber.fitter.known.with_tables(dict(classes.values()))
    evidence = Evidence(climber.fitter.scorer, world, predicate, rng)
    evidence.try_all(
        law for law in base.sketch.laws if law.head.predicate == predicate and law.body
    )
    names = {label: name.name for label, (name, _) in classes.items()}
    for block in blocks:
        evidence.try_all(_block_laws(predicate, block, names))
    return Shelf(evidence)


def _block_laws(predicate: Predicate, block: _Block, names: Mapping[int, str]) -> Iterator[Clause]:
    """Yield laws in which each argument is in its class, or outside another, or anything."""
    head = Struct(predicate.name, tuple(map(variable_named, range(predicate.arity))))
    choices = []
    for name, own in zip(head.args, block, strict=True):
        others = [label for label in names if label != own] * (len(names) <= _FEW_CLASSES)
        outside = [(Literal(Struct(names[label], (name,)), negated=True),) for label in others]
        choices.append([(Literal(Struct(names[own], (name,))),), (), *outside])
    for parts in islice(product(*choices), 50):
        yield Clause(head, body := sum(parts, ()))
        if len(block) == 2 and block[0] == block[1]:
            yield Clause(head, (*body, Literal(Struct(EQUALS.name, head.args), negated=True)))


def _starts(
    base: Fit,
    shelves: Mapping[Predicate, Shelf],
    members: FactTables,
    climber: Climber,
    rng: np.random.Generator,
    deadline: Deadline,
) -> Iterator[Fit]:
    """Yield theories that use all the classes, or all but one, which negation may stand for."""
    fitter = climber.fitter
    kept = tuple(law for law in base.sketch.laws if law.head.predicate not in shelves)
    omissions = [[], *([name] for name in members if len(members) <= _FEW_CLASSES)]
    for omitted, (prices, excepting) in product(omissions, climber.outlooks()):
        if climber.spent:
            return
        laws = select(shelves, fitter, prices, omitted, rng, deadline)[0]
        sketch = Sketch(kept + laws, {**base.sketch.assumed, **members}, excepting)
        if (fit := climber.fit(sketch)) and not members.keys().isdisjoint(fit.sketch.assumed):
            yield fit
