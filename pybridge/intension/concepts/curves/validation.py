"""Cross-validation over concepts: each is predicted by a learner fitted only to other concepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from intension.concepts.curves.fitting import Sample, fit_learner, sample_rules
from intension.concepts.curves.learner import Learner
from intension.concepts.curves.prediction import Curve, predict_curves
from intension.concepts.curves.trials import Trials
from intension.concepts.search.library import Library
from intension.runtime.deadline import Deadline
from intension.runtime.progress import Progress
from intension.runtime.workers import Workers

__all__ = ["Validation", "assign_folds", "cross_validate"]


@dataclass(frozen=True, eq=False)
class Validation:
    """A learner fitted to all the concepts, and how its like does on concepts held out."""

    learner: Learner
    #: Empty if there was only one fold.
    held_out: list[Curve]


def assign_folds(groups: Mapping[str, str], folds: int, seed: int) -> dict[str, int]:
    """A fold for each concept, given each concept's group. A group is never split."""
    names = sorted(set(groups.values()))
    order = np.random.default_rng(seed).permutation(len(names)).tolist()
    fold_of = {name: place % folds for name, place in zip(names, order, strict=True)}
    return {concept: fold_of[group] for concept, group in groups.items()}


def cross_validate(
    library: Library,
    start: Learner,
    sequences: Sequence[Trials],
    folds: Mapping[str, int],
    *,
    fixed: frozenset[str] = frozenset(),
    seed: int = 0,
    workers: Workers,
    deadline: Deadline,
) -> Validation:
    """Fits once to all the sequences, and once more without each fold. Every fit begins at `start`.

    The parameters named in `fixed` keep their starting values.
    """
    numbers = sorted(set(folds.values()))
    # No fold is numbered -1, so the first fit leaves nothing out.
    left_out = [-1, *numbers] if len(numbers) > 1 else [-1]
    with Progress(f"fitting {library.grammar.name}", len(sequences) + len(left_out)) as progress:
        samples: list[Sample] = []
        for number, trials in enumerate(sequences):
            samples.append(sample_rules(library, start, trials, [seed, number]))
            progress.advance()
        training = [[s for s in samples if folds[s.trials.concept] != fold] for fold in left_out]
        fit = partial(fit_learner, library, start, fixed=fixed, deadline=deadline)
        learners = {}
        for fold, learner in zip(left_out, workers.map(fit, training), strict=True):
            learners[fold] = learner
            progress.advance()
    tests = [(learners[folds[each.concept]], each) for each in sequences if len(numbers) > 1]
    curves = predict_curves(library, tests, seed=seed, workers=workers, deadline=deadline)
    return Validation(learners[-1], curves)
