"""The envelope of every saved model: a readable Prolog file that states its kind and format."""

import textwrap
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeGuard

from intension.errors import InputError
from intension.logic.clauses import Clause
from intension.logic.printer import format_clauses
from intension.logic.reader import Sentence, read_sentences
from intension.logic.terms import Struct, Term, struct
from intension.runtime.disk import write_atomically
from intension.runtime.paths import FilePath

__all__ = [
    "FORMAT_VERSION",
    "PrologFile",
    "Section",
    "is_prolog_path",
    "model_text",
    "read_prolog",
    "write_model",
]

FORMAT_VERSION = 1

_SUFFIXES = (".pl", ".pro", ".prolog", ".lp", ".dl")
_MARK = "intension_model"
_KINDS = ("concept", "theory", "clusters", "rules")


class Section(NamedTuple):
    """A comment, and the clauses or directives that it introduces."""

    comment: str
    clauses: Iterable[Clause | Term]


class PrologFile(NamedTuple):
    """A file's sentences, and the kind of model it holds (`None` if no `learn` wrote it)."""

    path: FilePath
    kind: str | None
    sentences: list[Sentence]

    def require(self, kind: str) -> list[Sentence]:
        """Return the sentences, or raise `InputError` if the file holds another kind of model."""
        if self.kind != kind:
            raise InputError(f"this file was not saved by `learn {kind}`", path=self.path)
        return self.sentences


def model_text(kind: str, title: str, sections: Sequence[Section]) -> str:
    """Return the text of a saved model, which plain `swipl` loads."""
    opening = [
        struct(":-", struct("encoding", "utf8")),
        struct(":-", struct("style_check", struct("-", "singleton"))),
        struct(_MARK, kind, FORMAT_VERSION),
    ]
    paragraphs = []
    for comment, clauses in [Section(title, opening), *sections]:
        remarks = [f"% {line}" for text in comment.splitlines() for line in textwrap.wrap(text, 98)]
        paragraphs.append("\n".join(remarks + format_clauses(clauses)))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def write_model(path: FilePath, kind: str, title: str, sections: Sequence[Section]) -> None:
    """Save a model atomically."""
    write_atomically(path, model_text(kind, title, sections))


def is_prolog_path(source: object) -> TypeGuard[FilePath]:
    """Return whether this is the name of a Prolog file, rather than a table or data in memory."""
    return isinstance(source, str | PathLike) and Path(source).suffix.lower() in _SUFFIXES


def read_prolog(path: FilePath) -> PrologFile:
    """Read any Prolog file as terms. A saved model's mark is checked and left out."""
    sentences = read_sentences(path)
    for position, sentence in enumerate(sentences):
        if isinstance(sentence.term, Struct) and sentence.term.name == _MARK:
            del sentences[position]
            return PrologFile(path, _kind(sentence), sentences)
    return PrologFile(path, None, sentences)


def _kind(mark: Sentence) -> str:
    match mark.term:
        case Struct(_, (_, int(version))) if version > FORMAT_VERSION:
            cause = f"this model has format {version}, and the latest known is {FORMAT_VERSION}"
            raise mark.error(cause, "upgrade Intension")
        case Struct(_, (str(kind), int())) if kind in _KINDS:
            return kind
    raise mark.error(f"expected {_MARK}(Kind, Version), with a kind among {', '.join(_KINDS)}")
