"""Where the Prolog, ASP and example files that ship with the package are."""

from os import PathLike
from pathlib import Path

__all__ = ["ASP", "EXAMPLES", "PROLOG", "FilePath"]

type FilePath = str | PathLike[str]

_RESOURCES = Path(__file__).parent.parent / "resources"
PROLOG = (_RESOURCES / "prolog").resolve()
ASP = (_RESOURCES / "asp").resolve()
EXAMPLES = (_RESOURCES / "theories").resolve()
