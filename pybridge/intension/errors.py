"""The errors that Intension raises on purpose. The command prints them and exits with status 2."""

from os import PathLike

__all__ = ["InputError", "IntensionError", "LimitError"]


class IntensionError(Exception):
    """The root of every error that a user can mend, shown as `file:line: cause. mend`."""

    def __init__(
        self,
        cause: str,
        *,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        mend: str | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path
        self.line = line
        self.mend = mend

    def __str__(self) -> str:
        if self.path is None:
            place = "" if self.line is None else f"line {self.line}: "
        else:
            place = f"{self.path}: " if self.line is None else f"{self.path}:{self.line}: "
        advice = f". {self.mend[0].upper()}{self.mend[1:].rstrip('.')}." if self.mend else ""
        return f"{place}{self.cause}{advice}"


class InputError(IntensionError):
    """A file, option or statement that cannot be used as it is."""


class LimitError(InputError):
    """Input past a stated limit of size or nesting."""
