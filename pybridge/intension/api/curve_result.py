"""Learning curves, and how they compare with people's."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from intension.api.result import Json, Result
from intension.concepts.curves.learner import Learner
from intension.concepts.curves.prediction import Curve
from intension.concepts.curves.scores import log_likelihood, r_squared
from intension.concepts.language.wording import rule_text
from intension.display.blocks import Bar, Block, Figure, Grid, Heading, Text
from intension.runtime.disk import write_atomically
from intension.runtime.paths import FilePath

__all__ = ["CurveResult", "decimal"]

_PANELS_PER_FIGURE = 16


@dataclass(frozen=True, eq=False)
class CurveResult(Result):
    """A learner's answers to every row of a table."""

    title = "Learning curves"

    curves: Sequence[Curve]
    learner: Learner
    #: How many rules were enumerated, and whether they are all that the language has.
    hypotheses: int
    exact: bool
    #: No search was cut short by the time limit or Ctrl-C.
    finished: bool = True

    @property
    def predictions(self) -> list[float]:
        """For each row in file order, the probability of answering yes."""
        return list(map(float, self._in_file_order([each.predictions for each in self.curves])))

    @property
    def beliefs(self) -> list[float]:
        """For each row, the posterior probability of being an instance, with no guessing."""
        return list(map(float, self._in_file_order([each.beliefs for each in self.curves])))

    @property
    def agreement(self) -> float:
        """The least share of a posterior on which independent searches agreed."""
        return min(each.agreement for each in self.curves)

    @property
    def r_squared(self) -> float | None:
        """The squared correlation, over rows, with the proportion of people who said yes."""
        return r_squared(np.array(self.predictions), self._human)

    @property
    def log_likelihood(self) -> float | None:
        """The natural log of the probability of people's answers, if the table has any."""
        return log_likelihood(np.array(self.predictions), self._human) if self.answers else None

    @property
    def answers(self) -> float:
        """How many answers people gave in all."""
        return float(self._human.sum())

    def save(self, path: FilePath) -> None:
        """Write a CSV file with a line for each row: its number from 1, prediction and belief."""
        text = io.StringIO()
        rows = zip(range(1, len(self._human) + 1), self.predictions, self.beliefs, strict=True)
        csv.writer(text, lineterminator="\n").writerows([("row", "prediction", "belief"), *rows])
        write_atomically(path, text.getvalue())

    def to_json(self) -> Mapping[str, Json]:
        return {
            "predictions": self.predictions,
            "beliefs": self.beliefs,
            "language": self.learner.language,
            "likelihood": self.learner.likelihood.worlds,
            "parameters": self.learner.parameters,
            "hypotheses": self.hypotheses,
            "exact": self.exact,
            "agreement": self.agreement,
            "finished": self.finished,
            "r_squared": self.r_squared,
            "log_likelihood": self.log_likelihood,
            "curves": [_curve_json(each) for each in self.curves],
        }

    def blocks(self) -> list[Block]:
        values = ", ".join(f"{name} {value:.3g}" for name, value in self.learner.parameters.items())
        blocks: list[Block] = [
            Text(f"Language {self.learner.language}; {values}."),
            Text(self._standing()),
            Grid(
                ["concept", "worlds", "right", "people", "R²", "best rule at the last world"],
                [_summary(each) for each in self.curves],
            ),
        ]
        if self.answers:
            fit = f"R² {decimal(self.r_squared)}, log likelihood {self.log_likelihood:,.1f}"
            blocks.append(Text(f"Against {self.answers:,.0f} answers from people: {fit}."))
        if len(self.curves) == 1:
            blocks += [Heading("Trials"), _trials(self.curves[0])]
        return [*blocks, *self.figures()]

    def figures(self) -> Iterator[Figure]:
        """The plots that reports and notebooks show."""
        if self.answers:
            yield Figure(self._scatter_svg, "Predictions against people's answers")
        for start in range(0, len(self.curves), _PANELS_PER_FIGURE):
            yield Figure(partial(_curves_svg, self.curves[start : start + _PANELS_PER_FIGURE]))

    def _standing(self) -> str:
        if self.exact:
            return f"Exact: all {self.hypotheses:,} meanings of the language were weighed."
        estimated = f"Estimated from the {self.hypotheses:,} shortest rules"
        if self.learner.likelihood.worlds == "sampled":
            return f"{estimated}, with worlds counted in a sample."
        stopped = "" if self.finished else " The search was cut short."
        agreed = f"independent runs agree to {self.agreement:.3f} (of 1) at worst"
        return f"{estimated} and a search beyond them; {agreed}.{stopped}"

    def _scatter_svg(self) -> str:
        from intension.display.curves import scatter_svg

        return scatter_svg(np.array(self.predictions), self._human)

    @cached_property
    def _human(self) -> NDArray[np.float64]:
        return self._in_file_order([each.trials.human for each in self.curves])

    def _in_file_order(self, values: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
        rows = np.concatenate([each.trials.file_rows for each in self.curves])
        return np.concatenate(values)[np.argsort(rows)]


def decimal(value: float | None) -> str:
    """A figure to three places, or a dash where there is none."""
    return "-" if value is None else f"{value:.3f}"


def _curve_json(curve: Curve) -> Json:
    return {
        "concept": curve.trials.concept,
        "list": curve.trials.list_name,
        "rule": rule_text(curve.rule),
        "r_squared": r_squared(curve.predictions, curve.trials.human),
        "agreement": curve.agreement,
    }


def _summary(curve: Curve) -> list[object]:
    trials = curve.trials
    shares = [each[~np.isnan(each)] for each in (curve.accuracy, trials.human_accuracy)]
    right = [decimal(each.mean() if len(each) else None) for each in shares]
    fit = decimal(r_squared(curve.predictions, trials.human))
    return [trials.title, len(trials.worlds), *right, fit, rule_text(curve.rule)]


def _trials(curve: Curve) -> Grid:
    trials = curve.trials
    columns = trials.world_of, trials.object_labels, curve.predictions, trials.human
    rows = [
        [
            world + 1,
            ("no", "yes", "")[label],
            Bar(said),
            decimal(yes / (yes + no) if yes + no else None),
        ]
        for world, label, said, (yes, no) in zip(*(each.tolist() for each in columns), strict=True)
    ]
    return Grid(["world", "label", "P(yes)", "people"], rows)


def _curves_svg(curves: Sequence[Curve]) -> str:
    from intension.display.curves import curves_svg

    return curves_svg(curves)
