"""What every command's result can do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from intension.display.blocks import Block
from intension.display.text import render_text
from intension.runtime.disk import write_atomically
from intension.runtime.paths import FilePath

__all__ = ["Json", "Result"]

type Json = Mapping[str, Json] | Sequence[Json] | str | int | float | bool | None


class Result(ABC):
    """A result prints as text, displays in Jupyter, and converts to JSON or an HTML report."""

    title: ClassVar[str]

    @abstractmethod
    def to_json(self) -> Mapping[str, Json]:
        """Return what `--json` prints."""

    @abstractmethod
    def blocks(self) -> Sequence[Block]:
        """Return the result as people read it."""

    def report(self, path: FilePath) -> None:
        """Write the result, with its drawings, as one self-contained HTML page."""
        from intension.display.html import render_page

        write_atomically(path, render_page(self.title, self.blocks()))

    def show(self) -> None:
        """Print the result, as the command does."""
        print(self)

    def __str__(self) -> str:
        return render_text(self.blocks())

    def _repr_html_(self) -> str:
        from intension.display.html import render_fragment

        return render_fragment(self.blocks())
