"""Turns whatever `ask` and `worlds` are given into beliefs that they can question."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from intension.api.result import Result
from intension.concepts.domain import Dimension, Domain, Universe
from intension.concepts.model import ConceptModel
from intension.errors import InputError
from intension.files.dimensions import domain_from_facts, parse_dimensions
from intension.files.saved import PrologFile, is_prolog_path, read_prolog
from intension.files.table import TableSource
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.reader import Sentence
from intension.modal.beliefs import (
    DECLARATION,
    Beliefs,
    ConceptBeliefs,
    TheoryBeliefs,
    about_concept_worlds,
    clauses_by_hand,
)

__all__ = ["Source", "load_beliefs", "model_beliefs"]

#: A file, concept data, a result of `learn_*`, clauses written by hand, or a posterior.
type Source = TableSource | Result | Beliefs | Sequence[Clause] | Sequence[Hypothesis]

#: For rules that declare no dimension: those of Kemp, Han & Jern.
_DEFAULT_DIMENSIONS = tuple(
    Dimension(name, (1, 2, 3, 4), True) for name in ("size", "color", "ball")
)
_LOADERS = {
    "concept": ("concept_model", "load_concept_model"),
    "theory": ("theory_model", "load_theory"),
    "clusters": ("cluster_model", "load_posterior"),
    "rules": ("rule_model", "load_rules"),
}
_WORLD_OPTIONS = ("dimensions", "ordered", "distinct")


def load_beliefs(source: Source, run: Mapping[str, Any] | None = None, **options: Any) -> Beliefs:
    """Return the beliefs that a source holds. Concept data is learned from first.

    `options` and `run` are options of `learn_concept`. One among `options` that does not apply to
    the source raises `InputError`, as it would otherwise be silently ignored.
    """
    if is_prolog_path(source):
        return _from_file(read_prolog(source), options)
    match source:
        case ConceptBeliefs() | TheoryBeliefs():
            beliefs = source
        case Result():
            beliefs = model_beliefs(
                getattr(source, "model", None) or getattr(source, "posterior", None)
            )
        case [Hypothesis(), *_]:
            beliefs = TheoryBeliefs(tuple(each for each in source if isinstance(each, Hypothesis)))
        case [Clause(), *_]:
            terms = [each.to_term() for each in source if isinstance(each, Clause)]
            return _by_hand([Sentence(term, line) for line, term in enumerate(terms, 1)], options)
        case _:
            from intension.api.learn_concept import learn_concept

            return model_beliefs(learn_concept(source, **options, **(run or {})).model)
    _refuse(options, "a model that is already learned")
    return beliefs


def _from_file(file: PrologFile, options: dict[str, Any]) -> Beliefs:
    if file.kind is None:
        return _by_hand(file.sentences, options)
    beliefs = model_beliefs(_saved_model(file))
    if isinstance(beliefs, TheoryBeliefs) and file.kind == "theory":
        beliefs = replace(beliefs, lines=clauses_by_hand(file.sentences))
    if isinstance(beliefs, ConceptBeliefs):
        from intension.files.concept_model import added_rules

        lines = clauses_by_hand(added_rules(file))
        beliefs = replace(beliefs, rules=tuple(lines), lines=lines)
        given = parse_dimensions(options.get("dimensions") or ())
        if set(given) <= set(beliefs.universe.domain.dimensions):
            options = {**options, "dimensions": None}  # They repeat what the model says.
    _refuse(options, "a saved model")
    return beliefs


# Each learner's modules are imported only for its own kind of model, which keeps start-up short.
def _saved_model(file: PrologFile) -> object:
    module, loader = _LOADERS[str(file.kind)]
    return getattr(import_module(f"intension.files.{module}"), loader)(file)


def model_beliefs(model: object) -> Beliefs:
    """Return the beliefs that a learned or loaded model holds."""
    if isinstance(model, ConceptModel):
        return ConceptBeliefs(model.universe, model)
    from intension.files.theory_model import SavedTheory

    if isinstance(model, SavedTheory):
        shared = (*model.background, *model.constraints)
        return TheoryBeliefs(model.hypotheses, shared, model.observed)
    from intension.clusters.posterior import Posterior
    from intension.modal.cluster_reading import cluster_beliefs

    if isinstance(model, Posterior):
        return cluster_beliefs(model)
    from intension.api.rule_reading import rule_beliefs
    from intension.rules.model import RuleModel

    if isinstance(model, RuleModel):
        return rule_beliefs(model)
    raise InputError("this result holds no model", mend="give the result of a `learn`")


def _by_hand(sentences: Sequence[Sentence], options: dict[str, Any]) -> Beliefs:
    lines = clauses_by_hand(sentences)
    clauses = tuple(lines)
    declared = domain_from_facts(sentences)
    if not clauses and not declared:
        raise InputError("there is no rule or law here")
    if not (declared or options.get("dimensions") or about_concept_worlds(clauses)):
        _refuse(options, "relational laws")
        return TheoryBeliefs((Hypothesis(clauses),), lines=lines)
    _refuse({k: v for k, v in options.items() if k not in _WORLD_OPTIONS}, "rules written by hand")
    given = parse_dimensions(options.get("dimensions") or ())
    every = (*(declared.dimensions if declared else ()), *given)
    by_name = {each.name.casefold(): each for each in every}
    domain = Domain(tuple(by_name.values()) or _DEFAULT_DIMENSIONS)
    traits = {name: bool(options.get(name)) for name in ("ordered", "distinct")}
    rules = tuple(clause for clause in clauses if clause.head.predicate != DECLARATION)
    return ConceptBeliefs(Universe(domain, **traits), None, rules, lines)


def _refuse(options: Mapping[str, object], source: str) -> None:
    for name in (name for name, value in options.items() if value is not None):
        option = "dimension" if name == "dimensions" else name.replace("_", "-")
        raise InputError(f"--{option} does not apply to {source}", mend="leave it out")
