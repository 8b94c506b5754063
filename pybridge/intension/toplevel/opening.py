"""Chooses the subject for a file. Each kind is imported only when it is met."""

from intension.files.saved import PrologFile
from intension.toplevel.subject import Subject

__all__ = ["open_subject", "theory_subject"]


def theory_subject(file: PrologFile | None = None) -> Subject:
    """Return the theory in a file, or one with no clauses."""
    from intension.files.theory_model import load_theory
    from intension.toplevel.theory import TheorySubject

    return TheorySubject(load_theory(file or PrologFile("", None, [])))


def open_subject(file: PrologFile) -> Subject:
    """Return the model that a file holds, or its clauses as a single hypothesis."""
    if file.kind == "theory":
        return theory_subject(file)
    if file.kind in ("clusters", "rules"):
        from intension.toplevel.links import ClusterSubject, RuleSubject

        return ClusterSubject.open(file) if file.kind == "clusters" else RuleSubject.open(file)
    from intension.api.beliefs import load_beliefs
    from intension.modal.beliefs import ConceptBeliefs
    from intension.toplevel.concepts import ConceptSubject

    beliefs = load_beliefs(file.path)
    return ConceptSubject(beliefs) if isinstance(beliefs, ConceptBeliefs) else theory_subject(file)
