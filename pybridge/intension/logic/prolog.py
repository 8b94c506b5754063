"""The only door to SWI-Prolog, which starts on the first call.

`prolog/NAME.pl` is the module `intension_NAME`. Values cross as janus converts them (numbers,
atoms as `str`, lists, and `A-B` as a tuple); whole terms cross through `encode` and `decode`,
whose other halves are in `prolog/terms.pl`. Nothing is ever spliced into query text.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from intension.errors import InputError, IntensionError
from intension.logic.terms import ListTerm, String, Struct, Term, Var
from intension.runtime.paths import PROLOG

__all__ = ["call", "decode", "encode", "solutions"]

_INFERENCES_BETWEEN_SIGNAL_CHECKS = 100_000


def call(module: str, predicate: str, *inputs: object) -> Any:
    """Return `Out` from the first solution of `predicate(inputs..., Out)`, or `None` if it fails.

    Prolog's `throw(input_error(Cause))` or `throw(input_error(Cause, Line))` arrives as an
    `InputError`.
    """
    with _python_errors():
        return _janus().apply_once(_loaded(module), predicate, *inputs, fail=None)


def solutions(module: str, predicate: str, *inputs: object) -> Iterator[Any]:
    """Yield `Out` for each solution. Exhaust or close an inner iterator before an outer one."""
    with _python_errors():
        query = _janus().apply(_loaded(module), predicate, *inputs)
        try:
            yield from query
        finally:
            query.close()


def encode(term: Term) -> object:
    """Return a term as the plain data that `decode_term/2` rebuilds it from."""
    if isinstance(term, Struct):
        return ("struct", [term.name, *map(encode, term.args)]) if term.args else term.name
    if isinstance(term, Var):
        return ("var", term.name)
    if isinstance(term, ListTerm):
        return ("list", [*map(encode, term.items)])
    if isinstance(term, String):
        return ("string", term.text)
    return term


def decode(data: Any) -> Term:
    """Return the term that `encode_term/2` turned into this plain data."""
    if type(data) is list:
        return Struct(data[0], tuple(data[1:]))
    if type(data) is not tuple:
        constant: Term = data
        return constant
    kind, content = data
    if kind == "struct":
        return Struct(content[0], tuple(map(decode, content[1:])))
    if kind == "list":
        return ListTerm(tuple(map(decode, content)))
    return Var(content) if kind == "var" else String(content)


@cache
def _janus() -> Any:
    import janus_swi

    # Python handles signals only while it runs, so Prolog has to call it now and then.
    janus_swi.heartbeat(_INFERENCES_BETWEEN_SIGNAL_CHECKS)
    return janus_swi


@cache
def _loaded(module: str) -> str:
    _janus().query_once("use_module(File, [])", {"File": str(PROLOG / f"{module}.pl")})
    return f"intension_{module}"


@contextmanager
def _python_errors() -> Iterator[None]:
    try:
        yield
    except _janus().PrologError as error:
        if error.term is None:
            raise
        match _janus().apply_once(_loaded("terms"), "describe_error", error.term):
            case ["interrupt"]:
                raise KeyboardInterrupt from None
            case ["input", cause, line]:
                raise InputError(cause, line=line or None) from None
            case _:
                raise IntensionError(f"Prolog stopped: {error}") from error
