"""Writing terms and clauses as Prolog text that reads back the same, whatever the names."""

from collections.abc import Iterable

from intension.logic import prolog
from intension.logic.clauses import Clause
from intension.logic.terms import Term

__all__ = ["format_clause", "format_clauses", "format_term", "format_terms"]


def format_terms(terms: Iterable[Term]) -> list[str]:
    """Return each term's text, with no full stop. One call for many terms is the quick way."""
    texts: list[str] = prolog.call("printer", "term_texts", [*map(prolog.encode, terms)], "")
    return texts


def format_term(term: Term) -> str:
    return format_terms([term])[0]


def format_clauses(clauses: Iterable[Clause | Term]) -> list[str]:
    r"""Return each clause or directive on one line: `son(X,Y) :- parent(Y,X), \+ female(X).`"""
    terms = (clause.to_term() if isinstance(clause, Clause) else clause for clause in clauses)
    texts: list[str] = prolog.call("printer", "term_texts", [*map(prolog.encode, terms)], ".")
    return texts


def format_clause(clause: Clause | Term) -> str:
    return format_clauses([clause])[0]
