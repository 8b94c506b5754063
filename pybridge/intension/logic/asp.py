"""The only door to clingo. Importing this module loads clingo."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import clingo

from intension.logic.terms import Struct, Term
from intension.runtime.deadline import Deadline
from intension.runtime.paths import ASP

__all__ = ["Assumption", "Model", "Solver", "Verdict", "facts_text", "from_symbol", "to_symbol"]

_POLL_SECONDS = 0.05

#: An atom, and the truth value that it is assumed to have.
type Assumption = tuple[Struct, bool]


class Model(NamedTuple):
    """An answer set's shown atoms, and its cost at each optimisation level."""

    atoms: list[Struct]
    cost: list[int]


class Verdict(NamedTuple):
    """Whether there is an answer set: `None` if the search was cut short."""

    satisfiable: bool | None
    #: The shown atoms of one answer set.
    atoms: Sequence[Struct] = ()
    #: If there is none: some of the assumptions that suffice to rule it out.
    core: Sequence[Assumption] = ()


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
    search ran to its end or was cut short. Given a list of `messages`, clingo's
    warnings and errors go there instead of to the terminal.
    """

    def __init__(
        self,
        encodings: Sequence[str],
        program: str = "",
        options: Sequence[str] = (),
        messages: list[str] | None = None,
    ) -> None:
        self.finished = False
        logger = None if messages is None else lambda _, message: messages.append(message)
        # Translating rules would make atoms whose numbers `add_atom` later hands out again.
        self._control = clingo.Control(["--models=0", "--trans-ext=no", *options], logger)
        for name in encodings:
            self._control.load(str(ASP / f"{name}.lp"))
        self._control.add(program)
        self._control.ground()
        self._literals: dict[Struct, int] = {}
        self._structs: dict[clingo.Symbol, Struct] = {}
        self._switch: int | None = None

    def facts(self, name: str, arity: int) -> list[Struct]:
        """Return the atoms of a predicate that grounding alone shows to be true."""
        atoms = self._control.symbolic_atoms.by_signature(name, arity)
        return [_as_struct(atom.symbol) for atom in atoms if atom.is_fact]

    def models(
        self,
        assumptions: Iterable[Assumption] = (),
        deadline: Deadline | None = None,
        conflicts: int | None = None,
    ) -> Iterator[Model]:
        """Yield the answer sets, or ever better ones if the program optimises.

        Exhaust or close the iterator before solving again.
        """
        self.finished = False
        assumed = list(self._assumed(assumptions))
        with (
            self._configured(solve_limit=conflicts or "umax"),
            self._control.solve(assumptions=assumed, yield_=True, async_=True) as search,
        ):
            while not (deadline and deadline.expired):
                if search.wait(_POLL_SECONDS):
                    if (model := search.model()) is None:
                        self.finished = search.get().exhausted
                        return
                    yield Model(self._shown(model), model.cost)
                    search.resume()

    def stream(self, assumptions: Iterable[Assumption] = ()) -> Iterator[list[Struct]]:
        """Yield each answer set's shown atoms: quicker than `models`, but with no deadline."""
        with self._control.solve(list(self._assumed(assumptions)), yield_=True) as search:
            for model in search:
                yield self._shown(model)

    def decide(
        self, assumptions: Iterable[Assumption], deadline: Deadline, conflicts: int | None = None
    ) -> Verdict:
        """Look for one answer set, whatever its cost, within a budget of conflicts if given."""
        assumed = self._assumed(assumptions)
        found: list[list[Struct]] = []
        core: list[int] = []
        with self._configured(models=1, opt_mode="ignore", solve_limit=conflicts or "umax"):
            result = self._run(
                list(assumed), deadline, lambda model: found.append(self._shown(model)), core.extend
            )
        if found:
            return Verdict(True, found[0])
        if not result.unsatisfiable:
            return Verdict(None)
        return Verdict(False, core=[assumed[each] for each in core if each in assumed])

    def count(self, assumptions: Iterable[Assumption], deadline: Deadline) -> int | None:
        """Return how many answer sets there are, or `None` if the deadline comes first."""
        if not self._run(list(self._assumed(assumptions)), deadline).exhausted:
            return None
        return int(self._control.statistics["summary"]["models"]["enumerated"])

    def literal(self, atom: Struct) -> int:
        """Return the number by which `restrict` knows an atom. Its negative is `not atom`."""
        if atom not in self._literals:
            known = self._control.symbolic_atoms[to_symbol(atom)]
            if known is not None and known.literal:
                self._literals[atom] = known.literal
            else:
                with self._control.backend() as backend:
                    self._literals[atom] = backend.add_atom()  # With no rule, it is false.
        return self._literals[atom]

    def restrict(self, forbidden: Sequence[Sequence[int]]) -> None:
        """Rule out these conjunctions of literals, in place of those that were ruled out before."""
        with self._control.backend() as backend:
            if self._switch is not None:
                backend.add_external(self._switch, clingo.TruthValue.Release)
            self._switch = backend.add_atom()
            backend.add_external(self._switch, clingo.TruthValue.True_)
            for literals in forbidden:
                backend.add_rule([], [self._switch, *literals])

    def _assumed(self, assumptions: Iterable[Assumption]) -> dict[int, Assumption]:
        return {self.literal(a) * (1 if truth else -1): (a, truth) for a, truth in assumptions}

    def _shown(self, model: clingo.Model) -> list[Struct]:
        known = self._structs
        return [
            known.get(symbol) or known.setdefault(symbol, _as_struct(symbol))
            for symbol in model.symbols(shown=True)
        ]

    def _run(
        self,
        assumed: list[int],
        deadline: Deadline,
        on_model: Callable[[clingo.Model], None] | None = None,
        on_core: Callable[[Sequence[int]], None] | None = None,
    ) -> clingo.SolveResult:
        with self._control.solve(assumed, on_model=on_model, async_=True) as search:
            while not search.wait(_POLL_SECONDS):
                if deadline.expired:
                    search.cancel()
            result: clingo.SolveResult = search.get()
            if on_core and result.unsatisfiable:
                on_core(search.core())
            return result

    @contextmanager
    def _configured(self, **settings: int | str) -> Iterator[None]:
        solve = self._control.configuration.solve
        before = {name: getattr(solve, name) for name in settings}
        try:
            for name, value in settings.items():
                setattr(solve, name, value)
            yield
        finally:
            for name, value in before.items():
                setattr(solve, name, value)


def _as_struct(symbol: clingo.Symbol) -> Struct:
    return Struct(symbol.name, tuple(map(from_symbol, symbol.arguments)))
