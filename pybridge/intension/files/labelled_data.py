"""Problems from the formats of other learners, from attribute tables, and their test files."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from intension.clauses.program import provided_by_prolog
from intension.errors import InputError
from intension.facts.joins import BUILT_IN
from intension.facts.programs import check_datalog, is_listed_fact
from intension.files.aleph import read_aleph, read_aleph_examples
from intension.files.attributes import read_attributes
from intension.files.popper import read_popper
from intension.files.prolog_source import Source, read_source
from intension.files.saved import is_prolog_path
from intension.files.table import Table, TableSource, read_table
from intension.files.task import Task, background_of, check_labels, read_labelled
from intension.logic.clauses import Clause, as_goal
from intension.logic.printer import format_term
from intension.logic.reader import Sentence, located, parse_term
from intension.logic.terms import Struct, Var
from intension.runtime.paths import FilePath
from intension.runtime.progress import note
from intension.theories.evaluation import HeldOut
from intension.theories.problem import WIDENINGS, Likelihood, Noise, Prior, Problem, noise_for
from intension.theories.scoring import Scorer

__all__ = [
    "Options",
    "directives_of",
    "outgrows_tables",
    "read_folds",
    "read_held_out",
    "read_task",
    "source_of",
    "task_problem",
    "widenings",
]

# Past this many possible facts, theories are judged on the examples and never listed in full.
_MOST_TUPLES = 1_000_000


class Options(NamedTuple):
    """What the user said about the model and the language. `None` leaves it to the data."""

    prior: Prior
    likelihood: Likelihood | None
    noisy: bool
    noise: Noise
    max_vars: int | None
    max_body: int | None
    widen: frozenset[str]
    target: str | None
    trust: bool


def widenings(given: str | Iterable[str]) -> frozenset[str]:
    names = frozenset(re.findall(r"[^,\s]+", given) if isinstance(given, str) else given)
    return frozenset(WIDENINGS) if "all" in names else names


def outgrows_tables(background: Sequence[Sentence], examples: Sequence[Struct]) -> bool:
    """Return whether what a theory makes true is infinite, or too much to tabulate."""
    clauses = [sentence.clause() for sentence in background]
    atoms = [*examples, *(clause.head for clause in clauses)]
    defined = {atom.predicate for atom in atoms}
    rules = [clause for clause in clauses if not is_listed_fact(clause)]
    if provided_by_prolog({a.predicate for c in rules for a, _ in c.body} - defined - BUILT_IN):
        return True
    try:
        for clause in rules:
            check_datalog(clause, defined)
    except InputError:
        return True
    constants = len({arg for atom in atoms for arg in atom.args})
    return bool(constants ** max(len(fact.args) for fact in examples) > _MOST_TUPLES)


def directives_of(path: Path | None) -> Source:
    """Return the directives of a Prolog file, which the reader of plain facts leaves out."""
    source = read_source(Path(path)) if is_prolog_path(path) else []
    return [each for each in source if isinstance(each, Sentence) and each.directive is not None]


def source_of(program: FilePath | Iterable[Clause | Struct] | None) -> Source:
    if isinstance(program, str | PathLike):
        return read_source(Path(program))
    terms = (each.to_term() if isinstance(each, Clause) else each for each in program or ())
    return [Sentence(term, line) for line, term in enumerate(terms, 1)]


def read_task(data: Path | Table, more: Source, options: Options) -> Task:
    """Return the task of a Popper folder, an Aleph file or an attribute table."""
    *_, max_vars, max_body, _, target, trust = options
    if any(bound is not None and bound < 1 for bound in (max_vars, max_body)):
        raise InputError("`--max-vars` and `--max-body` must be 1 or more")
    if isinstance(data, Path):
        if data.is_dir():
            return read_popper(data, more, trust, max_vars, max_body)
        return read_aleph(data.with_suffix(".b"), more, trust, max_vars, max_body)
    if more:
        raise InputError("an attribute table takes no background", mend="add columns instead")
    task = read_attributes(data, target)
    if language := task.language:
        bounds = max_vars or language.max_vars, max_body or language.max_body
        task.language = replace(language, max_vars=bounds[0], max_body=bounds[1])
    return task


def task_problem(task: Task, options: Options, path: Path | None) -> Problem:
    """Return the problem that a task poses under a model."""
    prior, likelihood, noisy, rate, max_vars, max_body, widen, *_ = options
    if not task.positives:
        raise InputError("there are no positive examples to learn from", path=path)
    noise = noise_for(prior, noisy or task.noisy, rate)
    if noise is None:
        check_labels(task, path)
        task.positives = list(dict.fromkeys(task.positives))
    background = task.background
    likelihood = _likelihood(task, likelihood, path)
    problem = Problem(
        positives=tuple(task.positives),
        negatives=tuple(task.negatives),
        background=(*map(Clause, background.facts), *background.rules),
        prior=prior,
        likelihood=likelihood,
        noise=noise,
        max_vars=task.language.max_vars if task.language else max_vars or Problem.max_vars,
        prover=background if likelihood == "labelled" else None,
        language=task.language,
        widen=widen,
        max_body=max_body,
    )
    if noise == "unknown" and rate is None and task.from_peer:
        return replace(problem, noise=_rate_of_a_literal(problem))
    return problem


def _rate_of_a_literal(problem: Problem) -> float:
    """Return the rate at which a wrong label costs as much as a literal with two variables."""
    literal = Clause(Struct("literal", (Var("X"), Var("Y"))))
    bits = Scorer(problem).clause_bits(literal, len(problem.predicates))
    note(
        f"a wrong label costs as much as a literal, {bits:.1f} bits; see `--noise` for other rates"
    )
    return float(1 / (1 + 2**bits))


def _likelihood(task: Task, asked: Likelihood | None, path: Path | None) -> Likelihood:
    if asked == "labelled" or (task.negatives and not asked):
        return "labelled"
    if task.background.knowledge.program is None:
        return asked or "sampled"
    if asked:
        cause = f"the `{asked}` likelihood counts every true fact, and a program may have no end"
        raise InputError(cause, path=path, mend="use `--likelihood labelled`")
    note("the background is a program, so the examples are read as labelled and not as a sample")
    return "labelled"


def read_held_out(source: FilePath | TableSource, problem: Problem, target: str | None) -> HeldOut:
    """Return test examples: `pos` and `neg` facts, a task's own files, or an attribute table."""
    path = Path(source) if isinstance(source, str | PathLike) else None
    if path and path.suffix in (".b", ".f", ".n"):
        found = HeldOut(*read_aleph_examples(path))
    elif path and (path.is_dir() or is_prolog_path(path)):
        positives, negatives, rest = read_labelled(path / "exs.pl" if path.is_dir() else path)
        if (path / "bk.pl").is_file():
            rest += read_source(path / "bk.pl")
        found = HeldOut(positives, negatives, background_of(rest, (), trusted=False).facts)
    else:
        task = read_attributes(read_table(source), target, rows_called="test")
        found = HeldOut(task.positives, task.negatives, task.background.facts)
    examples = [*found.positives, *found.negatives]
    if not examples:
        raise InputError("there are no examples to test on", path=path, mend="list pos/1 and neg/1")
    for predicate in {fact.predicate for fact in examples}.difference(problem.observed):
        raise InputError(f"{predicate} is tested but was not learned", path=path)
    return found


def read_folds(path: FilePath, problem: Problem) -> dict[Struct, int]:
    """Return the fold of each example, from a table with the columns `example` and `fold`."""
    table = read_table(path)
    example, fold = table.find("example"), table.find("fold")
    if example is None or fold is None:
        raise table.error(None, "a table of folds has the columns `example` and `fold`")
    names: dict[str, int] = {}
    folds = {}
    for row, line in zip(table.rows, table.lines, strict=True):
        with located(path, line):
            folds[as_goal(parse_term(row[example]))] = names.setdefault(row[fold], len(names))
    for fact in problem.positives + problem.negatives:
        if fact not in folds:
            raise table.error(None, f"{format_term(fact)} is in no fold")
    return {fact: folds[fact] for fact in problem.positives + problem.negatives}
