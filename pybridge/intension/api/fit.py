"""`fit`: the learner that best explains people's answers, and which language does so best."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

from intension.api.curve_result import CurveResult, decimal
from intension.api.learn_concept import universe_of
from intension.api.result import Json, Result
from intension.concepts.curves.fitting import starting_learner
from intension.concepts.curves.learner import Learner
from intension.concepts.curves.trials import alphabetical, sequences
from intension.concepts.curves.validation import assign_folds, cross_validate
from intension.concepts.search.enumeration import enumerate_rules
from intension.display.blocks import Block, Grid, Heading, Text
from intension.errors import InputError
from intension.files.concept_groups import groups_beside, read_groups
from intension.files.concept_table import read_concepts
from intension.files.dimensions import Dimensions
from intension.files.grammar_file import read_grammar
from intension.files.learner_file import write_learner
from intension.files.table import TableSource
from intension.logic.reader import located
from intension.runtime.deadline import anytime
from intension.runtime.paths import FilePath, path_of
from intension.runtime.workers import Workers

__all__ = ["FitResult", "LanguageFit", "fit"]


@dataclass(frozen=True, eq=False)
class LanguageFit:
    """One language's learner, fitted to all the concepts."""

    learner: Learner
    #: Each concept's curve from a fit to the other folds; `None` without cross-validation.
    held_out: CurveResult | None

    @property
    def log_likelihood(self) -> float | None:
        return self.held_out.log_likelihood if self.held_out else None

    @property
    def r_squared(self) -> float | None:
        return self.held_out.r_squared if self.held_out else None


@dataclass(frozen=True, eq=False)
class FitResult(Result):
    """The languages from best to worst by held-out likelihood, or as given if none was held out."""

    title = "Fit to people's answers"

    languages: Sequence[LanguageFit]
    #: Each concept's fold, and how many groups of concepts were kept whole.
    folds: Mapping[str, int]
    groups: int
    #: No fit was cut short or skipped for the time limit or Ctrl-C.
    finished: bool

    @property
    def learner(self) -> Learner:
        """The best language's learner, which `curve` takes as its `parameters`."""
        return self.languages[0].learner

    def save(self, path: FilePath) -> None:
        """Write the best language's parameters, for `curve --parameters`."""
        comment = "A learner for `intension curve --parameters`, written by `intension fit`."
        write_learner(path, self.learner, comment)

    def to_json(self) -> Mapping[str, Json]:
        return {
            "languages": [
                {
                    "language": each.learner.language,
                    "parameters": each.learner.parameters,
                    "weights": each.learner.weights,
                    "held_out_log_likelihood": each.log_likelihood,
                    "held_out_r_squared": each.r_squared,
                    "held_out_predictions": each.held_out.predictions if each.held_out else None,
                }
                for each in self.languages
            ],
            "folds": self.folds,
            "groups": self.groups,
            "finished": self.finished,
        }

    def blocks(self) -> list[Block]:
        learners = [each.learner for each in self.languages]
        rows = [
            [name, *(decimal(each.parameters[name]) for each in learners)]
            for name in self.learner.parameters
        ]
        weights = [[name, f"{weight:.3g}"] for name, weight in self.learner.weights.items()]
        held_out = self.languages[0].held_out
        return [
            *([] if self.finished else [Text("Cut short: these are the best fits so far.")]),
            *self._comparison(),
            Heading("Parameters, fitted to all concepts"),
            Grid(["", *(each.language for each in learners)], rows),
            Heading(f"Weights of {self.learner.language}"),
            Grid(["production", "weight"], weights),
            *(held_out.figures() if held_out else ()),
        ]

    def _comparison(self) -> list[Block]:
        if self.languages[0].held_out is None:
            return [Text("With a single fold nothing is held out, so languages are not compared.")]
        folds = f"{len(set(self.folds.values()))} folds"
        rows = [
            [each.learner.language, f"{each.log_likelihood:,.1f}", decimal(each.r_squared)]
            for each in self.languages
        ]
        return [
            Text(
                f"{len(self.folds)} concepts in {self.groups} groups, cross-validated in {folds}."
            ),
            Grid(["language", "held-out log likelihood", "held-out R²"], rows),
        ]


def fit(
    trials: TableSource,
    *,
    languages: FilePath | Iterable[FilePath] = ("first-order", "boolean", "templates"),
    folds: int = 5,
    groups: TableSource | None = None,
    fixed: Mapping[str, float] | None = None,
    dimensions: Dimensions | None = None,
    output: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> FitResult:
    """Return, for each language, the parameters and weights that best explain people's answers.

    `trials` needs the columns `human_yes` and `human_no`. `groups` is a table with the columns
    `concept` and `same_as`, by default a `concepts.csv` beside the trials; concepts that it links
    share a fold. The parameters in `fixed` keep the values given.
    """
    names = [str(languages)] if isinstance(languages, str | PathLike) else list(map(str, languages))
    if folds < 1 or not names:
        raise InputError("a fit needs at least one fold and one language")
    starts = [starting_learner(name).with_parameters(fixed or {}) for name in names]
    path = path_of(trials)
    with anytime(timeout) as deadline:
        workers = Workers(jobs, scheduler)
        table = alphabetical(read_concepts(trials, dimensions))
        grammars = [read_grammar(name, table.domain) for name in names]
        with located(path):
            answered = [each for each in sequences(table) if each.human.any()]
            if not answered:
                mend = "count them in the columns `human_yes` and `human_no`"
                raise InputError("the table has no answers from people", mend=mend)
        group_of = {each.concept: each.concept for each in answered}
        if groups is None and path is not None:
            groups = groups_beside(path)
        if groups is not None:
            group_of = read_groups(groups, group_of)
        fold_of = assign_folds(group_of, folds, seed)
        fits: list[LanguageFit] = []
        for grammar, start in zip(grammars, starts, strict=True):
            library = enumerate_rules(grammar, universe_of(table, None, False, False))
            outcome = cross_validate(
                library,
                start,
                answered,
                fold_of,
                fixed=frozenset(fixed or ()),
                seed=seed,
                workers=workers,
                deadline=deadline,
            )
            curves = CurveResult(
                outcome.held_out, outcome.learner, library.rules.size, library.exact
            )
            fits.append(LanguageFit(outcome.learner, curves if outcome.held_out else None))
            ranked = sorted(fits, key=lambda each: -(each.log_likelihood or 0))
            result = FitResult(ranked, fold_of, len(set(group_of.values())), not deadline.expired)
            if output is not None:
                result.save(output)
            if not result.finished:
                break
    return result
