"""Learn concepts and theories as Prolog clauses, and ask what is possible or necessary."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from intension.api.concept_result import ConceptResult as ConceptResult
    from intension.api.learn_concept import learn_concept as learn_concept
    from intension.api.learn_theory import learn_theory as learn_theory
    from intension.api.predictions import Predictions as Predictions
    from intension.api.score import ScoreResult as ScoreResult
    from intension.api.score import score as score
    from intension.api.theory_result import TheoryResult as TheoryResult
    from intension.errors import InputError as InputError
    from intension.errors import IntensionError as IntensionError
    from intension.errors import LimitError as LimitError

__version__ = "0.1.0"

# Each name is imported on first use, so that a job pays only for the libraries it needs.
_HOMES = {
    "ConceptResult": "api.concept_result",
    "InputError": "errors",
    "IntensionError": "errors",
    "LimitError": "errors",
    "Predictions": "api.predictions",
    "ScoreResult": "api.score",
    "TheoryResult": "api.theory_result",
    "learn_concept": "api.learn_concept",
    "learn_theory": "api.learn_theory",
    "score": "api.score",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'intension' has no attribute {name!r}")
        return getattr(import_module(f"intension.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
