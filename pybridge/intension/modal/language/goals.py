r"""Reads Prolog goals as logic, so that the order of goals no longer matters.

A variable that occurs only inside one `\+`, `forall` or `aggregate_all` is local to it. Any other
belongs to the smallest scope that holds all its occurrences, and is existential there. No name is
therefore bound twice in one clause.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product

from intension.concepts.domain import Domain
from intension.errors import InputError, LimitError
from intension.logic.clauses import as_goal
from intension.logic.terms import (
    ListTerm,
    Predicate,
    Struct,
    Term,
    Var,
    is_ground,
    operands,
    struct,
    variables,
)
from intension.modal.language.arithmetic import COMPARISONS, check_arithmetic
from intension.modal.language.formulas import (
    All,
    AtLeast,
    Atom,
    Case,
    Count,
    Either,
    Formula,
    Not,
    Test,
    both,
    conjuncts,
    free_variables,
    negation,
    some,
)

__all__ = ["CHAIN", "called_by", "read_atom", "read_goal", "respelt"]

#: `chain(p, X, Y)` is read as a predicate whose name is this and then `p`.
CHAIN = "$chain "

_MAX_CASES = 256
_UNSUPPORTED = {"!", "->", "*->", "@<", "@>", "@=<", "@>=", "=..", "aggregate_all", "findall"}
_RESERVED = {"true", "false", "fail", "=", "==", "\\=", "\\==", "dif", *COMPARISONS, *_UNSUPPORTED}
_MIRRORED = {"<": ">", ">": "<", "=<": ">=", ">=": "=<"}


def read_goal(goal: Term, outer: Collection[Var], own: Collection[Predicate] = ()) -> Formula:
    """Return a goal as a formula whose free variables are among `outer`.

    `own` holds the user's predicates, which hide `chain/3` and `member/2`. Raises `InputError` for
    a goal with no logical reading, such as a cut.
    """
    body = _read(goal, set(outer), own)
    local = [each for each in free_variables(body) if each not in outer]
    return some(local, both(_with_thresholds(list(conjuncts(body)), local)))


def called_by(goal: Term) -> Iterator[Predicate]:
    """Yield the predicates that a goal calls, apart from those that are part of the language."""
    match goal:
        case Struct("," | ";" | "->" | "forall", (_, _) as goals) | Struct("\\+" | "not", goals):
            for inner in goals:
                yield from called_by(inner)
        case Struct("aggregate_all", (_, inner, _)):
            yield from called_by(inner)
        case Struct("chain", (str(relation), _, _)):
            yield Predicate(relation, 2)
        case Struct("member", (_, ListTerm())):
            pass
        case Struct(name) | str(name) if name not in _RESERVED:
            yield as_goal(goal).predicate


def respelt(term: Term, domain: Domain | None) -> Term:
    """Return a goal or clause with each dimension in the letter case that the domain gives it.

    A table's header may be `Size`, which Prolog would need quotes for.
    """
    if domain is None or not isinstance(term, Struct):
        return term
    match term:
        case Struct("value", (each, str(name), value)):
            return struct("value", each, domain.spelling(name), value)
        case Struct("dimension" | "ordered" as kind, (str(name),)):
            return struct(kind, domain.spelling(name))
    return Struct(term.name, tuple(respelt(arg, domain) for arg in term.args))


def read_atom(goal: Struct) -> Atom:
    if not all(isinstance(arg, Var) or is_ground(arg) for arg in goal.args):
        cause = f"an argument of {goal.predicate} is a compound term or list with a variable in it"
        raise InputError(cause, mend="possible worlds are finite: use variables and constants")
    return Atom(goal.predicate, goal.args)


def _read(term: Term, outside: set[Var], own: Collection[Predicate]) -> Formula:
    """Return a goal's formula. `outside` holds the variables that occur elsewhere in the clause."""
    match goal := as_goal(term):
        case Struct("," | ";" as connective, (_, _)):
            goals = operands(connective, goal)
            parts = [
                _read(each, outside.union(variables(*goals[:n], *goals[n + 1 :])), own)
                for n, each in enumerate(goals)
            ]
            return both(parts) if connective == "," else Either(tuple(parts))
        case Struct("\\+" | "not", (inner,)):
            return negation(read_goal(inner, outside, own))
        case Struct("forall", (condition, action)):
            return negation(read_goal(struct(",", condition, struct("\\+", action)), outside, own))
        case Struct("aggregate_all", ("count", inner, Var() | int() as result)):
            outside = outside.union(variables(result))
            return _compared(_cases(_read(inner, outside, own), outside), "=", result)
        case Struct("true" | "false" | "fail" as name, ()):
            return All(()) if name == "true" else Either(())
        case Struct("=" | "==", (_, _)):
            return Test(Struct("=", read_atom(goal).args))
        case Struct("\\=" | "\\==" | "dif", (left, right)):
            return Not(_read(struct("=", left, right), outside, own))
        case Struct(name, (_, _)) if name in COMPARISONS:
            check_arithmetic(goal)
            return Test(goal)
        case _ if goal.predicate in own:
            return read_atom(goal)
        case Struct("member", (item, ListTerm(items))):
            return Either(tuple(_read(struct("=", item, each), outside, own) for each in items))
        case Struct("chain", (str(relation), first, last)):
            return read_atom(struct(CHAIN + relation, first, last))
        case Struct(name) if name in _UNSUPPORTED:
            mend = r"use , ; \+ forall/2, comparisons and aggregate_all(count, Goal, N)"
            raise InputError(f"this use of {goal.predicate} cannot be read as logic", mend=mend)
    return read_atom(goal)


def _cases(body: Formula, outside: set[Var]) -> tuple[Case, ...]:
    """Split a counted goal by the variables that its branches bind: `p(A) ; q(B)` has two cases."""

    def counted(formula: Formula) -> frozenset[Var]:
        return frozenset(free_variables(formula)) - outside

    def branches(formula: Formula) -> list[Formula]:
        if isinstance(formula, Either):
            found = [branch for part in formula.parts for branch in branches(part)]
        elif isinstance(formula, All):
            found = [All(())]
            for part in formula.parts:
                found = [both(pair) for pair in product(found, branches(part))]
                if len(found) > _MAX_CASES:
                    raise LimitError(f"a counted goal has more than {_MAX_CASES} branches")
        else:
            return [formula]
        return found if len(set(map(counted, found))) > 1 else [formula]

    groups: dict[frozenset[Var], list[Formula]] = {}
    for branch in branches(body):
        groups.setdefault(counted(branch), []).append(branch)
    return tuple(
        (tuple(sorted(local)), group[0] if len(group) == 1 else Either(tuple(group)))
        for local, group in groups.items()
    )


def _with_thresholds(parts: list[Formula], local: Sequence[Var]) -> list[Formula]:
    """Merge each count that is only compared with an integer into a threshold."""
    for count in [part for part in parts if isinstance(part, Count) and part.result in local]:
        users = [part for part in parts if part != count and count.result in free_variables(part)]
        match users:
            case [Test(Struct(name, (Var(), int(number))))]:
                pass
            case [Test(Struct(name, (int(number), Var())))]:
                name = _MIRRORED.get(name, name)
            case _:
                continue
        if count.result not in free_variables(AtLeast(count.cases, 1)):
            parts = [part for part in parts if part not in (count, *users)]
            parts += conjuncts(_compared(count.cases, name, number))
    return parts


def _compared(cases: tuple[Case, ...], comparison: str, number: Var | int) -> Formula:
    if isinstance(number, Var):
        return Count(cases, number)
    reached, passed = AtLeast(cases, number), AtLeast(cases, number + 1)
    exactly = All((reached, Not(passed)))
    by_comparison: dict[str, Formula] = {
        ">=": reached,
        ">": passed,
        "<": Not(reached),
        "=<": Not(passed),
        "=\\=": Not(exactly),
    }
    return by_comparison.get(comparison, exactly)
