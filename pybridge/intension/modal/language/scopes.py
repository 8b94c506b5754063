r"""Where Prolog and logic part ways: one variable name in two negations, foralls or counts.

Prolog takes Y in `forall(p(Y), q(Y)), \+ r(Y)` for two variables, as nothing outside binds it.
Statements and relational laws take it for one. Concept rules keep Prolog's reading.
"""

from collections import Counter
from collections.abc import Callable
from itertools import count

from intension.logic.clauses import Clause
from intension.logic.terms import Struct, Term, Var, operands, struct, substitute, variables

__all__ = ["reused_variables", "scoped_apart"]

_SCOPES = {("\\+", 1), ("not", 1), ("forall", 2), ("aggregate_all", 3)}


def scoped_apart(clause: Clause) -> Clause:
    """Return a clause in which each variable that Prolog would keep local has a name of its own."""
    if not clause.body:
        return clause
    head, body = clause.to_term().args
    taken, claimed = set(clause.variables()), _bound_by(body)

    def fresh(variable: Var) -> Var:
        if variable in claimed:
            renamed = (Var(f"{variable.name}{number}") for number in count(2))
            variable = next(each for each in renamed if each not in taken)
        taken.add(variable)
        claimed.add(variable)
        return variable

    return Clause.from_term(struct(":-", head, _apart(body, set(variables(head)), fresh)))


def reused_variables(goal: Term, bound: set[Var]) -> list[Var]:
    """Return the variables that a forall or count shares only with other scopes beside it."""
    scopes = [
        each
        for each in operands(",", goal)
        if isinstance(each, Struct) and each.predicate in _SCOPES
    ]
    uses = Counter(each for scope in scopes for each in variables(scope))
    suspects = variables(*(scope for scope in scopes if len(scope.args) > 1))
    return [each for each in suspects if uses[each] > 1 and each not in bound | _bound_by(goal)]


def _apart(goal: Term, bound: set[Var], fresh: Callable[[Var], Var]) -> Term:
    """Rename the locals of each scope in a goal. `bound` holds what the goals around it bind."""

    def scope(inner: Term) -> Term:
        names = {each: fresh(each) for each in sorted(_bound_by(inner) - bound)}
        return _apart(substitute(inner, names), bound, fresh)

    match goal:
        case Struct(",", (first, second)):
            left = _apart(first, bound | _bound_by(second), fresh)
            return struct(",", left, _apart(second, bound | _bound_by(first), fresh))
        case Struct(";", branches):
            return Struct(";", tuple(_apart(branch, bound, fresh) for branch in branches))
        case Struct("\\+" | "not", (inner,)):
            return struct("\\+", scope(inner))
        case Struct("aggregate_all", (kind, inner, result)):
            return struct("aggregate_all", kind, scope(inner), result)
        case Struct("forall", (condition, action)):
            match scope(struct(",", condition, struct("\\+", action))):
                case Struct(_, (condition, Struct(_, (action,)))):
                    return struct("forall", condition, action)
    return goal


def _bound_by(goal: Term) -> set[Var]:
    """Return the variables that occur in a goal outside its negations, foralls and counts."""
    match goal:
        case Struct("," | ";", goals):
            return set().union(*map(_bound_by, goals))
        case Struct("aggregate_all", (_, _, result)):
            return set(variables(result))
        case Struct() if goal.predicate in _SCOPES:
            return set()
    return set(variables(goal))
