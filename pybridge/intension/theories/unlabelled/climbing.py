"""Improving theories one move at a time, and remembering the best of those met."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from intension.facts.joins import Database
from intension.logic.terms import Predicate
from intension.theories.posterior import MARGIN_BITS
from intension.theories.search import Effort
from intension.theories.unlabelled.abduction import guesses, retractions, with_guesses
from intension.theories.unlabelled.fitting import Fit, Fitter, Prices, Sketch
from intension.theories.unlabelled.moves import Move, exchange, exchanges, shortenings
from intension.theories.unlabelled.selection import Shelf

__all__ = ["Climber"]

_EPSILON = 1e-6
_LAWS_OFFERED = 4
_MOST_CLOSE = 300
_LARGE_DATA = 25_000
# A fact that filled a gap is given up if the theory is this much shorter without it.
_REFUTING_BITS = 10
# Unobserved facts get cheaper as they get more, so laws are also chosen as if this share were.
_UNOBSERVED_SHARES = (0, 0.25, 1.0)


class Climber:
    """Scores sketches until `limit` work is done. `close` holds those not far behind `best`."""

    def __init__(self, fitter: Fitter, effort: Effort) -> None:
        self.fitter, self._deadline = fitter, effort.deadline
        self.shelves: Mapping[Predicate, Shelf] = {}
        self.limit, self._patience = math.inf, effort.patience
        listing = fitter.fit(Sketch())
        assert listing is not None
        self.best = listing
        self.best_with_laws: Fit | None = None
        self.close: dict[Hashable, Fit] = {listing.sketch.key: listing}
        self._bits: dict[Hashable, float] = {}

    @property
    def spent(self) -> bool:
        return self.fitter.work > self.limit or self._deadline.expired

    def allow(self, work: float) -> None:
        """Set the limit this much work ahead, or more for patient users and large data."""
        self.limit = self.fitter.work + work * self._patience * (
            1 + self.fitter.facts / _LARGE_DATA
        )

    def fit(self, sketch: Sketch, below: float = math.inf) -> Fit | None:
        """Return a sketch's theory if it takes fewer bits than `below`."""
        below -= _EPSILON
        if self._bits.get(sketch.key, -math.inf) >= below:
            return None
        fit = self.fitter.fit(sketch)
        self._bits[sketch.key] = bits = math.inf if fit is None else fit.score.bits
        if fit is not None and math.isfinite(bits):
            self._remember(fit)
        return fit if bits < below else None

    def climb(self, fit: Fit) -> Iterator[Fit]:
        """Yield ever better theories, until no move improves on the last."""
        while not self.spent:
            start = fit
            fit = self.abduce(fit)
            prices = self.fitter.prices(fit)
            fit = self.take(fit, exchanges(fit, self.shelves, prices, 0, _LAWS_OFFERED))
            fit = self.take(fit, shortenings(fit))
            if fit is start:
                fit = self.take(fit, retractions(fit))
            if fit is start:
                return
            yield fit

    def take(self, fit: Fit, moves: Iterable[Move]) -> Fit:
        """Return a theory after each of these moves that improves it."""
        for move in moves:
            if self.spent:
                break
            fit = self.fit(move(fit.sketch), fit.score.bits) or fit
        return fit

    def abduce(self, fit: Fit) -> Fit:
        """Return a theory with the unobserved facts that pay: all at once, or else the best."""
        while not self.spent:
            chosen, better = guesses(fit, self.fitter.prices(fit)), None
            while chosen and not (
                better := self.fit(with_guesses(fit.sketch, chosen), fit.score.bits)
            ):
                chosen = chosen[: len(chosen) // 3]
            if better is None:
                break
            fit = better
        return fit

    def outlooks(self) -> Iterator[tuple[Prices, bool]]:
        """Yield prices to choose laws by, and whether unobserved facts become exceptions."""
        fitter, best = self.fitter, self.best
        problem = fitter.scorer.problem
        yield fitter.prices(best), best.sketch.excepting
        if problem.prior != "grammar" and not best.sketch.excepting:
            yield fitter.prices(replace(best, sketch=Sketch(excepting=True))), True
        if problem.likelihood == "sampled":
            for share in _UNOBSERVED_SHARES:
                surplus = int(share * len(problem.positives))
                if surplus > 2 * best.surplus or (best.surplus and not share):
                    yield fitter.prices(replace(best, surplus=surplus, sketch=Sketch())), False

    def expect(self, world: Database) -> None:
        """Score from now on only theories that derive what a world holds."""
        self.fitter.expect(world)
        self._bits.clear()

    def trim(self) -> None:
        """Drop from the best theory the clauses that fill gaps to no purpose, or at great cost."""
        fitter, fit = self.fitter, self.best
        if not fitter.surplus(fitter.known):
            return
        seen = fitter.scorer.positives
        guessed = {p: fit.core[p][~seen[p].contains(fit.core[p])] for p in seen}
        fitter.expect(None)
        sketch = replace(
            fit.sketch, assumed={p: t for p, t in fit.sketch.assumed.items() if p not in seen}
        )
        fit = fitter.fit(sketch.assuming(guessed)) or fit
        for move in (*(exchange([law], []) for law in sketch.laws), *retractions(fit)):
            if self.spent:
                break
            if shorter := fitter.fit(move(fit.sketch)):
                idle = shorter.size < fit.size and shorter.score.data_bits <= fit.score.data_bits
                if idle or shorter.score.bits < fit.score.bits - _REFUTING_BITS:
                    fit = shorter
        self.expect(fit.world)
        self.close.clear()
        self._remember(fit)

    def _remember(self, fit: Fit) -> None:
        bits, rival = fit.score.bits, self.best_with_laws
        if bits < self.best.score.bits - _EPSILON:
            self.best = fit
        if fit.sketch.laws and (rival is None or bits < rival.score.bits - _EPSILON):
            self.best_with_laws = fit
        cutoff = self.best.score.bits + MARGIN_BITS
        if bits < cutoff:
            self.close.setdefault(fit.sketch.key, fit)
            if fit is self.best or len(self.close) > 2 * _MOST_CLOSE:
                ranked = sorted(self.close.items(), key=lambda item: item[1].score.bits)
                self.close = {key: f for key, f in ranked[:_MOST_CLOSE] if f.score.bits < cutoff}
