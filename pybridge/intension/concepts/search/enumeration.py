"""Lists a language's rules by increasing length, keeping the first of those that behave alike.

Longer formulas are built only from the shorter ones that were kept, so the work grows with the
number of meanings and not with the far greater number of formulas.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Universe
from intension.concepts.evaluate import Bits
from intension.concepts.formula import CONNECTIVES, Hole, Join, X, conjunction
from intension.concepts.language.grammar import DEFAULT_DECAY, Grammar, Production
from intension.concepts.search.batches import Batches, signatures
from intension.concepts.search.library import Library, Shelf, runs
from intension.concepts.search.probes import probe_worlds
from intension.errors import LimitError
from intension.runtime.cache import cached_arrays

__all__ = ["RULES", "commutes", "enumerate_rules"]

#: No further length is begun once there are this many rules.
RULES = 50_000
#: Nor one that would take the 64-bit words evaluated past this, which bounds time and memory.
_WORDS = 150_000_000
#: What sorting a candidate costs, in words.
_OVERHEAD = 30
_CHUNK_WORDS = 1 << 16
_SOURCES = [
    Path(__file__).parent / f"{name}.py"
    for name in ("enumeration", "batches", "library", "probes", "../evaluate", "../worlds")
]


def enumerate_rules(
    grammar: Grammar, universe: Universe, decay: float = DEFAULT_DECAY, rules: int = RULES
) -> Library:
    """The library of a language's shortest rules. It depends on no data and is kept on disk."""
    grammar = _with_conjunctions(grammar)
    log_weights = grammar.log_weights(decay)
    symbol = max(-math.log(decay), 0.25) if grammar.prior == "length" else math.log(2)
    costs = -log_weights / symbol
    steps = np.maximum(np.rint(costs), 1).astype(np.int32)

    def compute() -> dict[str, NDArray[np.generic]]:
        probes = probe_worlds(grammar, universe)
        builder = _Builder(Batches(grammar, universe.domain, probes.worlds), steps, log_weights)
        reach, complete = builder.build(rules)
        exact = complete and probes.exhaustive and np.allclose(costs, steps)
        arrays = {
            f"{field}{number}": array
            for number, shelf in enumerate(builder.shelves.values())
            for field, array in shelf._asdict().items()
        }
        return {"outcome": np.array([reach, complete, exact]), **arrays}

    kept = cached_arrays("library", (grammar, universe, decay, rules), compute, _SOURCES)
    shelves = {
        name: Shelf(*(kept[f"{field}{number}"] for field in Shelf._fields))
        for number, name in enumerate(_lags(grammar, steps))
    }
    reach, complete, exact = kept["outcome"].tolist()
    return Library(grammar, universe, shelves, steps, reach, bool(complete), bool(exact))


def commutes(production: Production) -> bool:
    """Whether a production has two holes whose contents can change places."""
    match production.template:
        case Join(connective, Hole() as left, right) if left == right:
            return CONNECTIVES[connective][1] == CONNECTIVES[connective][2]
    return False


def _with_conjunctions(grammar: Grammar) -> Grammar:
    """The same language, with its `conjuncts` setting spelt out as productions."""
    if grammar.conjuncts == 1:
        return grammar
    start = f"conjunction of {grammar.start}"
    added = tuple(
        Production(f"conjuncts_{n}", start, conjunction([Hole(grammar.start)] * n), symbols=n - 1)
        for n in range(1, grammar.conjuncts + 1)
    )
    productions, scopes = grammar.productions + added, {**grammar.scopes, start: (X,)}
    return replace(grammar, start=start, productions=productions, conjuncts=1, scopes=scopes)


def _lags(grammar: Grammar, steps: NDArray[np.int32]) -> dict[str, int]:
    """The least that a rule adds around a formula of each nonterminal, the greatest first."""
    lags = {grammar.start: 0}
    for _ in grammar.scopes:
        for production, step in zip(grammar.productions, steps.tolist(), strict=True):
            if production.nonterminal in lags:
                lag = lags[production.nonterminal] + step
                lags.update(
                    {child: min(lag, lags.get(child, lag)) for child in production.children}
                )
    return dict(sorted(lags.items(), key=lambda item: -item[1]))


#: A production, and for each hole the places of the formulas that may fill it.
type _Recipe = tuple[int, Sequence[slice]]


class _Builder:
    """The shelves so far, with each formula's log weight and its truth on the probes."""

    def __init__(
        self, batches: Batches, steps: NDArray[np.int32], log_weights: NDArray[np.float64]
    ) -> None:
        self.batches, self.steps, self.log_weights = batches, steps.tolist(), log_weights
        self.productions = batches.grammar.productions
        self.lags = _lags(batches.grammar, steps)
        self.holes = max(len(production.children) for production in self.productions)
        nothing = np.empty(0, np.int32)
        empty = Shelf(nothing, np.empty((self.holes, 0), np.int32), nothing, np.empty(0, np.uint64))
        self.shelves = dict.fromkeys(self.lags, empty)
        self.truths = {name: batches.empty(name, 0) for name in self.lags}
        self.weights = {name: np.empty(0) for name in self.lags}
        self.levels: Mapping[str, dict[int, slice]] = {name: {} for name in self.lags}

    def build(self, rules: int) -> tuple[int, bool]:
        """Fill the shelves. Return the length reached, and whether no meaning is left to find."""
        start, work = self.batches.grammar.start, 0
        for reach in count():
            if self._exhausted(reach):
                return reach, True
            if self.shelves[start].size >= rules:
                break
            for name, lag in self.lags.items():
                recipes = list(self._recipes(name, reach + 1 - lag))
                work += sum(map(self._work, recipes))
                if work > _WORDS:
                    if not self.shelves[start].size:
                        mend = "use smaller worlds or a grammar with fewer variables"
                        raise LimitError("the shortest rules are too costly to list", mend=mend)
                    return reach, False
                if recipes:
                    self._add(name, reach + 1 - lag, recipes)
        return reach, False

    def _exhausted(self, reach: int) -> bool:
        """Whether every production has been tried on all that the shelves hold."""
        longest = {name: max(levels, default=0) for name, levels in self.levels.items()}
        return all(
            self.lags[each.nonterminal] + step + sum(map(longest.__getitem__, each.children))
            <= reach
            for each, step in zip(self.productions, self.steps, strict=True)
            if each.nonterminal in self.lags
        )

    def _recipes(self, nonterminal: str, length: int) -> Iterator[_Recipe]:
        for number, production in enumerate(self.productions):
            if production.nonterminal != nonterminal:
                continue
            levels = [self.levels[child] for child in production.children]
            for split in product(*levels):
                mirrored = commutes(production) and split[0] > split[1]
                if sum(split) + self.steps[number] == length and not mirrored:
                    yield number, [level[part] for level, part in zip(levels, split, strict=True)]

    def _work(self, recipe: _Recipe) -> int:
        number, sources = recipe
        candidates = math.prod(source.stop - source.start for source in sources)
        return candidates * (self.batches.work(self.productions[number]) + _OVERHEAD)

    def _add(self, name: str, length: int, recipes: Sequence[_Recipe]) -> None:
        """Shelve the formulas of one length whose meanings are new, the most probable of each."""
        choices = [self._choices(sources) for _, sources in recipes]
        children = np.hstack(choices)
        numbers = np.repeat([number for number, _ in recipes], [each.shape[1] for each in choices])
        marks = np.concatenate([signatures(batch) for batch in self._evaluate(numbers, children)])
        weights = self.log_weights[numbers]
        for run in runs(numbers):
            for hole, child in enumerate(self.productions[numbers[run.start]].children):
                weights[run] += self.weights[child][children[hole, run]]
        shelf = self.shelves[name]
        order = np.argsort(-weights.round(9), kind="stable")
        _, first = np.unique(np.concatenate([shelf.signatures, marks[order]]), return_index=True)
        new = np.sort(order[first[first >= shelf.size] - shelf.size])
        if not len(new):
            return
        self.shelves[name] = Shelf(
            np.hstack([shelf.productions, numbers[new]], dtype=np.int32),
            np.hstack([shelf.children, children[:, new]]),
            np.hstack([shelf.lengths, np.full(len(new), length, np.int32)]),
            np.hstack([shelf.signatures, marks[new]]),
        )
        self.levels[name][length] = slice(shelf.size, shelf.size + len(new))
        self.weights[name] = np.concatenate([self.weights[name], weights[new]])
        truths = self._evaluate(numbers[new], children[:, new])
        self.truths[name] = np.concatenate([self.truths[name], *truths], axis=-1)

    def _choices(self, sources: Sequence[slice]) -> NDArray[np.int32]:
        """Shape (most holes, candidates): every way to take one place from each source."""
        sizes = [source.stop - source.start for source in sources]
        choices = np.zeros((self.holes, math.prod(sizes)), np.int32)
        for row, source, offsets in zip(choices, sources, np.indices(sizes), strict=False):
            row[:] = source.start + offsets.ravel()
        return choices

    def _evaluate(self, numbers: NDArray[np.int64], children: NDArray[np.int32]) -> Iterator[Bits]:
        """The candidates' truths on the probes, in batches that fit the processor's cache."""
        for run in runs(numbers):
            production = self.productions[numbers[run.start]]
            chunk = max(1, _CHUNK_WORDS // self.batches.work(production))
            for start in range(run.start, run.stop, chunk):
                chosen = children[:, start : min(start + chunk, run.stop)]
                parts = zip(production.children, chosen, strict=False)
                truths = [self.truths[name].take(places, axis=-1) for name, places in parts]
                yield self.batches.apply(production, truths)
