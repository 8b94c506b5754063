"""Tries a statement in given concept worlds, under thousands of choices of rules at once.

A truth value is an array of words, with one bit for each world. It has a leading axis over the
choices wherever it depends on a learned concept.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import and_, or_

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import ABSENT, Domain, Worlds
from intension.concepts.evaluate import Bits, Evaluator
from intension.concepts.space import Space
from intension.facts.bitsets import pack
from intension.logic.terms import Predicate, Term, Var, substitute
from intension.modal.language.arithmetic import evaluate, passes
from intension.modal.language.formulas import (
    All,
    AtLeast,
    Atom,
    Case,
    Count,
    Either,
    Formula,
    Not,
    Some,
    Test,
)
from intension.modal.language.program import OBJECT, OTHER, VALUE, Law
from intension.modal.language.ranges import assignments
from intension.modal.solving.compiler import Compiler

__all__ = ["Screen"]

type _Values = Mapping[Var, Term]


class Screen:
    """Some worlds, with each rule's instances in them."""

    def __init__(self, compiled: Compiler, space: Space, domain: Domain, worlds: Worlds) -> None:
        self._program, self._ranges, self._domain = compiled.program, compiled.ranges, domain
        evaluator = Evaluator(domain, worlds)
        self._objects = compiled.objects[: worlds.shape[1]]
        self._rules = dict(zip(self._objects, space.bits(evaluator).swapaxes(0, 1), strict=True))
        self._present = dict(zip(self._objects, evaluator.present, strict=True))
        self._true: Bits = evaluator.present[0]
        self._false: Bits = np.zeros_like(self._true)
        self._allowed = self._true
        if compiled.program.theory.universe and compiled.program.theory.universe.distinct:
            alike = (worlds[:, :, np.newaxis] == worlds[:, np.newaxis]).all(axis=-1)
            repeats = np.tril(alike, -1).any(axis=-1) & (worlds[:, :, 0] != ABSENT)
            self._allowed = pack(~repeats.any(axis=-1))
        self._values: dict[tuple[Term, ...], Bits] = {
            (name, dimension.name, value): bits
            for place, dimension in enumerate(domain.dimensions)
            for code, value in enumerate(dimension.values)
            for name, bits in zip(
                self._objects, pack(np.equal(worlds[:, :, place].T, code)), strict=True
            )
        }
        self._chosen: Mapping[Predicate, NDArray[np.intp]] = {}
        self._proving: set[Atom] = set()

    def witnessed(
        self, goal: Law, concepts: Sequence[Predicate], choices: NDArray[np.intp]
    ) -> NDArray[np.bool_]:
        """For each choice of rules for the concepts: whether one of the worlds is a witness."""
        self._chosen = dict(zip(concepts, choices.T, strict=True))
        truth = self._truth(goal, goal.body, {})
        for law in self._program.constraints:
            truth = truth & ~self._truth(law, law.body, {})
        return np.broadcast_to((truth & self._allowed).any(axis=-1), len(choices))

    def _truth(self, law: Law, formula: Formula, values: _Values) -> Bits:
        match formula:
            case Atom(predicate, args):
                ground = tuple(values[arg] if isinstance(arg, Var) else arg for arg in args)
                return self._atom(Atom(predicate, ground))
            case Test(goal):
                return self._true if passes(goal, values, self._domain) else self._false
            case Not(body):
                return ~self._truth(law, body, values)
            case All(parts):
                return reduce(and_, (self._truth(law, part, values) for part in parts), self._true)
            case Either(parts):
                return self._any(self._truth(law, part, values) for part in parts)
            case Some(local, body):
                return self._any(self._solutions(law, [(local, body)], values))
            case AtLeast(cases, number):
                return self._at_least(number, list(self._solutions(law, cases, values)))
            case Count(cases, result):
                if not isinstance(total := evaluate(result, values), int):
                    return self._false
                solutions = list(self._solutions(law, cases, values))
                return self._at_least(total, solutions) & ~self._at_least(total + 1, solutions)

    def _solutions(self, law: Law, cases: Iterable[Case], values: _Values) -> Iterator[Bits]:
        for local, body in cases:
            ranges = {each: self._ranges[law][each] for each in local}
            choices = {
                each: [*self._objects * within.objects, *within.constants]
                for each, within in ranges.items()
            }
            for more in assignments(choices):
                there = (self._present.get(value, self._true) for value in more.values())
                yield self._truth(law, body, {**values, **more}) & reduce(and_, there, self._true)

    def _atom(self, atom: Atom) -> Bits:
        predicate, args = atom.predicate, atom.args
        if predicate in self._chosen:
            rules = self._rules.get(args[0])
            return self._false if rules is None else rules.take(self._chosen[predicate], axis=0)
        if predicate in self._program.definitions:
            return self._derived(atom)
        if predicate == VALUE:
            return self._values.get(args, self._false)
        if predicate in (OBJECT, OTHER):
            true = all(arg in self._present for arg in args) and len(set(args)) == len(args)
        else:
            true = args[0] in self._domain.range(predicate.name)
        return self._true if true else self._false

    def _derived(self, atom: Atom) -> Bits:
        if atom in self._proving:
            return self._false  # No atom's shortest proof uses that atom.
        self._proving.add(atom)
        truth = self._false
        for law in self._program.definitions[atom.predicate]:
            pairs = list(zip(law.head.args, atom.args, strict=True))
            values = {term: value for term, value in pairs if isinstance(term, Var)}
            if all(substitute(term, values) == value for term, value in pairs):
                truth = truth | self._truth(law, law.body, values)
        self._proving.remove(atom)
        return truth

    def _any(self, truths: Iterable[Bits]) -> Bits:
        return reduce(or_, truths, self._false)

    def _at_least(self, number: int, truths: Sequence[Bits]) -> Bits:
        if number > len(truths):
            return self._false
        reached = [self._true, *[self._false] * number]
        for truth in truths:
            reached[1:] = [more | (fewer & truth) for fewer, more in pairwise(reached)]
        return reached[-1]
