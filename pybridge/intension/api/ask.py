"""`ask`: whether statements are possible or necessary, how probably, and a world that shows it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from intension.api.beliefs import Source, load_beliefs
from intension.api.result import Json, Result
from intension.display.answers import answer_blocks, setting_blocks, witness_svg
from intension.display.blocks import Block
from intension.errors import InputError
from intension.logic.printer import format_clauses, format_terms
from intension.logic.reader import located
from intension.logic.terms import Struct
from intension.modal.answers import Answer, Effort
from intension.modal.beliefs import Beliefs
from intension.modal.language.statements import read_statement
from intension.modal.questions import answer_all
from intension.modal.solving.settle import Sizes
from intension.modal.solving.witness import Witness
from intension.runtime.deadline import anytime
from intension.runtime.disk import write_atomically
from intension.runtime.paths import FilePath, path_of
from intension.runtime.progress import note
from intension.runtime.workers import Workers

__all__ = ["Answer", "AskResult", "Witness", "ask"]


@dataclass(frozen=True)
class AskResult(Result):
    """One answer for each statement, in order."""

    title = "Possibility and necessity"

    answers: tuple[Answer, ...]
    beliefs: Beliefs = field(repr=False)

    def draw(self, path: FilePath) -> list[Path]:
        """Write each witness as SVG, and return the files. Several are numbered by statement."""
        written = []
        for number, answer in enumerate(self.answers, 1):
            if answer.witness is not None:
                file = Path(path)
                if len(self.answers) > 1:
                    file = file.with_stem(f"{file.stem}-{number}")
                write_atomically(file, witness_svg(answer.witness, self.beliefs.theory.domain))
                written.append(file)
        return written

    def to_json(self) -> Mapping[str, Json]:
        theory = self.beliefs.theory
        setting: dict[str, Json] = {"constraints": format_clauses(theory.constraints)}
        if theory.domain:
            setting["domain"] = {each.name: each.values for each in theory.domain.dimensions}
        else:
            setting["varies"] = sorted(map(str, theory.varying))
        answers = [
            {**_answer_json(each), "constraints": setting["constraints"]} for each in self.answers
        ]
        return {"answers": answers, **setting, "reading": self.beliefs.reading}

    def blocks(self) -> list[Block]:
        answers = [block for each in self.answers for block in answer_blocks(each, self.beliefs)]
        return [*setting_blocks(self.beliefs), *answers]


def ask(
    source: Source,
    *statements: str | Struct | Iterable[str | Struct],
    size: int | None = None,
    max_size: int | None = None,
    tolerance: float = 1e-4,
    svg: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = 60,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> AskResult:
    r"""Return how probable each `possible(G)`, `necessary(G)` or `same(a, b)` is, with a witness.

    `source` is concept data (learned from first, with `options` as for `learn_concept`), rules or
    laws written by hand, or what a `learn` returned or saved. Worlds have exactly `size` objects,
    or at most `max_size`. At `timeout` or Ctrl-C, each answer's `error_bound` says what is left
    open. Bad input raises `InputError`.

    >>> laws = parse_clauses(r"mother(X,Y) :- parent(X,Y), female(X).")
    >>> ask(laws, "necessary(forall(mother(X,_), female(X)))").answers[0].every_size
    True
    """
    given = [s for each in statements for s in ([each] if isinstance(each, str | Struct) else each)]
    sizes = Sizes(size, max_size)
    sizes.check()
    if not given:
        raise InputError("there is no statement to answer")
    if not 0 <= tolerance < 1:
        raise InputError(f"the tolerance must be at least 0 and below 1, not {tolerance}")
    for statement in given:
        read_statement(statement)  # A slip in a statement should not wait for learning to end.
    with anytime(timeout) as deadline:
        run = {"seed": seed, "timeout": timeout, "jobs": jobs, "scheduler": scheduler}
        with located(path_of(source)):
            beliefs = load_beliefs(source, run, **options)
            read = [read_statement(statement, beliefs.predicates) for statement in given]
            effort = Effort(tolerance, deadline, Workers(jobs, scheduler), seed)
            result = AskResult(tuple(answer_all(beliefs, read, sizes, effort)), beliefs)
    if svg is not None and not result.draw(svg):
        note(f"no statement has a witness, so {svg} was not written")
    return result


def _answer_json(answer: Answer) -> dict[str, Json]:
    return {
        "statement": answer.statement,
        "probability": answer.probability,
        "error_bound": answer.error_bound,
        "min_size": answer.min_size,
        "max_size": answer.max_size,
        "witness": _witness_json(answer.witness) if answer.witness else None,
        "every_size": answer.every_size,
        "responsible": format_clauses(answer.responsible),
        "minimal": answer.minimal,
        "notes": answer.notes,
    }


def _witness_json(witness: Witness) -> Json:
    return {
        "size": witness.size,
        "facts": format_terms(witness.facts),
        "objects": format_terms(witness.objects),
        "derived": format_terms(witness.derived),
        "bindings": dict(
            zip(witness.bindings, format_terms(witness.bindings.values()), strict=True)
        ),
        "hypothesis": format_clauses(witness.hypothesis),
        "hypothesis_probability": witness.probability,
        "smallest": witness.smallest,
    }
