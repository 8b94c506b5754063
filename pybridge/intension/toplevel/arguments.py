"""The arguments of REPL commands as Python values."""

import inspect
import os
from collections.abc import Callable
from typing import Any

from intension.errors import InputError
from intension.logic.printer import format_term
from intension.logic.terms import ListTerm, String, Struct, Term
from intension.runtime.paths import EXAMPLES

__all__ = ["as_options", "as_path"]


def as_path(term: Term) -> str:
    match term:
        case str(name) | String(name):
            return os.path.expanduser(name)
        case Struct("example", (str(name) | String(name),)):
            return str(EXAMPLES / name)
    raise InputError(f"{format_term(term)} is no file name", mend="put the name in single quotes")


def as_options(options: Term, function: Callable[..., object]) -> dict[str, Any]:
    """Return a list such as `[prior(length), noisy]` as keyword arguments of `function`."""
    parameters = inspect.signature(function).parameters.values()
    known = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
    keywords: dict[str, Any] = {}
    for option in options.items if isinstance(options, ListTerm) else [options]:
        match option:
            case Struct("dimension", (value,)) if "dimensions" in known:  # As on the command line.
                keywords["dimensions"] = [*keywords.get("dimensions", ()), _value(value)]
            case str(name) if name in known:
                keywords[name] = True
            case Struct(name, (value,)) | Struct("=", (str(name), value)) if name in known:
                keywords[name] = _value(value)
            case _:
                cause = f"{format_term(option)} is no option here"
                raise InputError(cause, mend=f"use Name(Value) with one of {', '.join(known)}")
    return keywords


def _value(term: Term) -> object:
    match term:
        case "true" | "false":
            return term == "true"
        case ListTerm(items):
            return [*map(_value, items)]
        case String() | Struct("example", (_,)):
            return as_path(term)
        case Struct():
            return format_term(term)
    return term
