"""`score`: how many bits a theory and its data cost."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike

from intension.api.result import Json, Result
from intension.display.blocks import Block, Text
from intension.display.theory import clause_blocks, score_sentence
from intension.facts.programs import is_listed_fact
from intension.files.saved import read_prolog
from intension.files.theory_data import (
    Program,
    TheoryData,
    datalog_clauses,
    program_sentences,
    read_problem,
)
from intension.files.theory_model import load_theory
from intension.logic.clauses import Clause
from intension.logic.printer import format_clauses, format_terms
from intension.logic.reader import Sentence, located
from intension.logic.terms import Struct, Term
from intension.runtime.paths import path_of
from intension.theories.account import Account, account_for
from intension.theories.forms import canonical, unguarded
from intension.theories.problem import Likelihood, Noise, Prior
from intension.theories.scoring import Score, Scorer

__all__ = ["ScoreResult", "score"]

_EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class ScoreResult(Result):
    """A theory's bits. `data_bits` is infinite where the theory makes the data impossible."""

    title = "Score"

    prior: Prior
    likelihood: Likelihood
    prior_bits: float
    data_bits: float
    account: Account

    def to_json(self) -> Mapping[str, Json]:
        entries = self.account.entries
        texts = format_clauses(entry.clause for entry in entries)
        return {
            "prior": self.prior,
            "likelihood": self.likelihood,
            "prior_bits": self.prior_bits,
            "data_bits": self.data_bits if math.isfinite(self.data_bits) else None,
            "clauses": [
                {"clause": text, "bits": entry.bits, "explains": entry.explains}
                for text, entry in zip(texts, entries, strict=True)
            ],
            "set_bits": self.account.set_bits,
            "missed": format_terms(self.account.missed),
            "unobserved": len(self.account.unobserved),
        }

    def blocks(self) -> list[Block]:
        total = score_sentence(Score(self.prior_bits, self.data_bits), self.prior, self.likelihood)
        return [
            Text(total),
            *clause_blocks(self.account),
            *_examples("Observed facts that do not follow", self.account.missed),
            *_examples("Facts that follow and were not observed", self.account.unobserved),
        ]


def score(
    theory: Program,
    data: TheoryData,
    *,
    prior: Prior = "grammar",
    likelihood: Likelihood | None = None,
    background: Program | None = None,
    new: str | Iterable[Term] = (),
    noisy: bool = False,
    noise: Noise = None,
    max_vars: int | None = None,
    target: str | None = None,
    trust: bool = False,
) -> ScoreResult:
    """Return the bits of a theory and of the data under it, with a breakdown by clause.

    Of a saved posterior, the best theory is scored. Options are those of `learn_theory`.

    >>> from intension.logic.reader import parse_clauses
    >>> data = parse_clauses("r(2,2,1). r(3,3,1). r(4,4,1). r(5,5,1).")
    >>> round(score(parse_clauses("r(X,X,1)."), data).prior_bits, 3)
    13.492
    """
    problem = read_problem(
        data,
        background=background,
        new=new,
        prior=prior,
        likelihood=likelihood,
        noisy=noisy,
        noise=noise,
        max_vars=max_vars,
        target=target,
        trust=trust,
    )
    scorer = Scorer(problem)
    clauses = _checked(_theory_sentences(theory), scorer)
    with located(path_of(theory)):
        bits = scorer.score(clauses)
    return ScoreResult(problem.prior, problem.likelihood, *bits, account_for(scorer, clauses))


def _theory_sentences(theory: Program) -> list[Sentence]:
    """Return the sentences that state a theory, without a file's constraints and bookkeeping."""
    if not isinstance(theory, str | PathLike):
        return program_sentences(theory)
    file = read_prolog(theory)
    best = set(load_theory(file).hypotheses[0].clauses)
    stated = ((unguarded(each.clause()), each) for each in file.sentences)
    return [each._replace(term=clause.to_term()) for clause, each in stated if clause in best]


def _checked(sentences: list[Sentence], scorer: Scorer) -> list[Clause]:
    """Return the set of clauses stated, or raise `InputError` at one that cannot be scored."""
    if scorer.problem.prover is None:
        datalog_clauses(sentences, scorer.problem.predicates)
    clauses: dict[Clause, Clause] = {}
    for sentence in sentences:
        clause = sentence.clause()
        if not is_listed_fact(clause):
            with located(sentence.path, sentence.line):
                scorer.clause_bits(clause)
        clauses.setdefault(canonical(clause), clause)
    return list(clauses.values())


def _examples(title: str, facts: list[Struct]) -> list[Block]:
    shown = ", ".join(format_terms(facts[:_EXAMPLES_SHOWN]))
    more = ", ..." if len(facts) > _EXAMPLES_SHOWN else ""
    return [Text(f"{title}: {len(facts):,} ({shown}{more}).")] if facts else []
