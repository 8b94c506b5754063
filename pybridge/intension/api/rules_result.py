"""The result of `learn rules`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from intension.api.predict_rules import parse_query, rule_predictions
from intension.api.predictions import Predictions
from intension.api.result import Json, Result
from intension.display.blocks import Bar, Block, Grid, Heading, Text
from intension.files.rule_model import save_rules
from intension.logic.printer import format_clause
from intension.rules.clauses import WeightedRule, strongest_first
from intension.rules.evaluation import Evaluation
from intension.rules.model import RuleModel
from intension.rules.weights import Setting
from intension.runtime.paths import FilePath

__all__ = ["RulesResult"]

_SHOWN_FOR = 10
_SHOWN_AGAINST = 3
_HITS = (1, 3, 10)


@dataclass(frozen=True)
class RulesResult(Result):
    """Weighted rules, and how they did on the validation and test facts, where there were any.

    `complete` is false if a timeout or Ctrl-C left some relations with only the simplest rules.
    """

    title = "Weighted rules"

    model: RuleModel = field(repr=False)
    setting: Setting
    validation: Evaluation | None = field(repr=False)
    test: Evaluation | None = field(repr=False)
    complete: bool

    @property
    def rules(self) -> list[WeightedRule]:
        """Every rule as a weight and a clause, strongest first."""
        return list(strongest_first(self.model))

    def predict(self, query: str, top: int | None = None) -> Predictions:
        """Return ranked and explained answers to a query such as `uncle(X, colin)`."""
        return rule_predictions(self.model, parse_query(query), top)

    def save(self, path: FilePath) -> None:
        """Write the model as Prolog, for `predict` and the REPL."""
        save_rules(path, self.model)

    def to_json(self) -> Mapping[str, Json]:
        graph = self.model.graph
        found: dict[str, Json] = {
            "rules": self.model.size,
            "facts": len(graph.facts),
            "entities": graph.size,
            "relations": len(graph.relations),
            "setting": self.setting._asdict(),
            "complete": self.complete,
            "strongest": [{"weight": weight, "clause": text} for weight, text in self._strongest()],
        }
        if self.validation:
            found["validation"] = _ranking(self.validation)
        if self.test:
            found |= _ranking(self.test)
            found["calibration_error"] = self.test.calibration_error
            found["calibration"] = [band._asdict() for band in self.test.bands]
        return found

    def blocks(self) -> list[Block]:
        graph = self.model.graph
        summary = (
            f"{self.model.size:,} rules from {len(graph.facts):,} facts "
            f"({graph.size:,} entities, {len(graph.relations):,} relations)."
        )
        if not self.complete:
            summary += " The search was cut short, so some relations have only simple rules."
        blocks: list[Block] = [Text(summary)]
        if rows := [(f"{weight:+.2f}", text) for weight, text in self._strongest()]:
            blocks += [Heading("Strongest rules"), Grid(("weight", "rule"), rows, code=("rule",))]
        evaluations = {"validation": self.validation, "test": self.test}
        if rankings := [
            (name, *(f"{figure:.4f}" for figure in _ranking(evaluation).values()))
            for name, evaluation in evaluations.items()
            if evaluation
        ]:
            header = ("facts", "MRR", *(f"Hits@{within}" for within in _HITS))
            blocks += [Heading("Filtered ranks, in both directions"), Grid(header, rankings)]
        return blocks + (_calibration(self.test) if self.test else [])

    def _strongest(self) -> list[tuple[float, str]]:
        shown = [
            *islice(strongest_first(self.model, sign=1), _SHOWN_FOR),
            *islice(strongest_first(self.model, sign=-1), _SHOWN_AGAINST),
        ]
        return [(weight, format_clause(clause)) for weight, clause in shown]


def _ranking(evaluation: Evaluation) -> dict[str, float]:
    return {"mrr": evaluation.mrr} | {f"hits{within}": evaluation.hits(within) for within in _HITS}


def _calibration(test: Evaluation) -> list[Block]:
    rows = [
        (f"{low:g} to {high:g}", f"{candidates:,}", Bar(predicted), Bar(observed))
        for low, high, candidates, predicted, observed in test.bands
    ]
    header = ("probability", "candidates", "mean predicted", "share true")
    blocks: list[Block] = [Heading("Calibration on the test queries"), Grid(header, rows)]
    if test.calibration_error is not None:
        blocks.append(Text(f"Calibration error, from 0.01 up: {test.calibration_error:.4f}."))
    return blocks
