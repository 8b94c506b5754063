"""The data that theories are learned from: Prolog facts, labelled examples, or a table."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from intension.errors import InputError, LimitError
from intension.facts.programs import check_datalog, is_listed_fact
from intension.facts.strata import strata
from intension.files.attributes import has_class
from intension.files.labelled_data import (
    Options,
    directives_of,
    outgrows_tables,
    read_task,
    source_of,
    task_problem,
    widenings,
)
from intension.files.table import Table, TableSource, as_constant, read_table
from intension.files.task import Task, background_of
from intension.files.triples import names_a_triple, settle_header, triples_of
from intension.logic.clauses import Clause
from intension.logic.printer import format_term
from intension.logic.reader import Sentence, located, parse_term, read_sentences
from intension.logic.terms import ListTerm, Predicate, Struct, Term, Var, is_ground, struct
from intension.runtime.disk import read_text
from intension.runtime.paths import FilePath
from intension.theories.problem import Likelihood, Noise, Prior, Problem, noise_for

__all__ = ["Program", "TheoryData", "datalog_clauses", "program_sentences", "read_problem"]

type Program = FilePath | Iterable[Clause | Struct]
type TheoryData = Program | TableSource

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_PROLOG_SUFFIXES = {".pl", ".pro", ".prolog", ".lp", ".dl"}
_PROLOG_LINE = re.compile(r"^\s*[a-z']\S*\(.*\)\s*\.", re.MULTILINE)
_MAX_ARITY = 100
_RELATION_COLUMNS = ("relation", "predicate", "rel")
_LABELS = {
    **dict.fromkeys(("1", "yes", "true", "pos", "+"), "pos"),
    **dict.fromkeys(("0", "no", "false", "neg", "-"), "neg"),
}


class _Examples(NamedTuple):
    """Facts with the sentence that gave each, and the sentences that are background."""

    positives: dict[Struct, Sentence]
    negatives: dict[Struct, Sentence]
    background: list[Sentence]


def read_problem(
    data: TheoryData,
    *,
    background: Program | None = None,
    new: str | Iterable[Term] = (),
    prior: Prior = "grammar",
    likelihood: Likelihood | None = None,
    noisy: bool = False,
    noise: Noise = None,
    max_vars: int | None = None,
    max_body: int | None = None,
    widen: str | Iterable[str] = (),
    target: str | None = None,
    trust: bool = False,
) -> Problem:
    """Return the problem that data pose. Files are read as terms and never run.

    Without a likelihood, data with negatives are `labelled` and others `sampled`.
    """
    path = Path(data) if isinstance(data, str | PathLike) else None
    options = Options(
        prior, likelihood, noisy, noise, max_vars, max_body, widenings(widen), target, trust
    )
    contents = _contents(data, target)
    if not isinstance(contents, list):
        task = read_task(contents, source_of(background), options)
        return replace(task_problem(task, options, path), new=_new_objects(new))
    examples, noise = _examples(contents), noise_for(prior, noisy, noise)
    if not examples.positives:
        raise InputError("there are no facts to learn from", path=path, mend="list some: `r(1,2).`")
    if noise is None:
        _check_consistent(examples)
    known = examples.background + ([] if background is None else program_sentences(background))
    observed = {fact.predicate for fact in examples.positives}
    likelihood = likelihood or ("labelled" if examples.negatives else "sampled")
    if likelihood == "labelled" and outgrows_tables(
        known, [*examples.positives, *examples.negatives]
    ):
        source = [*examples.background, *directives_of(path), *source_of(background)]
        task = Task([*examples.positives], [*examples.negatives], background_of(source, (), trust))
        problem = task_problem(task, options._replace(likelihood=likelihood), path)
        return replace(problem, new=_new_objects(new))
    return Problem(
        positives=tuple(examples.positives),
        negatives=tuple(examples.negatives),
        background=datalog_clauses(known, observed),
        new=_new_objects(new),
        prior=prior,
        likelihood=likelihood,
        noise=noise,
        max_vars=Problem.max_vars if max_vars is None else max_vars,
        max_body=max_body,
    )


def program_sentences(program: Program) -> list[Sentence]:
    """Return the clauses of a file or of a program in memory, leaving out directives."""
    if isinstance(program, str | PathLike):
        return [sentence for sentence in read_sentences(program) if sentence.directive is None]
    terms = (each.to_term() if isinstance(each, Clause) else each for each in program)
    return [Sentence(term, line) for line, term in enumerate(terms, 1)]


def datalog_clauses(
    sentences: Sequence[Sentence], known: Collection[Predicate] = ()
) -> tuple[Clause, ...]:
    """Return the sentences' distinct clauses, or raise `InputError` at one that is not Datalog."""
    clauses = [sentence.clause() for sentence in sentences]
    defined = {*known, *(clause.head.predicate for clause in clauses)}
    for sentence, clause in zip(sentences, clauses, strict=True):
        if not is_listed_fact(clause):
            with located(sentence.path, sentence.line):
                check_datalog(clause, defined)
    with located(sentences[0].path if sentences else None):
        strata(clause for clause in clauses if clause.body)
    return tuple(dict.fromkeys(clauses))


def _contents(data: TheoryData, target: str | None) -> list[Sentence] | Path | Table:
    """Return the data's sentences, or else the task or attribute table that they are."""
    if isinstance(data, str | PathLike):
        if Path(data).is_dir() or Path(data).suffix in (".b", ".f"):
            return Path(data)
        if _is_prolog(data):
            return program_sentences(data)
    elif isinstance(data, Iterable) and not hasattr(data, "columns"):
        rows = list(data)
        program = [row for row in rows if isinstance(row, Clause | Struct)]
        if len(program) == len(rows):
            return program_sentences(program)
        data = rows
    table = read_table(data, header=lambda row: bool(target) or _is_header(row) or has_class(row))
    table = table if target else settle_header(table)
    header = table.header or []
    return (
        table
        if target or (has_class(header) and not _is_header(header))
        else _table_sentences(table)
    )


def _is_prolog(path: FilePath) -> bool:
    suffix = Path(path).suffix.lower()
    if suffix in _PROLOG_SUFFIXES | _TABLE_SUFFIXES:
        return suffix in _PROLOG_SUFFIXES
    return bool(_PROLOG_LINE.search(read_text(path)))


def _is_header(row: list[str]) -> bool:
    return names_a_triple(row) or any(cell.casefold() in _RELATION_COLUMNS for cell in row)


def _table_sentences(table: Table) -> list[Sentence]:
    """Return a table's facts: triples, or a `relation` column with any number of arguments."""
    relation, label = table.find(*_RELATION_COLUMNS), table.find("label")
    if relation is None or (label is None and names_a_triple(table.header or [])):
        if len(table.header or table.rows[0]) != 3:
            cause = "this table is not one of triples (head, relation, tail)"
            mend = "for other arities, add a header with a column called `relation`"
            raise table.error(0 if table.rows else None, cause, mend)
        triples = triples_of(table)
        facts = [struct(name, as_constant(head), as_constant(tail)) for head, name, tail in triples]
    else:
        facts = [_row_fact(table, row, relation, label) for row in range(len(table.rows))]
    return [Sentence(fact, line, table.path) for fact, line in zip(facts, table.lines, strict=True)]


def _row_fact(table: Table, number: int, relation: int, label: int | None) -> Struct:
    row = table.rows[number]
    cells = [cell for column, cell in enumerate(row) if column not in (relation, label)]
    while cells and not cells[-1]:
        cells.pop()
    if not (row[relation] and cells and all(cells)):
        raise table.error(number, "a fact needs a relation, and arguments with no gap among them")
    fact = Struct(row[relation], tuple(map(as_constant, cells)))
    if label is None:
        return fact
    if (sign := _LABELS.get(row[label].casefold())) is None:
        raise table.error(number, f"`{row[label]}` is no label", "use 1/0, yes/no or true/false")
    return struct(sign, fact)


def _examples(sentences: Sequence[Sentence]) -> _Examples:
    """Sort sentences by role. Beside `pos/1` examples, other predicates' clauses are background."""
    examples = _Examples({}, {}, [])
    plain = []
    for sentence in sentences:
        match sentence.term:
            case Struct("pos", (Struct() as fact,)):
                examples.positives.setdefault(fact, sentence)
            case Struct("neg" | "-", (Struct() as fact,)):
                examples.negatives.setdefault(fact, sentence)
            case _:
                plain.append(sentence)
    targets = {fact.predicate for fact in (*examples.positives, *examples.negatives)}
    has_pos = bool(examples.positives)
    for sentence in plain:
        clause = sentence.clause()
        if has_pos or (targets and clause.head.predicate not in targets):
            examples.background.append(sentence)
        elif clause.body:
            raise sentence.error("data are facts, and this is a rule", "give it as `--background`")
        else:
            examples.positives.setdefault(clause.head, sentence)
    _check_facts(examples.positives | examples.negatives)
    return examples


def _check_facts(facts: dict[Struct, Sentence]) -> None:
    for fact, sentence in facts.items():
        if not is_ground(fact):
            mend = "put a name that starts with a capital or `_` in single quotes"
            raise sentence.error(f"the fact {format_term(fact)} has a variable", mend)
    for fact in {fact.predicate: fact for fact in facts}.values():
        with located(facts[fact].path, facts[fact].line):
            if len(fact.args) > _MAX_ARITY:
                cause = f"{fact.predicate} has more arguments than the limit of {_MAX_ARITY}"
                raise LimitError(cause)
            check_datalog(Clause(fact))


def _check_consistent(examples: _Examples) -> None:
    for fact, sentence in examples.negatives.items():
        if fact in examples.positives:
            cause = f"{format_term(fact)} is labelled both true and false"
            raise sentence.error(cause, "remove one label, or give `--noisy`")


def _new_objects(new: str | Iterable[Term]) -> tuple[Term, ...]:
    if isinstance(new, str):
        listed = parse_term(f"[{new}]")
        new = listed.items if isinstance(listed, ListTerm) else [listed]
    objects = tuple(term.name if isinstance(term, Var) else term for term in new)
    if not all(map(is_ground, objects)):
        raise InputError("a new object cannot contain a variable")
    return objects
