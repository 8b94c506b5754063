"""Bounds on theories, and every clause within them. No types narrow it: a proof may assume none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import comb
from typing import NamedTuple

from intension.facts.joins import EQUALS, variables_of
from intension.logic.clauses import Clause, Literal, variable_named
from intension.logic.terms import Predicate, Struct, Term, Var
from intension.theories.forms import canonical, fresh_predicates
from intension.theories.problem import Problem

__all__ = ["Space"]

_VARIABLES = 3


class Space(NamedTuple):
    """The theories of a problem whose rules have at most `body` literals, and no constants.

    They may use `\\=` if `unequal`, and an invented class, whose members are listed, if `latent`.
    """

    problem: Problem
    body: int
    unequal: bool = False
    latent: bool = False

    @property
    def variables(self) -> int:
        return min(_VARIABLES, self.problem.max_vars)

    @property
    def classes(self) -> list[Predicate]:
        return [next(fresh_predicates("class", 1, self.problem.predicates))] * self.latent

    @property
    def most_clauses(self) -> int | None:
        """The grammar prior's cost for each number of clauses has to be tabulated."""
        return len(self.problem.positives) + 2 if self.problem.prior == "grammar" else None

    @property
    def size(self) -> int:
        """About how many rules there are, without listing them."""
        literals = len(self._literals())
        bodies = sum(comb(literals, length) for length in range(1, self.body + 1))
        return bodies * len(self._heads())

    def describe(self) -> str:
        parts = [f"at most {self.most_clauses} clauses"] * (self.most_clauses is not None)
        if not self.body:
            return " and ".join([*parts, "no clause that has a body"])
        banned = "no constants" if self.unequal else r"no constants and no \="
        invented = "at most one invented predicate, a class of listed objects"
        variables = f"{self.variables} variable{'s' * (self.variables > 1)}"
        literals = f"{self.body} body literal{'s' * (self.body > 1)}"
        parts += [
            f"at most {variables} and {literals} a rule",
            f"{banned} in rules",
            "and " + (invented if self.latent else "no invented predicate"),
        ]
        return ", ".join(parts)

    def holds(self, theory: Sequence[Clause]) -> bool:
        """Return whether a theory is within the bounds."""
        rules = [clause for clause in theory if clause.body]
        atoms = [atom for rule in rules for atom in (rule.head, *(a for a, _ in rule.body))]
        invented = {clause.head.predicate for clause in theory} - self.problem.predicates
        return (
            len(theory) <= (self.most_clauses or len(theory))
            and all(len(rule.body) <= self.body for rule in rules)
            and all(len(rule.variables()) <= self.variables for rule in rules)
            and all(rule.head.predicate not in invented for rule in rules)
            and all(isinstance(arg, Var) for atom in atoms for arg in atom.args)
            and (self.unequal or all(atom.predicate != EQUALS for atom in atoms))
            and [predicate.arity for predicate in invented] in ([], [1] * self.latent)
        )

    def clauses(self) -> list[Clause]:
        problem = self.problem
        bare = [head for p in problem.observed for head in _patterns(p, problem.constants)]
        found = [Clause(head) for head in bare]
        if problem.prior != "grammar":
            found += [Clause(head, exception=True) for head in bare]
        found += [Clause(Struct(p.name, (c,))) for p in self.classes for c in problem.constants]
        return [*found, *dict.fromkeys(map(canonical, self._rules()))]

    def _rules(self) -> Iterator[Clause]:
        literals = self._literals()
        for head, length in product(self._heads(), range(1, self.body + 1)):
            usable = [
                literal
                for literal in literals
                if literal.atom != head
                and not (literal.negated and literal.atom.predicate == head.predicate)
            ]
            for body in combinations(usable, length):
                if not _has_idle_inequality(rule := Clause(head, body)):
                    yield rule

    def _heads(self) -> list[Struct]:
        heads = (head for p in self.problem.observed for head in _patterns(p, ()))
        return [head for head in heads if len(variables_of(head)) <= self.variables]

    def _literals(self) -> list[Literal]:
        names = [variable_named(number) for number in range(self.variables)]
        atoms = [
            Struct(predicate.name, args)
            for predicate in (*sorted(self.problem.predicates), *self.classes)
            for args in product(names, repeat=predicate.arity)
        ]
        tests = [Struct(EQUALS.name, pair) for pair in combinations(names, 2)] * self.unequal
        return [*map(Literal, atoms), *(Literal(atom, negated=True) for atom in (*atoms, *tests))]


def _patterns(predicate: Predicate, constants: Sequence[Term]) -> list[Struct]:
    """Return a predicate's atoms over these constants and any variables, up to renaming."""
    found: list[tuple[Term, ...]] = [()]
    for _ in range(predicate.arity):
        found = [
            (*args, last)
            for args in found
            for count in [len(variables_of(Struct(predicate.name, args)))]
            for last in (*map(variable_named, range(count + 1)), *constants)
        ]
    return [Struct(predicate.name, args) for args in found]


def _has_idle_inequality(rule: Clause) -> bool:
    """Return whether a `\\=` has a variable of its own, which makes it always false."""
    atoms = [rule.head, *(atom for atom, _ in rule.body)]
    uses = Counter(name for atom in atoms for name in variables_of(atom))
    tests = (atom for atom in atoms if atom.predicate == EQUALS)
    return any(uses[name] == 1 for name in variables_of(*tests))
