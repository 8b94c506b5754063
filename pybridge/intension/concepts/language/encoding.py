"""Core formulas and domains as the Prolog terms that `prolog/concept_core.pl` describes."""

from typing import cast

from intension.concepts import formula as core
from intension.concepts.domain import Dimension, Domain
from intension.logic.terms import ListTerm, Struct, Term, struct

__all__ = ["as_formula", "as_term", "as_variables", "dimension_fact", "domain_term"]


def dimension_fact(dimension: Dimension) -> Struct:
    """`dimension(size, ordered, [1,2,3])`."""
    kind = "ordered" if dimension.ordered else "unordered"
    return struct("dimension", dimension.name, kind, ListTerm(dimension.values))


def domain_term(domain: Domain) -> Term:
    return ListTerm(tuple(map(dimension_fact, domain.dimensions)))


def as_term(node: core.Formula | core.Term) -> Term:
    """A formula, or a term inside one, as Prolog spells it."""
    inner = [as_term(part) for part in core.parts(node)]
    match node:
        case core.Truth(value):
            return struct("truth", "true" if value else "false")
        case core.Not():
            return struct("not", *inner)
        case core.Join(connective):
            return struct("join", connective, *inner)
        case core.Quantify(quantifier, variable):
            return struct("quantify", quantifier, as_term(variable), *inner)
        case core.Compare(operator):
            return struct("compare", operator, *inner)
        case core.Hole(nonterminal):
            return struct("hole", nonterminal)
        case core.Variable(index, sort):
            return struct("var", index, sort)
        case core.Value():
            return struct("value", *inner)
        case core.Count(variables):
            return struct("count", ListTerm(tuple(map(as_term, variables))), *inner)
    return struct("const", node)


def as_formula(term: Term) -> core.Formula:
    """The formula that Prolog has built: the inverse of `as_term`."""
    match term:
        case Struct("truth", (value,)):
            return core.Truth(value == "true")
        case Struct("not", (body,)):
            return core.Not(as_formula(body))
        case Struct("join", (str(connective), left, right)):
            return core.Join(connective, as_formula(left), as_formula(right))
        case Struct("quantify", (quantifier, variable, body)):
            kind = cast(core.Quantifier, quantifier)
            return core.Quantify(kind, _variable(variable), as_formula(body))
        case Struct("compare", (str(operator), left, right)):
            return core.Compare(operator, _term(left), _term(right))
        case Struct("hole", (str(nonterminal),)):
            return core.Hole(nonterminal)
    raise ValueError(f"not a core formula: {term}")


def as_variables(terms: ListTerm) -> tuple[core.Variable, ...]:
    return tuple(map(_variable, terms.items))


def _term(term: Term) -> core.Term:
    match term:
        case Struct("const", (str() | int() | float() as constant,)):
            return constant
        case Struct("value", (variable, Struct("const", (str(dimension),)))):
            return core.Value(_variable(variable), dimension)
        case Struct("value", (variable, dimension)):
            return core.Value(_variable(variable), _variable(dimension))
        case Struct("count", (ListTerm() as variables, body)):
            return core.Count(as_variables(variables), as_formula(body))
    return _variable(term)


def _variable(term: Term) -> core.Variable:
    match term:
        case Struct("var", (int(index), sort)):
            return core.Variable(index, cast(core.Sort, sort))
    raise ValueError(f"not a core variable: {term}")
