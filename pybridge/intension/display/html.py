"""Blocks as HTML that needs nothing from the network. The template escapes all text."""

from collections.abc import Iterable
from functools import cache

import jinja2

from intension.display.blocks import Block

__all__ = ["render_fragment", "render_page"]


def render_fragment(blocks: Iterable[Block]) -> str:
    """Return HTML with its own styles, to stand inside a notebook."""
    return _templates().get_template("fragment.html").render(blocks=list(blocks))


def render_page(title: str, blocks: Iterable[Block]) -> str:
    """Return a whole page."""
    return _templates().get_template("page.html").render(title=title, blocks=list(blocks))


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("intension.display"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests["a"] = lambda value, kind: type(value).__name__ == kind
    return templates
