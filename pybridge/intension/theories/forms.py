"""Forms of a clause: one for comparing, and one that plain Prolog runs correctly."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, count, groupby, permutations, product

from intension.facts.joins import BUILT_IN, variables_of
from intension.facts.programs import is_listed_fact
from intension.logic.clauses import Clause, Literal
from intension.logic.terms import Predicate, Struct, Var, struct

__all__ = [
    "DOMAIN",
    "canonical",
    "fresh_predicates",
    "guarded",
    "readable",
    "unguarded",
    "with_names",
]

DOMAIN = Predicate("intension_domain", 1)

_MOST_ORDERS_TRIED = 5


def canonical(clause: Clause) -> Clause:
    """Return the one spelling of a clause, whatever its variables' names and its body's order."""
    if is_listed_fact(clause):
        return clause
    groups = [list(group) for _, group in groupby(sorted(clause.body, key=_kind), key=_kind)]
    orders = [permutations(g) if len(g) <= _MOST_ORDERS_TRIED else [tuple(g)] for g in groups]
    spellings = (
        _with_equalities_ordered(clause._replace(body=tuple(chain(*parts))).renamed())
        for parts in product(*orders)
    )
    return min(spellings, key=repr)


def readable(clause: Clause) -> Clause:
    """Return a clause whose body leads on from the head's first variable, with its tests last.

    A variable that its body uses once is named so as to be printed `_`.
    """
    pending = list(clause.body)
    body: list[Literal] = []
    reached = set(variables_of(clause.head)[:1])
    while pending:
        body.append(min(pending, key=lambda literal: _reading_order(literal, reached)))
        pending.remove(body[-1])
        reached.update(variables_of(body[-1].atom))
    clause = _with_equalities_ordered(clause._replace(body=tuple(body)).renamed())
    args = Counter(arg for atom, _ in clause.body for arg in atom.args)
    unused = set(clause.variables()).difference(clause.head.args)
    return clause.substitute({v: Var(f"_{v.name}") for v in unused if args[v] == 1})


def fresh_predicates(stem: str, arity: int, taken: Collection[Predicate]) -> Iterator[Predicate]:
    """Yield names for invented predicates, `stem` and a number, that nothing `taken` has."""
    names = {predicate.name for predicate in taken}
    return (Predicate(name, arity) for n in count(1) if (name := f"{stem}{n}") not in names)


def with_names(clause: Clause, names: Mapping[Predicate, Predicate]) -> Clause:
    """Return a clause with some of its predicates renamed."""

    def rename(atom: Struct) -> Struct:
        return Struct(names[atom.predicate].name, atom.args) if atom.predicate in names else atom

    if not names:
        return clause
    body = tuple(Literal(rename(atom), negated) for atom, negated in clause.body)
    return Clause(rename(clause.head), body, clause.exception)


def guarded(clause: Clause, excepted: Collection[Predicate]) -> Clause:
    """Return a clause that gives the same facts when Prolog runs it from left to right.

    Variables that range over the domain get a generator, tests follow what binds them, and a
    clause for a predicate with exceptions checks them last.
    """
    if clause.exception:
        return clause
    binders = [literal for literal in clause.body if not _is_test(literal)]
    tests = [literal for literal in clause.body if _is_test(literal)]
    uses = Counter(chain(variables_of(clause.head), *(variables_of(t.atom) for t in tests)))
    local = {v for t in tests if t.negated for v in variables_of(t.atom) if uses[v] == 1}
    bound = variables_of(*(literal.atom for literal in binders))
    binders += [Literal(struct(DOMAIN.name, v)) for v in uses if v not in (*bound, *local)]
    if clause.head.predicate in excepted and not is_listed_fact(clause):
        tests.append(_exception_check(clause.head))
    return Clause(clause.head, (*binders, *tests))


def unguarded(clause: Clause) -> Clause:
    """Return a clause without what `guarded` added."""
    check = _exception_check(clause.head)
    body = (each for each in clause.body if each.atom.predicate != DOMAIN and each != check)
    return clause._replace(body=tuple(body))


def _exception_check(head: Struct) -> Literal:
    return Literal(struct("-", head), negated=True)


def _is_test(literal: Literal) -> bool:
    return literal.negated or literal.atom.predicate in BUILT_IN


def _kind(literal: Literal) -> tuple[bool, Predicate]:
    return _is_test(literal), literal.atom.predicate


def _reading_order(literal: Literal, reached: set[Var]) -> tuple[bool, bool, int]:
    names = variables_of(literal.atom)
    return _is_test(literal), reached.isdisjoint(names), len(set(names) - reached)


def _with_equalities_ordered(clause: Clause) -> Clause:
    order: dict[object, int] = {name: place for place, name in enumerate(clause.variables())}

    def ordered(body: Iterable[Literal]) -> Iterable[Literal]:
        for atom, negated in body:
            if atom.name == "=":
                sides = sorted(atom.args, key=lambda side: order.get(side, len(order)))
                atom = Struct("=", tuple(sides))
            yield Literal(atom, negated)

    return clause._replace(body=tuple(ordered(clause.body)))
