"""Progress and notes, on standard error so that standard output holds only the result."""

import sys
import time
from typing import TYPE_CHECKING, Never, Self

if TYPE_CHECKING:
    from tqdm import tqdm

__all__ = ["Progress", "note"]

_QUIET_SECONDS = 1.0
_LOG_INTERVAL_SECONDS = 5.0


def note(message: str) -> None:
    """Tell the user something that is no part of the result."""
    print(f"note: {message}", file=sys.stderr)


class Progress:
    """A progress bar that appears only once a job has run for a second. Use it in a `with`."""

    def __init__(self, title: str, total: int | None = None) -> None:
        self._title = title
        self._total = total
        self._done = 0
        self._started = time.monotonic()
        self._bar: tqdm[Never] | None = None

    def advance(self, steps: int = 1, status: str | None = None) -> None:
        """Count finished steps, and show `status` (the best score so far, say) beside them."""
        self._done += steps
        if self._bar is not None:
            if status is not None:
                self._bar.set_postfix_str(status, refresh=False)
            self._bar.update(steps)
        elif self._done != self._total and time.monotonic() - self._started > _QUIET_SECONDS:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self._title,
                total=self._total,
                initial=self._done,
                postfix=status,
                leave=False,
                miniters=0,
                mininterval=0.1 if sys.stderr.isatty() else _LOG_INTERVAL_SECONDS,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
