"""`predict` for a saved theory: the posterior mass behind a fact, or behind each answer."""

from collections import defaultdict
from dataclasses import replace

from intension.api.predictions import Prediction, Predictions
from intension.api.runnable import runnable
from intension.clauses.background import Background
from intension.facts.joins import Database, consequences, matching
from intension.facts.programs import check_datalog
from intension.files.saved import PrologFile
from intension.files.theory_model import SavedTheory, constants_of, load_theory
from intension.logic.clauses import Clause, as_goal
from intension.logic.printer import format_clause
from intension.logic.reader import located, parse_term
from intension.logic.terms import Struct, is_ground
from intension.theories.posterior import answer
from intension.theories.queries import check_query

__all__ = ["predict_theory", "theory_predictions"]

_ANSWERS_EXPLAINED = 20


def predict_theory(model: PrologFile, query: str, *, top: int | None = None) -> Predictions:
    """Return the probability of a fact, or of each answer to an open query, most probable first."""
    theory = load_theory(model)
    goal = as_goal(parse_term(query))
    with located(model.path):
        return theory_predictions(runnable(theory), goal, top)


def theory_predictions(theory: SavedTheory, query: Struct, top: int | None = None) -> Predictions:
    """Answer a query from a theory that has been loaded."""
    clauses = {*theory.background, *(c for each in theory.hypotheses for c in each.clauses)}
    defined = {*theory.observed, *(clause.head.predicate for clause in clauses)}
    check_query(query, defined, theory.domain)
    if theory.domain is None and (proved := _proved(theory, query)) is not None:
        likeliest = sorted(proved.items(), key=lambda each: -each[1])[:top]
        return Predictions([Prediction(fact, mass, ()) for fact, mass in likeliest])
    if theory.domain is None:
        theory = replace(theory, domain=tuple(dict.fromkeys(constants_of(theory.background))))
    for clause in clauses:
        check_datalog(clause, defined)
    found = answer(query, theory.models)
    if is_ground(query):
        found.setdefault(query, 0.0)
    ranked = sorted(found, key=lambda fact: -found[fact])[:top]
    return Predictions(
        [
            Prediction(fact, found[fact], _reasons(fact, theory) if n < _ANSWERS_EXPLAINED else ())
            for n, fact in enumerate(ranked)
        ]
    )


def _proved(theory: SavedTheory, query: Struct) -> dict[Struct, float] | None:
    """Answer from a theory with no finite domain, unless tables can list the answers."""
    laws = [clause for each in theory.hypotheses for clause in each.clauses]
    learned = {clause.head.predicate for clause in laws}
    goals = [atom for law in laws for atom, _ in law.body if atom.predicate not in learned]
    background = Background.of(theory.background, theory.directives, goals)
    masses: defaultdict[Struct, float] = defaultdict(float)
    for clauses, probability in theory.hypotheses:
        if is_ground(query):
            masses[query] += probability * background(clauses, [query])[0]
        elif program := background.knowledge.program:
            for fact in program.instances(clauses, query):
                masses[fact] += probability
        else:
            return None
    return {fact: min(mass, 1.0) for fact, mass in masses.items()}


def _reasons(fact: Struct, theory: SavedTheory) -> tuple[str, ...]:
    """Return the clauses that derive a fact in the most probable theory that has it."""
    for hypothesis, (model, _) in zip(theory.hypotheses, theory.models, strict=True):
        if model.holds(fact):
            program = hypothesis.clauses + theory.background
            return tuple(format_clause(c) for c in program if _derives(c, fact, model))
    return ()


def _derives(clause: Clause, fact: Struct, model: Database) -> bool:
    if clause.exception or clause.head.predicate != fact.predicate:
        return False
    if is_ground(clause.head) and not clause.body:
        return clause.head == fact
    row = matching(fact, model.table(fact.predicate).rows, model).values(fact.args, model)
    return len(consequences(clause, model, matching(clause.head, row, model))) > 0
