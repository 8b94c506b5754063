"""Draws a world of objects as SVG: each object is a shape, with its values written beneath.

A dimension called shape, color or size is drawn as that. The others take whichever of size, colour
and the position of a ball inside the shape are left; any beyond those appear only in writing.
"""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Dimension, Domain
from intension.concepts.formula import Constant

__all__ = ["world_svg"]

_CELL = 112
_LINE = 15
_PICTURE = 92
_CHANNELS = {"shape": "shape", "color": "color", "colour": "color", "size": "size", "ball": "ball"}
# Okabe and Ito's palette, which stays distinct to colour-blind readers.
_PALETTE = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00", "#999999")
_NAMED_COLORS = {
    *("black", "blue", "brown", "cyan", "gray", "green", "grey"),
    *("magenta", "orange", "pink", "purple", "red", "white", "yellow"),
}
_SHAPES = {
    "square": '<rect x="-1" y="-1" width="2" height="2" rx="0.12" {}/>',
    "circle": '<circle r="1" {}/>',
    "triangle": '<polygon points="0,-1 1,0.85 -1,0.85" {}/>',
    "diamond": '<polygon points="0,-1 1,0 0,1 -1,0" {}/>',
    "rectangle": '<rect x="-1" y="-0.65" width="2" height="1.3" {}/>',
    "hexagon": '<polygon points="-0.5,-0.87 0.5,-0.87 1,0 0.5,0.87 -0.5,0.87 -1,0" {}/>',
}
_BALL = '<circle cx="{:.2f}" cy="0.3" r="0.2" fill="#222" stroke="white" stroke-width="0.05"/>'


def world_svg(
    domain: Domain,
    world: NDArray[np.int16],
    marks: Mapping[str, Sequence[bool]] | None = None,
    captions: Sequence[str] | None = None,
) -> str:
    """One world's objects side by side.

    `marks` says which objects are instances of each concept; `captions` adds a line for each.
    """
    channels = _channels(domain)
    cells, lines = [], 0
    for slot, values in enumerate(domain.decode(world)):
        concepts = [f"✓ {name}" for name, flags in (marks or {}).items() if flags[slot]]
        strong = [*concepts, *([captions[slot]] if captions else [])]
        plain = [f"{name} {value}" for name, value in values.items()]
        lines = max(lines, len(plain) + len(strong))
        drawing = _figure(channels, values) + _writing(plain, strong)
        cells.append(f'<g transform="translate({_CELL * slot + _CELL // 2},50)">{drawing}</g>')
    width, height = _CELL * len(cells), _PICTURE + 16 + _LINE * lines
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" '
        f'text-anchor="middle"><rect x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" '
        f'rx="8" fill="white" stroke="#bbb"/>{"".join(cells)}</svg>'
    )


def _channels(domain: Domain) -> dict[str, Dimension]:
    """Which dimension each visual feature shows."""
    named = {
        _CHANNELS[each.name.casefold()]: each
        for each in domain.dimensions
        if each.name.casefold() in _CHANNELS
    }
    for dimension in domain.dimensions:
        suited = ("size", "ball", "color") if dimension.ordered else ("color", "shape", "ball")
        free = [channel for channel in suited if channel not in named]
        if free and dimension not in named.values():
            named[free[0]] = dimension
    return named


def _figure(channels: Mapping[str, Dimension], values: Mapping[str, Constant]) -> str:
    ranks = {channel: each.values.index(values[each.name]) for channel, each in channels.items()}

    def fraction(channel: str) -> float:
        """How far along its dimension the value is, from 0 to 1."""
        return (
            ranks[channel] / max(1, len(channels[channel].values) - 1) if channel in ranks else 0.7
        )

    def chosen(channel: str, known: Sequence[str], spare: Sequence[str]) -> str:
        """The value itself if all its dimension's values can be drawn, or else a stand-in."""
        names = [str(v).casefold() for v in channels[channel].values] if channel in ranks else []
        if names and set(names) <= set(known):
            return names[ranks[channel]]
        return spare[ranks.get(channel, 0) % len(spare)]

    radius = 16 + 24 * fraction("size")
    color = chosen("color", sorted(_NAMED_COLORS), _PALETTE)
    paint = f'fill="{color}" stroke="#333" stroke-width="{1.2 / radius:.3f}"'
    figure = _SHAPES[chosen("shape", list(_SHAPES), list(_SHAPES))].format(paint)
    if "ball" in ranks:
        offset = 1.1 * fraction("ball") - 0.55
        figure += _BALL.format(offset)
    return f'<g transform="scale({radius:.1f})">{figure}</g>'


def _writing(plain: Sequence[str], strong: Sequence[str]) -> str:
    styled = [(text, 'fill="#555"') for text in plain]
    styled += [(text, 'fill="#111" font-weight="bold"') for text in strong]
    return "".join(
        f'<text y="{_PICTURE - 34 + _LINE * line}" {style}>{escape(text)}</text>'
        for line, (text, style) in enumerate(styled)
    )
