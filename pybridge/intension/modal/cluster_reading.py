"""Reads a cluster model as laws. Taken strictly it rules nothing out, as no link is certain."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import compress

import numpy as np

from intension.clusters.data import Floats, Relation
from intension.clusters.posterior import Posterior, cluster_name, count_blocks
from intension.logic.clauses import Clause, Hypothesis, Literal, variable_named
from intension.logic.terms import Predicate, Struct, Term, Var, struct
from intension.modal.beliefs import NEARLY_ALWAYS, TheoryBeliefs

__all__ = ["cluster_beliefs"]

_READING = (
    "A cluster model is read as laws, from its best partition: each object is of one kind, and a "
    f"link always holds between kinds where its probability is {NEARLY_ALWAYS} or more, never "
    f"where it is {1 - NEARLY_ALWAYS:.1f} or less, and may or may not elsewhere."
)
#: In a table of triples, the middle column's entities are themselves binary relations.
_TRIPLES = ("entity", "relation", "entity")
_X = Var("X")


def cluster_beliefs(posterior: Posterior) -> TheoryBeliefs:
    """Return laws over kinds such as `person_1/1`. An entity keeps its kind where it is named."""
    data, best = posterior.data, posterior.best
    clauses: list[Clause] = []
    related: list[Predicate] = []
    types: dict[str, None] = {}
    for relation in data.relations:
        chances = count_blocks(data, relation, best.labels).probabilities(best.beta)
        for name, axes, blocks in _tables(posterior, relation, chances):
            related.append(Predicate(name, len(axes)))
            clauses += _laws(name, axes, blocks, relation.undirected)
            types |= dict.fromkeys(axes)
    found = posterior.clusters()
    members = {cluster_name(kind, n): each for kind in types for n, each in enumerate(found[kind])}
    kinds = [struct(name, _X) for name in members]
    varying = [*related, *(kind.predicate for kind in kinds)]
    clauses += [Clause(struct("varies", struct("/", *each))) for each in varying]
    impossible = Struct("impossible")
    clauses.append(Clause(impossible, (Literal(struct("object", _X)), Literal(_any(kinds), True))))
    for place, kind in enumerate(kinds[:-1], 1):
        clauses.append(Clause(impossible, (Literal(kind), Literal(_any(kinds[place:])))))
    homes: dict[Term, list[Struct]] = {}
    for name, entities in members.items():
        for entity in entities:
            homes.setdefault(entity, []).append(struct(name, entity))
    essences = {name: Clause(impossible, (Literal(_any(k), True),)) for name, k in homes.items()}
    return TheoryBeliefs((Hypothesis(tuple(clauses)),), reading=_READING, essences=essences)


def _tables(
    posterior: Posterior, relation: Relation, chances: Floats
) -> Iterator[tuple[str, tuple[str, ...], Floats]]:
    if relation.types != _TRIPLES:
        yield relation.name, relation.types, chances
        return
    for label, names in enumerate(posterior.clusters()["relation"]):
        yield from ((str(name), _TRIPLES[::2], chances[:, label]) for name in names)


def _laws(name: str, axes: Sequence[str], chances: Floats, undirected: bool) -> Iterator[Clause]:
    """Yield a law and an exception for each row of blocks, and exceptions for other types."""
    head = Struct(name, tuple(map(variable_named, range(len(axes)))))
    kinds = [
        [struct(cluster_name(kind, label), arg) for label in range(number)]
        for kind, arg, number in zip(axes, head.args, chances.shape, strict=True)
    ]
    for row in np.ndindex(chances.shape[:-1]):
        given = [Literal(each[label]) for each, label in zip(kinds, row, strict=False)]
        for never, sure in enumerate([chances[row], 1 - chances[row]]):
            if last := list(compress(kinds[-1], sure >= NEARLY_ALWAYS)):
                yield Clause(head, (*given, Literal(_any(last))), exception=bool(never))
    for each in kinds:
        yield Clause(head, (Literal(_any(each), negated=True),), exception=True)
    if undirected:
        yield Clause(head, (Literal(Struct(name, head.args[::-1])),))


def _any(goals: Sequence[Struct]) -> Struct:
    return reduce(lambda rest, goal: struct(";", goal, rest), reversed(goals))
