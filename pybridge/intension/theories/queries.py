"""Which facts a theory can be asked about."""

from collections.abc import Collection

from intension.errors import InputError
from intension.logic.printer import format_term
from intension.logic.terms import Predicate, Struct, Term, is_ground

__all__ = ["check_query"]


def check_query(
    query: Struct, predicates: Collection[Predicate], domain: Collection[Term] | None
) -> None:
    """Raise `InputError` for an unknown predicate or object, about which a theory says nothing."""
    if query.predicate not in predicates:
        known = ", ".join(map(str, sorted(predicates)[:20]))
        mend = f"ask about {known}" if known else None
        raise InputError(f"there is no predicate {query.predicate}", mend=mend)
    for arg in filter(is_ground, query.args):
        if domain is not None and arg not in domain:
            name = format_term(arg)
            raise InputError(f"{name} is not among the objects", mend=f"learn with `--new {name}`")
