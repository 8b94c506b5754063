"""The REPL's four `learn` commands."""

from collections.abc import Callable

import intension
from intension.api.result import Result
from intension.errors import InputError
from intension.logic.terms import ListTerm, Term
from intension.toplevel.arguments import as_options, as_path
from intension.toplevel.session import Session

__all__ = ["learn_clusters", "learn_concept", "learn_rules", "learn_theory"]


def learn_concept(session: Session, file: Term | None = None, options: Term | None = None) -> bool:
    """Learn concepts from a table of labelled objects, or from the data last loaded.

    Options are those of the Python function: learn_concept('toys.csv', [noise(0.1)]).
    """
    from intension.modal.beliefs import ConceptBeliefs
    from intension.toplevel.concepts import ConceptSubject

    result = _learn(intension.learn_concept, session, file, options)
    seen = list(result.data.concepts.values())[-1]
    beliefs = ConceptBeliefs(result.model.universe, result.model)
    session.adopt(ConceptSubject(beliefs, seen.worlds[-1, : seen.sizes[-1]]))
    return True


def learn_theory(session: Session, file: Term | None = None, options: Term | None = None) -> bool:
    """Learn laws from a file of facts or examples, or from the data last loaded.

    Options are those of the Python function: learn_theory([prior(length), likelihood(complete)]).
    """
    from intension.toplevel.theory import TheorySubject

    session.adopt(TheorySubject(_learn(intension.learn_theory, session, file, options).model))
    return True


def learn_clusters(session: Session, file: Term | None = None, options: Term | None = None) -> bool:
    """Discover kinds of entity. member_of(Entity, Cluster) then gives the best partition."""
    from intension.toplevel.links import ClusterSubject

    session.adopt(
        ClusterSubject(_learn(intension.learn_clusters, session, file, options).posterior)
    )
    return True


def learn_rules(session: Session, file: Term | None = None, options: Term | None = None) -> bool:
    """Learn weighted rules from a table of triples, or from the data last loaded."""
    from intension.toplevel.links import RuleSubject

    session.adopt(RuleSubject(_learn(intension.learn_rules, session, file, options).model))
    return True


def _learn[Learned: Result](
    learner: Callable[..., Learned], session: Session, file: Term | None, options: Term | None
) -> Learned:
    if options is None and isinstance(file, ListTerm):
        file, options = None, file
    data = session.data if file is None else as_path(file)
    if data is None:
        raise InputError("there are no data to learn from", mend="name a file, or load/1 one")
    result = learner(data, **as_options(options or ListTerm(), learner))
    session.data = data
    result.show()
    return result
