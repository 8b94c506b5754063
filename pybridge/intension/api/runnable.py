"""Lets queries about the actual world use any law that `ask` reads."""

from intension.files.theory_model import SavedTheory, constants_of
from intension.logic.clauses import Hypothesis
from intension.modal.actual import beyond_joins, flattened

__all__ = ["runnable"]


def runnable(theory: SavedTheory) -> SavedTheory:
    """Return a theory that joins can compute, and that makes the same facts true."""
    programs = [(*each.clauses, *theory.background) for each in theory.hypotheses]
    rich = {law for program in programs for law in beyond_joins(program)}
    if theory.domain is None or not rich:
        return theory
    # The `count` of an aggregate, or the `parent` of a chain, is no object.
    plain = (clause for program in programs for clause in program if clause not in rich)
    spurious = set(constants_of(rich)).difference(constants_of(plain))
    objects = tuple(each for each in theory.domain if each not in spurious)
    hypotheses = (
        Hypothesis(flattened(program, objects), each.probability)
        for program, each in zip(programs, theory.hypotheses, strict=True)
    )
    observed = (*theory.observed, *(law.head.predicate for law in rich))
    return SavedTheory(tuple(hypotheses), domain=objects, observed=observed)
