"""When a search must stop and hand back its best so far: at a time limit, or at Ctrl-C."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from intension.errors import InputError

__all__ = ["Deadline", "anytime", "note_interrupt"]

_last_interrupt = -math.inf


@dataclass(frozen=True)
class Deadline:
    """A time limit in seconds from now (`None` for none). It can be sent to workers."""

    timeout: float | None = None
    started: float = field(default_factory=time.time)

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout >= 0:
            raise InputError(f"the timeout must be 0 seconds or more, not {self.timeout}")

    @property
    def interrupted(self) -> bool:
        """Whether the user has pressed Ctrl-C since this deadline was set."""
        return _last_interrupt >= self.started

    @property
    def remaining(self) -> float:
        """The seconds left: infinite without a limit, and 0 once expired."""
        if self.interrupted:
            return 0.0
        if self.timeout is None:
            return math.inf
        return max(0.0, self.started + self.timeout - time.time())

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def share(self, fraction: float) -> "Deadline":
        """Return a deadline for one stage, which may use this fraction of the time left."""
        if self.timeout is None:
            return self
        return Deadline(self.timeout - (1 - fraction) * self.remaining, self.started)


def note_interrupt(*_: object) -> None:
    """Expire every deadline that is running in this process. Serves as a signal handler."""
    global _last_interrupt
    _last_interrupt = time.time()


@contextmanager
def anytime(timeout: float | None) -> Iterator[Deadline]:
    """Yield a deadline that a first Ctrl-C expires. A second raises `KeyboardInterrupt`."""
    deadline = Deadline(timeout)
    if threading.current_thread() is not threading.main_thread():
        yield deadline  # Only the main thread receives signals.
        return

    def expire(*_: object) -> None:
        if deadline.interrupted:
            raise KeyboardInterrupt
        note_interrupt()

    previous = signal.signal(signal.SIGINT, expire)
    try:
        yield deadline
    finally:
        signal.signal(signal.SIGINT, previous)
