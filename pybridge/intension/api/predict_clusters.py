"""`predict` for a model saved by `learn clusters`."""

from collections.abc import Sequence

from intension.api.predictions import Prediction, Predictions
from intension.clusters.posterior import Posterior, cluster_name, count_blocks
from intension.clusters.prediction import Observation, Predictor
from intension.display.blocks import format_probability
from intension.files.cluster_data import read_observations
from intension.files.cluster_model import load_posterior
from intension.files.saved import PrologFile
from intension.logic.clauses import as_goal
from intension.logic.printer import format_term
from intension.logic.reader import located, parse_term
from intension.logic.terms import Struct, Term, struct
from intension.runtime.paths import FilePath

__all__ = ["answer_clusters", "predict_clusters"]

_TOP = 20
_EXPLAINED = 20


def predict_clusters(
    model: PrologFile, query: str, *, given: FilePath | None = None, top: int | None = None
) -> Predictions:
    """Return a query's likeliest instances. `given` holds observations, of new entities too."""
    posterior = load_posterior(model)
    with located(given):
        observations = () if given is None else read_observations(given, posterior.data)
    return answer_clusters(posterior, parse_term(query), observations, top)


def answer_clusters(
    posterior: Posterior,
    query: Term,
    observations: Sequence[Observation] = (),
    top: int | None = None,
) -> Predictions:
    """Return a query's likeliest instances under a posterior that is already loaded."""
    predictor = Predictor(posterior, observations)
    answers = predictor.answers(as_goal(query), top or _TOP)
    predictions = [
        Prediction(fact, chance, _reasons(posterior, predictor, cell) if rank < _EXPLAINED else ())
        for rank, (fact, cell, chance) in enumerate(answers)
    ]
    notes = [
        f"{format_term(name)} is new. In the best partition it most likely "
        f"{f'joins {cluster_name(kind, label)}' if label >= 0 else 'starts a cluster of its own'} "
        f"(probability {format_probability(chance)})."
        for (kind, name), (label, chance) in predictor.memberships().items()
    ]
    return Predictions(predictions, notes)


def _reasons(posterior: Posterior, predictor: Predictor, cell: Struct) -> tuple[str, ...]:
    """Return the memberships and law behind a cell in the best partition, if it has no newcomer."""
    data, best = posterior.data, posterior.best
    relation, _ = predictor.locate(cell)
    entities = list(zip(relation.types, cell.args, strict=True))
    if any(entity in predictor.newcomers for entity in entities):
        return ()
    block = tuple(int(best.labels[data.spans[k]][predictor.number((k, n))]) for k, n in entities)
    true, false = (int(count[block]) for count in count_blocks(data, relation, best.labels))
    clusters = tuple(map(cluster_name, relation.types, block))
    memberships = map(struct, ["member_of"] * len(block), cell.args, clusters)
    law = format_term(Struct(relation.name, clusters))
    return (
        *dict.fromkeys(map(format_term, memberships)),
        f"{law} holds in {true} of {true + false} cells",
    )
