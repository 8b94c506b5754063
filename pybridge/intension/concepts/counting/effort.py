"""What going through worlds may spend."""

from dataclasses import dataclass, field

from intension.concepts.worlds import MAX_WORLDS
from intension.runtime.deadline import Deadline
from intension.runtime.workers import Workers

__all__ = ["Effort"]


@dataclass(frozen=True)
class Effort:
    """Past `max_worlds` worlds of one size, or past the deadline, samples stand in for them all."""

    max_worlds: int = MAX_WORLDS
    seed: int = 0
    workers: Workers = field(default_factory=Workers)
    deadline: Deadline = field(default_factory=Deadline)
