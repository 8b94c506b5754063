"""Top-down refinement: a law that derives too much gains the literal that best holds it back."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from intension.clauses.refine import Refiner
from intension.clauses.specialise import specialise
from intension.errors import LimitError
from intension.logic.clauses import Clause
from intension.theories.unlabelled.evidence import Evidence, Trial, some_of

__all__ = ["refinements"]

_POSITIVES_TRIED = 128
_CHILDREN = 3


def refinements(
    refiner: Refiner, evidence: Evidence, seeds: Sequence[Trial], width: int, depth: int
) -> Iterator[Trial]:
    """Yield the laws met by a beam of this width, which refines the seeds `depth` times."""
    seen = {trial.law for trial in seeds}
    for _ in range(depth):
        parents = [t for t in seeds if len(t.wrong) and len(t.law.body) < refiner.language.max_body]
        parents.sort(key=lambda trial: -_promise(trial, evidence))
        seeds = []
        for parent in parents[:width]:
            for child in evidence.try_all(_best_children(refiner, evidence, parent)):
                if child.law not in seen:
                    seen.add(child.law)
                    seeds.append(child)
                    yield child
        width = max(2 * width // 3, 2)


def _promise(trial: Trial, evidence: Evidence) -> float:
    """Favour laws that derive many facts, are short and are not far from right."""
    right = float(trial.covers.sum()) * evidence.scale
    return float(right * (right / (right + trial.errors)) ** 0.25 / (2 + len(trial.law.body)))


def _best_children(refiner: Refiner, evidence: Evidence, parent: Trial) -> Iterator[Clause]:
    """Yield the specialisations that gain most information, each by another kind of literal."""
    positives = some_of(evidence.rows[parent.covers], _POSITIVES_TRIED, evidence.rng)
    if len(positives) < 2:
        return
    try:
        found = specialise(refiner, parent.law, np.concatenate([positives, parent.wrong]))
    except LimitError:
        return
    right = float(parent.covers.sum()) * evidence.scale
    kept, erring = np.hsplit(found.covered, [len(positives)])
    gains = _gains(right, parent.errors, kept.mean(axis=1), erring.mean(axis=1))
    gains[kept.sum(axis=1) < 2] = 0
    # A literal on the head's own table can hold of each fact by that very fact.
    used = {(evidence.predicate, False), (evidence.predicate, True)}
    for number in (-gains).argsort(kind="stable").tolist():
        if gains[number] <= 0 or len(used) >= 2 + _CHILDREN:
            return
        if (kind := found.kind(number)) not in used:
            used.add(kind)
            yield found.clause(number)


def _gains(
    right: float, wrong: float, kept: NDArray[np.float64], erring: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return FOIL's gain for literals that keep these shares of the right and wrong facts."""
    after = np.maximum(kept * right, 1e-9)
    precision = after / (after + erring * wrong)
    gains: NDArray[np.float64] = (kept * np.log2(precision * (right + wrong) / right)).round(9)
    return gains
