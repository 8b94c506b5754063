"""File paths, and where the Prolog, ASP and example files that ship with the package are."""

from os import PathLike
from pathlib import Path

__all__ = ["ASP", "EXAMPLES", "PROLOG", "FilePath", "path_of"]

type FilePath = str | PathLike[str]

_RESOURCES = Path(__file__).parent.parent / "resources"
PROLOG = (_RESOURCES / "prolog").resolve()
ASP = (_RESOURCES / "asp").resolve()
EXAMPLES = (_RESOURCES / "theories").resolve()


def path_of(source: object) -> FilePath | None:
    """Return the file that a source names, or `None` for data in memory."""
    return source if isinstance(source, str | PathLike) else None
