"""What a REPL user has loaded, learned and set."""

from dataclasses import dataclass, field
from pathlib import Path

from intension.errors import InputError
from intension.files.saved import PrologFile, is_prolog_path, read_prolog
from intension.logic.terms import Predicate, is_ground
from intension.runtime.paths import FilePath
from intension.toplevel.opening import open_subject, theory_subject
from intension.toplevel.subject import Subject

__all__ = ["Session"]


@dataclass
class Session:
    #: What a `learn` reads when it is given no file.
    data: FilePath | None = None
    #: `size` or `max_size`, for modal questions.
    bounds: dict[str, int] = field(default_factory=dict)
    _subject: Subject | None = None
    _learned: bool = False

    @property
    def subject(self) -> Subject:
        """The model, or the facts and laws, that queries are about."""
        if self._subject is None:
            raise InputError("there is no model yet", mend="learn one, or load/1 a Prolog file")
        return self._subject

    @property
    def predicates(self) -> frozenset[Predicate]:
        return frozenset() if self._subject is None else self._subject.predicates

    def adopt(self, subject: Subject) -> None:
        """Make a learned model the subject."""
        self._subject, self._learned = subject, True

    def subject_to_edit(self) -> Subject:
        """Return the subject, which is an empty theory if nothing has been loaded."""
        self._subject = self._subject or theory_subject()
        return self._subject

    def load(self, path: FilePath) -> None:
        """Take in a saved model, clauses written by hand, or data to learn from."""
        if not Path(path).exists():
            raise InputError("there is no such file", path=path)
        if not is_prolog_path(path):
            self.data = path
            print(f"% {path} is the data for learn_concept/0, learn_theory/0 and the others.")
            return
        file = read_prolog(path)
        if file.kind is not None:
            self.adopt(open_subject(file))
        else:
            self._load_clauses(file)
        print(f"% {path} is loaded: {', '.join(map(str, sorted(self.predicates)[:20]))}")

    def _load_clauses(self, file: PrologFile) -> None:
        """Laws about the same worlds add to what is there. New data replace a learned model."""
        from intension.modal.beliefs import clauses_by_hand

        clauses = list(clauses_by_hand(file.sentences))
        is_data = all(not clause.body and is_ground(clause.head) for clause in clauses)
        if (
            self._subject is None
            or (is_data and self._learned)
            or not self._subject.is_extended_by(clauses)
        ):
            self._subject, self._learned = open_subject(file), False
        else:
            self._subject.add(clauses)
        if is_data:
            self.data = file.path
