"""The result of `learn clusters`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from intension.api.predict_clusters import answer_clusters
from intension.api.predictions import Predictions
from intension.api.result import Json, Result
from intension.clusters.hyperparameters import Fixed
from intension.clusters.posterior import Agreement, Law, Posterior, cluster_name
from intension.display import clusters as drawings
from intension.display.blocks import Bar, Block, Figure, Grid, Heading, Text
from intension.files.cluster_data import Source, read_observations
from intension.files.cluster_model import write_posterior
from intension.logic.reader import parse_term
from intension.logic.terms import Term
from intension.runtime.paths import FilePath

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["ClusterResult"]

_LAWS_SHOWN = 15
_LAWS_DRAWN = 30
_CLUSTERS_SHOWN = 40
_LINE_OF_NAMES = 76


@dataclass(frozen=True)
class ClusterResult(Result):
    """The best partition, samples from the posterior, and whether the chains agree."""

    title = "Clusters"

    posterior: Posterior
    agreement: Agreement
    fixed: Fixed

    @property
    def clusters(self) -> dict[str, list[list[Term]]]:
        """Each type's clusters in the best partition, largest first."""
        return self.posterior.clusters()

    @property
    def samples(self) -> list[dict[str, list[list[Term]]]]:
        """Partitions drawn from the posterior, each in the form of `clusters`."""
        return [self.posterior.clusters(sample) for sample in self.posterior.samples]

    @property
    def log_score(self) -> float:
        """The natural log of the best partition's prior times its marginal likelihood."""
        return self.posterior.best.log_score

    @cached_property
    def laws(self) -> list[Law]:
        """The blocks in which links are commoner than in their relation, most telling first."""
        weighed = []
        for relation in self.posterior.data.relations:
            rate = self.posterior.data.link_rate(relation)
            for law in self.posterior.laws(relation):
                mirrored = relation.undirected and law.clusters > law.clusters[::-1]
                if law.true > rate * (law.true + law.false) * (1 + 1e-9) and not mirrored:
                    weighed.append(
                        (law.true * math.log(law.true / (law.true + law.false) / rate), law)
                    )
        return [law for _, law in sorted(weighed, key=lambda pair: -pair[0])]

    def predict(
        self, query: str, given: Source | None = None, top: int | None = None
    ) -> Predictions:
        """Return the probability of a fact, or the likeliest instances of one with variables."""
        observations = () if given is None else read_observations(given, self.posterior.data)
        return answer_clusters(self.posterior, parse_term(query), observations, top)

    def graph(self) -> "nx.MultiDiGraph[str]":
        """Return the clusters as nodes, with an edge for each of `laws` that joins two."""
        return drawings.cluster_graph(self.posterior, self.laws)

    def save(self, path: FilePath) -> None:
        """Write the model as a Prolog theory, for `predict`, the REPL and `learn theory`."""
        write_posterior(path, self.posterior)

    def to_json(self) -> Mapping[str, Json]:
        laws: list[Json] = [
            {
                "relation": law.relation.name,
                "clusters": [*map(cluster_name, law.relation.types, law.clusters)],
                "probability": law.probability,
                "true": law.true,
                "false": law.false,
            }
            for law in self.laws
        ]
        return {
            "clusters": {
                kind: [drawings.names_as_text(members) for members in clusters]
                for kind, clusters in self.clusters.items()
            },
            "log_score": self.log_score,
            "alpha": self.posterior.best.alpha,
            "beta": self.posterior.best.beta,
            "laws": laws,
            "chains": self.agreement._asdict(),
            "samples": len(self.posterior.samples),
        }

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for kind, clusters in self.clusters.items():
            size = sum(map(len, clusters))
            blocks.append(Heading(f"Kinds of {kind}: {len(clusters)} among {size}"))
            rows = [
                (cluster_name(kind, label), len(members), _name_list(members))
                for label, members in enumerate(clusters[:_CLUSTERS_SHOWN])
            ]
            blocks.append(Grid(("cluster", "size", "members"), rows))
            blocks += _more(len(clusters) - len(rows), "smaller clusters")
        blocks += [Heading("Laws"), *self._law_blocks(), Heading("How sure")]
        return [*blocks, Text(self._score_text()), Text(self._agreement_text())]

    def _law_blocks(self) -> list[Block]:
        caption = "The data, sorted by cluster: dark cells are true and pink ones missing."
        matrix = Figure(partial(drawings.draw_matrices, self.posterior), caption)
        if not self.laws:
            return [Text("No block has more than its share of links."), matrix]
        rows = [
            (
                f"{law.relation.name}({', '.join(map(str, law.block.args))})",
                Bar(law.probability),
                f"{law.true} of {law.true + law.false}",
            )
            for law in self.laws[:_LAWS_SHOWN]
        ]
        graph = Figure(
            partial(drawings.draw_graph, self.posterior, self.laws[:_LAWS_DRAWN]),
            "The most telling laws between clusters: darker arrows are more probable.",
        )
        grid = Grid(("block", "probability", "cells true"), rows, code=("block",))
        return [grid, *_more(len(self.laws) - len(rows), "weaker laws"), matrix, graph]

    def _score_text(self) -> str:
        best = self.posterior.best
        alpha, beta = (
            f"{value:.3g}{' (inferred)' if given is None else ''}"
            for value, given in ((best.alpha, self.fixed.alpha), (best.beta, self.fixed.beta))
        )
        return (
            f"The best partition found has log score {best.log_score:.2f} at α = {alpha} and "
            f"β = {beta}. Samples behind a prediction: {len(self.posterior.samples)}."
        )

    def _agreement_text(self) -> str:
        scores, similarities, agree, cut_short = self.agreement
        stop = " The search was cut short, so a better partition may exist." if cut_short else ""
        if len(scores) == 1:
            return f"Only one chain ran, so there is none to compare it with.{stop}"
        if agree:
            return f"The {len(scores)} chains agree on it."
        return (
            f"The {len(scores)} chains do not all agree: their best log scores run from "
            f"{min(scores):.1f} to {max(scores):.1f}, and the least similar has an adjusted Rand "
            f"index of {min(similarities):.2f} with it."
            f"{stop or ' A generous --timeout lets them search for longer.'}"
        )


def _name_list(members: Sequence[Term]) -> str:
    """Return as many names as fit on a line, and how many more there are."""
    names = drawings.names_as_text(members[:_LINE_OF_NAMES])
    while len(names) > 1 and len(", ".join(names)) > _LINE_OF_NAMES:
        names.pop()
    return ", ".join(names) + (f" (+{len(members) - len(names)})" if members[len(names) :] else "")


def _more(count: int, things: str) -> list[Block]:
    return [Text(f"The {count} {things} are in --json and in the saved model.")] if count else []
