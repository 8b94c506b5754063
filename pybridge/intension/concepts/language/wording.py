"""A core formula as people read it: in logic or in English."""

from collections.abc import Mapping

from intension.concepts.formula import (
    MIRRORED,
    Compare,
    Count,
    Formula,
    Join,
    Not,
    Quantify,
    Term,
    Truth,
    Value,
    Variable,
    X,
    free_variables,
    operands,
    restriction,
)

__all__ = ["rule_text", "rule_words"]

type _Names = Mapping[Variable, str]

_LETTERS = {"object": "yzwu", "dimension": "QRS", "ordered": "QRS", "value": "v"}
_SIGNS = {"=": "=", "\\=": "≠", "<": "<", ">": ">", "=<": "≤", ">=": "≥"}
_SYMBOLS = {"and": "∧", "or": "∨", "xor": "⊕", "iff": "↔", "implies": "→"}
_VERBS = {
    "=": "is",
    "\\=": "is not",
    "<": "is below",
    ">": "is above",
    "=<": "is at most",
    ">=": "is at least",
}
_AMOUNTS = {
    "=": "exactly",
    "\\=": "other than",
    "<": "fewer than",
    ">": "more than",
    "=<": "at most",
    ">=": "at least",
}
_COMPARED = {
    "=": "the same {}",
    "\\=": "a different {}",
    "<": "a lower {}",
    ">": "a higher {}",
    "=<": "no higher {}",
    ">=": "no lower {}",
}
_PATTERNS = {
    "xor": "either {} or {}, but not both",
    "iff": "{} if and only if {}",
    "implies": "if {} then {}",
}


def rule_text(rule: Formula) -> str:
    """`size(x) = 1 ∧ (∃y≠x: color(y) = color(x))`"""
    return _logic(rule, {X: "x"})


def rule_words(rule: Formula) -> str:
    """`its size is 1 and some other object has the same color`"""
    return _sentence(rule, {X: "it"})


def _bind(variable: Variable, names: _Names) -> _Names:
    """The names in scope, with a letter for one more variable."""
    letters = _LETTERS[variable.sort]
    candidates = [*letters, *(f"{letters[0]}{number}" for number in range(2, len(names) + 3))]
    return {**names, variable: next(name for name in candidates if name not in names.values())}


def _split(formula: Quantify) -> tuple[list[Variable], Formula | None]:
    connective = "and" if formula.quantifier == "exists" else "implies"
    return restriction(formula.variable, formula.body, connective)


def _chain(formula: Join) -> list[Formula]:
    if formula.connective in ("and", "or"):
        return operands(formula, formula.connective)
    return [formula.left, formula.right]


def _logic(formula: Formula, names: _Names) -> str:
    match formula:
        case Truth(value):
            return "true" if value else "false"
        case Compare(operator, left, right):
            return f"{_logic_term(left, names)} {_SIGNS[operator]} {_logic_term(right, names)}"
        case Not(Compare("=", left, right)):
            return _logic(Compare("\\=", left, right), names)
        case Not(body):
            text = _logic(body, names)
            return f"¬{text}" if isinstance(body, Quantify | Not | Truth) else f"¬({text})"
        case Join(connective):
            return f" {_SYMBOLS[connective]} ".join(
                _logic(part, names)
                if isinstance(_unnegated(part), Compare | Truth)
                else f"({_logic(part, names)})"
                for part in _chain(formula)
            )
        case Quantify(quantifier, variable):
            inner = _bind(variable, names)
            others, rest = _split(formula)
            binder = ("∃" if quantifier == "exists" else "∀") + _binder(variable, others, inner)
            if rest is None:
                return binder
            return f"{binder}{' ' if isinstance(rest, Quantify) else ': '}{_logic(rest, inner)}"
    return f"<{formula.nonterminal}>"


def _binder(variable: Variable, others: list[Variable], names: _Names) -> str:
    excluded = ",".join(names[other] for other in others)
    return f"{names[variable]}≠{excluded}" if others else names[variable]


def _unnegated(formula: Formula) -> Formula:
    return _unnegated(formula.body) if isinstance(formula, Not) else formula


def _logic_term(term: Term, names: _Names) -> str:
    match term:
        case Variable():
            return names[term]
        case Value(variable, dimension):
            return f"{_logic_term(dimension, names)}({names[variable]})"
        case Count((variable,), body):
            inner = _bind(variable, names)
            others, rest = restriction(variable, body, "and")
            condition = f": {_logic(rest, inner)}" if rest else ""
            return f"#{{{_binder(variable, others, inner)}{condition}}}"
        case Count(variables, body):
            for variable in variables:
                names = _bind(variable, names)
            return f"#{{{','.join(names[each] for each in variables)}: {_logic(body, names)}}}"
    return str(term)


def _sentence(formula: Formula, names: _Names) -> str:
    match formula:
        case Truth(value):
            return "always" if value else "never"
        case Compare(operator, Count((variable,), body), int(number)) if variable.sort == "object":
            amount = f"{_AMOUNTS[operator]} {number}"
            return _about(amount, variable, *restriction(variable, body, "and"), names, number != 1)
        case Compare(operator, left, right):
            return f"{_noun(left, names)} {_VERBS[operator]} {_noun(right, names)}"
        case Not(Compare("=", left, right)):
            return _sentence(Compare("\\=", left, right), names)
        case Not(Quantify("exists", variable) as denied) if variable.sort == "object":
            return _about("no", variable, *_split(denied), names)
        case Not(body):
            return f"it is false that {_enclosed(body, names)}"
        case Join(connective):
            clauses = [_enclosed(part, names) for part in _chain(formula)]
            if connective in _PATTERNS:
                return _PATTERNS[connective].format(*clauses)
            return f" {connective} ".join(clauses)
        case Quantify(quantifier, variable, body):
            amount = "some" if quantifier == "exists" else "every"
            if variable.sort == "object":
                return _about(amount, variable, *_split(formula), names)
            inner = _bind(variable, names)
            if variable.sort == "value":
                return f"for {amount} value {inner[variable]}, {_sentence(body, inner)}"
            if isinstance(body, Quantify) and _predicate(_split(body)[1], body.variable):
                return f"on {amount} dimension {_sentence(body, inner)}"
            return f"for {amount} dimension {inner[variable]}, {_sentence(body, inner)}"
    return f"<{formula.nonterminal}>"


def _enclosed(formula: Formula, names: _Names) -> str:
    """A sentence, in brackets unless it is plain where it ends."""
    text = _sentence(formula, names)
    open_ended = isinstance(formula, Join) or text.startswith(("for ", "it is false"))
    return f"({text})" if open_ended else text


def _about(
    amount: str,
    variable: Variable,
    others: list[Variable],
    body: Formula | None,
    names: _Names,
    plural: bool = False,
) -> str:
    """Says that some, every or so many objects, apart from `others`, satisfy the body."""
    noun = f"{'other ' if others == [X] else ''}object{'s' * plural}"
    inner = _bind(variable, names)
    if others in ([], [X]) and names.get(X) == "it" and variable != X:
        if body is None:
            return f"{amount} {noun} {'exist' if plural else 'exists'}"
        has = "have" if plural else "has"
        if phrase := _predicate(body, variable):
            return f"{amount} {noun} {has} {phrase}"
        if isinstance(body, Join) and body.connective == "implies" and amount == "every":
            given, phrase = (_predicate(side, variable) for side in _chain(body))
            if given and phrase:
                return f"every {noun} with {given} has {phrase}"
    subject = f"{amount} object{'s' * plural} {inner[variable]}"
    if others:
        subject += f" other than {' and '.join(inner[other] for other in others)}"
    return f"for {subject}, {_sentence(body, inner)}" if body else f"there is {subject}"


def _predicate(formula: Formula | None, subject: Variable) -> str | None:
    """What the subject "has" if the formula holds, where English can say so with no variables."""
    match formula:
        case Compare(operator, Value(first, one), Value(second, other)) if one == other:
            if (first, second) == (X, subject):
                operator = MIRRORED[operator]
            elif (first, second) != (subject, X):
                return None
            return _COMPARED[operator].format(one if isinstance(one, str) else "value")
        case Compare(operator, Value(owner, str(name)), value) if owner == subject:
            if isinstance(value, int | float | str):
                relation = "other than" if operator == "\\=" else _VERBS[operator][3:]
                return " ".join(filter(None, [name, relation, str(value)]))
        case Quantify(quantifier, variable, Compare() as test) if variable in free_variables(test):
            if variable.sort != "object" and (phrase := _predicate(test, subject)):
                return f"{phrase} on {'some' if quantifier == 'exists' else 'every'} dimension"
        case Join("and" | "or" as connective):
            tests = _chain(formula)
            phrases = [_predicate(test, subject) for test in tests]
            if all(phrases) and not any(isinstance(test, Join) for test in tests):
                return f" {connective} ".join(filter(None, phrases))
    return None


def _noun(term: Term, names: _Names) -> str:
    match term:
        case Variable():
            return names[term]
        case Value(variable, dimension):
            owner = "its" if names[variable] == "it" else f"{names[variable]}'s"
            return f"{owner} {_noun(dimension, names)}"
        case Count(variables, body):
            for variable in variables:
                names = _bind(variable, names)
            counted = ", ".join(names[each] for each in variables)
            return f"the number of {counted} such that ({_sentence(body, names)})"
    return str(term)
