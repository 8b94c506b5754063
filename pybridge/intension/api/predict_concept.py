"""`predict` for a concept model: labels for the objects of new worlds."""

from intension.api.predictions import Prediction, Predictions
from intension.concepts.data import ConceptData, Observations
from intension.concepts.language.wording import rule_text
from intension.concepts.model import ConceptModel
from intension.display.blocks import format_probability
from intension.errors import InputError
from intension.files.concept_model import load_concept_model
from intension.files.concept_table import DEFAULT_CONCEPT, read_concepts
from intension.files.saved import PrologFile
from intension.files.table import TableSource
from intension.logic.terms import struct

__all__ = ["predict_concept"]


def predict_concept(
    model: PrologFile | ConceptModel,
    query: TableSource,
    *,
    top: int | None = None,
) -> Predictions:
    """Return the probability of `concept(Row)` for each row of a table, counting rows from 1.

    A row is judged under the concept that it names, or under every one if the table has no
    `concept` column. Its label, if it has one, is not used. `top` keeps only the most probable.
    """
    learned = model if isinstance(model, ConceptModel) else load_concept_model(model)
    table = read_concepts(query, domain=learned.universe.domain)
    if table.largest_world > (size := learned.universe.max_size):
        raise InputError(
            f"a world has {table.largest_world} objects, and the model's rules were told apart "
            f"only on worlds of up to {size}",
            mend=f"learn it again with --max-size {table.largest_world}",
        )
    numbered = [
        answer
        for name, seen in _questions(learned, table)
        for answer in _answers(learned, name, seen)
    ]
    answers = [answer for _, answer in sorted(numbered, key=lambda pair: pair[0])]
    if top is not None:
        answers = sorted(answers, key=lambda answer: -answer.probability)[:top]
    return Predictions(answers, [] if learned.exact else ["The posterior is an estimate."])


def _questions(model: ConceptModel, table: ConceptData) -> list[tuple[str, Observations]]:
    if list(table.concepts) == [DEFAULT_CONCEPT]:
        return [(name, table.concepts[DEFAULT_CONCEPT]) for name in model.posteriors]
    for name, seen in table.concepts.items():
        if name not in model.posteriors:
            cause = f"the model has no concept `{name}`, only {', '.join(model.posteriors)}"
            raise InputError(cause, line=int(seen.lines[0, 0]))
    return list(table.concepts.items())


def _answers(model: ConceptModel, name: str, seen: Observations) -> list[tuple[int, Prediction]]:
    """Each row's position, and its prediction with what the best rule says."""
    posterior, present = model.posteriors[name], seen.present
    best = model.space.take(posterior.rules[:1])
    probability = format_probability(posterior.probability[0])
    rule = f"The best rule ({probability}) is {rule_text(best.formula(0))}"
    verdicts = best.labels(model.universe.domain, seen.worlds)[0][present]
    return [
        (
            row,
            Prediction(
                struct(name, row + 1),
                chance,
                (f"{rule}, which {'holds' if holds else 'fails'} here.",),
            ),
        )
        for row, chance, holds in zip(
            seen.file_rows[present].tolist(),
            model.predict(name, seen.worlds)[present].tolist(),
            verdicts,
            strict=True,
        )
    ]
