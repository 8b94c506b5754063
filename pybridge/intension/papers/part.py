"""A published claim, and what happens when it is run again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypedDict

from intension.display.blocks import Block

__all__ = ["Finding", "MissingData", "Part", "Run", "Setting"]


class Run(TypedDict):
    """Options that every learner takes."""

    seed: int
    timeout: float | None
    jobs: int
    scheduler: str | None


class MissingData(Exception):
    """A part needs a published file that Intension does not ship. The argument is its name."""


@dataclass(frozen=True)
class Setting:
    run: Run
    data: Path | None = None

    def published(self, name: str) -> Path:
        """Return a file of the `--data` folder, or raise `MissingData`."""
        if self.data is None or not (self.data / name).is_file():
            raise MissingData(name)
        return self.data / name


class Finding(NamedTuple):
    """Whether the rerun bears the claim out (`None` if it did not run), in a line and in full."""

    agrees: bool | None
    summary: str
    blocks: Sequence[Block] = ()


class Part(NamedTuple):
    name: str
    title: str
    source: str
    claim: str
    rerun: Callable[[Setting], Finding]
    #: What was rebuilt because the original is not available, if anything.
    reconstructed: str = ""
