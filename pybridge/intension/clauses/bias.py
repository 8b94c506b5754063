"""The one adapter between our clauses and the constraints in a Popper bias file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from intension.clauses.language import Language, Mode
from intension.facts.programs import is_listed_fact
from intension.logic.asp import Solver
from intension.logic.clauses import Clause
from intension.logic.terms import Struct, Term, Var, struct

__all__ = ["UNTYPED", "BiasFilter", "tuple_items"]

#: The type of every argument where a bias file declares none.
UNTYPED = "_"


@dataclass(frozen=True)
class BiasFilter:
    """Says whether a bias file's constraints accept a program. `text` is clingo input."""

    text: str

    def __call__(self, clauses: Sequence[Clause]) -> bool:
        facts, tuples = [], set()
        for number, clause in enumerate(c for c in clauses if not is_listed_fact(c)):
            numbers = {name: place for place, name in enumerate(clause.variables())}
            atoms = [clause.head, *(atom for atom, negated in clause.body if not negated)]
            for place, (name, args) in enumerate(atoms):
                if name.isidentifier() and all(isinstance(arg, Var) for arg in args):
                    names = tuple(numbers[arg] for arg in args if isinstance(arg, Var))
                    role = "body_literal" if place else "head_literal"
                    facts.append(f"{role}({number},{name},{len(args)},{names}).")
                    tuples.add(names)
        return _possible(self._solver(facts, tuples))

    def narrowed(self, language: Language) -> Language:
        """Return a language without the literals and variables that no accepted clause has."""
        if len(language.heads) > 1:
            return language
        (name, arity), slots = language.heads[0].predicate, language.heads[0].slots
        arities = {arity, *(mode.predicate.arity for mode in language.modes)}
        tuples = [each for n in arities for each in permutations(range(language.max_vars), n)]
        head = f"any_clause. head_literal(0,{name},{arity},{tuple(range(arity))})."
        solver = self._solver([head], tuples)
        language = replace(language, banned=_banned(solver, tuples, arity))
        if language.calls or language.invention:
            return language  # What holds of the first clause need not hold of the others.
        optional = {n for n in range(arity) if _possible(solver, struct("body_var", 0, n), False)}
        sole = {
            slot.type
            for slot in slots
            if slot.input
            and slot.type != UNTYPED
            and not _possible(solver, struct("several", Struct(slot.type)), True)
        }
        return replace(
            language,
            modes=tuple(_without_new(mode, sole) for mode in language.modes),
            required=tuple(sorted({*language.required, *(set(range(arity)) - optional)})),
        )

    def _solver(self, facts: Iterable[str], tuples: Iterable[tuple[int, ...]]) -> Solver:
        known = (f"vars({len(each)},{each}). {tuple_items(str(each), each)}" for each in tuples)
        return Solver(["bias"], "\n".join([self.text, *facts, *known]), messages=[])


def tuple_items(text: str, items: Iterable[object]) -> str:
    """Return the facts by which `asp/bias.lp` takes a tuple apart."""
    return "".join(f"item({text},{place},{item})." for place, item in enumerate(items))


def _possible(solver: Solver, atom: Struct | None = None, truth: bool = True) -> bool:
    assumed = [] if atom is None else [(atom, truth)]
    return next(solver.stream(assumed), None) is not None


def _banned(
    solver: Solver, tuples: Sequence[tuple[int, ...]], arity: int
) -> frozenset[tuple[str, tuple[int | None, ...]]]:
    """Return the literals that are forbidden however the body's own variables are numbered."""

    def shape(names: Sequence[Term]) -> tuple[int | None, ...]:
        return tuple(n if isinstance(n, int) and n < arity else None for n in names)

    forbidden: dict[str, set[tuple[Term, ...]]] = {}
    for _, (predicate, names) in solver.facts("forbidden", 2):
        if isinstance(predicate, Struct) and isinstance(names, Struct):
            forbidden.setdefault(predicate.name, set()).add(names.args)
    return frozenset(
        (name, banned)
        for name, bad in forbidden.items()
        for banned in set(map(shape, bad)) - {shape(each) for each in tuples if each not in bad}
    )


def _without_new(mode: Mode, types: set[str]) -> Mode:
    slots = (slot._replace(input=slot.input or slot.type in types) for slot in mode.slots)
    return Mode(mode.literal, tuple(slots))
