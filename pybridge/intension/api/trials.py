"""What `learn theory` measures besides learning: accuracy on a test file, and across folds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from intension.errors import InputError
from intension.files.labelled_data import read_folds, read_held_out
from intension.files.table import TableSource
from intension.logic.clauses import Clause
from intension.logic.terms import Struct
from intension.runtime.paths import FilePath
from intension.runtime.progress import Progress
from intension.theories.evaluation import (
    Confusion,
    HeldOut,
    confusion,
    cross_validate,
    random_folds,
)
from intension.theories.problem import Problem
from intension.theories.search import Effort

__all__ = ["Trials", "plan_trials"]


class Trials(NamedTuple):
    problem: Problem
    test: HeldOut | None
    folds: Mapping[Struct, int] | None

    def first(self, effort: Effort) -> Effort:
        """Return the effort for learning from all the examples, which leaves each fold its time."""
        rounds = -(-len(set((self.folds or {}).values())) // effort.workers.jobs)
        return replace(effort, deadline=effort.deadline.share(1 / (rounds + 1)))

    def accuracy(self, best: Sequence[Clause], effort: Effort) -> dict[str, Confusion]:
        problem, results = self.problem, {}
        if self.test or self.folds:
            training = HeldOut(problem.positives, problem.negatives)
            results["training"] = confusion(problem, best, training)
        if self.test:
            results["test"] = confusion(problem, best, self.test)
        if self.folds:
            with Progress("cross-validating", len(set(self.folds.values()))) as progress:
                watched = replace(effort, report=lambda stage: progress.advance())
                folds = cross_validate(problem, self.folds, watched)
            results["cross_validation"] = Confusion.total(folds)
        return results


def plan_trials(
    problem: Problem,
    test: FilePath | TableSource | None,
    folds: int | FilePath | None,
    target: str | None,
    seed: int,
) -> Trials:
    """Read the test examples and the folds, so that a fault in either shows before the search."""
    held_out = None if test is None else read_held_out(test, problem, target)
    if folds is None:
        return Trials(problem, held_out, None)
    if problem.likelihood != "labelled":
        raise InputError("cross-validation needs labelled examples", mend="give some negatives")
    if isinstance(folds, int) or str(folds).lstrip("-").isdecimal():
        return Trials(problem, held_out, random_folds(problem, int(str(folds)), seed))
    return Trials(problem, held_out, read_folds(folds, problem))
