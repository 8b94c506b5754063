"""Saved theories: the best as a program that plain `swipl` runs, the rest as differences."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from intension.facts.joins import BUILT_IN, Database
from intension.facts.programs import evaluate, is_listed_fact
from intension.facts.tables import Constants
from intension.files.saved import PrologFile, Section, read_prolog, write_model
from intension.files.task import is_declaration
from intension.logic import prolog
from intension.logic.clauses import Clause, Hypothesis
from intension.logic.reader import Sentence
from intension.logic.terms import ListTerm, Predicate, Struct, Term, Var, is_ground, struct
from intension.runtime.paths import FilePath
from intension.theories.forms import DOMAIN, canonical, guarded, unguarded

__all__ = ["CONSTRAINTS", "SavedTheory", "constants_of", "load_theory", "save_theory"]

CONSTRAINTS = (Predicate("impossible", 0), Predicate("varies", 1))
_ALTERNATIVE = "intension_alternative"
_BACKGROUND = "intension_background"
_OBSERVED = "intension_observed"


@dataclass(frozen=True)
class SavedTheory:
    """A posterior over programs, best first, with what holds in all of them.

    `constraints` are `impossible :- Body` and `varies/1` clauses. Variables range over `domain`,
    which is `None` where the background is a Prolog program rather than a finite table.
    """

    hypotheses: tuple[Hypothesis, ...]
    background: tuple[Clause, ...] = ()
    constraints: tuple[Clause, ...] = ()
    domain: tuple[Term, ...] | None = ()
    observed: tuple[Predicate, ...] = ()
    #: What a background that is a program needs: its libraries and tabled predicates.
    directives: tuple[Term, ...] = ()

    @cached_property
    def models(self) -> list[tuple[Database, float]]:
        """All that each hypothesis makes true, with its probability."""
        constants = Constants(self.domain or ())
        empty = Database(constants, len(constants), {})
        return [
            (evaluate(self.background + h.clauses, empty), h.probability) for h in self.hypotheses
        ]


def save_theory(path: FilePath, theory: SavedTheory, title: str) -> None:
    """Write a theory atomically, as a file that gives the best hypothesis's facts in `swipl`."""
    best = theory.hypotheses[0].clauses
    program = [*best, *theory.background]
    excepted = {clause.head.predicate for clause in program if clause.exception}

    def runnable(clauses: Iterable[Clause]) -> list[Clause]:
        return [c if theory.domain is None else guarded(c, excepted) for c in clauses]

    sections = [
        Section("Declarations", _declarations(program, theory)),
        Section("Laws", runnable(c for c in best if not (c.exception or is_listed_fact(c)))),
        Section("Exceptions: what they match is false", [c for c in best if c.exception]),
        Section("Core facts", [c for c in best if is_listed_fact(c)]),
        Section("Constraints: `ask` and `worlds` obey these. Edit them freely", theory.constraints),
        Section("Background", runnable(theory.background)),
        Section("The objects", [struct(DOMAIN.name, term) for term in theory.domain or ()]),
        Section(
            "The other theories of the posterior: probability, clauses dropped, clauses added",
            [_difference(best, other) for other in theory.hypotheses[1:]],
        ),
    ]
    write_model(path, "theory", title, [section for section in sections if section.clauses])


def load_theory(source: FilePath | PrologFile) -> SavedTheory:
    """Return a saved theory as its user left it, or laws written by hand as one hypothesis.

    An alternative that drops a clause which has since been edited away is left out.
    """
    file = source if isinstance(source, PrologFile) else read_prolog(source)
    if file.kind is not None:
        file.require("theory")
    listed: dict[str, list[Predicate]] = {_BACKGROUND: [], _OBSERVED: []}
    clauses, objects, alternatives = [], [], []
    for sentence in file.sentences:
        match sentence.term:
            case Struct(DOMAIN.name, (term,)):
                objects.append(term)
            case Struct(name, (ListTerm(items),)) if name in listed:
                listed[name] += [_predicate(item, sentence) for item in items]
            case Struct(name) if name == _ALTERNATIVE:
                alternatives.append(sentence)
            case _ if sentence.directive is None:
                clauses.append(unguarded(sentence.clause()))
    constraints = [c for c in clauses if c.head.predicate in CONSTRAINTS]
    program = [c for c in clauses if c.head.predicate not in CONSTRAINTS]
    in_background = set(listed[_BACKGROUND])
    best = tuple(c for c in program if c.head.predicate not in in_background)
    finite = bool(objects) or file.kind is None
    return SavedTheory(
        hypotheses=_posterior(best, alternatives),
        background=tuple(c for c in program if c.head.predicate in in_background),
        constraints=tuple(constraints),
        domain=tuple(dict.fromkeys([*objects, *constants_of(program)])) if finite else None,
        directives=() if finite else _background_declarations(file, in_background),
        observed=tuple(listed[_OBSERVED] or dict.fromkeys(c.head.predicate for c in best)),
    )


def _background_declarations(file: PrologFile, background: set[Predicate]) -> tuple[Term, ...]:
    tablings = {struct("table", _indicator(predicate)) for predicate in background}
    goals = (goal for each in file.sentences if isinstance(goal := each.directive, Struct))
    return tuple(g for g in goals if g in tablings or (g.name != "table" and is_declaration(g)))


def _declarations(program: Sequence[Clause], theory: SavedTheory) -> list[Term]:
    heads = {clause.head.predicate: None for clause in program if not clause.exception}
    called = {atom.predicate for clause in program for atom, _ in clause.body} - BUILT_IN
    learned = {c.head.predicate for hypothesis in theory.hypotheses for c in hypothesis.clauses}
    tabled = {c.head.predicate: None for c in program if not (c.exception or is_listed_fact(c))}
    if theory.domain is None:  # Its calls may be Prolog's own, and tabling would undo its cuts.
        called, tabled = set(), {p: None for p in tabled if p in learned}
    empty = sorted(called.union(theory.observed).difference(heads))
    reserved = prolog.call("theory", "reserved", [list(p) for p in (*heads, *empty)])
    scattered = [*heads, *([Predicate("-", 1)] if any(c.exception for c in program) else [])]
    background = dict.fromkeys(c.head.predicate for c in theory.background)
    goals = [
        *(goal for goal in theory.directives if is_declaration(goal)),
        *(struct("redefine_system_predicate", _general(*predicate)) for predicate in reserved),
        *(struct("table", _indicator(predicate)) for predicate in tabled),
        *(struct("dynamic", _indicator(predicate)) for predicate in empty),
        struct("discontiguous", _indicators(scattered)),
    ]
    return [
        *(struct(":-", goal) for goal in goals),
        struct(_OBSERVED, _indicators(theory.observed)),
        struct(_BACKGROUND, _indicators(p for p in background if p not in learned)),
    ]


def _general(name: str, arity: int) -> Struct:
    return Struct(name, tuple(Var(f"_{place}") for place in range(arity)))


def _indicator(predicate: Predicate) -> Struct:
    return struct("/", *predicate)


def _indicators(predicates: Iterable[Predicate]) -> ListTerm:
    return ListTerm(tuple(map(_indicator, predicates)))


def _predicate(term: Term, sentence: Sentence) -> Predicate:
    match term:
        case Struct("/", (str(name), int(arity))):
            return Predicate(name, arity)
    raise sentence.error("expected a list of predicates such as `[parent/2]`")


def constants_of(clauses: Iterable[Clause]) -> Iterator[Term]:
    for head, body, _ in clauses:
        for atom in (head, *(atom for atom, _ in body if atom.predicate not in BUILT_IN)):
            yield from filter(is_ground, atom.args)


def _difference(best: Sequence[Clause], other: Hypothesis) -> Struct:
    def only_in(these: Sequence[Clause], those: Sequence[Clause]) -> ListTerm:
        shared = set(those)
        return ListTerm(tuple(clause.to_term() for clause in these if clause not in shared))

    dropped, added = only_in(best, other.clauses), only_in(other.clauses, best)
    return struct(_ALTERNATIVE, other.probability, dropped, added)


def _posterior(best: tuple[Clause, ...], alternatives: list[Sentence]) -> tuple[Hypothesis, ...]:
    spelled = {canonical(clause): clause for clause in best} if alternatives else {}
    others, remainder = [], 1.0
    for sentence in alternatives:
        probability, dropped, added = _alternative(sentence)
        remainder -= probability
        if remainder <= 0:
            raise sentence.error("the alternatives' probabilities leave none for the best theory")
        if dropped <= spelled.keys():
            kept = [clause for form, clause in spelled.items() if form not in dropped]
            others.append(Hypothesis((*kept, *added), probability))
    found = [Hypothesis(best, remainder), *others]
    total = math.fsum(hypothesis.probability for hypothesis in found)
    return tuple(Hypothesis(clauses, probability / total) for clauses, probability in found)


def _alternative(sentence: Sentence) -> tuple[float, set[Clause], list[Clause]]:
    def clauses(terms: Iterable[Term]) -> list[Clause]:
        return [sentence._replace(term=term).clause() for term in terms]

    match sentence.term:
        case Struct(_, (float(probability), ListTerm(dropped), ListTerm(added))) if probability > 0:
            return probability, set(map(canonical, clauses(dropped))), clauses(added)
    raise sentence.error(f"expected {_ALTERNATIVE}(Probability, [Dropped, ...], [Added, ...])")
