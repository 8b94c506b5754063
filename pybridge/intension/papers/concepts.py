"""Kemp, Han & Jern, "Concept learning and modal reasoning"."""

from collections.abc import Iterator
from dataclasses import replace

from intension.api.ask import ask
from intension.api.concept_result import ConceptResult, LearnedConcept
from intension.api.learn_concept import learn_concept
from intension.display.answers import answer_blocks
from intension.display.blocks import Bar, Block, Figure, Grid, Heading, demoted
from intension.papers.part import Finding, Part, Setting
from intension.runtime.paths import EXAMPLES

__all__ = ["PARTS"]

_SOURCE = 'Kemp, Han & Jern, "Concept learning and modal reasoning"'
_STIMULI = "The paper's stimuli are not available. These follow its text."
_DIMENSIONS = [f"{name}=1,2,3,4" for name in ("size", "color", "ball")]

# The labels that each concept's intended meaning gives to its third world.
_INTENDED = {
    "one_colour": [True, False, False],
    "same_colour": [False, True, True],
    "largest": [False, True, False],
    "two_features": [True, False, False],
    "duplicate": [False, True, True],
    "singleton": [True, False, False],
}
_STATEMENTS = {
    "Some object could be an A and a B": "possible((a(X), b(X)))",
    "A world could have no A and no B": r"possible(\+ (object(X), (a(X) ; b(X))))",
    "Every object could be an A and a B": "possible(forall(object(X), (a(X), b(X))))",
    "Some object could be a B but no A": r"possible((b(X), \+ a(X)))",
    "Some object could be an A but no B": r"possible((a(X), \+ b(X)))",
    "A and B are the same": "same(a, b)",
}
# What the paper's text says that the model infers for each pair, by statement number.
_INFERRED = {
    "same_dimension": {1: False},
    "different_dimensions": {1: True},
    "identical": {6: True},
    "duplicates_and_singletons": {1: False},
    "superset": {4: False, 5: True, 6: False},
}
_EVERYDAY = (
    ("comparisons.pl", "possible((taller(X,Y), taller(Y,X)))", False),
    ("comparisons.pl", "possible((taller(X,Y), heavier(Y,X)))", True),
    ("kinship.pl", "necessary(forall(mother(X,_), female(X)))", True),
    ("kinship.pl", "possible((mother(X,_), grandmother(X,_)))", True),
)


def _classification(setting: Setting) -> Finding:
    data = EXAMPLES / "concepts" / "classify.csv"
    result = learn_concept(data, dimensions=_DIMENSIONS, unlabelled="evidence", **setting.run)
    chances = [p for name in _INTENDED for p in result.concepts[name].predictions[-3:]]
    intended = [label for labels in _INTENDED.values() for label in labels]
    misses = [p for p, label in zip(chances, intended, strict=True) if (p > 0.5) != label]
    summary = f"{len(chances) - len(misses)} of {len(chances)} test objects get the intended label"
    if misses:
        summary += f" (missed at p = {', '.join(f'{p:.2f}' for p in misses)})"
    return Finding(not misses, summary, demoted(replace(result, top=3).blocks()))


def _modal_reasoning(setting: Setting) -> Finding:
    blocks: list[Block] = []
    verdicts = []
    for pair, inferred in _INFERRED.items():
        data = EXAMPLES / "concepts" / f"{pair}.csv"
        learned = learn_concept(data, dimensions=_DIMENSIONS, **setting.run)
        answers = ask(learned, _STATEMENTS.values(), size=4, **setting.run).answers
        verdicts += [(answers[n - 1].probability > 0.5) == yes for n, yes in inferred.items()]
        rows = [
            (words, Bar(answer.probability), _yes_or_no(inferred.get(number)))
            for number, (words, answer) in enumerate(zip(_STATEMENTS, answers, strict=True), 1)
        ]
        blocks += [Heading(pair.replace("_", " ").capitalize(), 3), *_stimuli(learned)]
        blocks.append(Grid(("in worlds of four", "probability", "the paper"), rows))
    summary = f"{sum(verdicts)} of the {len(verdicts)} inferences named in the text agree"
    return Finding(all(verdicts), summary, blocks)


def _stimuli(result: ConceptResult) -> Iterator[Block]:
    yield from (block for block in result.blocks() if isinstance(block, Figure))
    rows = [(name.upper(), *_best(each)) for name, each in result.concepts.items()]
    yield Grid(("concept", "most probable rule", "probability"), rows)


def _best(concept: LearnedConcept) -> tuple[str, Bar]:
    [rule] = concept.best(1)
    return rule.text, Bar(rule.probability)


def _everyday_questions(setting: Setting) -> Finding:
    blocks: list[Block] = []
    verdicts = []
    for laws, statement, claimed in _EVERYDAY:
        result = ask(EXAMPLES / "modal" / laws, statement, **setting.run)
        verdicts.append(result.answers[0].probability == claimed)
        blocks += demoted(answer_blocks(result.answers[0], result.beliefs))
    return Finding(all(verdicts), f"{sum(verdicts)} of {len(verdicts)} answers agree", blocks)


def _yes_or_no(claim: bool | None) -> str:
    return "" if claim is None else "yes" if claim else "no"


PARTS = (
    Part(
        "classification",
        "Learning relational concepts",
        f"{_SOURCE}, Experiment 1",
        "From two labelled worlds the model learns concepts such as 'largest' and 'duplicate', and "
        "its predictions for a third, cut at one half, are what most people choose.",
        _classification,
        f"{_STIMULI} People's answers are not available, so the intended labels stand in.",
    ),
    Part(
        "modal",
        "Modal reasoning about two learned concepts",
        f"{_SOURCE}, Experiment 2",
        "Each of five pairs of concepts gives its own pattern of answers to six questions, though "
        "no object is ever labelled for both.",
        _modal_reasoning,
        _STIMULI,
    ),
    Part(
        "everyday",
        "Taller, heavier, mother and grandmother",
        f"{_SOURCE}, opening examples",
        "Two things cannot each be taller than the other, but one can be taller and the other "
        "heavier. A mother must be a woman, and can be a grandmother.",
        _everyday_questions,
        "The paper gives these in words. The laws are our own.",
    ),
)
