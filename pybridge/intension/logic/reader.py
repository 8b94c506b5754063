"""Reading Prolog text as terms. Nothing that is read is ever run."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import NamedTuple
from unicodedata import normalize

from intension.errors import InputError, IntensionError, LimitError
from intension.logic import prolog
from intension.logic.clauses import Clause
from intension.logic.flat_facts import QUOTED, Run, take_runs
from intension.logic.terms import Struct, Term
from intension.runtime.disk import read_text
from intension.runtime.paths import FilePath

__all__ = [
    "LIMITS",
    "MAX_NESTING",
    "Sentence",
    "located",
    "parse_clauses",
    "parse_pieces",
    "parse_sentences",
    "parse_term",
    "read_sentences",
]

MAX_NESTING = 200
#: Levels of nesting, arguments or variables of a term, and digits of a number.
LIMITS = [MAX_NESTING, 1000, 4000]

type Operator = tuple[int, str, str]

# A run of brackets, or text in which brackets do not count: a character, quotation or comment.
_BRACKETS = re.compile(rf"([(\[{{]++)|([)\]}}]++)|{QUOTED}|%[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)


class Sentence(NamedTuple):
    """A clause or directive, with the file and line where it starts."""

    term: Term
    line: int
    path: FilePath | None = None

    @property
    def directive(self) -> Term | None:
        """The goal of `:- Goal`, or `None` for a clause."""
        term = self.term
        if isinstance(term, Struct) and term.name in (":-", "?-") and len(term.args) == 1:
            return term.args[0]
        return None

    def clause(self) -> Clause:
        try:
            return Clause.from_term(self.term)
        except InputError as error:
            raise self.error(error.cause, error.mend) from None

    def error(self, cause: str, mend: str | None = None) -> InputError:
        """Return an error that points at this sentence."""
        return InputError(cause, path=self.path, line=self.line, mend=mend)


@contextmanager
def located(path: FilePath | None, line: int | None = None) -> Iterator[None]:
    """Give errors raised inside this block the file and line that they lack."""
    try:
        yield
    except IntensionError as error:
        error.path = error.path or path
        error.line = error.line or line
        raise


def read_sentences(path: FilePath, operators: Sequence[Operator] = ()) -> list[Sentence]:
    """Return every sentence of a Prolog file. A syntax error is an `InputError` with its line.

    `operators` are as for `op/3`. They and the file's own `:- op(...)` hold for this file alone.
    """
    return parse_sentences(read_text(path), path, operators)


def parse_sentences(
    text: str, path: FilePath | None = None, operators: Sequence[Operator] = ()
) -> list[Sentence]:
    """Return every sentence of Prolog text, as `read_sentences` does for a file."""
    sentences: list[Sentence] = []
    for piece in parse_pieces(text, path, operators):
        if isinstance(piece, Run):
            sentences += map(Sentence, piece.terms(), piece.lines(), repeat(path))
        else:
            sentences.append(piece)
    return sentences


def parse_pieces(
    text: str, path: FilePath | None = None, operators: Sequence[Operator] = ()
) -> list[Run | Sentence]:
    """Return the sentences of Prolog text in order, with each run of flat facts kept whole."""
    runs, rest = take_runs(normalize("NFC", text))
    with located(path):
        _check_brackets(rest)
        # Prolog need not even start for a file of flat facts.
        found = rest.strip() and prolog.call("reader", "sentences", rest, list(operators), LIMITS)
    others = [Sentence(prolog.decode(data), line, path) for data, line in found or ()]
    pieces: list[Run | Sentence] = [*runs, *others]
    return sorted(pieces, key=lambda piece: piece.line)


def parse_clauses(text: str) -> list[Clause]:
    """Return the clauses of a program given as text."""
    return [sentence.clause() for sentence in parse_sentences(text)]


def parse_term(text: str) -> Term:
    """Return the one term that `text` spells, with or without a full stop."""
    shown = text if len(text) <= 80 else f"{text[:77]}..."
    try:
        # Under an ASCII locale, Python leaves a command line's other bytes undecoded.
        text = text.encode(errors="surrogateescape").decode()
        sentences = parse_sentences(text.strip().removesuffix(".") + "\n.")
    except InputError as error:
        raise InputError(f"cannot read `{shown}`: {error.cause}") from None
    except UnicodeError:
        raise InputError(f"cannot read {shown!a}: it is not UTF-8 text") from None
    if len(sentences) != 1:
        raise InputError(f"`{shown}` holds {len(sentences)} terms where one is expected")
    return sentences[0].term


def _check_brackets(text: str) -> None:
    """Refuse brackets so deep that Prolog's parser would overflow the machine's stack."""
    depth = 0
    for token in _BRACKETS.finditer(text):
        if token.lastindex == 1:
            depth += len(token[1])
            if depth > 10 * MAX_NESTING:
                line = token.string.count("\n", 0, token.start()) + 1
                cause = f"a term is nested past the limit of {MAX_NESTING} levels"
                raise LimitError(cause, line=line)
        elif token.lastindex == 2:
            depth = max(0, depth - len(token[2]))
