"""The laws worth trying for each observed predicate, from both directions of search."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from intension.clauses.inference import infer_language
from intension.clauses.knowledge import Knowledge
from intension.clauses.refine import Refiner
from intension.facts.joins import Database, variables_of
from intension.logic.clauses import Clause
from intension.theories.scoring import Scorer
from intension.theories.unlabelled.bottom_up import FactGraph, generalisations
from intension.theories.unlabelled.evidence import Evidence, some_of
from intension.theories.unlabelled.top_down import refinements

__all__ = ["propose"]

_MAX_BODY = 6
_FACTS_GENERALISED = 24
_PATTERNS_GENERALISED = 4
# How many generalisations with one, two, and three or more literals are tried.
_KEPT_BY_LENGTH = (24, 48, 16)
_BEAM, _DEPTH = 14, 5
# The ways to fill a wider literal are too many to refine by; generalisation still finds them.
_WIDEST_LITERAL = 4


def propose(
    scorer: Scorer,
    world: Database,
    earlier: Collection[Clause],
    rng: np.random.Generator,
    brief: bool = False,
) -> Iterator[Evidence]:
    """Yield for each observed predicate new laws and the `earlier` ones, tried in a world.

    A `brief` look tries only laws of about two literals.
    """
    problem = scorer.problem
    tables = {p: table for p, table in world.tables.items() if len(table)}
    targets = [predicate for predicate in scorer.positives if predicate in tables]
    language = infer_language(
        tables,
        world.constants,
        targets,
        max_vars=problem.max_vars,
        max_body=problem.max_body or _MAX_BODY,
    )
    narrow = tuple(mode for mode in language.modes if len(mode.slots) <= _WIDEST_LITERAL)
    refiner = Refiner(replace(language, modes=narrow), Knowledge(tables, world.constants))
    graph = FactGraph(world, longest=2 if brief else 3)
    for predicate in targets:
        evidence = Evidence(scorer, world, predicate, rng)
        heads = [mode.literal.atom for mode in language.heads if mode.predicate == predicate]
        laws = [Clause(head) for head in heads if variables_of(head)]
        for law in laws[:_PATTERNS_GENERALISED]:
            facts = some_of(evidence.rows, _FACTS_GENERALISED, rng)
            laws += _commonest(generalisations(law.head, facts, graph, world))
        laws += [law for law in earlier if law.head.predicate == predicate]
        allowed = (
            law
            for law in laws
            if len(law.body) <= language.max_body
            and (not law.body or len(law.variables()) <= language.max_vars)
        )
        tried = {trial.law: trial for trial in evidence.try_all(allowed)}
        seeds = [tried[law] for law in tried if len(law.variables()) <= language.max_vars]
        for _ in refinements(refiner, evidence, seeds, _BEAM, depth=1 if brief else _DEPTH):
            pass
        yield evidence


def _commonest(counts: Counter[Clause]) -> Iterable[Clause]:
    room = list(_KEPT_BY_LENGTH)
    for law, _ in counts.most_common():
        length = min(len(law.body), len(room)) - 1
        if room[length]:
            room[length] -= 1
            yield law
