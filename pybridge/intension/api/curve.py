"""`curve`: what a learner would answer, trial by trial."""

from dataclasses import replace
from typing import Literal

from intension.api.curve_result import CurveResult
from intension.api.learn_concept import universe_of
from intension.concepts.curves.learner import Learner
from intension.concepts.curves.prediction import predict_curves
from intension.concepts.curves.trials import alphabetical, sequences
from intension.concepts.search.counts import SAMPLED_WORLDS, library_counts
from intension.concepts.search.enumeration import enumerate_rules
from intension.concepts.search.guided import UNSEARCHED, rewards_length
from intension.files.concept_table import read_concepts
from intension.files.dimensions import Dimensions
from intension.files.grammar_file import language_path, read_grammar
from intension.files.learner_file import read_learner
from intension.files.table import TableSource
from intension.logic.reader import located
from intension.runtime.deadline import anytime
from intension.runtime.paths import FilePath, path_of
from intension.runtime.progress import note
from intension.runtime.workers import Workers

__all__ = ["curve"]


def curve(
    trials: TableSource,
    *,
    parameters: FilePath | Learner = "people",
    language: FilePath | None = None,
    decay: float | None = None,
    likelihood: Literal["sampled", "chosen"] | None = None,
    noise: float | None = None,
    base_rate: float | None = None,
    memory: float | None = None,
    lapse: float | None = None,
    dimensions: Dimensions | None = None,
    ordered: bool = False,
    distinct: bool = False,
    output: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> CurveResult:
    """Return P(yes) for each row, from the labels of its concept's earlier worlds alone.

    `parameters` is `people`, `ideal`, or a learner from `fit` or its file. The options from
    `language` to `lapse` override it, and another language comes with its own weights.

    >>> rows = [["size", "label"], [1, "yes"], [2, "no"], [1, ""]]
    >>> curve(rows, parameters="ideal", language="boolean").predictions
    [0.5, 0.5, 1.0]
    """
    with anytime(timeout) as deadline:
        workers = Workers(jobs, scheduler)
        learner = parameters if isinstance(parameters, Learner) else read_learner(parameters)
        given = {"noise": noise, "base_rate": base_rate, "memory": memory, "lapse": lapse}
        learner = _with_choices(learner, language, decay, likelihood).with_parameters(
            {name: value for name, value in given.items() if value is not None}
        )
        table = alphabetical(read_concepts(trials, dimensions))
        grammar = read_grammar(learner.language, table.domain)
        with located(path_of(trials)):
            lessons = [(learner, each) for each in sequences(table)]
            library = enumerate_rules(grammar, universe_of(table, None, ordered, distinct))
        exact, counts = library.exact, None
        if not exact and rewards_length(learner.log_weights(library.grammar)):
            note(UNSEARCHED)
        if learner.likelihood.worlds == "sampled":
            sizes = {size for seen in table.concepts.values() for size in seen.sizes.tolist()}
            counts = library_counts(library, sizes)
            exact &= max(map(library.universe.count, sizes)) <= SAMPLED_WORLDS
        curves = predict_curves(
            library, lessons, counts=counts, seed=seed, workers=workers, deadline=deadline
        )
        result = CurveResult(curves, learner, library.rules.size, exact, not deadline.expired)
    if output is not None:
        result.save(output)
    return result


def _with_choices(
    learner: Learner,
    language: FilePath | None,
    decay: float | None,
    worlds: Literal["sampled", "chosen"] | None,
) -> Learner:
    if language is not None:
        same = language_path(language).resolve() == language_path(learner.language).resolve()
        learner = replace(learner, language=str(language), weights=learner.weights if same else {})
    likelihood = replace(learner.likelihood, worlds=worlds or learner.likelihood.worlds)
    return replace(learner, likelihood=likelihood, decay=learner.decay if decay is None else decay)
