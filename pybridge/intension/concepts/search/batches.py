"""Applies a grammar's productions to thousands of formulas at once.

A batch holds the truth of many formulas of one nonterminal, with shape (words, slots of X, slots of
Y, ..., formulas). That is the evaluator's layout transposed: with a few dozen worlds its innermost
axis is a single word, and numpy is only quick when the innermost axis is long.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Domain, Worlds
from intension.concepts.evaluate import Bits, Evaluator
from intension.concepts.formula import Count, Quantify, Variable, walk
from intension.concepts.language.grammar import Grammar, Production
from intension.errors import InputError

__all__ = ["Batches", "Signatures", "bound_objects", "instances", "signatures"]

type Signatures = NDArray[np.uint64]


class Batches:
    """Evaluates the productions of one grammar on one set of worlds."""

    def __init__(self, grammar: Grammar, domain: Domain, worlds: Worlds) -> None:
        self.grammar = grammar
        self.evaluator = Evaluator(domain, worlds)
        present = self.evaluator.present
        variables = {each for scope in grammar.scopes.values() for each in scope}
        if any(variable.sort != "object" for variable in variables):
            cause = f"a nonterminal of `{grammar.name}` takes a dimension that a quantifier binds"
            raise InputError(cause, mend="keep that quantifier and its body in one production")
        variables.update(*map(bound_objects, grammar.productions))
        axes = 1 + max((variable.index for variable in variables), default=0)
        #: For each nonterminal, a batch of one: where each of its variables is on an object.
        self.occupied: dict[str, Bits] = {}
        for nonterminal, scope in grammar.scopes.items():
            mask = np.full((1,) * (axes + 1) + present.shape[1:], ~np.uint64(0))
            for variable in scope:
                mask = mask & self.evaluator.along(variable, present)
            self.occupied[nonterminal] = np.ascontiguousarray(mask.T)

    def apply(self, production: Production, children: Sequence[Bits]) -> Bits:
        """The batch that a production makes of its children's. A batch of one pairs with any."""
        truth = self.evaluator.truth(production.template, [child.T for child in children])
        occupied = self.occupied[production.nonterminal]
        return np.asarray(
            truth.reshape((1,) * (occupied.ndim - truth.ndim) + truth.shape).T & occupied
        )

    def empty(self, nonterminal: str, formulas: int) -> Bits:
        return np.empty((*self.occupied[nonterminal].shape[:-1], formulas), np.uint64)

    def work(self, production: Production) -> int:
        """Roughly how many words it takes to apply a production once."""
        widest = max(
            self.occupied[name].size for name in (production.nonterminal, *production.children)
        )
        quantified = self.evaluator.width ** len(bound_objects(production))
        return int(max(widest, self.occupied[production.nonterminal].size * quantified))


def bound_objects(production: Production) -> set[Variable]:
    """The object variables that a production's own quantifiers and counts bind."""
    bound: set[Variable] = set()
    for node in walk(production.template):
        if isinstance(node, Quantify | Count):
            bound.update([node.variable] if isinstance(node, Quantify) else node.variables)
    return {variable for variable in bound if variable.sort == "object"}


def instances(rules: Bits) -> Bits:
    """A batch of whole rules, whose only variable is X, with shape (words, slots, rules)."""
    return rules.reshape(*rules.shape[:2], rules.shape[-1])


def signatures(batch: Bits) -> Signatures:
    """A 64-bit hash of each formula's truth, by which formulas that behave alike are merged."""
    words = batch.reshape(math.prod(batch.shape[:-1]), batch.shape[-1])
    mixed = words >> np.uint64(32)
    mixed ^= words
    mixed *= _multipliers(len(words))
    return np.asarray(mixed.sum(axis=0))


@cache
def _multipliers(count: int) -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=(count, 1), dtype=np.uint64) | np.uint64(1)
