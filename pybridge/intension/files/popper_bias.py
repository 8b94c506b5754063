"""Popper's `bias.pl`, which is clingo input: directives as facts, and constraints on candidates."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from intension.clauses.bias import UNTYPED, BiasFilter, tuple_items
from intension.clauses.language import Language, Mode, plain_mode
from intension.errors import InputError, LimitError
from intension.logic.asp import Solver, to_symbol
from intension.logic.terms import Struct, Term
from intension.runtime.disk import read_text
from intension.runtime.progress import note

__all__ = ["read_bias"]

_DEFAULTS = {"max_vars": 6, "max_body": 10, "max_clauses": 2}

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|%\*.*?\*%|%[^\n]*', re.DOTALL)
_STATEMENT = re.compile(r'(?=\S)(?:"(?:[^"\\\n]|\\.)*"|\.\.|[^.])+\.?')
_BOUND = re.compile(r"max_(?:vars|body|clauses)\s*\(\s*\d+\s*\)\s*\.")
_MESSAGE = re.compile(r"<block>:(\d+):(\d+)\S* (\w+): ([^\n]*?):?\n\s*([^\n]*)")


def read_bias(path: Path, max_vars: int | None = None, max_body: int | None = None) -> Language:
    """Return the language of a bias file, with any bounds that override its own.

    A constraint on something that we cannot tell it about a candidate is dropped, with a note.
    """
    text = _COMMENT.sub(lambda found: found[1] or _blank(found[0]), read_text(path))
    solver, messages = _ground(text, path)
    text = _without_unknowns(text, messages, path)
    bounds = {name: _bound(solver, name, path) for name in _DEFAULTS}
    bounds |= {name: n for name, n in (("max_vars", max_vars), ("max_body", max_body)) if n}
    heads = _modes(solver, "head_pred", path)
    if not heads:
        mend = "declare one, as in `head_pred(grandparent,2).`"
        raise InputError("the bias has no head_pred", path=path, mend=mend)
    for head in heads:
        if head.predicate.arity > bounds["max_vars"]:
            raise InputError(f"{head.predicate} has more arguments than max_vars", path=path)
    targets = {head.predicate for head in heads}
    arity = max(target.arity for target in targets)
    language = Language(
        heads,
        tuple(mode for mode in _modes(solver, "body_pred", path) if mode.predicate not in targets),
        max_vars=bounds["max_vars"],
        max_body=bounds["max_body"],
        max_clauses=bounds["max_clauses"],
        repeats=False,
        facts=False,
        required=() if solver.facts("non_datalog", 0) else tuple(range(arity)),
        detached=bool(solver.facts("direction", 2)),
        calls=heads if solver.facts("enable_recursion", 0) else (),
        invention=bool(solver.facts("enable_pi", 0)),
    )
    if not any(map(_is_constraint, _STATEMENT.findall(text))):
        return language
    facts = [*(f"{name}({value})." for name, value in bounds.items()), *_items(solver)]
    admits = BiasFilter("\n".join([_BOUND.sub("", text), "#program base.", *facts]))
    return admits.narrowed(replace(language, admits=admits))


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _is_constraint(statement: str) -> bool:
    return statement.startswith((":-", "bad_body"))


def _ground(text: str, path: Path) -> tuple[Solver, list[str]]:
    if found := re.search(r"#\s*(script|include)", text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"a bias file cannot use #{found[1]}", path=path, line=line)
    for found in re.finditer(r"\.\.\s*(\d{6,})", text):
        line = text.count("\n", 0, found.start()) + 1
        raise LimitError("a range in a bias file must end below 100,000", path=path, line=line)
    messages: list[str] = []
    try:
        return Solver(["bias"], text, messages=messages), messages
    except (RuntimeError, UnicodeDecodeError):
        errors = (found for each in messages if (found := _MESSAGE.match(each + "\n")))
        error = next((found for found in errors if found[3] == "error"), None)
        cause = f"clingo cannot read this: {error[4]}" if error else "clingo cannot read this"
        raise InputError(cause, path=path, line=error and int(error[1])) from None


def _without_unknowns(text: str, messages: list[str], path: Path) -> str:
    """Blank the constraints that mention a predicate which nothing defines."""
    lines = [0, *(found.end() for found in re.finditer("\n", text))]
    undefined = (_MESSAGE.match(each) for each in messages if "any rule head" in each)
    unknowns = {lines[int(f[1]) - 1] + int(f[2]) - 1: f[5] for f in undefined if f}

    def checked(statement: re.Match[str]) -> str:
        atoms = [atom for place, atom in unknowns.items() if place in range(*statement.span())]
        if not atoms or ":-" not in statement[0]:
            return statement[0]
        line = text.count("\n", 0, statement.start()) + 1
        name = re.findall(r"\w+", atoms[0])[0]
        note(f"{path}:{line}: this constraint is not applied, as nothing defines `{name}`")
        return _blank(statement[0]) if _is_constraint(statement[0]) else statement[0]

    return _STATEMENT.sub(checked, text) if unknowns else text


def _bound(solver: Solver, name: str, path: Path) -> int:
    value = next((fact.args[0] for fact in solver.facts(name, 1)), _DEFAULTS[name])
    if not isinstance(value, int) or value < 1:
        raise InputError(f"{name} must be a whole number, 1 or more", path=path)
    return value


def _modes(solver: Solver, role: str, path: Path) -> tuple[Mode, ...]:
    types, directions = _declared(solver, "type"), _declared(solver, "direction")
    modes = []
    for fact in solver.facts(role, 2):
        match fact.args:
            case Struct(name, ()), int(arity) if 0 <= arity <= 12:
                pass
            case _:
                raise InputError(f"{to_symbol(fact)} does not give a name and an arity", path=path)
        for kind, declared in (("type", types), ("direction", directions)):
            if declared and (name, arity) not in declared:
                mend = f"give every predicate a {kind} with one entry for each argument, or none"
                raise InputError(f"{name}/{arity} has no {kind}", path=path, mend=mend)
        ways = directions.get((name, arity), ["in" if role == "head_pred" else "out"] * arity)
        if not {"in", "out"}.issuperset(ways):
            raise InputError(f"a direction of {name}/{arity} is neither in nor out", path=path)
        kinds = types.get((name, arity), [UNTYPED] * arity)
        modes.append(plain_mode(name, kinds, [way == "in" for way in ways]))
    return tuple(modes)


def _declared(solver: Solver, kind: str) -> dict[tuple[str, int], list[str]]:
    found = {}
    for _, (predicate, entries) in solver.facts(kind, 2):
        names = _names(entries)
        found[str(to_symbol(predicate)), len(names)] = names
    return found


def _names(entries: Term) -> list[str]:
    is_tuple = isinstance(entries, Struct) and not entries.name
    items = entries.args if isinstance(entries, Struct) and is_tuple else [entries]
    return [
        item.name if isinstance(item, Struct) and not item.args else str(to_symbol(item))
        for item in items
    ]


def _items(solver: Solver) -> Iterator[str]:
    declared = solver.facts("type", 2) + solver.facts("direction", 2)
    for entries in dict.fromkeys(fact.args[1] for fact in declared):
        yield tuple_items(str(to_symbol(entries)), _names(entries))
