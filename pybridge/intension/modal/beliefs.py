"""What questions are asked of: rules about concept worlds, or a posterior over relational laws."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from intension.concepts.domain import Universe
from intension.concepts.model import ConceptModel
from intension.errors import InputError
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.reader import Sentence
from intension.logic.terms import ListTerm, Predicate, Struct, Term, is_ground, operands, variables
from intension.modal.language.goals import called_by, respelt
from intension.modal.language.program import (
    DIMENSION,
    IMPOSSIBLE,
    OBJECT,
    ORDERED,
    OTHER,
    VALUE,
    Theory,
)
from intension.modal.language.scopes import scoped_apart

__all__ = [
    "DECLARATION",
    "NEARLY_ALWAYS",
    "Beliefs",
    "ConceptBeliefs",
    "TheoryBeliefs",
    "about_concept_worlds",
    "called_in",
    "clauses_by_hand",
]

#: How sure a probabilistic model must be of something for it to be read as a law.
NEARLY_ALWAYS = 0.9

DECLARATION = Predicate("dimension", 3)
_VARIES = Predicate("varies", 1)


@dataclass(frozen=True)
class ConceptBeliefs:
    """Learned concepts, rules written by hand, or both. The rules may call the concepts."""

    universe: Universe
    model: ConceptModel | None = None
    rules: tuple[Clause, ...] = ()
    #: For error messages: where the rules stand in their file.
    lines: Mapping[Clause, int] = field(default_factory=dict)
    reading: ClassVar[str] = ""

    @cached_property
    def theory(self) -> Theory:
        """The rules. Each learned concept that they do not redefine is left to vary."""
        for clause in self.rules:
            if clause.head.predicate == _VARIES:
                cause = "only the objects' values vary between concept worlds"
                raise InputError(cause, line=self.lines.get(clause), mend="remove varies/1")
        learned = {Predicate(name, 1) for name in (self.model.posteriors if self.model else ())}
        for taken in learned & {OBJECT, DIMENSION, ORDERED}:
            cause = f"a concept is called {taken.name}, which rules use for something else"
            raise InputError(cause, mend="rename it")
        varying = frozenset(learned - {clause.head.predicate for clause in self.rules})
        rules = {
            rule: scoped_apart(Clause.from_term(respelt(rule.to_term(), self.universe.domain)))
            for rule in self.rules
        }
        lines = {rules[rule]: line for rule, line in self.lines.items() if rule in rules}
        return Theory(tuple(rules.values()), varying, self.universe, lines=lines)

    @property
    def predicates(self) -> frozenset[Predicate]:
        return self.theory.own


@dataclass(frozen=True)
class TheoryBeliefs:
    """Rival programs, and the clauses that hold in all: background, `varies/1` and `impossible`."""

    hypotheses: tuple[Hypothesis, ...]
    shared: tuple[Clause, ...] = ()
    #: Predicates that exist even if no clause mentions them.
    known: tuple[Predicate, ...] = ()
    #: Where these laws are one reading of a probabilistic model: that reading, in words.
    reading: str = ""
    essences: Mapping[Term, Clause] = field(default_factory=dict)
    #: For error messages: where the clauses stand in their file.
    lines: Mapping[Clause, int] = field(default_factory=dict)

    @cached_property
    def theories(self) -> list[tuple[Theory, float]]:
        """The theories and their probabilities, best first.

        Hypotheses that differ only about the actual world are one theory.
        """
        total = sum(hypothesis.probability for hypothesis in self.hypotheses)
        if not total > 0:
            raise InputError("there is no hypothesis to ask about")
        merged: dict[Theory, float] = {}
        for clauses, probability in self.hypotheses:
            if probability > 0:
                theory = self._theory((*clauses, *self.shared))
                merged[theory] = merged.get(theory, 0) + probability / total
        return sorted(merged.items(), key=lambda pair: -pair[1])

    @property
    def theory(self) -> Theory:
        """The most probable theory."""
        return self.theories[0][0]

    @cached_property
    def predicates(self) -> frozenset[Predicate]:
        programs = [*(hypothesis.clauses for hypothesis in self.hypotheses), self.shared]
        defined = {clause.head.predicate for clause in set().union(*programs)}
        called = called_in(clause for program in programs for clause in program if clause.body)
        return frozenset(
            {*defined, *self.known, *(called - {OBJECT, OTHER})} - {IMPOSSIBLE, _VARIES}
        )

    def _theory(self, clauses: Sequence[Clause]) -> Theory:
        laws: list[Clause] = []
        facts: list[Clause] = []
        declarations = []
        for clause in clauses:
            if clause.head.predicate == _VARIES:
                declarations.append(clause)
            else:
                (facts if _is_fact(clause) else laws).append(clause)
        varying = frozenset(
            each for clause in declarations for each in _declared(clause, self.lines.get(clause))
        )
        if not declarations:
            listed = {fact.head.predicate for fact in facts if not fact.exception}
            ruled = {law.head.predicate for law in laws if not law.exception}
            varying = self.predicates - (ruled - listed)
        fixed = self.predicates - varying
        laws += [fact for fact in facts if fact.head.predicate in fixed]
        empty = fixed - {clause.head.predicate for clause in laws}
        return Theory(tuple(dict.fromkeys(laws)), varying, None, empty, self.essences, self.lines)


type Beliefs = ConceptBeliefs | TheoryBeliefs


def clauses_by_hand(sentences: Sequence[Sentence]) -> dict[Clause, int]:
    """Return a file's clauses with their lines. Directives are left out, and never run.

    A declaration or constraint in another system's notation is an `InputError`, as it would
    otherwise be lost.
    """
    lines = {each.clause(): each.line for each in sentences if each.directive is None}
    known = {clause.head.predicate for clause in lines} | called_in(lines)
    for clause, line in lines.items():
        if clause.head.predicate == _VARIES:
            known.update(_declared(clause, line))
    denial = "this would rule nothing out", "write it as `impossible :- Body.`"
    for sentence in sentences:
        match sentence.term:
            case Struct(":-", (Struct("varies", (_,)),)):
                raise sentence.error("varies/1 is a fact, not a directive", "remove the `:-`")
            case Struct(":-", ("false" | "fail", _)):
                raise sentence.error(*denial)
            case Struct(":-", (goal,)) if _names_a_variable(goal) and set(called_by(goal)) <= known:
                raise sentence.error(*denial)
    return lines


def about_concept_worlds(clauses: Sequence[Clause]) -> bool:
    """Return whether clauses written by hand speak of objects' values rather than of relations."""
    defined = {clause.head.predicate for clause in clauses}
    undefined = called_in(clauses) - defined
    if _VARIES in defined:
        return False
    if undefined & {VALUE, DIMENSION}:
        return True
    return bool(undefined) and undefined <= {OBJECT, OTHER} and not any(map(_is_fact, clauses))


def called_in(clauses: Iterable[Clause]) -> set[Predicate]:
    """Return the predicates that the clauses' bodies call."""
    return {
        each for clause in set(clauses) for goal in clause.body for each in called_by(goal.atom)
    }


def _declared(clause: Clause, line: int | None) -> list[Predicate]:
    items: list[Term] = []
    for arg in clause.head.args:
        items += arg.items if isinstance(arg, ListTerm) else operands(",", arg)
    predicates = []
    for item in items:
        match item:
            case Struct("/", (str(name), int(arity))) if arity >= 0 and not clause.body:
                predicates.append(Predicate(name, arity))
            case _:
                cause = "expected a fact such as varies(parent/2)"
                raise InputError(cause, line=line)
    return predicates


def _names_a_variable(goal: Term) -> bool:
    return any(not each.name.startswith("_") for each in variables(goal))


def _is_fact(clause: Clause) -> bool:
    return not clause.body and is_ground(clause.head) and clause.head.predicate != IMPOSSIBLE
