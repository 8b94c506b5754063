"""Learned concepts and rules written by hand, at the REPL. They are run in one current world."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Worlds
from intension.concepts.evaluate import Evaluator
from intension.concepts.formula import Formula, Join
from intension.concepts.language.clause_form import as_clause
from intension.concepts.language.rules import rule_formula
from intension.concepts.language.wording import rule_text
from intension.display.blocks import format_probability
from intension.errors import InputError
from intension.files.concept_model import save_concept_model
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.printer import format_clause, format_clauses, format_term
from intension.logic.terms import Predicate, Struct, Term, struct
from intension.modal.beliefs import (
    DECLARATION,
    Beliefs,
    ConceptBeliefs,
    about_concept_worlds,
    called_in,
)
from intension.modal.language.program import OBJECT, OTHER, VALUE
from intension.runtime.paths import FilePath
from intension.toplevel.subject import Subject, check_laws

__all__ = ["ConceptSubject"]


class ConceptSubject(Subject):
    def __init__(self, beliefs: ConceptBeliefs, world: Worlds | None = None) -> None:
        self._beliefs = beliefs
        self._domain = beliefs.universe.domain
        self._world = world
        self._objects: list[Term] = (
            [] if world is None else [f"o{n + 1}" for n in range(len(world))]
        )

    @property
    def predicates(self) -> frozenset[Predicate]:
        return frozenset(
            {OBJECT, OTHER, VALUE, *(p for p in self._beliefs.predicates if p.arity == 1)}
        )

    def beliefs(self) -> Beliefs:
        return self._beliefs

    def hypotheses(self) -> Iterator[Hypothesis]:
        if self._beliefs.model is None:
            yield Hypothesis(self._beliefs.rules)
        for name in self._learned():
            yield from self._posterior(name)

    def ranking(self, count: int) -> Iterator[str]:
        for name in self._learned():
            for (rule,), probability in islice(self._posterior(name), count):
                yield f"{format_probability(probability):9}{format_clause(rule)}"

    def listing(self) -> Iterable[str]:
        return format_clauses(self._program())

    def chances(self, goal: Struct) -> Iterable[tuple[Struct, float]]:
        if (model := self._beliefs.model) and goal.predicate in self._beliefs.theory.varying:
            chances = model.predict(goal.name, self._current())[0].tolist()
        elif self._beliefs.model is None:
            chances = self._labels(self._formula(goal)).astype(float).tolist()
        else:
            raise InputError(f"{goal.predicate} is no learned concept", mend="call it instead")
        return [(struct(goal.name, o), p) for o, p in zip(self._objects, chances, strict=True)]

    def solutions(self, goal: Struct) -> Iterable[Struct]:
        objects = zip(self._objects, self._domain.decode(self._current()[0]), strict=True)
        if goal.predicate == VALUE:
            return [struct(VALUE.name, o, *pair) for o, row in objects for pair in row.items()]
        if goal.predicate == OBJECT:
            return [struct(OBJECT.name, each) for each in self._objects]
        if goal.predicate == OTHER:
            return [Struct(OTHER.name, pair) for pair in permutations(self._objects, 2)]
        labels = zip(self._objects, self._labels(self._formula(goal)), strict=True)
        return [struct(goal.name, each) for each, label in labels if label]

    def explain(self, fact: Struct) -> Iterator[str]:
        rule, world = self._formula(fact), self._current()
        if fact.args[0] not in self._objects:
            raise InputError(f"{format_term(fact.args[0])} is no object of the current world")
        slot = self._objects.index(fact.args[0])
        yield f"{format_term(fact)} is {'true' if self._labels(rule)[slot] else 'false'}:"
        for part in _conjuncts(rule):
            yield f"  {'holds' if self._labels(part)[slot] else 'fails'}  {rule_text(part)}"
        for each, values in zip(self._objects, self._domain.decode(world[0]), strict=True):
            yield f"  % {each}: {', '.join(f'{name} = {value}' for name, value in values.items())}"

    def save(self, path: FilePath) -> None:
        if self._beliefs.model is None:
            cause = "nothing was learned, so there is no model to save"
            raise InputError(cause, mend="copy your rules from laws/0 into a file")
        save_concept_model(self._beliefs.model, path, self._beliefs.rules)

    def is_extended_by(self, clauses: Sequence[Clause]) -> bool:
        called = called_in(clauses) - {clause.head.predicate for clause in clauses}
        declares = any(clause.head.predicate == DECLARATION for clause in clauses)
        related = about_concept_worlds(clauses) or bool(called & self._beliefs.predicates)
        return related and not declares

    def add(self, clauses: Sequence[Clause]) -> None:
        edited = replace(self._beliefs, rules=(*self._beliefs.rules, *clauses))
        check_laws(edited)
        self._beliefs = edited

    def retract(self, clause: Clause) -> bool:
        rules = self._beliefs.rules
        kept = tuple(rule for rule in rules if rule.renamed() != clause.renamed())
        self._beliefs = replace(self._beliefs, rules=kept)
        return kept != rules

    def enter(self, facts: Sequence[Term]) -> None:
        given: dict[Term, dict[Term, Term]] = {}
        for fact in facts:
            match fact:
                case Struct(VALUE.name, (each, dimension, value)):
                    given.setdefault(each, {})[dimension] = value
        if not 1 <= len(given) <= (most := self._beliefs.universe.max_size):
            raise InputError(f"expected value(Object, Dimension, Value) for 1 to {most} objects")
        codes = [self._codes(each, values) for each, values in given.items()]
        self._objects, self._world = list(given), np.array(codes, dtype=np.int16)

    def _codes(self, name: Term, values: dict[Term, Term]) -> list[int]:
        codes = []
        for dimension in self._domain.dimensions:
            if (value := values.get(dimension.name)) not in dimension.values:
                raise InputError(f"{format_term(name)} needs a value for {dimension}")
            codes.append(dimension.values.index(value))
        return codes

    def _current(self) -> Worlds:
        if self._world is None:
            raise InputError("there is no current world", mend="choose one with use_world/1")
        return self._world[None]

    def _program(self) -> list[Clause]:
        """Return each learned concept's best rule, and the rules written by hand."""
        best = [next(self._posterior(name)).clauses[0] for name in self._learned()]
        return [*best, *self._beliefs.rules]

    def _learned(self) -> list[str]:
        """Return the learned concepts that no rule written by hand replaces."""
        return sorted(name for name, _ in self._beliefs.theory.varying)

    def _posterior(self, name: str) -> Iterator[Hypothesis]:
        if model := self._beliefs.model:
            posterior = model.posteriors[name]
            for rule, mass in zip(posterior.rules, posterior.probability.tolist(), strict=True):
                yield Hypothesis((as_clause(name, model.space.formula(rule), self._domain),), mass)

    def _formula(self, goal: Struct) -> Formula:
        if len(goal.args) != 1:
            raise InputError(f"{goal.predicate} is no concept: a concept has one argument")
        return rule_formula(goal.name, self._program(), self._domain)

    def _labels(self, rule: Formula) -> NDArray[np.bool_]:
        return Evaluator(self._domain, self._current()).labels(rule).ravel()


def _conjuncts(rule: Formula) -> list[Formula]:
    if isinstance(rule, Join) and rule.connective == "and":
        return _conjuncts(rule.left) + _conjuncts(rule.right)
    return [rule]
