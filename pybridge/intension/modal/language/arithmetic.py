"""Decides comparisons between constants. Every range is finite, so clingo gets them as tables."""

import operator
from collections.abc import Callable, Collection, Mapping

from intension.concepts.domain import Domain
from intension.errors import InputError
from intension.logic.printer import format_term
from intension.logic.terms import Struct, Term, Var, subterms, variables

__all__ = ["COMPARISONS", "check_arithmetic", "check_order", "evaluate", "passes"]

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
    "is": operator.eq,
}

_FUNCTIONS: dict[tuple[str, int], Callable[..., float]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("-", 1): operator.neg,
    ("*", 2): operator.mul,
    ("/", 2): operator.truediv,
    ("//", 2): lambda left, right: int(operator.index(left) / operator.index(right)),
    ("mod", 2): lambda left, right: operator.index(left) % operator.index(right),
    ("abs", 1): abs,
    ("min", 2): min,
    ("max", 2): max,
}


def check_arithmetic(comparison: Struct) -> None:
    """Raise `InputError` if a comparison uses a function that is not known."""
    for part in (part for side in comparison.args for part in subterms(side)):
        if isinstance(part, Struct) and part.predicate not in _FUNCTIONS:
            known = " ".join(dict.fromkeys(name for name, _ in _FUNCTIONS))
            raise InputError(f"{part.predicate} is not an arithmetic function", mend=f"use {known}")


def check_order(test: Struct, choices: Mapping[Var, Collection[Term]], domain: Domain) -> None:
    """Raise `InputError` if a comparison needs numbers or an order that its values lack."""

    def only_names(values: Collection[Term]) -> bool:
        return bool(values) and all(isinstance(each, str) for each in values)

    if test.name == "=":
        return
    if computed := [side for side in test.args if isinstance(side, Struct)]:
        if any(only_names(choices[each]) for each in variables(*computed)):
            cause = f"`{format_term(test)}` does arithmetic on names"
            raise InputError(cause, mend="compare them directly, or number the dimension's values")
        return
    sides = [set(choices[side]) if isinstance(side, Var) else {side} for side in test.args]
    scales = [each for each in domain.dimensions if each.ordered]
    shared = any(all(side.intersection(each.values) for side in sides) for each in scales)
    if all(sides) and any(map(only_names, sides)) and not shared:
        known = f"use {' or '.join(map(str, scales))}, or " if scales else ""
        mend = f"{known}declare an order, as in --dimension 'size=small<large'"
        raise InputError(f"`{format_term(test)}` compares values that share no order", mend=mend)


def evaluate(expression: Term, values: Mapping[Var, Term]) -> Term | None:
    """Return an expression's value, or `None` where it has none. A name stands for itself."""
    if not isinstance(expression, Struct):
        return values[expression] if isinstance(expression, Var) else expression
    args = [evaluate(arg, values) for arg in expression.args]
    if not all(isinstance(arg, int | float) for arg in args):
        return None
    try:
        return _FUNCTIONS[expression.predicate](*args)
    except (ArithmeticError, TypeError):
        return None


def passes(test: Struct, values: Mapping[Var, Term], domain: Domain | None) -> bool:
    """Return whether `=` or a comparison holds. Names compare by their dimension's order."""
    if test.name == "=":
        first, second = (values[side] if isinstance(side, Var) else side for side in test.args)
        return first == second
    left, right = (evaluate(side, values) for side in test.args)
    if isinstance(left, int | float) and isinstance(right, int | float):
        return COMPARISONS[test.name](left, right)
    verdicts = {
        scale.name: COMPARISONS[test.name](scale.values.index(left), scale.values.index(right))
        for scale in (domain.dimensions if domain else ())
        if scale.ordered and left in scale.values and right in scale.values
    }
    if len(set(verdicts.values())) > 1:
        cause = f"{' and '.join(verdicts)} put the values {left} and {right} in opposite orders"
        raise InputError(cause, mend="rename the values of one dimension")
    return any(verdicts.values())
