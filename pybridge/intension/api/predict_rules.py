"""`predict` for weighted rules: ranked answers, each with the rules and facts behind it."""

import re
from collections.abc import Container, Iterator

from intension.api.predictions import Prediction, Predictions
from intension.display.blocks import format_probability
from intension.errors import InputError
from intension.files.rule_model import load_rules, read_facts
from intension.files.saved import PrologFile
from intension.files.table import TableSource, as_constant
from intension.logic.clauses import as_goal
from intension.logic.printer import format_clause, format_term, format_terms
from intension.logic.reader import parse_term
from intension.logic.terms import Struct, Term, Var, is_ground
from intension.rules.answers import Answer, Answerer
from intension.rules.clauses import Notation
from intension.rules.model import RuleModel

__all__ = ["parse_query", "predict_rules", "rule_predictions"]

_DEFAULT_ANSWERS = 10

# Text in quotes, or else a name that needs them: 007, or _hypernym before a bracket.
_BARE_NAME = re.compile(r"""'(?:[^'\\]|\\.)*'|((?<![\w.])0\d+(?![\w.])|\b[A-Z_]\w*(?=\())""")


def predict_rules(
    model: PrologFile, query: str, *, given: TableSource | None = None, top: int | None = None
) -> Predictions:
    """Answer a query from a saved model, and from any `given` triples beside its own facts."""
    goal = parse_query(query)
    more_facts = () if given is None else read_facts(given)
    return rule_predictions(load_rules(model, more_facts), goal, top)


def parse_query(text: str) -> Struct:
    """Return a query whose names mean what they do in a table, where `007` is not 7."""
    name, args = as_goal(parse_term(_BARE_NAME.sub(lambda m: f"'{m[1]}'" if m[1] else m[0], text)))
    return Struct(name, tuple(as_constant(arg) if isinstance(arg, str) else arg for arg in args))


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
    return Predictions(
        [Prediction(a.fact, 1.0 if a.known else a.probability, (*_because(a),)) for a in answers],
        [*_warnings(query, model.graph.entities.codes)],
    )


def _warnings(query: Struct, entities: Container[Term]) -> Iterator[str]:
    for arg in dict.fromkeys(query.args):
        if not isinstance(arg, Var) and arg not in entities:
            yield (
                f"The model has no facts about {format_term(arg)}, so only rules on the other "
                "argument apply. Check the spelling, or add facts with --given."
            )
        elif isinstance(arg, Var) and len(arg.name) > 1 and arg.name in entities:
            yield f"{arg.name} was read as a variable. For the entity, write '{arg.name}'."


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
