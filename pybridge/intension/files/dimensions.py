"""Reads declarations of dimensions: from options, from Python, and from facts in Prolog files."""

import re
from collections.abc import Iterable, Mapping, Sequence

from intension.concepts.domain import Dimension, Domain
from intension.concepts.formula import Constant
from intension.errors import InputError, LimitError
from intension.files.table import as_number
from intension.logic.reader import Sentence, located
from intension.logic.terms import ListTerm, Struct

__all__ = [
    "MAX_VALUES",
    "Dimensions",
    "as_value",
    "dimension_of",
    "domain_from_facts",
    "parse_dimensions",
]

#: Texts such as `size=1,2,3` and `size=small<large`, or a mapping from names to their values.
type Dimensions = Iterable[str | Dimension] | Mapping[str, str | Iterable[Constant]]

MAX_VALUES = 1000

_PADDED_NUMBER = re.compile(r"0[0-9]+")


def parse_dimensions(declarations: Dimensions) -> tuple[Dimension, ...]:
    """The dimensions that a user has declared. Numbers are ordered, and so are names between <."""
    if isinstance(declarations, Mapping):
        parsed = [_declared(name, values) for name, values in declarations.items()]
    else:
        listed = [declarations] if isinstance(declarations, str) else declarations
        parsed = [each if isinstance(each, Dimension) else _option(each) for each in listed]
    names = [dimension.name.casefold() for dimension in parsed]
    for dimension in parsed:
        if names.count(dimension.name.casefold()) > 1:
            raise InputError(f"the dimension `{dimension.name}` is declared twice")
    return tuple(parsed)


def domain_from_facts(sentences: Iterable[Sentence]) -> Domain | None:
    """The domain that facts such as `dimension(size, ordered, [1,2,3])` declare, if any do."""
    dimensions = []
    for sentence in sentences:
        match sentence.term:
            case Struct("dimension", (str(name), "ordered" | "unordered" as kind, ListTerm(items))):
                values = [item for item in items if isinstance(item, int | float | str)]
                if len(values) < len(items):
                    raise sentence.error("a dimension's values must be names or numbers")
                with located(sentence.path, sentence.line):
                    dimensions.append(_checked(name, values, kind == "ordered"))
                    parse_dimensions(dimensions)
            case Struct("dimension", (_, _, _)):
                raise sentence.error("expected dimension(Name, ordered or unordered, [Value, ...])")
    return Domain(tuple(dimensions)) if dimensions else None


def dimension_of(name: str, cells: Sequence[str], ordered: bool) -> Dimension:
    """The dimension whose values are spelt by `cells`: numbers if all are, and otherwise names."""
    numbers = [number for cell in cells if (number := as_number(cell)) is not None]
    if len(numbers) < len(cells) or any(map(_PADDED_NUMBER.fullmatch, cells)):
        return _checked(name, cells, ordered)
    return _checked(name, numbers if ordered else sorted(set(numbers)), True)


def as_value(cell: str, dimension: Dimension) -> Constant | None:
    """The dimension's value that a cell spells, in any letter case that leaves no doubt."""
    for value in cell, as_number(cell):
        if value in dimension.values:
            return value
    alike = [value for value in dimension.values if str(value).casefold() == cell.casefold()]
    return alike[0] if len(alike) == 1 else None


def _option(text: str) -> Dimension:
    name, equals, values = text.partition("=")
    if not equals or not name.strip():
        mend = "write it as size=1,2,3 or 'size=small<medium<large'"
        raise InputError(f"cannot read the dimension `{text}`", mend=mend)
    return _declared(name.strip(), values)


def _declared(name: str, values: str | Iterable[Constant]) -> Dimension:
    ordered = isinstance(values, str) and "<" in values
    if isinstance(values, str):
        if ordered and "," in values:
            raise InputError(f"the values of `{name}` are separated by both `<` and `,`")
        values = values.split("<" if ordered else ",")
    cells = [str(value).strip() for value in values]
    if "" in cells:
        raise InputError(f"the dimension `{name}` has a blank value")
    return dimension_of(name, cells, ordered)


def _checked(name: str, values: Sequence[Constant], ordered: bool) -> Dimension:
    if not values:
        raise InputError(f"the dimension `{name}` has no values")
    if len(values) > MAX_VALUES:
        cause = f"the dimension `{name}` has {len(values):,} values; the limit is {MAX_VALUES:,}"
        raise LimitError(cause, mend="group them into bins, or call a column of names `object`")
    if len(set(values)) < len(values):
        raise InputError(f"the dimension `{name}` lists a value twice")
    numbers = [value for value in values if not isinstance(value, str)]
    if numbers != sorted(numbers) and ordered:
        raise InputError(f"the numbers of `{name}` must ascend")
    return Dimension(name, tuple(values), ordered or len(numbers) == len(values))
