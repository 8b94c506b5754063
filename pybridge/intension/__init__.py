"""Learn concepts and theories as Prolog clauses, and ask what is possible or necessary."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from intension.api.ask import Answer as Answer
    from intension.api.ask import AskResult as AskResult
    from intension.api.ask import Witness as Witness
    from intension.api.ask import ask as ask
    from intension.api.cluster_result import ClusterResult as ClusterResult
    from intension.api.concept_result import ConceptResult as ConceptResult
    from intension.api.curve import curve as curve
    from intension.api.curve_result import CurveResult as CurveResult
    from intension.api.fit import FitResult as FitResult
    from intension.api.fit import fit as fit
    from intension.api.learn_clusters import learn_clusters as learn_clusters
    from intension.api.learn_concept import learn_concept as learn_concept
    from intension.api.learn_rules import learn_rules as learn_rules
    from intension.api.learn_theory import learn_theory as learn_theory
    from intension.api.predict import predict as predict
    from intension.api.predictions import Predictions as Predictions
    from intension.api.rules_result import RulesResult as RulesResult
    from intension.api.score import ScoreResult as ScoreResult
    from intension.api.score import score as score
    from intension.api.theory_result import TheoryResult as TheoryResult
    from intension.api.worlds import World as World
    from intension.api.worlds import WorldsResult as WorldsResult
    from intension.api.worlds import worlds as worlds
    from intension.errors import InputError as InputError
    from intension.errors import IntensionError as IntensionError
    from intension.errors import LimitError as LimitError

__version__ = "0.1.0"

# Each name is imported on first use, so that a job pays only for the libraries it needs.
_HOMES = {
    "predict": "api.predict",
    "ClusterResult": "api.cluster_result",
    "learn_clusters": "api.learn_clusters",
    "Answer": "api.ask",
    "AskResult": "api.ask",
    "ConceptResult": "api.concept_result",
    "CurveResult": "api.curve_result",
    "FitResult": "api.fit",
    "InputError": "errors",
    "IntensionError": "errors",
    "LimitError": "errors",
    "Predictions": "api.predictions",
    "RulesResult": "api.rules_result",
    "ScoreResult": "api.score",
    "TheoryResult": "api.theory_result",
    "Witness": "api.ask",
    "World": "api.worlds",
    "WorldsResult": "api.worlds",
    "ask": "api.ask",
    "curve": "api.curve",
    "fit": "api.fit",
    "learn_concept": "api.learn_concept",
    "learn_rules": "api.learn_rules",
    "learn_theory": "api.learn_theory",
    "score": "api.score",
    "worlds": "api.worlds",
}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'intension' has no attribute {name!r}")
        return getattr(import_module(f"intension.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
