"""`learn concept`: the posterior over rules, from labelled objects in worlds."""

from dataclasses import replace
from typing import Literal

from intension.api.concept_result import ConceptResult, conflict_text
from intension.concepts.conflicts import conflicting_objects
from intension.concepts.counting.effort import Effort
from intension.concepts.counting.intensions import MAX_DERIVATIONS, derivation_count, finite_space
from intension.concepts.data import ConceptData
from intension.concepts.domain import DEFAULT_MAX_SIZE, Universe
from intension.concepts.language.grammar import DEFAULT_DECAY, Grammar
from intension.concepts.likelihood import Likelihood
from intension.concepts.posterior import infer
from intension.concepts.space import Space
from intension.concepts.suggest import suggest_world
from intension.concepts.worlds import MAX_WORLDS, without_repeats
from intension.errors import InputError, LimitError
from intension.files.concept_table import MAX_WORLD_SIZE, read_concepts
from intension.files.dimensions import Dimensions
from intension.files.grammar_file import read_grammar
from intension.files.table import TableSource
from intension.logic.reader import located
from intension.runtime.deadline import anytime
from intension.runtime.paths import FilePath, path_of
from intension.runtime.progress import note
from intension.runtime.workers import Workers

__all__ = ["learn_concept", "universe_of"]


def learn_concept(
    data: TableSource,
    *,
    dimensions: Dimensions | None = None,
    language: FilePath = "templates",
    conjuncts: int | None = None,
    decay: float = DEFAULT_DECAY,
    max_size: int | None = None,
    ordered: bool = False,
    distinct: bool = False,
    likelihood: Literal["sampled", "chosen"] = "sampled",
    unlabelled: Literal["question", "evidence"] = "question",
    noise: float = 0.0,
    base_rate: float = 0.5,
    memory: float = 0.0,
    max_worlds: int = MAX_WORLDS,
    suggest: bool = False,
    top: int | None = None,
    output: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> ConceptResult:
    """Return each concept's posterior over rules, and a prediction for each of its rows.

    `data` is a path, a data frame or a list of rows; docs/concepts.md describes it and the options.
    A concept that no rule fits is reported with a few rows that conflict. If that is so of every
    concept, `InputError` is raised.

    >>> rows = [["size", "label"], [1, "yes"], [2, "no"], [3, ""]]
    >>> learn_concept(rows).concepts["concept"].rules[0].text
    'size(x) = 1'
    """
    with anytime(timeout) as deadline:
        _check_options(decay, conjuncts, max_size, max_worlds, top)
        assumptions = Likelihood(likelihood, noise, base_rate, memory, unlabelled)
        effort = Effort(max_worlds, seed, Workers(jobs, scheduler), deadline)
        table = read_concepts(data, dimensions)
        grammar = read_grammar(language, table.domain)
        if conjuncts is not None:
            grammar = replace(grammar, conjuncts=conjuncts)
        path = path_of(data)
        with located(path):
            universe = universe_of(table, max_size, ordered, distinct)
            space = _space(grammar, universe, table, assumptions, decay, effort)
            model = infer(space, universe, table, assumptions, effort)
    conflicts = {
        name: conflicting_objects(space, table.domain, seen)
        for name, seen in table.concepts.items()
        if name not in model.posteriors
    }
    for name, objects in conflicts.items():
        cause = conflict_text(name, table.concepts[name], objects, space.exact)
        if not model.posteriors:
            mend = "check those labels, allow for errors with --noise 0.05, or change --language"
            raise InputError(cause, path=path, mend=mend)
        note(cause)
    suggestions = {name: suggest_world(model, name, seed) for name in model.posteriors if suggest}
    result = ConceptResult(model, table, grammar.name, conflicts, suggestions, top)
    if output is not None:
        result.save(output)
    return result


def _check_options(
    decay: float, conjuncts: int | None, max_size: int | None, max_worlds: int, top: int | None
) -> None:
    if not 0 < decay <= 1:
        raise InputError(f"the decay must be above 0 and at most 1, not {decay}")
    for name, number in [("conjuncts", conjuncts), ("max-worlds", max_worlds), ("top", top)]:
        if number is not None and number < 1:
            raise InputError(f"--{name} must be 1 or more, not {number}")
    if max_size is not None and max_size > MAX_WORLD_SIZE:
        raise LimitError(f"worlds may have up to {MAX_WORLD_SIZE} objects, not {max_size}")


def universe_of(
    table: ConceptData, max_size: int | None, ordered: bool, distinct: bool
) -> Universe:
    """The possible worlds, which must include every observed one."""
    size = max(DEFAULT_MAX_SIZE, table.largest_world) if max_size is None else max_size
    universe = Universe(table.domain, size, ordered, distinct)
    for seen in table.concepts.values():
        if distinct or seen.worlds.shape[1] > size:
            for name, world, objects, lines in zip(
                seen.names, seen.worlds, seen.sizes, seen.lines, strict=True
            ):
                if objects > size:
                    cause = f"the world `{name}` has {objects} objects, and the limit is {size}"
                    raise InputError(cause, line=int(lines[0]), mend="raise --max-size")
                if distinct and not without_repeats(world[None, :objects])[0]:
                    cause = f"the world `{name}` has two identical objects"
                    raise InputError(cause, line=int(lines[0]), mend="leave out --distinct")
    return universe


def _space(
    grammar: Grammar,
    universe: Universe,
    table: ConceptData,
    likelihood: Likelihood,
    decay: float,
    effort: Effort,
) -> Space:
    """All the rules of a small language, or the best that a search of a large one finds."""
    if derivation_count(grammar) <= MAX_DERIVATIONS:
        observed = [seen.worlds for seen in table.concepts.values()]
        return finite_space(grammar, universe, decay, observed, effort)
    if grammar.conjuncts > 1:
        cause = f"the language `{grammar.name}` is too large to list conjunctions of its rules"
        raise LimitError(cause, mend="set --conjuncts 1")

    from intension.concepts.search.shortlist import search_space

    return search_space(
        grammar,
        universe,
        table,
        likelihood,
        decay=decay,
        seed=effort.seed,
        workers=effort.workers,
        deadline=effort.deadline,
    )
