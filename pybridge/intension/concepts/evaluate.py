"""Evaluates core formulas on many worlds at once, with one bit for each world.

A truth value is an array of 64-bit words whose last axis runs over the worlds. The object variable
with index `i` has the axis `-(2 + i)`, over the worlds' slots, so broadcasting does the work of
nested loops and a quantifier is a reduction along one axis. Dimension and value variables have few
possible bindings, which are tried in turn.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import count, product

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import ABSENT, Domain, Worlds
from intension.concepts.formula import (
    CONNECTIVES,
    Compare,
    Constant,
    Count,
    Formula,
    Hole,
    Join,
    Not,
    Quantify,
    Term,
    Truth,
    Value,
    Variable,
    rewrite,
    walk,
)
from intension.errors import LimitError
from intension.facts.bitsets import WORD, pack, unpack

__all__ = [
    "Bits",
    "Evaluator",
    "batch_size",
]

type Bits = NDArray[np.uint64]
type Bindings = tuple[tuple[Variable, Constant], ...]
#: The value of a term: each constant that it can equal, with where it does.
type Cases = Mapping[Constant, Bits]


_MEMO_BYTES = 1 << 27
_ARRAY_BYTES = 1 << 24
_MAX_BINDINGS = 1 << 21
_MAX_BATCH = 1 << 17


def batch_size(formulas: Sequence[Formula], slots: int) -> int:
    """How many worlds with so many slots to evaluate these formulas on at a time.

    Raises `LimitError` if their quantifiers nest too deeply for even a few worlds.
    """
    nodes = (node for formula in formulas for node in walk(formula))
    objects = {node for node in nodes if isinstance(node, Variable) and node.sort == "object"}
    bindings = int(slots ** max(1, len(objects)))
    if bindings > _MAX_BINDINGS:
        cause = f"a rule relates {len(objects)} objects at once, in worlds of {slots}"
        raise LimitError(cause, mend="use smaller worlds or fewer nested quantifiers")
    words = _ARRAY_BYTES // max(8 * bindings, len(formulas) * slots)
    return min(_MAX_BATCH, WORD * max(1, words))


class Evaluator:
    """Runs formulas on a batch of worlds, remembering the subformulas that they share."""

    def __init__(self, domain: Domain, worlds: Worlds) -> None:
        self.domain = domain
        self.count, self.width = worlds.shape[:2]
        self._columns = np.ascontiguousarray(worlds.T)
        #: Shape (slots, words): which slots of which worlds hold an object.
        self.present = pack(self._columns[0] != ABSENT)
        self._false = np.zeros(self.present.shape[-1], np.uint64)
        self._true = ~self._false
        self._values: dict[str, Cases] = {}
        self._known: dict[tuple[Formula, Bindings], Bits] = {}
        self._known_bytes = 0
        self._children: Sequence[Bits] = ()
        self._holes_read = 0

    def bits(self, rule: Formula) -> Bits:
        """Shape (slots, words): which objects are instances under the rule."""
        truth = self.truth(rule) & self.present
        return truth.reshape(self.present.shape)

    def each(self, rules: Sequence[Formula]) -> Bits:
        """Shape (rules, slots, words): the `bits` of each rule."""
        bits = np.empty((len(rules), *self.present.shape), np.uint64)
        for row, rule in zip(bits, rules, strict=True):
            row[:] = self.bits(rule)
        return bits

    def labels(self, rule: Formula) -> NDArray[np.bool_]:
        """Shape (worlds, slots): which objects are instances under the rule."""
        return unpack(self.bits(rule), self.count).T

    def truth(self, formula: Formula, children: Sequence[Bits] = ()) -> Bits:
        """The truth of any formula, with an axis for each free object variable.

        `children` are the truths of its holes, left to right, and may have further leading axes to
        stand for many formulas. The bits of empty slots mean nothing.
        """
        self._children = children
        try:
            return self._formula(_numbered(formula) if children else formula, ())
        finally:
            self._children = ()

    @staticmethod
    def along(variable: Variable, bits: Bits) -> Bits:
        """An array of shape (slots, words), with its slots moved to the variable's axis."""
        return bits.reshape(len(bits), *[1] * variable.index, bits.shape[-1])

    def _formula(self, formula: Formula, bound: Bindings) -> Bits:
        match formula:
            case Truth(value):
                return self._true if value else self._false
            case Not(body):
                return ~self._formula(body, bound)
            case Join(connective, left, right):
                return _join(connective, self._formula(left, bound), self._formula(right, bound))
            case Hole(position):
                self._holes_read += 1
                return self._children[int(position)]
            case Compare(operator, left, right):
                # With its bindings filled in, a comparison is shared by more formulas.
                formula = Compare(operator, _resolve(left, bound), _resolve(right, bound))
                if not isinstance(left, Count) and not isinstance(right, Count):
                    bound = ()
        return self._remembered(formula, bound)

    def _remembered(self, formula: Compare | Quantify, bound: Bindings) -> Bits:
        if (truth := self._known.get((formula, bound))) is not None:
            return truth
        holes_read = self._holes_read
        if isinstance(formula, Compare):
            truth = self._compare(formula, bound)
        else:
            truth = self._quantify(formula, bound)
        if holes_read == self._holes_read:
            if self._known_bytes > _MEMO_BYTES:
                self._known, self._known_bytes = {}, 0
            self._known[formula, bound] = truth
            self._known_bytes += truth.nbytes
        return truth

    def _quantify(self, formula: Quantify, bound: Bindings) -> Bits:
        # "For all" is "there is no counterexample".
        universal = formula.quantifier == "forall"
        sought = Not(formula.body) if universal else formula.body
        found = reduce(np.bitwise_or, self._ways((formula.variable,), sought, bound), self._false)
        return ~found if universal else found

    def _ways(
        self, variables: Sequence[Variable], body: Formula, bound: Bindings
    ) -> Iterator[Bits]:
        """The truth of the body under each binding of the variables in turn."""
        objects = [variable for variable in variables if variable.sort == "object"]
        others = [variable for variable in variables if variable.sort != "object"]
        for constants in product(*(self.domain.range(variable.sort) for variable in others)):
            truth = self._formula(body, (*bound, *zip(others, constants, strict=True)))
            for variable in objects:
                truth = truth & self.along(variable, self.present)
            for slots in product(range(self.width), repeat=len(objects)):
                where = [slice(None)] * truth.ndim
                for variable, slot in zip(objects, slots, strict=True):
                    where[-2 - variable.index] = slice(slot, slot + 1)
                yield truth[tuple(where)]

    def _compare(self, formula: Compare, bound: Bindings) -> Bits:
        sides = formula.left, formula.right
        dimension = next((str(side.dimension) for side in sides if isinstance(side, Value)), None)
        lefts, rights = (self._cases(side, bound) for side in sides)
        truth = self._false
        for left, where in lefts.items():
            matches = [
                there
                for right, there in rights.items()
                if self.domain.compares(formula.operator, left, right, dimension)
            ]
            if matches:
                truth = truth | (where & reduce(np.bitwise_or, matches))
        return truth

    def _cases(self, term: Term, bound: Bindings) -> Cases:
        match term:
            case Variable():
                slots = np.eye(self.width, dtype=np.uint64)[..., np.newaxis] * self._true
                return {slot: self.along(term, where) for slot, where in enumerate(slots)}
            case Value(variable, dimension):
                values = self._values_on(str(dimension))
                return {value: self.along(variable, where) for value, where in values.items()}
            case Count(variables, body):
                return self._tally(self._ways(variables, body, bound))
        return {term: self._true}

    def _values_on(self, dimension: str) -> Cases:
        if dimension not in self._values:
            codes = self._columns[self.domain.names.index(dimension)]
            self._values[dimension] = {
                value: pack(codes == code)
                for code, value in enumerate(self.domain[dimension].values)
            }
        return self._values[dimension]

    def _tally(self, ways: Iterator[Bits]) -> Cases:
        exactly = [self._true]
        for way in ways:
            stay, rise = [*exactly, self._false], [self._false, *exactly]
            exactly = [
                (same & ~way) | (fewer & way) for same, fewer in zip(stay, rise, strict=True)
            ]
        return dict(enumerate(exactly))


@lru_cache(maxsize=4096)
def _numbered(template: Formula) -> Formula:
    """The template with each hole named by its position."""
    positions = map(str, count())
    return rewrite(template, lambda node: Hole(next(positions)) if isinstance(node, Hole) else node)


def _resolve(term: Term, bound: Bindings) -> Term:
    """The term with its dimension or value variable replaced by the innermost binding."""
    match term:
        case Variable() if term.sort != "object":
            return dict(bound)[term]
        case Value(variable, Variable() as dimension):
            return Value(variable, str(dict(bound)[dimension]))
    return term


def _join(connective: str, left: Bits, right: Bits) -> Bits:
    """Applies a truth table as the union of its true rows, or of its false rows if fewer."""
    table = CONNECTIVES[connective]
    rare = sum(table) <= 2
    rows = [
        (left if row & 2 else ~left) & (right if row & 1 else ~right)
        for row, value in enumerate(table)
        if value == rare
    ]
    union = reduce(np.bitwise_or, rows)
    return union if rare else ~union
