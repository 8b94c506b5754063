"""A Prolog file with the files that it consults. Nothing in them is run."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from intension.logic.flat_facts import Run
from intension.logic.reader import Sentence, parse_pieces
from intension.logic.terms import ListTerm, Struct, Term
from intension.runtime.disk import read_text

__all__ = ["Source", "read_source"]

_CLPFD = [(700, "xfx", name) for name in ("#<", "#>", "#=", "#=<", "#>=", "#\\=", "in", "ins")] + [
    (450, "xfx", ".."),
    (760, "yfx", "#<==>"),
    (750, "xfy", "#==>"),
    (740, "yfx", "#\\/"),
    (720, "yfx", "#/\\"),
]


type Source = list[Run | Sentence]


def read_source(path: Path, operators: Sequence[tuple[int, str, str]] = ()) -> Source:
    """Return a file's contents in order, with those of the files it consults in their place."""
    return list(_contents(path, operators, {path.resolve()}))


def _contents(
    path: Path, operators: Sequence[tuple[int, str, str]], seen: set[Path]
) -> Iterator[Run | Sentence]:
    text = read_text(path)
    declared = _CLPFD if "library(clpfd)" in text else []
    for piece in parse_pieces(text, path, [*operators, *declared]):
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
