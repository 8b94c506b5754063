"""The search as a whole: propose laws, choose among them, improve the choice, and go round again.

Each round proposes laws in the world that the best theory predicts, so incomplete data grow more
complete as the search goes on.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from intension.facts.joins import Database
from intension.theories.scoring import Scorer
from intension.theories.search import Effort, Findings
from intension.theories.unlabelled.climbing import Climber
from intension.theories.unlabelled.fitting import Fit, Fitter, Prices, Sketch
from intension.theories.unlabelled.proposals import propose
from intension.theories.unlabelled.selection import Shelf, select

__all__ = ["search"]

_MOST_ROUNDS = 4
_SETS_FITTED = 3
_WORK_PER_ROUND = 3000
# Unobserved facts get cheaper as they get more, so laws are also chosen as if this share were.
_UNOBSERVED_SHARES = (0.25, 1.0)


def search(scorer: Scorer, effort: Effort) -> Findings:
    """Yield ever better theories of positive facts, then their rivals."""
    climber = Climber(Fitter(scorer), effort)
    shown = climber.best
    yield shown.candidate()
    for stage in _stages(climber, effort):
        effort.report(stage)
        if climber.best is not shown:
            shown = climber.best
            yield shown.candidate()
        if effort.deadline.expired:
            return


def _stages(climber: Climber, effort: Effort) -> Iterator[str]:
    rng = np.random.default_rng(effort.seed)
    for _ in range(_MOST_ROUNDS):
        before = climber.best
        yield from _round(climber, before.world, rng, effort)
        if climber.best.surplus == before.surplus:
            break


def _round(
    climber: Climber, world: Database, rng: np.random.Generator, effort: Effort
) -> Iterator[str]:
    fitter, shelves = climber.fitter, {}
    for evidence in propose(fitter.scorer, world, climber.best.sketch.laws, rng):
        shelves[evidence.predicate] = Shelf(evidence)
        yield f"proposing laws for {evidence.predicate}"
    climber.shelves = shelves
    starts: list[Fit] = []
    climber.limit = fitter.work + _WORK_PER_ROUND * effort.patience
    for prices, excepting in _outlooks(climber):
        for laws in select(shelves, fitter, prices, (), rng, effort.deadline)[:_SETS_FITTED]:
            if fit := climber.fit(Sketch(laws, excepting=excepting)):
                starts.append(climber.abduce(fit))
            yield "choosing laws"
    climber.limit = fitter.work + _WORK_PER_ROUND * effort.patience
    for start in sorted([climber.best, *starts], key=lambda fit: fit.score.bits)[:3]:
        for _ in climber.climb(start):
            yield "improving the laws"


def _outlooks(climber: Climber) -> Iterator[tuple[Prices, bool]]:
    """Yield prices to choose laws by, and whether unobserved facts become exceptions."""
    fitter, best = climber.fitter, climber.best
    problem = fitter.scorer.problem
    yield fitter.prices(best), best.sketch.excepting
    if problem.prior != "grammar" and not best.sketch.excepting:
        yield fitter.prices(replace(best, sketch=Sketch(excepting=True))), True
    if problem.likelihood == "sampled":
        for share in _UNOBSERVED_SHARES:
            surplus = int(share * len(problem.positives))
            if surplus > 2 * best.surplus:
                yield fitter.prices(replace(best, surplus=surplus, sketch=Sketch())), False
