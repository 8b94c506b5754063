"""The search as a whole: propose laws, choose among them, improve the choice, and go round again.

Each round proposes laws in the world that the best theory predicts, so incomplete data grow more
complete as the search goes on.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from intension.facts.joins import Database
from intension.theories.scoring import Scorer
from intension.theories.search import Effort, Findings
from intension.theories.unlabelled.blame import blame
from intension.theories.unlabelled.classes import invent_classes
from intension.theories.unlabelled.climbing import Climber
from intension.theories.unlabelled.completion import Completer
from intension.theories.unlabelled.construction import construct
from intension.theories.unlabelled.evidence import Evidence
from intension.theories.unlabelled.fitting import Fit, Fitter, Sketch
from intension.theories.unlabelled.proposals import propose
from intension.theories.unlabelled.rivals import conclude
from intension.theories.unlabelled.selection import Shelf, select

__all__ = ["search"]

_MOST_ROUNDS = 4
_FEW_FACTS = 100
# A theory this far behind the best is not worth improving.
_HOPELESS_BITS = 150
# The first theory is chosen at about this price for an unobserved fact.
_ROUGH_BITS = 3
_SETS_FITTED = 3
_WORK_PER_STAGE = 3000
# Another round follows only if the last changed the number of predicted facts by this share.
_SETTLED = 0.1

#: Yields stages to report, and returns the laws that were tried for each predicate.
type _Proposing = Generator[str, None, list[Evidence]]


def search(scorer: Scorer, effort: Effort) -> Findings:
    """Yield ever better theories of positive facts, then their rivals."""
    climber = Climber(Fitter(scorer), effort)
    shown = climber.best
    yield replace(shown.candidate(), provisional=True)
    for stage in _stages(climber, effort):
        effort.report(stage)
        if climber.best is not shown:
            shown = climber.best
            yield replace(shown.candidate(), provisional=True)
        if effort.deadline.expired:
            return
    yield from conclude(climber, effort)


def _stages(climber: Climber, effort: Effort) -> Iterator[str]:
    rng = np.random.default_rng(effort.seed)
    world = yield from _first_look(climber, rng, effort)
    for _ in range(_MOST_ROUNDS):
        surplus = climber.fitter.surplus(world)
        tried = yield from _proposed(climber, world, rng)
        yield from _round(climber, tried, rng, effort)
        if abs(climber.best.surplus - surplus) <= _SETTLED * surplus:
            break
        world = climber.best.world
    climber.allow(_WORK_PER_STAGE)
    climber.trim()
    climber.allow(_WORK_PER_STAGE)
    yield from invent_classes(climber, rng)
    climber.allow(_WORK_PER_STAGE)
    yield from construct(climber)


def _proposed(
    climber: Climber, world: Database, rng: np.random.Generator, brief: bool = False
) -> _Proposing:
    tried = []
    for evidence in propose(climber.fitter.scorer, world, climber.best.sketch.laws, rng, brief):
        tried.append(evidence)
        yield f"proposing laws for {evidence.predicate}"
    return tried


def _first_look(
    climber: Climber, rng: np.random.Generator, effort: Effort
) -> Generator[str, None, Database]:
    """Find a rough theory soon. Return the data with their gaps filled, as later theories must."""
    fitter, world = climber.fitter, climber.best.world
    problem = fitter.scorer.problem
    if len(problem.positives) < _FEW_FACTS:
        return world
    tried = yield from _proposed(climber, world, rng, brief=True)
    shelves = {evidence.predicate: Shelf(evidence, recursive=False) for evidence in tried}
    prices, excepting = min(climber.outlooks(), key=lambda each: abs(each[0].surplus - _ROUGH_BITS))
    laws = select(shelves, fitter, prices, (), rng, effort.deadline)[0]
    climber.fit(Sketch(laws, excepting=excepting))
    yield "filling gaps"
    completer = Completer(tried, world)
    if completer.sees_gaps and problem.likelihood == "sampled" and not problem.negatives:
        world = completer.complete(tried, world)
        tried = yield from _proposed(climber, world, rng, brief=True)
        world = blame(tried, completer.complete(tried, world), completer)
        climber.expect(world)
    return world


def _round(
    climber: Climber, tried: list[Evidence], rng: np.random.Generator, effort: Effort
) -> Iterator[str]:
    fitter = climber.fitter
    climber.shelves = shelves = {evidence.predicate: Shelf(evidence) for evidence in tried}
    starts: list[Fit] = []
    climber.allow(_WORK_PER_STAGE)
    for prices, excepting in climber.outlooks():
        for laws in select(shelves, fitter, prices, (), rng, effort.deadline)[:_SETS_FITTED]:
            if fit := climber.fit(Sketch(laws, excepting=excepting)):
                starts.append(climber.abduce(fit))
            yield "choosing laws"
    climber.allow(_WORK_PER_STAGE)
    for start in sorted([climber.best, *starts], key=lambda fit: fit.score.bits)[:3]:
        if start.score.bits < climber.best.score.bits + _HOPELESS_BITS:
            for _ in climber.climb(start):
                yield "improving the laws"
