"""Starts the toplevel, and carries goals and their answers between Prolog and the session."""

import signal
import sys
from collections.abc import Callable, Iterator

from intension import __version__
from intension.errors import InputError, IntensionError
from intension.logic import prolog
from intension.logic.clauses import as_goal
from intension.logic.terms import Predicate, Struct
from intension.runtime.paths import FilePath
from intension.runtime.progress import note
from intension.toplevel.commands import COMMANDS, solve
from intension.toplevel.session import Session

__all__ = ["repl"]

_BANNER = f"""\
Intension {__version__}, at the SWI-Prolog toplevel. Things to try:

  learn_theory(example('relational/family.pl')).
  uncle(X, Y), why(uncle(X, Y)).
  possible((mother(X, _), grandparent(X, _))).
  learn_concept(example('concepts/toys.csv')).

`help.` lists the commands, Tab completes, Ctrl-C stops a query and Ctrl-D leaves.
"""


def repl(*files: FilePath) -> None:
    """Load the files and answer Prolog queries from standard input until it ends.

    Raises `InputError` at the end if a query that came through a pipe raised an error.
    """
    bridge = _Bridge()
    if sys.stdin.isatty():
        print(_BANNER)
    for file in files:
        bridge.session.load(file)
    bridge.provide()
    previous = signal.getsignal(signal.SIGINT)
    try:
        errors = prolog.call("repl", "toplevel", bridge)
    finally:
        signal.signal(signal.SIGINT, previous)
    if errors:
        raise InputError(f"{errors} of the queries ended in an error")


class _Instances:
    """A goal's answers, read one ahead so that Prolog knows which is the last."""

    def __init__(self, found: Iterator[Struct]) -> None:
        self._found = found
        self._ahead = next(found, None)

    def advance(self) -> object:
        if (instance := self._ahead) is None:
            return "none"
        self._ahead = next(self._found, None)
        return ("last" if self._ahead is None else "more", prolog.encode(instance))


class _Bridge:
    """What `prolog/repl.pl` calls."""

    def __init__(self) -> None:
        self.session = Session()
        self._provided: frozenset[Predicate] | None = None

    def solve(self, goal: object) -> object:
        return self._reply(lambda: _Instances(solve(self.session, as_goal(prolog.decode(goal)))))

    def advance(self, instances: _Instances) -> object:
        return self._reply(instances.advance)

    def provide(self) -> None:
        """Let Prolog call the commands, and the predicates of what is now loaded."""
        sys.stdout.flush()
        if (predicates := self.session.predicates) != self._provided:
            self._provided = predicates
            pairs = [[tuple(each) for each in group] for group in (sorted(predicates), COMMANDS)]
            for name, arity in prolog.call("repl", "provide", *pairs):
                note(f"the name {name}/{arity} is taken, so call yours through holds/1")

    def _reply(self, work: Callable[[], object]) -> object:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            return work()
        except IntensionError as error:
            return ("error", str(error))
        except KeyboardInterrupt:
            return ("error", "Interrupted")
        finally:
            self.provide()
