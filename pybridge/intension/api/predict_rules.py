"""`predict` for weighted rules: ranked answers, each with the rules and facts behind it."""

from collections.abc import Iterator

from intension.api.predictions import Prediction, Predictions
from intension.display.blocks import format_probability
from intension.errors import InputError
from intension.files.rule_model import load_rules, read_facts
from intension.files.saved import PrologFile
from intension.files.table import TableSource
from intension.logic.clauses import as_goal
from intension.logic.printer import format_clause, format_term, format_terms
from intension.logic.reader import parse_term
from intension.logic.terms import Struct, Var, is_ground
from intension.rules.answers import Answer, Answerer
from intension.rules.clauses import Notation
from intension.rules.model import RuleModel

__all__ = ["predict_rules", "rule_predictions"]

_DEFAULT_ANSWERS = 10


def predict_rules(
    model: PrologFile, query: str, *, given: TableSource | None = None, top: int | None = None
) -> Predictions:
    """Answer a query from a saved model, and from any `given` triples beside its own facts."""
    goal = as_goal(parse_term(query))
    more_facts = () if given is None else read_facts(given)
    return rule_predictions(load_rules(model, more_facts), goal, top)


def rule_predictions(model: RuleModel, query: Struct, top: int | None = None) -> Predictions:
    """Return a query's known answers and then its new ones: ten of each, or `top` in all."""
    rules = model.rule_sets[Notation(model.graph).relation(query)]
    named = [arg for arg in query.args if not isinstance(arg, Var)]
    if not all(map(is_ground, named)):
        raise InputError("each argument of the query must be an entity or a variable")
    if top is not None and top < 1:
        raise InputError(f"the number of answers must be 1 or more, not {top}")
    answerer = Answerer(model.graph.widened(named), rules)
    answers = answerer.answers(query.args[0], query.args[1], top or _DEFAULT_ANSWERS)[:top]
    notes = [
        f"The model has no facts about {format_term(name)}, so only base rates and rules on the "
        "other argument apply. Check the spelling and quotes, or add facts with --given."
        for name in dict.fromkeys(named)
        if name not in model.graph.entities.codes
    ]
    return Predictions(
        [Prediction(a.fact, 1.0 if a.known else a.probability, (*_because(a),)) for a in answers],
        notes,
    )


def _because(answer: Answer) -> Iterator[str]:
    """Yield lines whose figures add up to the answer's log-odds."""
    if answer.known:
        yield f"A known fact. The other facts give it {format_probability(answer.probability)}:"
    for clause, vote, proofs, facts in answer.reasons:
        yield f"{vote:+6.2f}  {format_clause(clause)}"
        if facts:
            others = f" (one of {proofs} proofs)" if proofs > 1 else ""
            yield f"{'':10}as {', '.join(format_terms(facts))}{others}"
    if answer.lesser_rules:
        rest = answer.log_odds - answer.base - sum(reason.vote for reason in answer.reasons)
        yield f"{rest:+6.2f}  from lesser rules: {answer.lesser_rules}"
    yield f"{answer.base:+6.2f}  base rate, which makes log-odds of {answer.log_odds:+.2f}"
