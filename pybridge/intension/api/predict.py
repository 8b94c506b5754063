"""`predict`: answers from a saved model, without learning again."""

import os
from pathlib import Path

from intension.api.predictions import Predictions
from intension.errors import InputError
from intension.files.saved import read_prolog
from intension.files.table import TableSource
from intension.runtime.paths import FilePath

__all__ = ["predict"]


def predict(
    model: FilePath,
    query: str | TableSource,
    *,
    given: FilePath | None = None,
    top: int | None = None,
) -> Predictions:
    """Return the probability of a fact, or of the `top` answers to a query with variables.

    For a concept model, `query` is a table of new worlds and each row gets a probability. Clusters
    and weighted rules also take further observations in the file `given`.
    """
    if top is not None and top < 1:
        raise InputError(f"the number of answers must be 1 or more, not {top}")
    if Path(model).suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError("this is data, not a model", path=model, mend="learn from it with `-o`")
    file = read_prolog(model)
    if given is not None and file.kind not in ("clusters", "rules"):
        cause = "only clusters and weighted rules take further observations"
        raise InputError(cause, path=model, mend="add them to the data and learn again")
    if file.kind == "concept":
        from intension.api.predict_concept import predict_concept

        return predict_concept(file, query, top=top)
    if not isinstance(query, str):
        raise InputError("this model answers a query such as `uncle(X, colin)`", path=model)
    if file.kind == "clusters":
        from intension.api.predict_clusters import predict_clusters

        return predict_clusters(file, query, given=given, top=top)
    if file.kind == "rules":
        from intension.api.predict_rules import predict_rules

        return predict_rules(file, query, given=given, top=top)
    if "." in query and os.path.isfile(query):
        cause = "only a model that `learn concept` saved labels a table"
        raise InputError(cause, path=model, mend="ask these laws a query such as `uncle(X, colin)`")
    from intension.api.predict_theory import predict_theory
    from intension.modal.beliefs import about_concept_worlds, clauses_by_hand

    if file.kind is None and about_concept_worlds([*clauses_by_hand(file.sentences)]):
        cause = "these rules speak of concept worlds, and the file holds none to answer from"
        raise InputError(cause, path=model, mend="use `ask`, or use_world/1 in `repl`")
    return predict_theory(file, query, top=top)
