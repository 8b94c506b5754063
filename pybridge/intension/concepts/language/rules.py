"""Rules written as Prolog clauses: Prolog reduces them to the core, and can run the result."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Domain
from intension.concepts.formula import CONNECTIVES, Compare, Formula, Value, Variable, walk
from intension.concepts.language.encoding import as_formula, as_term, domain_term
from intension.errors import InputError
from intension.logic import prolog
from intension.logic.clauses import Clause
from intension.logic.terms import Struct, Var, struct

__all__ = ["check_comparisons", "head_formulas", "prolog_labels", "rule_formula"]


def rule_formula(name: str, clauses: Sequence[Clause], domain: Domain) -> Formula:
    """The meaning of the concept `name/1` under the clauses, with the helpers it calls inlined.

    Raises `InputError` for recursion, unknown predicates, and names that the domain lacks.
    """
    return head_formulas([struct(name, Var("X"))], clauses, domain)[0]


def head_formulas(
    heads: Sequence[Struct], clauses: Sequence[Clause], domain: Domain
) -> list[Formula]:
    """The meaning of each head, whose one variable is the object being labelled."""
    encoded = prolog.call(
        "concept_rules",
        "rule_formulas",
        [prolog.encode(head) for head in heads],
        [prolog.encode(clause.to_term()) for clause in clauses],
        prolog.encode(domain_term(domain)),
    )
    formulas = [as_formula(prolog.decode(data)) for data in encoded]
    for formula in formulas:
        check_comparisons(formula, domain)
    return formulas


def prolog_labels(rule: Formula, domain: Domain, world: NDArray[np.int16]) -> list[bool]:
    """Which objects of one world are instances under the rule, as Prolog finds them."""
    labels = prolog.call(
        "concept_world",
        "labels",
        prolog.encode(as_term(rule)),
        prolog.encode(domain_term(domain)),
        [(name, list(map(int, table))) for name, table in CONNECTIVES.items()],
        [list(values.items()) for values in domain.decode(world)],
    )
    return list(map(bool, labels))


def check_comparisons(formula: Formula, domain: Domain) -> None:
    """Raises `InputError` for an order on what has none, or an object compared with a value."""
    for node in walk(formula):
        if not isinstance(node, Compare):
            continue
        sides, orders = (node.left, node.right), node.operator not in ("=", "\\=")
        objects = sum(isinstance(side, Variable) and side.sort == "object" for side in sides)
        if objects == 1 or (objects and orders):
            cause = "an object can only be the same as another object, or differ from it"
            raise InputError(cause, mend="compare its values instead")
        for side in sides:
            name = side.dimension if isinstance(side, Value) else None
            if orders and isinstance(name, str) and not domain[name].ordered:
                cause = f"a rule uses {node.operator} on {name}, whose values have no order"
                raise InputError(cause, mend=f"give one, as in --dimension '{name}=a<b<c'")
