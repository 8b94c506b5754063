"""The one way to run tasks side by side: in this process, in local processes, or through Dask."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from intension.errors import InputError
from intension.runtime.deadline import Deadline, note_interrupt

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

__all__ = ["Workers"]

_POLL_SECONDS = 0.1
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes, or the workers of the Dask scheduler at an address.

    A task must be a pure function of its item, with any seed inside the item: it may run
    anywhere, and runs again if its Dask worker dies.
    """

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"the number of jobs must be 1 or more, not {self.jobs}")

    def map[Item, Outcome](
        self, task: Callable[[Item], Outcome], items: Iterable[Item]
    ) -> Iterator[Outcome]:
        """Yield `task(item)` for each item, in the items' order."""
        pending = list(items)
        if self.scheduler is None and min(self.jobs, len(pending)) <= 1:
            yield from map(task, pending)
            return
        watch = Deadline()
        with _dask(self.scheduler) if self.scheduler else _processes(self.jobs) as executor:
            with _interrupts_held():
                futures = [executor.submit(task, item) for item in pending]
            try:
                for future in futures:
                    yield _outcome(future, watch)
            finally:
                for future in futures:
                    future.cancel()


@contextmanager
def _processes(jobs: int) -> Iterator["Executor"]:
    # loky starts fresh interpreters (Prolog's limits do not survive a fork), needs no `__main__`
    # guard in the user's script, and keeps its workers warm for the next call.
    import loky

    yield loky.get_reusable_executor(jobs, timeout=60, initializer=_heed_interrupts)


@contextmanager
def _dask(address: str) -> Iterator["Executor"]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask", mend="install the `dask` extra") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {address}") from None
    with client:
        yield client.get_executor(pure=False)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers that start meanwhile inherit the hold, so Ctrl-C cannot kill one that is loading."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _heed_interrupts() -> None:
    signal.signal(signal.SIGINT, note_interrupt)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})


def _outcome[Outcome](future: "Future[Outcome]", watch: Deadline) -> Outcome:
    """Wait for a task, and pass a Ctrl-C on to the local workers so that they wind up too."""
    from concurrent.futures import wait
    from multiprocessing import active_children

    while not wait([future], timeout=_POLL_SECONDS).done:
        if watch.interrupted:
            for child in active_children():
                if child.pid and child.name.startswith("LokyProcess"):
                    os.kill(child.pid, signal.SIGINT)
    return future.result()
