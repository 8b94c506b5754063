"""How well a theory labels examples that it was not learned from."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from intension.clauses.background import Background
from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.logic.terms import Struct
from intension.runtime.deadline import Deadline
from intension.theories.learn import learn
from intension.theories.problem import Problem
from intension.theories.scoring import Scorer
from intension.theories.search import Effort

__all__ = ["Confusion", "HeldOut", "confusion", "cross_validate", "random_folds"]


class Confusion(NamedTuple):
    """Positives that follow and that do not, then negatives that follow and that do not."""

    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int

    @property
    def accuracy(self) -> float:
        return (self.true_positives + self.true_negatives) / max(sum(self), 1)

    @staticmethod
    def total(parts: Sequence["Confusion"]) -> "Confusion":
        return Confusion(*map(sum, zip(*parts, strict=True)))


class HeldOut(NamedTuple):
    """Labelled examples, and any facts about them that the background lacks."""

    positives: Sequence[Struct]
    negatives: Sequence[Struct]
    facts: Sequence[Struct] = ()


def confusion(problem: Problem, clauses: Sequence[Clause], held_out: HeldOut) -> Confusion:
    """Return how a theory labels some examples, given a problem's background."""
    positives, negatives, facts = map(tuple, held_out)
    if isinstance(prover := problem.prover, Background):
        prover = replace(prover, facts=[*prover.facts, *facts]) if facts else prover
        follows = prover(clauses, positives + negatives)
    else:
        background = (*problem.background, *map(Clause, facts))
        wider = Problem(positives, negatives, background, new=problem.constants)
        follows = list(map(Scorer(wider).model(clauses).holds, positives + negatives))
    right, wrong = sum(follows[: len(positives)]), sum(follows[len(positives) :])
    return Confusion(right, len(positives) - right, wrong, len(negatives) - wrong)


def random_folds(problem: Problem, count: int, seed: int) -> dict[Struct, int]:
    """Deal the examples into folds, each with its share of positives.

    Where heads differ only in a class, all that is said of one object stays in one fold.
    """
    classes = problem.language and all(len(head.slots) == 1 for head in problem.language.heads)
    groups: dict[object, list[Struct]] = {}
    for fact in problem.positives + problem.negatives:
        groups.setdefault(fact.args[0] if classes else fact, []).append(fact)
    if not 2 <= count <= len(groups):
        raise InputError(f"the number of folds must lie between 2 and {len(groups)}, not {count}")
    order, true = list(groups.values()), set(problem.positives)
    random.Random(seed).shuffle(order)
    order.sort(key=lambda facts: (facts[0] in true, repr(facts[0].args[1:]) if classes else ""))
    return {fact: place % count for place, facts in enumerate(order) for fact in facts}


class _Fold(NamedTuple):
    problem: Problem
    held_out: HeldOut
    deadline: Deadline
    seconds: float | None
    seed: int
    patience: float


def cross_validate(
    problem: Problem, folds: Mapping[Struct, int], effort: Effort
) -> list[Confusion]:
    """Return for each fold how it is labelled by the best theory of the others."""
    numbers = sorted(set(folds.values()))
    rounds = -(-len(numbers) // effort.workers.jobs)
    seconds = None if effort.deadline.timeout is None else 0.9 * effort.deadline.remaining / rounds
    tasks = []
    for number in numbers:
        labelled = problem.positives, problem.negatives
        kept = [tuple(fact for fact in facts if folds[fact] != number) for facts in labelled]
        held = [tuple(fact for fact in facts if folds[fact] == number) for facts in labelled]
        if not kept[0]:
            raise InputError("one fold holds all the positive examples", mend="use fewer folds")
        training = replace(problem, positives=kept[0], negatives=kept[1])
        tasks.append(
            _Fold(training, HeldOut(*held), effort.deadline, seconds, effort.seed, effort.patience)
        )
    results = []
    for result in effort.workers.map(_validate, tasks):
        results.append(result)
        effort.report(f"fold {len(results)} of {len(tasks)}")
    return results


def _validate(fold: _Fold) -> Confusion:
    deadline = fold.deadline
    if fold.seconds is not None or deadline.expired:
        deadline = Deadline(min(fold.seconds or 0, deadline.remaining))
    learned = learn(Scorer(fold.problem), Effort(deadline, fold.seed, patience=fold.patience))
    return confusion(fold.problem, learned.theories[0].clauses, fold.held_out)
