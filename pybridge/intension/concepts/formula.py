"""The core language that every concept rule and grammar production is reduced to.

It is first-order logic with counting over one world. A rule is a formula whose only free variable
is `X`, the object being labelled. The engines interpret these few nodes, so none of them knows any
template or language.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal

__all__ = [
    "CONNECTIVES",
    "MIRRORED",
    "Compare",
    "Constant",
    "Count",
    "Formula",
    "Hole",
    "Join",
    "Not",
    "Quantifier",
    "Quantify",
    "Sort",
    "Term",
    "Truth",
    "Value",
    "Variable",
    "X",
    "conjunction",
    "fill",
    "free_variables",
    "holes",
    "operands",
    "parts",
    "restriction",
    "rewrite",
    "walk",
]

type Constant = int | float | str
type Quantifier = Literal["exists", "forall"]
type Sort = Literal["object", "dimension", "ordered", "value"]

#: Truth tables, indexed by `2 * left + right`.
CONNECTIVES = {
    "and": (False, False, False, True),
    "or": (False, True, True, True),
    "xor": (False, True, True, False),
    "iff": (True, False, False, True),
    "implies": (True, True, False, True),
}
#: Each comparison operator, with the one that says the same of its terms the other way round.
MIRRORED = {"=": "=", "\\=": "\\=", "<": ">", ">": "<", "=<": ">=", ">=": "=<"}


@dataclass(frozen=True, slots=True)
class Variable:
    """Ranges over a world's objects, or a domain's dimensions, ordered dimensions or values."""

    index: int
    sort: Sort = "object"


@dataclass(frozen=True, slots=True)
class Value:
    """The value that an object has on a dimension."""

    object: Variable
    dimension: Variable | str


@dataclass(frozen=True, slots=True)
class Count:
    """The number of ways to bind the variables that make the body true."""

    variables: tuple[Variable, ...]
    body: Formula


@dataclass(frozen=True, slots=True)
class Truth:
    """True or false in every world."""

    value: bool


@dataclass(frozen=True, slots=True)
class Compare:
    """A comparison, spelt as in Prolog. Between object variables it tests identity."""

    operator: str
    left: Term
    right: Term


@dataclass(frozen=True, slots=True)
class Not:
    """Negation."""

    body: Formula


@dataclass(frozen=True, slots=True)
class Join:
    """Two formulas under one of the `CONNECTIVES`."""

    connective: str
    left: Formula
    right: Formula


@dataclass(frozen=True, slots=True)
class Quantify:
    """A quantifier over everything of its variable's sort. It may shadow an outer variable."""

    quantifier: Quantifier
    variable: Variable
    body: Formula


@dataclass(frozen=True, slots=True)
class Hole:
    """In a production: any formula that the nonterminal derives."""

    nonterminal: str


type Term = Constant | Variable | Value | Count
type Formula = Truth | Compare | Not | Join | Quantify | Hole
type Node = Formula | Term

X = Variable(0)


def conjunction(conjuncts: Iterable[Formula]) -> Formula:
    """The formula that holds where all of the given ones do."""
    *earlier, last = list(conjuncts) or [Truth(True)]
    return reduce(lambda right, left: Join("and", left, right), reversed(earlier), last)


def operands(formula: Formula, connective: str) -> list[Formula]:
    """The members of a chain of one connective: [a, b, c] for a ∧ (b ∧ c)."""
    if isinstance(formula, Join) and formula.connective == connective:
        return operands(formula.left, connective) + operands(formula.right, connective)
    return [formula]


def restriction(
    variable: Variable, body: Formula, connective: str
) -> tuple[list[Variable], Formula | None]:
    """Splits a quantifier's body into the objects its variable must differ from, and the rest.

    `connective` is what joins the two: `implies` under "for all", and otherwise `and`.
    """

    def excluded(test: Formula) -> Variable | None:
        match test:
            case Compare("\\=", left, Variable(_, "object") as right) if left == variable:
                return right
        return None

    conclusion: Formula | None = None
    if connective == "implies":
        if not (isinstance(body, Join) and body.connective == "implies"):
            return [], body
        conclusion = body.right
        body = body.left
    tests = operands(body, "and")
    others = [other for test in tests if (other := excluded(test))]
    rest = [test for test in tests if not excluded(test)]
    if not rest:
        return others, conclusion
    return others, Join("implies", conjunction(rest), conclusion) if conclusion else conjunction(
        rest
    )


def parts(node: Node) -> tuple[Node, ...]:
    """The formulas and terms directly inside a node, left to right, binders aside."""
    match node:
        case Compare(_, left, right) | Join(_, left, right) | Value(left, right):
            return left, right
        case Not(body) | Quantify(_, _, body) | Count(_, body):
            return (body,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """A node and everything inside it, in reading order."""
    yield node
    for part in parts(node):
        yield from walk(part)


def free_variables(node: Node) -> frozenset[Variable]:
    """The variables that no quantifier or count inside the node binds."""
    inner = frozenset[Variable]().union(*map(free_variables, parts(node)))
    match node:
        case Variable():
            return frozenset([node])
        case Quantify(_, variable, _):
            return inner - {variable}
        case Count(variables, _):
            return inner.difference(variables)
    return inner


def rewrite(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """The formula with `change` applied to each subformula, innermost and leftmost first."""

    def term(node: Term) -> Term:
        if isinstance(node, Count):
            return Count(node.variables, rewrite(node.body, change))
        return node

    match formula:
        case Compare(operator, left, right):
            formula = Compare(operator, term(left), term(right))
        case Not(body):
            formula = Not(rewrite(body, change))
        case Join(connective, first, second):
            formula = Join(connective, rewrite(first, change), rewrite(second, change))
        case Quantify(quantifier, variable, body):
            formula = Quantify(quantifier, variable, rewrite(body, change))
    return change(formula)


def holes(template: Formula) -> list[Hole]:
    """The holes of a production, left to right."""
    return [node for node in walk(template) if isinstance(node, Hole)]


def fill(template: Formula, children: Sequence[Formula]) -> Formula:
    """The template with its holes replaced by the children, left to right."""
    waiting = iter(children)
    return rewrite(template, lambda node: next(waiting) if isinstance(node, Hole) else node)
