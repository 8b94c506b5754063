"""Learning the rules of one relation: the task that workers run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from intension.facts.tables import Rows, no_rows
from intension.rules.evaluation import Evaluation, evaluate
from intension.rules.graph import Graph
from intension.rules.mining import Candidates, Family, mine
from intension.rules.model import Floats, RuleSet
from intension.rules.sample import draw_sample
from intension.rules.weights import Regression, Setting
from intension.runtime.deadline import Deadline

__all__ = ["Fit", "Task", "train"]

# A rule must be worth this much log-likelihood. Direct ones may yet be needed as exclusions.
_MIN_IMPORTANCE = 0.03
_MIN_DIRECT_IMPORTANCE = 0.0001
_MAX_RULES = 1_000
_MORE_RULES_PER_FACT = 0.5


class Task(NamedTuple):
    """A relation to be fitted under several settings. Rules are mined unless they are given."""

    graph: Graph
    relation: int
    held_out: Rows
    settings: Sequence[Setting]
    max_length: int
    seed: int
    deadline: Deadline
    candidates: Candidates | None = None


class Fit(NamedTuple):
    """Weighted rules, what each is worth, and how they rank the held-out facts."""

    candidates: Candidates
    importance: Floats
    evaluation: Evaluation
    hurried: bool

    @property
    def rules(self) -> RuleSet:
        return self.candidates.rules


def train(task: Task) -> list[Fit]:
    """Return a fit for each setting. Past the deadline, one quick fit stands for the rest."""
    # Sums split among threads round differently, and workers have fewer threads.
    with _thread_pools().limit(limits=1):
        regression, start = _prepare(task)
        fitted = [regression.fit(task.settings[0], start)]
        for setting in task.settings[1:]:
            fitted.append(fitted[0] if task.deadline.expired else regression.fit(setting, start))
        candidates, hurried = regression.candidates, task.deadline.expired
        variants = [replace(candidates.rules, weights=regression.finished(w)) for w in fitted]
        held_out = no_rows(2) if hurried else task.held_out
        evaluations = evaluate(task.graph, variants, held_out, no_rows(2))
        importances = map(regression.importance, task.settings, fitted)
        return [
            Fit(candidates._replace(rules=rules), importance, evaluation, hurried)
            for rules, importance, evaluation in zip(
                variants, importances, evaluations, strict=True
            )
        ]


def _prepare(task: Task) -> tuple[Regression, Floats]:
    """Return the regression over the rules that a first fit finds useful, and their weights."""
    graph, deadline = task.graph, task.deadline
    random = np.random.default_rng([task.seed, task.relation])
    candidates = task.candidates or mine(graph, task.relation, task.max_length, random, deadline)
    regression = Regression(candidates, draw_sample(graph, candidates, random, deadline))
    weights = np.zeros(len(candidates.family))
    if task.candidates:
        return regression, weights
    trial = Setting(clusters=1.0)
    weights = regression.fit(trial, weights)
    importance = regression.importance(trial, weights)
    room = _MAX_RULES + int(_MORE_RULES_PER_FACT * len(graph.pairs(task.relation)))
    needed = max(_MIN_IMPORTANCE, np.sort(importance)[-room:][0])
    direct = candidates.family == Family.DIRECT
    useful = importance >= np.where(direct, _MIN_DIRECT_IMPORTANCE, needed)
    regression.narrow(useful)
    return regression, weights[useful]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
