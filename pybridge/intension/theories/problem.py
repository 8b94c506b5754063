"""What a theory is learned from or scored against."""

import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from intension.clauses.language import Language
from intension.errors import InputError
from intension.facts.joins import BUILT_IN
from intension.logic.clauses import Clause
from intension.logic.terms import Predicate, Struct, Term, is_ground

__all__ = [
    "LIKELIHOODS",
    "PRIORS",
    "WIDENINGS",
    "Likelihood",
    "Noise",
    "Prior",
    "Problem",
    "Prover",
    "noise_for",
]

type Prior = typing.Literal["grammar", "length", "size"]
type Likelihood = typing.Literal["sampled", "complete", "labelled"]
type Noise = float | typing.Literal["unknown"] | None
type Prover = Callable[[Sequence[Clause], Sequence[Struct]], Sequence[bool]]

PRIORS = ("grammar", "length", "size")
LIKELIHOODS = ("sampled", "complete", "labelled")
WIDENINGS = ("facts", "constants", "negation", "thresholds", "recursion", "invention")


@dataclass(frozen=True)
class Problem:
    """Distinct ground facts, free background knowledge, and the model that scores theories.

    `new` objects join the domain, and facts about them may be true without being listed. `noise`
    is the rate at which labels are flipped, or "unknown" to integrate it out. A `prover` says
    which atoms follow from a theory, where the background is more than fact tables can hold.
    """

    positives: tuple[Struct, ...]
    negatives: tuple[Struct, ...] = ()
    background: tuple[Clause, ...] = ()
    new: tuple[Term, ...] = ()
    prior: Prior = "grammar"
    likelihood: Likelihood = "sampled"
    noise: Noise = None
    max_vars: int = 6
    prover: Prover | None = None
    #: The clauses that a bias allows, and which of `WIDENINGS` the user adds to them.
    language: Language | None = None
    widen: frozenset[str] = frozenset()
    max_body: int | None = None
    #: Facts of clusters, which a theory may take in, at their cost, as invented predicates.
    memberships: tuple[Clause, ...] = ()

    def __post_init__(self) -> None:
        for kind, name, names in (
            ("prior", self.prior, PRIORS),
            ("likelihood", self.likelihood, LIKELIHOODS),
        ):
            if name not in names:
                raise InputError(f"there is no {kind} `{name}`", mend=f"use {', '.join(names)}")
        for unknown in self.widen.difference(WIDENINGS):
            mend = f"use {', '.join(WIDENINGS)} or all"
            raise InputError(f"a language cannot be widened by `{unknown}`", mend=mend)
        if self.max_body is not None and self.max_body < 1:
            raise InputError(f"a body must be allowed 1 literal or more, not {self.max_body}")
        if self.max_vars < 1:
            raise InputError(f"a clause must be allowed 1 variable or more, not {self.max_vars}")
        if self.noise is not None and self.likelihood != "labelled":
            cause = f"noise flips labels, and the `{self.likelihood}` likelihood has none"
            raise InputError(cause, mend="give pos/1 and neg/1 examples")
        if self.noise is not None and self.noise != "unknown" and not 0 < self.noise < 0.5:
            raise InputError(f"the noise rate must lie between 0 and 0.5, not {self.noise}")

    @cached_property
    def observed(self) -> tuple[Predicate, ...]:
        """The predicates of the data, in order of first occurrence."""
        return tuple(dict.fromkeys(fact.predicate for fact in self.positives + self.negatives))

    @cached_property
    def predicates(self) -> frozenset[Predicate]:
        """The predicates of the data and the background."""
        return frozenset({atom.predicate for atom in self._atoms()}) - BUILT_IN

    @cached_property
    def constants(self) -> tuple[Term, ...]:
        """The domain: the constants of the data and the background, and the new objects."""
        args = dict.fromkeys(arg for atom in self._atoms() for arg in atom.args)
        return tuple(dict.fromkeys([*filter(is_ground, args), *self.new]))

    def _atoms(self) -> list[Struct]:
        heads = (clause.head for clause in self.background)
        called = (literal.atom for clause in self.background for literal in clause.body)
        return [*self.positives, *self.negatives, *heads, *called]


def noise_for(prior: Prior, noisy: bool, rate: Noise) -> Noise:
    """Return the noise that options ask for.

    With no rate given it is integrated out, except under the `size` prior. There it is ⅓, at
    which a wrong label costs as much as a literal.
    """
    if rate is not None or not noisy:
        return rate
    return 1 / 3 if prior == "size" else "unknown"
