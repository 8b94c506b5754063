"""Blocks as terminal text."""

import textwrap
from collections.abc import Iterable

from intension.display.blocks import Block, Code, Figure, Grid, Heading, Text

__all__ = ["render_text"]

_WIDTH = 100


def render_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block_text, blocks)))


def _block_text(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{text}\n{('=' if level <= 2 else '-') * min(len(text), _WIDTH)}"
        case Text(text):
            return textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
        case Code(lines):
            return textwrap.indent("\n".join(lines), "  ")
        case Grid(header, rows):
            from tabulate import tabulate

            cells = [[str(cell) for cell in row] for row in rows]
            return textwrap.indent(tabulate(cells, header, disable_numparse=True), "  ")
        case Figure():
            return ""
