"""Clusters and weighted rules, at the REPL. Both give every possible fact a probability."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from intension.api.beliefs import model_beliefs
from intension.api.predict_clusters import answer_clusters
from intension.api.predict_rules import rule_predictions
from intension.api.predictions import Prediction
from intension.clusters.posterior import Posterior, cluster_name
from intension.display.blocks import format_probability
from intension.files.cluster_model import load_posterior, write_posterior
from intension.files.rule_model import load_rules, save_rules
from intension.files.saved import PrologFile
from intension.logic.printer import format_clause, format_term
from intension.logic.terms import Predicate, Struct, struct
from intension.modal.beliefs import Beliefs
from intension.rules.clauses import strongest_first
from intension.rules.model import RuleModel
from intension.runtime.paths import FilePath
from intension.toplevel.subject import Subject

__all__ = ["ClusterSubject", "RuleSubject"]

_MEMBER_OF = Predicate("member_of", 2)
_FIRST_BATCH = 20
_RULES_LISTED = 30


class _LinkSubject(Subject):
    """A goal succeeds for the instances that are more probable than not."""

    @abstractmethod
    def _predict(self, goal: Struct, top: int) -> Sequence[Prediction]: ...

    def chances(self, goal: Struct) -> Iterator[tuple[Struct, float]]:
        """Yield every instance, most probable first, working out more as they are wanted."""
        seen: set[Struct] = set()
        top = _FIRST_BATCH
        while fresh := [each for each in self._predict(goal, top) if each.fact not in seen]:
            seen.update(each.fact for each in fresh)
            yield from ((each.fact, each.probability) for each in fresh)
            top *= 8

    def solutions(self, goal: Struct) -> Iterator[Struct]:
        for fact, probability in self.chances(goal):
            if probability <= 0.5:
                return
            yield fact

    def explain(self, fact: Struct) -> Iterator[str]:
        for answer in self._predict(fact, 1):
            yield f"{format_term(fact)} has probability {format_probability(answer.probability)}:"
            yield from (f"  {line}" for line in answer.because)


@dataclass(frozen=True)
class ClusterSubject(_LinkSubject):
    model: Posterior

    @classmethod
    def open(cls, file: PrologFile) -> Self:
        return cls(load_posterior(file))

    @property
    def predicates(self) -> frozenset[Predicate]:
        relations = self.model.data.relations
        return frozenset({_MEMBER_OF, *(Predicate(r.name, len(r.types)) for r in relations)})

    def beliefs(self) -> Beliefs:
        return model_beliefs(self.model)

    def listing(self) -> Iterator[str]:
        for relation in self.model.data.relations:
            for law in self.model.laws(relation):
                if law.true:
                    yield f"{format_term(law.block)} holds in {law.true} of {law.true + law.false}"

    def solutions(self, goal: Struct) -> Iterator[Struct]:
        if goal.predicate != _MEMBER_OF:
            yield from super().solutions(goal)
            return
        for kind, clusters in self.model.clusters().items():
            for label, members in enumerate(clusters):
                yield from (struct(goal.name, each, cluster_name(kind, label)) for each in members)

    def save(self, path: FilePath) -> None:
        write_posterior(path, self.model)

    def _predict(self, goal: Struct, top: int) -> Sequence[Prediction]:
        return answer_clusters(self.model, goal, top=top).answers


@dataclass(frozen=True)
class RuleSubject(_LinkSubject):
    model: RuleModel

    @classmethod
    def open(cls, file: PrologFile) -> Self:
        return cls(load_rules(file))

    @property
    def predicates(self) -> frozenset[Predicate]:
        return frozenset(Predicate(name, 2) for name in self.model.graph.relations)

    def beliefs(self) -> Beliefs:
        return model_beliefs(self.model)

    def listing(self) -> Iterator[str]:
        for rank, (weight, clause) in enumerate(strongest_first(self.model)):
            if rank == _RULES_LISTED:
                yield "% and weaker rules, which save/1 writes"
                return
            yield f"{weight:+6.2f}  {format_clause(clause)}"

    def save(self, path: FilePath) -> None:
        save_rules(path, self.model)

    def _predict(self, goal: Struct, top: int) -> Sequence[Prediction]:
        return rule_predictions(self.model, goal, top).answers
