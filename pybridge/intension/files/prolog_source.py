"""Large Prolog files read quickly, with the files that they consult. Nothing in them is run.

Data are mostly long runs of facts whose arguments are plain atoms and numbers. Those are split
here, several times faster than the Prolog reader could; it gets everything else.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from intension.logic.reader import Sentence, parse_sentences
from intension.logic.terms import ListTerm, Struct, Term
from intension.runtime.disk import read_text

__all__ = ["Run", "Source", "read_source"]

_NAME = r"[a-z][A-Za-z0-9_]*+"
_CONSTANT = rf"(?:{_NAME}|-?[0-9]{{1,18}}+(?:\.[0-9]++)?)"
_FLAT = rf"{_NAME}\( ?{_CONSTANT}(?:, ?{_CONSTANT})*+\)"
_LAYOUT = r"(?:[ \t\r\n]++|%[^\n]*+|/\*.*?\*/)"
_QUOTED = r"""\b0'(?:\\.|''|.)|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`"""
_SYMBOLS = r"[-+*/\\^<>=~:.?@#&$]"
_END = r"\.(?=[\s%]|\Z)"
# Each match starts where a sentence does: a run of facts, or any one sentence, or layout.
_PIECE = re.compile(
    rf"(?P<run>(?:{_FLAT}\.[ \t\r\n]++){{8,}}+)"
    rf"|(?P<labelled>(?:(?:pos|neg)\({_FLAT}\)\.[ \t\r\n]++){{8,}}+)"
    rf"|{_LAYOUT}"
    rf"|(?:{_LAYOUT}|{_QUOTED}|(?!{_END}){_SYMBOLS}++|[^.])*+(?:{_END}|\Z)",
    re.DOTALL,
)
_SPACED = str.maketrans("(,", "  ", " \t\r\n")

_CLPFD = [(700, "xfx", name) for name in ("#<", "#>", "#=", "#=<", "#>=", "#\\=", "in", "ins")] + [
    (450, "xfx", ".."),
    (760, "yfx", "#<==>"),
    (750, "xfy", "#==>"),
    (740, "yfx", "#\\/"),
    (720, "yfx", "#/\\"),
]


class Run(NamedTuple):
    """Consecutive ground facts, or with `labels` the facts inside `pos/1` and `neg/1`."""

    facts: list[Struct]
    labels: list[str] | None
    line: int
    path: Path

    def sentences(self) -> list[Sentence]:
        """Return the facts as sentences, taking it that each has a line to itself."""
        terms = self.facts
        if self.labels is not None:
            terms = [Struct(*each) for each in zip(self.labels, zip(terms), strict=True)]
        return [Sentence(term, line, self.path) for line, term in enumerate(terms, self.line)]


type Source = list[Run | Sentence]


def read_source(path: Path, operators: Sequence[tuple[int, str, str]] = ()) -> Source:
    """Return a file's contents in order, with those of the files it consults in their place."""
    return list(_contents(path, operators, {path.resolve()}))


def _contents(
    path: Path, operators: Sequence[tuple[int, str, str]], seen: set[Path]
) -> Iterator[Run | Sentence]:
    for piece in _pieces(read_text(path), path, operators):
        if isinstance(piece, Run) or (names := _consulted(piece.directive)) is None:
            yield piece
            continue
        for name in names:
            files = (path.parent / f"{name}{suffix}" for suffix in (".pl", ""))
            if (file := next(filter(Path.is_file, files), None)) is None:
                raise piece.error(f"there is no file {name} or {name}.pl to consult")
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield from _contents(file, operators, seen)


def _consulted(directive: Term | None) -> list[str] | None:
    match directive:
        case Struct("consult" | "ensure_loaded" | "include", (str(name),)):
            return [name]
        case ListTerm(items) | Struct("consult" | "ensure_loaded", (ListTerm(items),)):
            names = [item for item in items if isinstance(item, str)]
            return names if len(names) == len(items) else None
    return None


def _pieces(text: str, path: Path, operators: Sequence[tuple[int, str, str]]) -> Source:
    pieces: Source = []
    rest, line, constants = [], 1, _Constants()
    for found in _PIECE.finditer(text + "\n"):
        lines = found[0].count("\n")
        if found.lastgroup is None:
            rest.append(found[0])
        else:
            pieces.append(Run(*_split(found[0], found.lastgroup, constants), line, path))
            rest.append("\n" * lines)
        line += lines
    if (others := "".join(rest)).strip():
        if "library(clpfd)" in others:
            operators = [*operators, *_CLPFD]
        pieces += parse_sentences(others, path, operators)
    return sorted(pieces, key=lambda piece: piece.line)


class _Constants(dict[str, Term]):
    def __missing__(self, word: str) -> Term:
        term = self[word] = word if word[0] > "9" else float(word) if "." in word else int(word)
        return term


def _split(run: str, kind: str, constants: _Constants) -> tuple[list[Struct], list[str] | None]:
    first = int(kind == "labelled")
    spelled = run.translate(_SPACED).split(")" * (first + 1) + ".")[:-1]
    new, lookup = partial(tuple.__new__, Struct), constants.__getitem__
    rows = (tuple(map(lookup, fact.split()[first:])) for fact in spelled)
    facts = [new((row[0], row[1:])) for row in rows]
    return facts, [fact[:3] for fact in spelled] if first else None
