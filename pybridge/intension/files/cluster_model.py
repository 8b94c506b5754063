"""A cluster model as a Prolog theory: memberships and laws to read, then the whole posterior."""

from collections.abc import Iterator, Sequence

import numpy as np

from intension.clusters.data import Dataset, Integers, Relation
from intension.clusters.posterior import Posterior, Sample, cluster_name, relabelled
from intension.errors import InputError
from intension.files.saved import PrologFile, Section, read_prolog, write_model
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import ListTerm, Struct, Term, Var, struct
from intension.runtime.paths import FilePath

__all__ = ["load_posterior", "read_partition", "write_posterior"]

_RECORD = """\
What `intension predict` reads: it averages over the samples, and ignores edits above this line. \
Entities are numbered from 0 within their type.
entities(Type, Names).
cells(Relation, Types, closed | open, directed | undirected, TrueColumns, OtherColumns), where the \
other cells are missing if the relation is closed, and false if it is open."""
_SAMPLES = "best(Alpha, Beta, LogScore, Clusters) and sample/4: a cluster for each entity above."


def write_posterior(path: FilePath, posterior: Posterior) -> None:
    """Save a posterior as a file that plain `swipl` loads and `load_posterior` reads back."""
    data, best = posterior.data, posterior.best
    clusters = [
        (cluster_name(kind, label), kind, members)
        for kind, found in posterior.clusters().items()
        for label, members in enumerate(found)
    ]
    laws = (
        struct("law", law.block, float(f"{law.probability:.6g}"), law.true, law.false)
        for relation in data.relations
        for law in posterior.laws(relation)
    )
    sections = [
        Section(
            "cluster(Cluster, Type, Size): the kinds in the best partition.",
            [struct("cluster", name, kind, len(members)) for name, kind, members in clusters],
        ),
        Section(
            "member_of(Entity, Cluster).",
            [struct("member_of", each, name) for name, _, members in clusters for each in members],
        ),
        Section(
            "law(Block, Probability, TrueCells, FalseCells), for blocks with a listed cell.",
            [struct(":-", struct("dynamic", struct("/", "law", 4))), *laws],
        ),
        Section(
            "probability(Fact, Probability), under the best partition.",
            [_probability_rule(relation, best.beta) for relation in data.relations],
        ),
        Section(_RECORD, _data_facts(data)),
        Section(_SAMPLES, [_fact("best", best), *(_fact("sample", s) for s in posterior.samples)]),
    ]
    title = f"Kinds of entity and the laws between them. Log score {best.log_score:.2f}."
    write_model(path, "clusters", title, sections)


def load_posterior(file: PrologFile) -> Posterior:
    """Return the posterior in a saved model, or raise `InputError` if it is damaged."""
    types: dict[str, tuple[Term, ...]] = {}
    relations: list[Relation] = []
    samples: dict[str, list[Sample]] = {"best": [], "sample": []}
    for sentence in file.require("clusters"):
        try:
            match sentence.term:
                case Struct("entities", (str(kind), ListTerm(names))):
                    types[kind] = names
                case Struct("cells", parts):
                    relations.append(_relation(parts, types))
                case Struct("best" | "sample" as role, parts):
                    samples[role].append(_sample(parts, Dataset(types, ())))
        except (KeyError, OverflowError, TypeError, ValueError):
            raise sentence.error("this part of the model is damaged", "learn it again") from None
    if not relations or not samples["best"]:
        raise InputError("this model has lost its data", path=file.path, mend="learn it again")
    best = samples["best"][0]
    return Posterior(Dataset(types, tuple(relations)), best, samples["sample"] or [best])


def read_partition(path: FilePath) -> dict[str, list[Term]]:
    """Return each cluster's members from `member_of/2`, so clusters can be renamed by editing."""
    partition: dict[str, list[Term]] = {}
    for sentence in read_prolog(path).require("clusters"):
        match sentence.term:
            case Struct("member_of", (member, str(cluster))):
                partition.setdefault(cluster, []).append(member)
    return partition


def _probability_rule(relation: Relation, beta: float) -> Clause:
    places = range(1, len(relation.types) + 1)
    entities, clusters, sizes = ([Var(f"{letter}{n}") for n in places] for letter in "XKN")
    body = [
        Literal(goal)
        for entity, cluster, kind, size in zip(
            entities, clusters, relation.types, sizes, strict=True
        )
        for goal in (struct("member_of", entity, cluster), struct("cluster", cluster, kind, size))
    ]
    chance = Var("P")
    unlisted: Term = 0.5
    if relation.closed:
        cells: Term = sizes[0]
        for size in sizes[1:]:
            cells = struct("*", cells, size)
        unlisted = struct("/", beta, struct("+", cells, 2 * beta))
    law = struct("law", Struct(relation.name, (*clusters,)), Var("Q"), Var("_"), Var("_"))
    choice = struct(
        ";", struct("->", law, struct("=", chance, Var("Q"))), struct("is", chance, unlisted)
    )
    head = struct("probability", Struct(relation.name, (*entities,)), chance)
    return Clause(head, (*body, Literal(choice)))


def _data_facts(data: Dataset) -> Iterator[Struct]:
    for kind, names in data.types.items():
        yield struct("entities", kind, ListTerm(names))
    for relation in data.relations:
        yield struct(
            "cells",
            relation.name,
            ListTerm(relation.types),
            "closed" if relation.closed else "open",
            "undirected" if relation.undirected else "directed",
            *(ListTerm((*map(_list, cells.T),)) for cells in (relation.true, relation.other)),
        )


def _fact(role: str, sample: Sample) -> Struct:
    return struct(
        role, float(sample.alpha), float(sample.beta), sample.log_score, _list(sample.labels)
    )


def _list(numbers: Integers) -> ListTerm:
    return ListTerm(tuple(numbers.tolist()))


def _relation(parts: Sequence[Term], types: dict[str, tuple[Term, ...]]) -> Relation:
    match parts:
        case (str(name), ListTerm(axes), closure, direction, ListTerm(true), ListTerm(other)) if (
            axes
        ):
            kinds = tuple(map(str, axes))
            limits = [len(types[kind]) for kind in kinds]
            links, rest = (np.column_stack([*map(_numbers, c, limits)]) for c in (true, other))
            if len(true) == len(other) == len(kinds):
                return Relation(
                    name, kinds, links, rest, closure == "closed", direction == "undirected"
                )
    raise ValueError(parts)


def _sample(parts: Sequence[Term], data: Dataset) -> Sample:
    match parts:
        case (float(alpha), float(beta), float(score), clusters) if alpha > 0 and beta > 0:
            labels = _numbers(clusters, data.size)
            if len(labels) == data.size:
                labels = np.concatenate([relabelled(labels[s]) for s in data.spans.values()])
                return Sample(labels, alpha, beta, score)
    raise ValueError(parts)


def _numbers(term: Term, limit: int) -> Integers:
    """Return a list of integers from 0 to below `limit`, or raise `ValueError`."""
    if isinstance(term, ListTerm):
        numbers = np.array(term.items, np.int64)
        if numbers.ndim == 1 and np.all((numbers >= 0) & (numbers < limit)):
            return numbers
    raise ValueError(term)
