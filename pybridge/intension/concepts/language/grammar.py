"""A hypothesis language: a weighted grammar, written in Prolog and grounded for one domain."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from intension.concepts.domain import Domain
from intension.concepts.formula import Formula, Variable, holes
from intension.concepts.language.encoding import as_formula, as_variables, domain_term
from intension.concepts.language.rules import check_comparisons
from intension.errors import InputError
from intension.logic import prolog
from intension.logic.reader import Sentence, located
from intension.logic.terms import ListTerm, Struct, Term

__all__ = ["DEFAULT_DECAY", "Grammar", "Production", "ground_grammar"]

DEFAULT_DECAY = 0.5


@dataclass(frozen=True)
class Production:
    """One way to derive a nonterminal. All the instances of one clause have its name."""

    name: str
    nonterminal: str
    template: Formula
    weight: float = 1.0
    symbols: int = 1

    @cached_property
    def children(self) -> tuple[str, ...]:
        """The nonterminals of the template's holes, left to right."""
        return tuple(hole.nonterminal for hole in holes(self.template))


@dataclass(frozen=True)
class Grammar:
    """Ground productions. A rule is a conjunction of up to `conjuncts` derivations of `start`."""

    name: str
    start: str
    productions: tuple[Production, ...]
    prior: Literal["length", "grammar"] = "length"
    conjuncts: int = 1
    #: The variables that each nonterminal's formulas may use.
    scopes: Mapping[str, tuple[Variable, ...]] = field(default_factory=dict, compare=False)

    @cached_property
    def finite(self) -> bool:
        """Whether no nonterminal can derive itself."""
        graph = TopologicalSorter[str]()
        for production in self.productions:
            graph.add(production.nonterminal, *production.children)
        try:
            graph.prepare()
        except CycleError:
            return False
        return True

    def log_weights(
        self, decay: float = DEFAULT_DECAY, weights: Mapping[str, float] | None = None
    ) -> NDArray[np.float64]:
        """What each production adds to a rule's log prior. `weights` overrides some by name.

        Under the `grammar` prior, a nonterminal's productions have probabilities that sum to 1,
        and the instances of one production share its weight evenly.
        """
        chosen = np.array([(weights or {}).get(p.name, p.weight) for p in self.productions])
        if self.prior == "length":
            symbols = np.array([production.symbols for production in self.productions])
            return np.asarray(np.log(chosen) + symbols * math.log(decay))
        instances = Counter((p.nonterminal, p.name) for p in self.productions)
        shares = chosen / [instances[p.nonterminal, p.name] for p in self.productions]
        totals = defaultdict[str, float](float)
        for production, share in zip(self.productions, shares, strict=True):
            totals[production.nonterminal] += share
        return np.asarray(np.log(shares / [totals[p.nonterminal] for p in self.productions]))


def ground_grammar(name: str, sentences: Sequence[Sentence], domain: Domain) -> Grammar:
    """The grammar that a file's sentences define, with every guard solved for the domain."""
    prior, conjuncts = _settings(sentences)
    clauses = [(sentence.line, prolog.encode(sentence.term)) for sentence in sentences]
    encoded = prolog.call(
        "concept_grammar", "ground_grammar", clauses, prolog.encode(domain_term(domain))
    )
    scopes, productions = {}, []
    for entry in cast(ListTerm, prolog.decode(encoded)).items:
        match entry:
            case Struct(_, (str(nonterminal), ListTerm() as scope, ListTerm(instances))):
                scopes[nonterminal] = as_variables(scope)
                productions += [
                    _production(nonterminal, instance, domain) for instance in instances
                ]
    start = next(iter(scopes))
    usable = _productive([each for each in dict.fromkeys(productions) if each.weight > 0])
    if all(production.nonterminal != start for production in usable):
        raise InputError("the grammar derives no rule for these dimensions")
    return Grammar(name, start, usable, prior, conjuncts, scopes)


def _settings(sentences: Sequence[Sentence]) -> tuple[Literal["length", "grammar"], int]:
    prior: Literal["length", "grammar"] = "length"
    conjuncts = 1
    for sentence in sentences:
        match sentence.clause().head:
            case Struct("prior", (kind,)) if kind in ("length", "grammar"):
                prior = "length" if kind == "length" else "grammar"
            case Struct("conjuncts", (int(number),)) if number > 0:
                conjuncts = number
            case Struct("prior", (_,)):
                raise sentence.error("expected prior(length) or prior(grammar)")
            case Struct("conjuncts", (_,)):
                raise sentence.error("expected conjuncts(N), with N a whole number from 1")
            case Struct("production", arguments) if len(arguments) != 4:
                raise sentence.error("expected production(Name, Nonterminal, Formula, Options)")
            case Struct(":-" | "?-", (_,)):
                raise sentence.error("a grammar file cannot run directives", "remove this line")
    return prior, conjuncts


def _production(nonterminal: str, instance: Term, domain: Domain) -> Production:
    name, line, template, options = cast(Struct, instance).args
    weight, symbols = 1.0, 1
    for option in options.items if isinstance(options, ListTerm) else [None]:
        match option:
            case Struct("weight", (int() | float() as number,)) if 0 <= number < math.inf:
                weight = float(number)
            case Struct("symbols", (int(number),)) if number >= 0:
                symbols = number
            case _:
                cause = "expected a list of the options weight(W) and symbols(N), neither negative"
                raise InputError(cause, line=cast(int, line))
    if not isinstance(name, str):
        raise InputError("a production's name must be an atom", line=cast(int, line))
    formula = as_formula(template)
    with located(None, cast(int, line)):
        check_comparisons(formula, domain)
    return Production(name, nonterminal, formula, weight, symbols)


def _productive(productions: Sequence[Production]) -> tuple[Production, ...]:
    """The productions that can be completed. A domain may leave a nonterminal with none."""
    complete: set[str] = set()
    while True:
        usable = tuple(each for each in productions if complete.issuperset(each.children))
        if (reached := {production.nonterminal for production in usable}) == complete:
            return usable
        complete = reached
