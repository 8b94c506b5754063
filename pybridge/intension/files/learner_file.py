"""Reads and writes a learner's parameters as Prolog facts."""

import math
import os
from dataclasses import replace
from pathlib import Path

from intension.concepts.curves.learner import Learner
from intension.errors import InputError
from intension.files.grammar_file import language_path
from intension.logic.printer import format_clauses
from intension.logic.reader import Sentence, located, read_sentences
from intension.logic.terms import Struct, struct
from intension.runtime.disk import write_atomically
from intension.runtime.paths import PROLOG, FilePath

__all__ = ["read_learner", "write_learner"]

_LEARNERS = PROLOG / "learners"


def read_learner(source: FilePath) -> Learner:
    """A built-in learner by name, or the one in a file. What a file leaves out is ideal."""
    built_in = {path.stem: path for path in sorted(_LEARNERS.glob("*.pl"))}
    path = built_in.get(str(source), Path(source))
    if not path.suffix and not path.exists():
        mend = f"choose among {', '.join(built_in)}, or name a file that `fit -o` wrote"
        raise InputError(f"there are no parameters called `{source}`", mend=mend)
    learner = Learner("first-order")
    for sentence in read_sentences(path):
        with located(path, sentence.line):
            learner = _amended(learner, sentence, path.parent)
    return learner


def _amended(learner: Learner, sentence: Sentence, folder: Path) -> Learner:
    match sentence.term:
        case Struct("language", (str(name),)):
            return replace(learner, language=str(folder / name) if _is_file(name) else name)
        case Struct("parameter", (str(name), int() | float() as value)):
            return learner.with_parameters({name: float(value)})
        case Struct("weight", (str(name), int() | float() as value)) if 0 < value < math.inf:
            return replace(learner, weights={**learner.weights, name: float(value)})
    raise InputError(
        "expected language(Name), parameter(Name, Number) or weight(Production, Number above 0)"
    )


def write_learner(path: FilePath, learner: Learner, comment: str) -> None:
    """Save a learner. A grammar file of the user's is named relative to the saved file."""
    language = learner.language
    if _is_file(language):
        language = os.path.join(os.curdir, os.path.relpath(language, Path(path).parent))
    paragraphs = [
        [f"% {line}" for line in comment.splitlines()],
        format_clauses([struct("language", language)]),
        *(
            format_clauses(
                struct(fact, name, float(f"{value:.4g}")) for name, value in values.items()
            )
            for fact, values in [("parameter", learner.parameters), ("weight", learner.weights)]
        ),
    ]
    write_atomically(path, "\n\n".join(map("\n".join, paragraphs)) + "\n")


def _is_file(language: str) -> bool:
    """Whether a language is named by its path, and not as a built-in one."""
    return language_path(language) == Path(language)
