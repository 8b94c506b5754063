"""The only door to clingo. Importing this module loads clingo."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import clingo

from intension.logic.terms import Struct, Term
from intension.runtime.deadline import Deadline
from intension.runtime.paths import ASP

__all__ = ["Model", "Solver", "facts_text", "from_symbol", "to_symbol"]

_POLL_SECONDS = 0.05


class Model(NamedTuple):
    """An answer set's shown atoms, and its cost at each optimisation level."""

    atoms: list[Struct]
    cost: list[int]


def to_symbol(term: Term) -> clingo.Symbol:
    """Return a term for clingo. A `str` becomes a quoted string, so users' names stay text.

    A `Struct` keeps its name, which must therefore be one of ours.
    """
    if isinstance(term, Struct):
        return clingo.Function(term.name, [to_symbol(arg) for arg in term.args])
    if isinstance(term, str):
        return clingo.String(term)
    if isinstance(term, int):
        return clingo.Number(term)
    raise TypeError(f"clingo has no term for {term!r}")


def from_symbol(symbol: clingo.Symbol) -> Term:
    """Return the term that `to_symbol` turns into this symbol."""
    match symbol.type:
        case clingo.SymbolType.Number:
            return symbol.number
        case clingo.SymbolType.String:
            return symbol.string
        case _:
            return _as_struct(symbol)


def facts_text(facts: Iterable[Struct]) -> str:
    """Return facts as ASP text."""
    return "".join(f"{to_symbol(fact)}.\n" for fact in facts)


class Solver:
    """Fixed encodings from `asp/NAME.lp` and a problem's own text, grounded and ready to solve.

    `options` are clingo's command-line options. After `models` ends, `finished` says whether the
    search ran to its end or the deadline cut it short.
    """

    def __init__(
        self, encodings: Sequence[str], program: str = "", options: Sequence[str] = ()
    ) -> None:
        self.finished = False
        self._control = clingo.Control(["--models=0", *options])
        for name in encodings:
            self._control.load(str(ASP / f"{name}.lp"))
        self._control.add(program)
        self._control.ground()

    def models(
        self, assumptions: Iterable[tuple[Struct, bool]] = (), deadline: Deadline | None = None
    ) -> Iterator[Model]:
        """Yield the answer sets, or ever better ones if the program optimises.

        Exhaust or close the iterator before solving again.
        """
        self.finished = False
        assumed = [(to_symbol(atom), truth) for atom, truth in assumptions]
        with self._control.solve(assumptions=assumed, yield_=True, async_=True) as search:
            while not (deadline and deadline.expired):
                if search.wait(_POLL_SECONDS):
                    if (model := search.model()) is None:
                        self.finished = True
                        return
                    yield Model([*map(_as_struct, model.symbols(shown=True))], model.cost)
                    search.resume()


def _as_struct(symbol: clingo.Symbol) -> Struct:
    return Struct(symbol.name, tuple(map(from_symbol, symbol.arguments)))
