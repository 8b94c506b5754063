"""The pieces from which a result describes itself, once, for the terminal, reports and Jupyter."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

__all__ = [
    "Bar",
    "Block",
    "Code",
    "Figure",
    "Grid",
    "Heading",
    "Text",
    "demoted",
    "format_probability",
]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    text: str


@dataclass(frozen=True)
class Code:
    """Lines of Prolog, shown as they are."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Bar:
    """A probability in a grid's cell: a figure in the terminal, with a bar in HTML."""

    probability: float
    log_probability: float | None = None

    def __str__(self) -> str:
        return format_probability(self.probability, self.log_probability)


@dataclass(frozen=True)
class Grid:
    """A table. Cells are shown with `str`; the columns named in `code` hold Prolog."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    code: Sequence[str] = ()


@dataclass(frozen=True)
class Figure:
    """A drawing, which the terminal leaves out. `draw` returns SVG, and is called only for HTML."""

    draw: Callable[[], str]
    caption: str = ""


type Block = Heading | Text | Code | Grid | Figure


def demoted(blocks: Iterable[Block]) -> list[Block]:
    """Return the blocks with their headings one level down, to stand inside a larger report."""
    return [Heading(b.text, b.level + 1) if isinstance(b, Heading) else b for b in blocks]


def format_probability(probability: float, log_probability: float | None = None) -> str:
    """Return a probability as text that reads 0 or 1 only when it is 0 or 1.

    The natural log, if given, serves where the probability is too small for a float.
    """
    if probability == 0 and log_probability is not None and math.isfinite(log_probability):
        exponent, fraction = divmod(log_probability / math.log(10), 1)
        return f"{10**fraction:.1f}e{exponent:.0f}"
    if probability <= 0 or probability >= 1:
        return "0" if probability <= 0 else "1"
    if probability < 1e-3:
        return f"{probability:.1e}"
    return f"{probability:.4f}" if probability < 0.99995 else ">0.9999"
