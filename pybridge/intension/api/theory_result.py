"""The result of `learn theory`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from intension.api.result import Json, Result
from intension.clauses.background import Background
from intension.display.blocks import Bar, Block, Code, Grid, Heading, Text
from intension.display.evaluation import accuracy_blocks, accuracy_json
from intension.display.theory import clause_blocks, fact_lines, score_sentence
from intension.files.theory_model import SavedTheory, save_theory
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.printer import format_clauses, format_terms
from intension.logic.terms import Predicate, Struct
from intension.runtime.paths import FilePath
from intension.theories.account import Account, account_for, listing_bits
from intension.theories.evaluation import Confusion
from intension.theories.learn import Learned
from intension.theories.posterior import Theory
from intension.theories.scoring import Scorer

__all__ = ["TheoryResult"]

_RIVALS_SHOWN = 4
_CHANGES_SHOWN = 2


@dataclass(frozen=True)
class TheoryResult(Result):
    """A posterior over theories, best first, and what the best one explains and predicts.

    `queries` maps each query, as it was given, to its probability. Where a sample shows no law
    for the `lawless` predicates, `complete` is the result of taking the data as complete.
    """

    title = "Theory"

    scorer: Scorer = field(repr=False)
    learned: Learned
    queries: Mapping[str, float] = field(default_factory=dict)
    constraints: tuple[Clause, ...] = ()
    lawless: Sequence[Predicate] = ()
    complete: "TheoryResult | None" = None
    #: On the `training` and `test` examples, and under `cross_validation`, where asked for.
    accuracy: Mapping[str, Confusion] = field(default_factory=dict)

    @property
    def theories(self) -> tuple[Theory, ...]:
        return self.learned.theories

    @property
    def best(self) -> Theory:
        return self.theories[0]

    @property
    def proved_best(self) -> bool:
        """Whether no theory within `learned.bounds` beats the best."""
        return self.learned.bounds is not None

    @property
    def bits_saved(self) -> float:
        """How much shorter the best theory makes the data than a list of the facts does."""
        return listing_bits(self.scorer) - self.best.score.bits

    @property
    def predicted(self) -> list[Struct]:
        """The unobserved facts that the best theory makes true."""
        return self.account.unobserved

    @cached_property
    def account(self) -> Account:
        return account_for(self.scorer, self.best.clauses, self.best.explains)

    @cached_property
    def model(self) -> SavedTheory:
        """What `save` writes, and `ask` and `predict` answer from."""
        problem = self.scorer.problem
        hypotheses = [theory.hypothesis for theory in self.theories if theory.probability]
        return SavedTheory(
            tuple(hypotheses or [Hypothesis(self.best.clauses)]),
            problem.background,
            self.constraints,
            None if problem.prover else problem.constants,
            problem.observed,
            problem.prover.declarations if isinstance(problem.prover, Background) else (),
        )

    def save(self, path: FilePath) -> None:
        """Write the posterior as a Prolog file, in which plain `swipl` runs the best theory."""
        save_theory(path, self.model, f"A theory learned by Intension. {self._score_sentence()}")

    def to_json(self) -> Mapping[str, Json]:
        laws = [entry for entry in self.account.entries if entry.explains is not None]
        miss = self.learned.nearest_miss
        return {
            "prior": self.scorer.problem.prior,
            "likelihood": self.scorer.problem.likelihood,
            "theories": [_theory_json(theory) for theory in self.theories],
            "proved_best": self.proved_best,
            "bounds": self.learned.bounds,
            "cut_short": self.learned.cut_short,
            "queries": self.queries,
            **accuracy_json(self.accuracy),
            "laws": [
                {"clause": text, "explains": law.explains, "bits": law.bits}
                for text, law in zip(format_clauses(law.clause for law in laws), laws, strict=True)
            ],
            "bits_saved": _finite(self.bits_saved),
            "predicted": format_terms(self.predicted),
            "constraints": format_clauses(self.constraints),
            "nearest_miss": _theory_json(miss) if miss else None,
            "no_law_for": [str(predicate) for predicate in self.lawless],
            "complete": self.complete.to_json() if self.complete else None,
        }

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Heading("Best theory")]
        if self.lawless:
            names = ", ".join(map(str, self.lawless))
            notice = f"Read as a sample, the data show no law for {names}: most tuples may be true."
            blocks.append(Text(f"{notice} The last section reads them as complete."))
        blocks += [*self._best_blocks(), *self._rival_blocks()]
        blocks += accuracy_blocks(self.accuracy)
        if self.predicted:
            title = f"Unobserved facts that it predicts: {len(self.predicted):,}"
            blocks += [Heading(title), Code(fact_lines(self.predicted))]
        if self.queries:
            rows = [(text, Bar(probability)) for text, probability in self.queries.items()]
            blocks += [Heading("Queries"), Grid(("fact", "probability"), rows, code=("fact",))]
        if self.constraints:
            title = "Constraints that the data support"
            blocks += [Heading(title), Code(format_clauses(self.constraints))]
        if self.complete is not None:
            blocks += [
                Heading("Best theory if the data are complete"),
                Text("If the facts listed are all that are true (--likelihood complete):"),
                *self.complete._best_blocks(),
            ]
        return blocks

    def _best_blocks(self) -> list[Block]:
        blocks = [*clause_blocks(self.account), Text(f"{self._score_sentence()} {self._status()}")]
        if math.isinf(self.best.score.bits):
            advice = "No theory found fits every label: this is the nearest miss. Try --noisy."
            return [Text(advice), *blocks]
        if self.best.laws:
            return blocks
        found = "No law was found in time." if self.learned.cut_short else "No law pays for itself."
        if (miss := self.learned.nearest_miss) is None:
            return [Text(found), *blocks]
        loss = miss.score.bits - self.best.score.bits
        fault = f"costs {loss:,.2f} bits more" if math.isfinite(loss) else "derives false facts"
        nearest = Text(f"The nearest miss {fault}:")
        return [Text(found), *blocks, nearest, Code(format_clauses(miss.laws))]

    def _score_sentence(self) -> str:
        problem = self.scorer.problem
        return score_sentence(self.best.score, problem.prior, problem.likelihood)

    def _status(self) -> str:
        saved = self.bits_saved
        saving = f"That saves {saved:,.2f} on listing the facts. " if saved > 1e-6 else ""
        if self.learned.bounds is not None:
            return f"{saving}Proved best among theories with {self.learned.bounds}."
        stopped = "The search was cut short. " if self.learned.cut_short else ""
        return f"{saving}{stopped}It is the best found, and not proved best."

    def _rival_blocks(self) -> list[Block]:
        if len(self.theories) < 2:
            return []
        rows = [
            (
                Bar(theory.probability),
                f"{theory.score.bits:,.2f}",
                _changes(self.best, theory),
            )
            for theory in self.theories[: _RIVALS_SHOWN + 1]
        ]
        grid = Grid(("probability", "bits", "changes"), rows, code=("changes",))
        return [Heading(f"Posterior over {len(self.theories):,} theories"), grid]


def _changes(best: Theory, rival: Theory) -> str:
    """Return the first few clauses that a rival drops and adds, one to a line."""
    lines = []
    for verb, theory, other in (("drop", best, rival), ("add ", rival, best)):
        shared = set(other.clauses)
        own = [clause for clause in theory.clauses if clause not in shared]
        lines += [f"{verb} {text}" for text in format_clauses(own[:_CHANGES_SHOWN])]
        if len(own) > _CHANGES_SHOWN:
            lines.append(f"{verb} {len(own) - _CHANGES_SHOWN:,} more")
    return "\n".join(lines) or "(the best)"


def _theory_json(theory: Theory) -> Json:
    return {
        "clauses": format_clauses(theory.clauses),
        "prior_bits": theory.score.prior_bits,
        "data_bits": _finite(theory.score.data_bits),
        "probability": theory.probability,
    }


def _finite(bits: float) -> float | None:
    return bits if math.isfinite(bits) else None
