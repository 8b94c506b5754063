"""Latent classes: objects that behave alike become an invented predicate, with laws over it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from intension.facts.joins import EQUALS
from intension.facts.tables import Positions, Relation
from intension.logic.clauses import Clause, Literal, variable_named
from intension.logic.terms import Predicate, Struct
from intension.theories.forms import canonical, fresh_predicates
from intension.theories.scoring import Scorer
from intension.theories.unlabelled.climbing import Climber
from intension.theories.unlabelled.fitting import Sketch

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
_STARTS_CLIMBED = 3
# A theory with classes is improved only if it starts within this factor of the best's bits.
_HOPEFUL = 1.5


def invent_classes(climber: Climber, rng: np.random.Generator) -> Iterator[str]:
    """Offer the climber theories with classes, yielding stages to report."""
    scorer = climber.fitter.scorer
    profiles = _profiles(scorer, rng)
    partitions = (_partition(profiles, likeness) for likeness in _LIKENESSES)
    base, starts = climber.best.sketch, []
    for labels in {labels.tobytes(): labels for labels in partitions}.values():
        for sketch in _sketches(base, labels, scorer):
            if not climber.spent and (fit := climber.fit(sketch)):
                starts.append(fit)
        yield "inventing classes"
    for start in sorted(starts, key=lambda fit: fit.score.bits)[:_STARTS_CLIMBED]:
        if start.score.bits < _HOPEFUL * climber.best.score.bits:
            for _ in climber.climb(start):
                yield "improving the classes"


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
    profiles /= np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1)
    return profiles


def _partition(profiles: _Profiles, likeness: float) -> Positions:
    """Return each object's class, or -1. Each class grows from the most typical object left."""
    labels = np.full(len(profiles), -1)
    free = profiles.any(axis=1)
    centres: list[_Profiles] = []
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


def _sketches(base: Sketch, labels: Positions, scorer: Scorer) -> Iterator[Sketch]:
    """Yield the base with laws for dense blocks, and with each class in turn left as the rest."""
    blocks = {
        predicate: _dense_blocks(facts, labels)
        for predicate, facts in scorer.positives.items()
        if predicate.arity <= scorer.problem.max_vars
    }
    used = sorted({label for found in blocks.values() for block in found for label in block})
    names = dict(zip(used, fresh_predicates("class", 1, scorer.problem.predicates), strict=False))
    members = {names[label]: np.argwhere(labels == label).astype(np.int32) for label in used}
    kept = tuple(law for law in base.laws if not blocks.get(law.head.predicate))
    rests = [None, *used] if len(used) <= _FEW_CLASSES else [None]
    for rest in rests if used else ():
        laws = (_block_law(p, block, names, rest, scorer) for p in blocks for block in blocks[p])
        sketch = replace(base, laws=(*kept, *laws)).assuming(members)
        yield replace(sketch, excepting=False)
        if scorer.problem.prior != "grammar":
            yield replace(sketch, excepting=True)


def _block_law(
    predicate: Predicate,
    block: _Block,
    names: Mapping[int, Predicate],
    rest: int | None,
    scorer: Scorer,
) -> Clause:
    """Return the law of a block. The `rest` is the objects that are in no other class."""
    head = Struct(predicate.name, tuple(map(variable_named, range(predicate.arity))))
    body = [
        Literal(Struct(names[label].name, (name,)), negated=own == rest)
        for name, own in zip(head.args, block, strict=True)
        for label in ([each for each in names if each != rest] if own == rest else [own])
    ]
    rows = scorer.positives[predicate].rows
    if len(block) == 2 and block[0] == block[1] and (rows[:, 0] != rows[:, 1]).all():
        body.append(Literal(Struct(EQUALS.name, head.args), negated=True))
    return canonical(Clause(head, tuple(body)))
