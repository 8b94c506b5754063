"""Sequences of trials: a learner sees a world, answers for each object, and is told the labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from intension.concepts.data import BLANK, ConceptData
from intension.concepts.domain import ABSENT, Domain, Worlds
from intension.concepts.evaluate import Bits
from intension.concepts.likelihood import Likelihood
from intension.concepts.search.batches import instances
from intension.concepts.search.misfit import error_costs, memory_weights
from intension.errors import LimitError
from intension.facts.bitsets import WORD

__all__ = ["MAX_OBJECTS", "Trials", "alphabetical", "sequences"]

#: Memory that fades by a power law makes the work grow with the square of a sequence's length.
MAX_OBJECTS = 5000
#: The weight of an abstention that every vote includes, so that a faint likeness sways it little.
_ABSTENTION = 0.3


@dataclass(frozen=True, eq=False)
class Trials:
    """One concept's worlds in one list. Its *objects* are numbered world by world."""

    concept: str
    list_name: str
    worlds: Worlds
    #: Shape (worlds, slots).
    labels: NDArray[np.int8]
    #: For each object, its row in the file, and how many people answered yes and no.
    file_rows: NDArray[np.int64]
    human: NDArray[np.float64]

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        return np.asarray(self.worlds[:, :, 0] != ABSENT)

    @cached_property
    def world_of(self) -> NDArray[np.intp]:
        return np.nonzero(self.present)[0]

    @cached_property
    def object_labels(self) -> NDArray[np.int8]:
        return self.labels[self.present]

    @property
    def title(self) -> str:
        return f"{self.concept}, list {self.list_name}" if self.list_name else self.concept

    @property
    def human_accuracy(self) -> NDArray[np.float64]:
        return self.accuracy(*self.human.T)

    def accuracy(self, yes: NDArray[np.float64], no: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each world, the share of these answers that are right; NaN if there is none."""
        labels = self.object_labels
        right = np.bincount(self.world_of, yes * (labels == 1) + no * (labels == 0))
        with np.errstate(invalid="ignore"):
            return right / np.bincount(self.world_of, (yes + no) * (labels != BLANK))

    def answers_of(self, rules: Bits) -> NDArray[np.float32]:
        """Shape (objects, rules): 1 where a batch's rule takes the object for an instance."""
        words, bits = np.divmod(self.world_of, WORD)
        octets = np.ascontiguousarray(instances(rules)).view(np.uint8)
        octets = octets.reshape(*rules.shape[:2], -1, 8)[
            words, np.nonzero(self.present)[1], :, bits // 8
        ]
        return (octets >> (bits % 8).astype(np.uint8)[:, np.newaxis] & 1).astype(np.float32)

    def memory(self, likelihood: Likelihood) -> NDArray[np.float64]:
        """Shape (worlds, worlds): as each world is shown, the weight of each earlier one."""
        return memory_weights(likelihood, self.labels, np.arange(len(self.worlds)))

    def evidence(self, likelihood: Likelihood) -> NDArray[np.float64]:
        """Shape (worlds, objects): what a yes for an object adds to a rule's log likelihood.

        Row n is the learner's state as world n is shown, so it is zero from that world on.
        """
        costs = error_costs(likelihood, self.object_labels)
        memory = self.memory(likelihood)[:, self.world_of]
        return np.asarray(memory * np.where(self.object_labels == 1, costs, -costs))

    def votes(self, likelihood: Likelihood, specificity: float) -> NDArray[np.float64]:
        """For each object, from -1 to 1: the labels of earlier ones, by likeness and recency."""
        kind_of, differences, seen = self._kinds
        remembered = self.memory(likelihood) @ seen
        no, yes = (remembered @ np.exp(-specificity * differences))[:, self.world_of, kind_of]
        return np.asarray((yes - no) / (yes + no + _ABSTENTION))

    @cached_property
    def _kinds(self) -> tuple[NDArray[np.intp], NDArray[np.int64], NDArray[np.float64]]:
        """Each object's kind, the distances between kinds, and counts by label, world and kind."""
        kinds, kind_of = np.unique(self.worlds[self.present], axis=0, return_inverse=True)
        differences = sum(column[:, np.newaxis] != column for column in kinds.T)
        seen = np.zeros((2, len(self.worlds), len(kinds)))
        labels = self.object_labels
        np.add.at(seen, (labels, self.world_of, kind_of), labels != BLANK)
        return kind_of, np.asarray(differences), seen


def alphabetical(data: ConceptData) -> ConceptData:
    """The data with unordered values sorted, so that no curve depends on the rows around it."""
    dimensions = [
        each if each.ordered else replace(each, values=tuple(sorted(each.values, key=str)))
        for each in data.domain.dimensions
    ]
    # The last entry of each table is for empty slots, whose code is -1.
    tables = [
        np.array([*map(new.values.index, old.values), ABSENT], np.int16)
        for old, new in zip(data.domain.dimensions, dimensions, strict=True)
    ]
    concepts = {}
    for name, seen in data.concepts.items():
        columns = [table[seen.worlds[:, :, number]] for number, table in enumerate(tables)]
        concepts[name] = replace(seen, worlds=np.stack(columns, axis=-1))
    return ConceptData(Domain(tuple(dimensions)), concepts)


def sequences(data: ConceptData) -> Iterator[Trials]:
    """Each list of each concept. They are learned independently."""
    for concept, seen in data.concepts.items():
        for name in dict.fromkeys(seen.lists):
            chosen = np.array([each == name for each in seen.lists])
            present = seen.present & chosen[:, np.newaxis]
            if (objects := int(present.sum())) > MAX_OBJECTS:
                cause = f"`{concept}` has {objects:,} trials, and the limit is {MAX_OBJECTS:,}"
                raise LimitError(cause, mend="tell separate sequences apart with a `list` column")
            human = np.zeros((objects, 2)) if seen.human is None else seen.human[present]
            worlds, labels = seen.worlds[chosen], seen.labels[chosen]
            yield Trials(concept, name, worlds, labels, seen.file_rows[present], human)
