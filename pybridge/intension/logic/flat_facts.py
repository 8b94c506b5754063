"""The reader's quick path, for the long runs of flat facts that make up most data.

A flat fact has only plain atoms and numbers as arguments. Runs of them are split here, several
times faster than Prolog could read them and pass them over.
"""

import re
from functools import partial
from typing import NamedTuple

from intension.logic.terms import Struct, Term

__all__ = ["QUOTED", "Run", "take_runs"]

_ESCAPE = r"\\(?:x[0-9a-fA-F]++\\?|[0-7]++\\?|.)"
#: A character code, a number with a radix, or a quotation: text that holds no punctuation.
QUOTED = rf"\b0'(?:{_ESCAPE}|''|.)|\b[0-9]{{1,2}}'\w|" + "|".join(
    rf"{mark}(?:[^{mark}\\]++|{_ESCAPE})*+{mark}?" for mark in "'\"`"
)

_NAME = r"[a-z][A-Za-z0-9_]*+"
_CONSTANT = rf"(?:{_NAME}|-?[0-9]{{1,18}}+(?:\.[0-9]{{1,30}}+)?)"
_FLAT = rf"{_NAME}\( ?{_CONSTANT}(?:, ?{_CONSTANT}){{0,99}}+\)"
_LABEL = r"(?:pos|neg)\("
# Comments can nest. From one that does, the rest of the text is left to Prolog.
_COMMENT = r"%[^\n]*+|/\*(?:[^*/]++|/(?!\*)|\*(?!/))*+\*/"
_SYMBOLS = r"[-+*/\\^<>=~:.?@#&$]"
_END = r"\.(?=[\s%]|\Z)"


def _lines_of(fact: str) -> str:
    """Match whole lines, so that line numbers alone put runs and other sentences in order."""
    return rf"^(?:(?:[ \t]*+{fact}\.(?=\s))++[ \t\r]*+\n++){{8,}}+"


# Each match starts where a sentence could: a run of facts, or layout, or any one sentence.
_PIECE = re.compile(
    "(?P<labelled>" + _lines_of(rf"{_LABEL}{_FLAT}\)") + ")"
    "|(?P<plain>" + _lines_of(rf"(?!{_LABEL}){_FLAT}") + ")"
    rf"|(?P<layout>\n++|[ \t\r]++|{_COMMENT})"
    rf"|(?:{_COMMENT}|/\*.*+|{QUOTED}|\w++|(?!{_END}){_SYMBOLS}++|[^.])*+(?:{_END}|\Z)",
    re.DOTALL | re.MULTILINE,
)
_SPACED = str.maketrans("(,", "  ", " \t\r\n")


class Run(NamedTuple):
    """Consecutive flat facts, or with `labels` the flat facts inside `pos/1` and `neg/1`."""

    facts: list[Struct]
    labels: list[str] | None
    line: int
    text: str

    def terms(self) -> list[Struct]:
        """Return the facts as they were written, with their labels."""
        if self.labels is None:
            return self.facts
        return [*map(_new_struct, zip(self.labels, zip(self.facts), strict=True))]

    def lines(self) -> list[int]:
        """Return the line of each fact."""
        numbered = enumerate(self.text.split("\n"), self.line)
        return [line for line, text in numbered for _ in range(text.count(")."))]


def take_runs(text: str) -> tuple[list[Run], str]:
    """Return the runs in Prolog text, and all its other sentences, each still on its own line."""
    runs, rest, line, constants = [], [], 1, _Constants()
    for found in _PIECE.finditer(text + "\n"):
        piece, kind = found[0], found.lastgroup
        lines = piece.count("\n")
        if kind in ("plain", "labelled"):
            runs.append(_run(piece, line, constants, labelled=kind == "labelled"))
        rest.append(piece if kind is None else "\n" * lines or " ")
        line += lines
    return runs, "".join(rest).removesuffix("\n")


class _Constants(dict[str, Term]):
    def __missing__(self, word: str) -> Term:
        term = self[word] = word if word[0] > "9" else float(word) if "." in word else int(word)
        return term


_new_struct = partial(tuple.__new__, Struct)  # Skips a call to Python for each fact.


def _run(text: str, line: int, constants: _Constants, *, labelled: bool) -> Run:
    spelled = text.translate(_SPACED).split("))." if labelled else ").")[:-1]
    lookup, first = constants.__getitem__, int(labelled)
    rows = (tuple(map(lookup, fact.split()[first:])) for fact in spelled)
    facts = [_new_struct((row[0], row[1:])) for row in rows]
    return Run(facts, [fact[:3] for fact in spelled] if labelled else None, line, text)
