"""Saved concept models: the domain, each concept's best rule, and the whole of each posterior."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Universe
from intension.concepts.language.clause_form import as_clause
from intension.concepts.language.encoding import dimension_fact
from intension.concepts.language.rules import head_formulas
from intension.concepts.language.wording import rule_words
from intension.concepts.model import ConceptModel, Posterior
from intension.concepts.space import Space, normalised
from intension.errors import InputError
from intension.files.dimensions import domain_from_facts
from intension.files.saved import PrologFile, Section, read_prolog, write_model
from intension.logic import prolog
from intension.logic.clauses import Clause
from intension.logic.printer import format_clause
from intension.logic.reader import Sentence, located
from intension.logic.terms import ListTerm, Predicate, Struct, Term, Var, struct
from intension.runtime.paths import FilePath

__all__ = ["added_rules", "domain_from_facts", "load_concept_model", "save_concept_model"]

_TITLE = """Concepts learned by Intension; `ask`, `predict`, `worlds` and `repl` load this file.
Rules speak of one world, through object/1, other/2, dimension/1, ordered/1 and value/3.
You may add rules of your own, and constraints of the form `impossible :- Body.`"""

_PARTS = {
    Predicate("dimension", 3),
    Predicate("possible_worlds", 2),
    Predicate("inference", 2),
    Predicate("factor", 2),
    Predicate("hypothesis", 4),
    Predicate("posterior", 4),
    Predicate("learned", 2),
}


def save_concept_model(model: ConceptModel, path: FilePath, added: Sequence[Clause] = ()) -> None:
    """Writes the model atomically: every rule of every posterior, and those `added` by hand."""
    for clause in added:
        if clause.head.name in model.posteriors and len(clause.head.args) == 1:
            cause = f"a saved model cannot hold a rule that replaces the learned {clause.head.name}"
            raise InputError(cause, mend="give your rule another name")
    universe, domain = model.universe, model.universe.domain
    kept = np.unique(np.concatenate([each.rules for each in model.posteriors.values()]))
    space = model.space.take(kept)
    traits = ["ordered"] * universe.ordered + ["distinct"] * universe.distinct
    settings = [
        *map(dimension_fact, domain.dimensions),
        struct("possible_worlds", universe.max_size, ListTerm(tuple(traits))),
        struct(
            "inference",
            "exact" if model.exact else "estimated",
            "whole" if space.exact else "partial",
        ),
    ]
    factors = [as_clause("factor", f, domain, n) for n, f in enumerate(space.factors)]
    hypotheses = [
        struct("hypothesis", n, ListTerm(tuple(space.factors_of(n))), length, log_prior)
        for n, (length, log_prior) in enumerate(
            zip(space.lengths.tolist(), space.log_prior.tolist(), strict=True)
        )
    ]
    best = {
        name: as_clause(name, model.space.formula(posterior.rules[0]), domain)
        for name, posterior in model.posteriors.items()
    }
    reserved = prolog.call("theory", "reserved", [[name, 1] for name in best])
    settings += [
        struct(":-", struct("redefine_system_predicate", struct(name, Var("_"))))
        for name, _ in reserved
    ]
    sections = [
        Section("The domain, and the largest size and the traits of its worlds.", settings),
        *(Section(_caption(name, model), [clause]) for name, clause in best.items()),
        Section("Written by hand." if added else "", added),
        Section("The rest of this file is the posterior, which answers come from.", []),
        Section(
            "learned(Concept, Checksum): the checksum is that of its best rule above.",
            [struct("learned", name, _checksum(clause)) for name, clause in best.items()],
        ),
        Section("factor(Factor, X): one of the conditions that rules are made of.", factors),
        Section("hypothesis(Rule, Factors, Symbols, LogPrior): a conjunction.", hypotheses),
        Section(
            "posterior(Concept, Rule, LogProbability, StandardErrorOfLogLikelihood).",
            _posterior_facts(model, kept),
        ),
    ]
    write_model(path, "concept", _TITLE, sections)


def load_concept_model(source: FilePath | PrologFile) -> ConceptModel:
    """The model that `learn concept` saved. A damaged file is an `InputError`."""
    file = source if isinstance(source, PrologFile) else read_prolog(source)
    sentences = file.require("concept")
    with located(file.path):
        parts = _Parts()
        for sentence in sentences:
            parts.add(sentence)
        added_rules(file)  # An edit to a best rule must not pass unnoticed.
        domain = domain_from_facts(sentences)
        if domain is None or parts.worlds is None or not parts.posteriors:
            raise InputError("this model lacks its domain or its posterior", mend="learn it again")
        size, traits = parts.worlds
        universe = Universe(domain, size, "ordered" in traits, "distinct" in traits)
        heads = [struct("factor", number, Var("X")) for number in range(len(parts.factors))]
        factors = tuple(head_formulas(heads, parts.factors, domain))
    conjuncts, lengths, log_prior = zip(*parts.hypotheses, strict=True)
    width = max(map(len, conjuncts))
    padded = np.array([row + row[-1:] * (width - len(row)) for row in conjuncts], np.int32)
    space = Space(factors, padded, np.array(lengths), np.array(log_prior), parts.whole)
    posteriors = {name: _posterior(rows) for name, rows in parts.posteriors.items()}
    return ConceptModel(universe, space, posteriors, parts.exact)


def added_rules(file: PrologFile) -> list[Sentence]:
    """What a user has added to a saved model. Changing a learned rule is an `InputError`."""
    checksums: dict[Term, Term] = {}
    others = []
    for sentence in file.sentences:
        match sentence.term:
            case Struct("learned", (name, checksum)):
                checksums[name] = checksum
            case Struct(name, args) if (name, len(args)) in _PARTS:
                pass
            case _ if sentence.clause().head.predicate not in _PARTS:
                others.append(sentence)
    added = []
    for sentence in others:
        clause = sentence.clause()
        if clause.head.name not in checksums or len(clause.head.args) != 1:
            added.append(sentence)
        elif _checksum(clause) != checksums[clause.head.name]:
            cause = f"answers about {clause.head.name} come from its posterior, not from this edit"
            raise sentence.error(cause, "give your rule another name, or a file of its own")
    return added


def _checksum(clause: Clause) -> int:
    return zlib.crc32(format_clause(clause.renamed()).encode())


def _caption(name: str, model: ConceptModel) -> str:
    posterior = model.posteriors[name]
    words = rule_words(model.space.formula(posterior.rules[0]))
    return f"The best rule for {name}, with probability {posterior.probability[0]:.4g}: {words}."


def _posterior_facts(model: ConceptModel, kept: NDArray[np.intp]) -> Iterator[Struct]:
    for name, posterior in model.posteriors.items():
        rules = np.searchsorted(kept, posterior.rules).tolist()
        errors = [0] * len(rules) if posterior.log_error is None else posterior.log_error.tolist()
        for row in zip(rules, posterior.log_probability.tolist(), errors, strict=True):
            yield struct("posterior", name, *row)


@dataclass
class _Parts:
    """A saved model's facts, checked one by one. Each may refer only to those before it."""

    worlds: tuple[int, Sequence[Term]] | None = None
    exact: bool = False
    whole: bool = False
    factors: list[Clause] = field(default_factory=list)
    hypotheses: list[tuple[list[Term], int, float]] = field(default_factory=list)
    posteriors: dict[str, list[tuple[int, float, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(self, sentence: Sentence) -> None:
        match sentence.term:
            case Struct(
                "posterior", (str(name), int(rule), float(log), float() | int() as error)
            ) if 0 <= rule < len(self.hypotheses) and np.isfinite(log):
                self.posteriors[name].append((rule, log, error))
            case Struct("hypothesis", (rule, ListTerm(used), int(length), float(log_prior))) if (
                rule == len(self.hypotheses)
                and used
                and all(factor in range(len(self.factors)) for factor in used)
            ):
                self.hypotheses.append((list(used), length, log_prior))
            case Struct("possible_worlds", (int(size), ListTerm(traits))):
                self.worlds = size, traits
            case Struct("inference", (precision, rules)):
                self.exact, self.whole = precision == "exact", rules == "whole"
            case Struct(":-", (Struct("factor", (number, _)), _)) if number == len(self.factors):
                self.factors.append(sentence.clause())
            case Struct("posterior" | "hypothesis" | "possible_worlds") | Struct(
                ":-", (Struct("factor", (_, _)), _)
            ):
                raise sentence.error("this part of the model is damaged", "learn it again")


def _posterior(rows: Sequence[tuple[int, float, float]]) -> Posterior:
    rules, log_probability, errors = map(np.array, zip(*rows, strict=True))
    order = np.argsort(-log_probability.round(9), kind="stable")
    log_error = errors[order] if errors.any() else None
    return Posterior(rules[order], normalised(log_probability[order]), log_error)
