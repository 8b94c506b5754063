"""Learning a whole model: choosing the settings, shortening and calibrating it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from intension.facts.tables import Relation, Rows, no_rows
from intension.rules.evaluation import Evaluation
from intension.rules.graph import Fact, Graph, entities_of, pairs_of
from intension.rules.model import RuleModel
from intension.rules.training import Fit, Task, train
from intension.rules.weights import Setting
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress
from intension.runtime.workers import Workers

__all__ = ["Learned", "Learner"]

_SETTINGS = (Setting(1.0, constants=0.3), Setting(0.5, constants=0.3), Setting(2.2))
_UNVALIDATED = Setting(2.0, clusters=1.0)
_HELD_OUT_SHARE = 0.1
_FACTS_TO_HOLD_OUT_FROM = 300
_SHRINK_FACTOR = 3
_CHECKPOINT_SECONDS = 15


class Learned(NamedTuple):
    """A model, the setting behind it, its ranks in validation, and whether time sufficed."""

    model: RuleModel
    setting: Setting
    validation: Evaluation
    complete: bool


@dataclass(frozen=True)
class Learner:
    """How to learn. `checkpoint` is handed the rules so far, now and then during a long run."""

    max_length: int
    size: int | None
    seed: int
    workers: Workers
    deadline: Deadline
    checkpoint: Callable[[RuleModel], None] | None = None

    def learn(self, graph: Graph, validation: Sequence[Fact]) -> Learned:
        """Return rules for every relation, chosen and calibrated on the validation facts.

        Without any, a trial run on most of the graph is validated on the rest.
        """
        settings = [*_SETTINGS]
        if graph.clusters:
            settings += [setting._replace(clusters=1.0) for setting in _SETTINGS]
        if validation:
            wider = graph.widened(entities_of(validation))
            setting, fits = self._run(wider, wider.encode(validation), settings)
            trial = fits
        elif len(graph.facts) >= _FACTS_TO_HOLD_OUT_FROM:
            early = replace(self, deadline=self.deadline.share(0.5))
            setting, trial = early._run(*_hold_out(graph, self.seed), settings)
            _, fits = replace(self, checkpoint=None)._run(graph, no_rows(3), [setting])
        else:
            setting, fits = self._run(graph, no_rows(3), [_UNVALIDATED])
            trial = fits
        evaluation = Evaluation.pooled(fit.evaluation for fit in trial)
        complete = not any(fit.hurried for fit in (*trial, *fits))
        return Learned(_calibrated(graph, fits, evaluation), setting, evaluation, complete)

    def _run(
        self, graph: Graph, held_out: Rows, settings: Sequence[Setting]
    ) -> tuple[Setting, list[Fit]]:
        """Return the setting that predicts the held-out facts best, and each relation's fit."""
        largest_first = np.argsort(-np.bincount(graph.facts.rows[:, 0]), kind="stable").tolist()
        common = settings, self.max_length, self.seed, self.deadline
        tasks = [Task(graph, r, pairs_of(held_out, r), *common) for r in largest_first]
        by_setting = list(zip(*self._train("learning rules", tasks), strict=True))
        evaluations = [Evaluation.pooled(fit.evaluation for fit in fits) for fits in by_setting]
        best = int(np.argmax([_merit(evaluation) for evaluation in evaluations]))
        tasks = [task._replace(settings=[settings[best]]) for task in tasks]
        fits = replace(self, checkpoint=None)._shortened(tasks, list(by_setting[best]))
        return settings[best], fits

    def _shortened(self, tasks: Sequence[Task], fits: list[Fit]) -> list[Fit]:
        """Drop the least important rules and refit the others, by stages, down to `size`."""
        while self.size is not None:
            importance = np.concatenate([fit.importance for fit in fits])
            count = len(importance) - len(fits)
            if count <= self.size:
                break
            target = self.size if self.deadline.expired else max(self.size, count // _SHRINK_FACTOR)
            places = np.argsort(-importance, kind="stable").argsort()
            ends = np.cumsum([len(fit.importance) for fit in fits])
            masks = np.split(places < len(fits) + target, ends[:-1])
            refits = [
                task._replace(candidates=fit.candidates.select(kept))
                for task, fit, kept in zip(tasks, fits, masks, strict=True)
            ]
            fits = [fit for (fit,) in self._train(f"refitting {target:,} rules", refits)]
        return fits

    def _train(self, title: str, tasks: Sequence[Task]) -> list[list[Fit]]:
        done: list[list[Fit]] = []
        due = time.monotonic() + _CHECKPOINT_SECONDS
        with Progress(title, len(tasks)) as progress:
            for fits in self.workers.map(train, tasks):
                done.append(fits)
                progress.advance()
                if self.checkpoint and (started := time.monotonic()) > due:
                    so_far = [fits[0] for fits in done]
                    evaluation = Evaluation.pooled(fit.evaluation for fit in so_far)
                    self.checkpoint(_calibrated(tasks[0].graph, so_far, evaluation))
                    # Saving a large model must not take more than a tenth of the time.
                    due = started + _CHECKPOINT_SECONDS + 10 * (time.monotonic() - started)
        return done


def _merit(evaluation: Evaluation) -> float:
    """Return the mean reciprocal rank, with a little of the log loss to settle near ties."""
    if not len(evaluation.ranks):
        return 0.0
    return evaluation.mrr - 0.1 * evaluation.recalibration().loss / len(evaluation.ranks)


def _hold_out(graph: Graph, seed: int) -> tuple[Graph, Rows]:
    """Return the graph without a random share of its facts, and those. No relation is emptied."""
    facts = graph.facts.rows
    held = np.random.default_rng(seed).random(len(facts)) < _HELD_OUT_SHARE
    held[np.unique(facts[:, 0], return_index=True)[1]] = False
    return replace(graph, facts=Relation(facts[~held])), facts[held]


def _calibrated(graph: Graph, fits: Sequence[Fit], evaluation: Evaluation) -> RuleModel:
    slope, shift, _ = evaluation.recalibration()
    rule_sets = sorted((fit.rules for fit in fits), key=lambda rules: rules.relation)
    return RuleModel(
        graph, [each.weighted(slope * each.weights + shift * each.is_base) for each in rule_sets]
    )
