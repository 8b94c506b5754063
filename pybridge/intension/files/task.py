"""What the readers of labelled data share: examples, a Prolog background, and a language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from intension.clauses.background import Background
from intension.clauses.language import Language
from intension.errors import InputError
from intension.facts.programs import is_listed_fact
from intension.files.prolog_source import Source, read_source
from intension.logic.clauses import Clause, as_goal
from intension.logic.flat_facts import Run
from intension.logic.printer import format_term
from intension.logic.reader import Sentence, located
from intension.logic.terms import Struct, Term, is_ground
from intension.runtime.progress import note

__all__ = [
    "Task",
    "background_of",
    "check_labels",
    "ground_fact",
    "is_declaration",
    "read_labelled",
]

_NO_EFFECT = ("discontiguous", "style_check", "dynamic", "multifile", "op", "module")


@dataclass
class Task:
    """Examples and their background. Without a `language`, one is inferred."""

    positives: list[Struct]
    negatives: list[Struct]
    background: Background = field(default_factory=lambda: Background(()))
    language: Language | None = None
    #: Whether the files themselves say that labels may be wrong.
    noisy: bool = False
    #: Whether it was written for a learner that weighs a wrong label against a literal.
    from_peer: bool = False


def read_labelled(path: Path) -> tuple[list[Struct], list[Struct], Source]:
    """Return the facts inside a file's `pos/1` and `neg/1`, and all else that it holds."""
    examples: dict[str, list[Struct]] = {"pos": [], "neg": []}
    rest: Source = []
    for piece in read_source(path):
        match piece:
            case Run(facts, list(labels)):
                for label, fact in zip(labels, facts, strict=True):
                    examples[label].append(fact)
            case Sentence(Struct("pos" | "neg" as label, (term,))):
                examples[label].append(ground_fact(term, piece))
            case Sentence(Struct(":-", (Struct("pos" | "neg", (_,)), _))):
                raise piece.error("examples are listed as facts, and this is a rule")
            case _:
                rest.append(piece)
    return examples["pos"], examples["neg"], rest


def ground_fact(term: Term, sentence: Sentence) -> Struct:
    with located(sentence.path, sentence.line):
        fact = as_goal(term)
    if not is_ground(fact):
        mend = "put a name that starts with a capital or `_` in single quotes"
        raise sentence.error(f"the example {format_term(fact)} has a variable", mend)
    return fact


def check_labels(task: Task, path: Path | None) -> None:
    """Raise `InputError` if some fact is labelled both ways."""
    true = set(task.positives)
    if both := next(filter(true.__contains__, task.negatives), None):
        cause = f"{format_term(both)} is labelled both true and false"
        raise InputError(cause, path=path, mend="remove one label, or give `--noisy`")


def background_of(source: Source, goals: Iterable[Struct], trusted: bool) -> Background:
    """Return a file's clauses as background. Of its directives, only declarations take effect."""
    facts: list[Struct] = []
    rules: list[Clause] = []
    directives: list[Term] = []
    sentences = [piece for piece in source if isinstance(piece, Sentence)]
    clauses = {id(each): _clause(each) for each in sentences if each.directive is None}
    ruled = {clause.head.predicate for clause in clauses.values() if not is_listed_fact(clause)}
    names = {predicate.name for predicate in ruled}
    for piece in source:
        if isinstance(piece, Run) and not (names and names.intersection(f[0] for f in piece.facts)):
            facts += piece.terms()
        elif isinstance(piece, Sentence) and piece.directive is not None:
            directives += _kept(piece.directive, piece, trusted)
        else:
            for clause in (
                map(Clause, piece.terms()) if isinstance(piece, Run) else [clauses[id(piece)]]
            ):
                if clause.head.predicate in ruled:
                    rules.append(clause)
                else:
                    facts.append(clause.head)
    return Background(facts, rules, directives, tuple(dict.fromkeys(goals)), trusted)


def _clause(sentence: Sentence) -> Clause:
    clause = sentence.clause()
    if clause.head.predicate == ("-->", 2):
        raise sentence.error("the background cannot hold grammar rules", "write it as a clause")
    return Clause(Struct("-", (clause.head,)), clause.body) if clause.exception else clause


def is_declaration(goal: Term) -> bool:
    """Return whether a directive only loads one of Prolog's libraries, or tables predicates."""
    match goal:
        case Struct("use_module", (Struct("library", (str(name),)),)):
            return name.isidentifier()
        case Struct("table", (indicators,)):
            return _is_plain_list(indicators)
    return False


def _kept(goal: Term, sentence: Sentence, trusted: bool) -> Sequence[Term]:
    match goal:
        case Struct(name) if name in _NO_EFFECT:
            return []
        case Struct("use_module" | "ensure_loaded", (library, *_)):
            if is_declaration(loading := Struct("use_module", (library,))):
                return [loading]
    if trusted or is_declaration(goal):
        return [goal]
    shown = format_term(goal)
    note(f"{sentence.path}:{sentence.line}: `:- {shown}` is not run without --trust")
    return []


def _is_plain_list(indicators: Term) -> bool:
    match indicators:
        case Struct(",", (first, rest)):
            return _is_plain_list(first) and _is_plain_list(rest)
        case Struct("/", (str(), int())):
            return True
    return False
