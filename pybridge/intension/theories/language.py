"""The language in which labelled examples are learned: the data's own, or one inferred."""

from dataclasses import replace

import numpy as np

from intension.clauses.examples import Examples
from intension.clauses.inference import infer_types, widened
from intension.clauses.knowledge import Knowledge
from intension.clauses.language import Language, plain_mode
from intension.facts.tables import FactTables, Relation
from intension.theories.problem import WIDENINGS, Problem

__all__ = ["language_for"]

_MAX_BODY = 6
_MAX_CLAUSES = 16


def language_for(problem: Problem, knowledge: Knowledge, examples: Examples) -> Language:
    """Return the language of a bias, widened as the user asked, or else the widest inferred one."""
    if problem.language is not None and not problem.widen:
        return problem.language
    atoms, positives = examples.atoms, examples.take(np.arange(examples.positives)).atoms
    stored = {
        p: table for p, table in knowledge.database.tables.items() if p not in atoms.predicates
    }
    language, extras = problem.language, problem.widen
    if language is None:
        labelled = {p: Relation(atoms.about(p)[1]) for p in atoms.predicates}
        language, extras = _plain(problem, stored | labelled, knowledge), frozenset(WIDENINGS)
    plain = tuple(head for head in language.heads if len(head.slots) == head.predicate.arity)
    language = replace(
        language,
        facts=language.facts or "facts" in extras,
        required=() if "facts" in extras else language.required,
        repeats=language.repeats or "constants" in extras,
        calls=language.calls or (plain if "recursion" in extras else ()),
        invention=language.invention or "invention" in extras,
        max_clauses=_MAX_CLAUSES if "invention" in extras else language.max_clauses,
    )
    return widened(
        language,
        stored | {p: Relation(positives.about(p)[1]) for p in atoms.predicates},
        knowledge.constants,
        negation="negation" in extras,
        inequality="negation" in extras,
        constants_in_rules="constants" in extras,
        thresholds="thresholds" in extras,
    )


def _plain(problem: Problem, tables: FactTables, knowledge: Knowledge) -> Language:
    """Return a mode for every predicate. What Prolog computes has no types to infer."""
    types = infer_types(tables, len(knowledge.constants))
    if knowledge.program is not None:
        types = {p: ("any",) * p.arity for p in (*tables, *sorted(knowledge.program.ruled))}
    targets = problem.observed
    return Language(
        tuple(plain_mode(p.name, types[p], inputs=True) for p in targets),
        tuple(plain_mode(p.name, kinds) for p, kinds in types.items() if p not in targets),
        max_vars=problem.max_vars,
        max_body=problem.max_body or _MAX_BODY,
        detached=knowledge.program is not None,
    )
