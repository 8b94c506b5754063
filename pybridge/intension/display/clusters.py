"""Drawings of a cluster model: the sorted matrices, and the graph of laws between clusters."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from intension.clusters.data import Floats, Integers, Relation
from intension.clusters.listing import RELATION
from intension.clusters.posterior import Law, Posterior, cluster_name
from intension.logic.printer import format_term
from intension.logic.terms import Term

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.axes import Axes
    from matplotlib.text import Text

__all__ = ["cluster_graph", "draw_graph", "draw_matrices", "names_as_text"]

_PANELS = 6
_PIXELS = 300
_NAMED_TICKS = 30
_RULED_CLUSTERS = 40
_INK, _MISSING = np.array([0.1, 0.2, 0.4]), np.array([1.0, 0.8, 0.8])


class _Panel(NamedTuple):
    """A two-dimensional slice of a relation. A unary relation has no type for its columns."""

    title: str
    types: tuple[str, ...]
    true: Integers
    other: Integers
    closed: bool


def names_as_text(names: Sequence[Term]) -> list[str]:
    """Return names as they were typed in a table, or as Prolog where they are compound."""
    return [str(n) if isinstance(n, str | int | float) else format_term(n) for n in names]


def draw_matrices(posterior: Posterior) -> str:
    """Return SVG of the fullest relations, with rows and columns sorted by cluster."""
    from intension.display.plots import canvas, to_svg

    relations = sorted(posterior.data.relations, key=lambda r: (len(r.types) == 1, -len(r.true)))
    in_turn = zip_longest(*(islice(_panels(posterior, each), _PANELS) for each in relations))
    panels = [panel for turn in in_turn for panel in turn if panel][:_PANELS]
    columns = min(len(panels), 3)
    rows, side = math.ceil(len(panels) / columns), 5 if columns == 1 else 3.4
    with canvas(side * columns, side * rows) as figure:
        for number, panel in enumerate(panels, 1):
            _draw_panel(figure.add_subplot(rows, columns, number), posterior, panel)
        return to_svg(figure)


def cluster_graph(posterior: Posterior, laws: Sequence[Law]) -> "nx.MultiDiGraph[str]":
    """Return clusters with their `members`, and edges with their `relation` and `probability`.

    An edge runs from a law's first cluster to its last. A cluster of relations gives it its name.
    """
    import networkx as nx

    clusters = posterior.clusters()
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for kind in (kind for kind in clusters if kind != RELATION):
        for label, members in enumerate(clusters[kind]):
            graph.add_node(cluster_name(kind, label), members=members)
    for law in laws:
        name, ends = law.relation.name, []
        for kind, label in zip(law.relation.types, law.clusters, strict=True):
            if kind == RELATION:
                name = _first_names(clusters[kind][label], 1, " ")
            else:
                ends.append(cluster_name(kind, label))
        if len(ends) > 1:
            graph.add_edge(ends[0], ends[-1], relation=name, probability=law.probability)
    return graph


def draw_graph(posterior: Posterior, laws: Sequence[Law]) -> str:
    """Return SVG of the clusters that these laws join, with an arrow for each pair."""
    import networkx as nx

    from intension.display.plots import canvas, to_svg

    graph = cluster_graph(posterior, laws)
    if graph.number_of_edges():
        graph.remove_nodes_from(list(nx.isolates(graph)))
    places = nx.circular_layout(graph)
    named = len({edge["relation"] for edge in graph.edges.values()}) > 1
    side = min(4 + 0.4 * len(graph), 10)
    with canvas(side, side) as figure:
        axes = figure.add_subplot(xlim=(-1.35, 1.35), ylim=(-1.35, 1.35))
        axes.set_axis_off()
        nodes = {}
        for node, (x, y) in places.items():
            label = f"{node}\n{_first_names(graph.nodes[node]['members'], 2, '\n')}"
            box = {"boxstyle": "round", "facecolor": "white", "edgecolor": _INK}
            nodes[node] = axes.text(x, y, label, ha="center", va="center", size=7, bbox=box)
        figure.draw_without_rendering()  # Sizes the boxes at which arrows stop.
        strongest = max((law.probability for law in laws), default=1)
        for start, end in dict.fromkeys(graph.edges()):
            edges = graph[start][end].values()
            names = "\n".join(edge["relation"] for edge in islice(edges, 2)) if named else ""
            shade = 0.25 + 0.74 * max(edge["probability"] for edge in edges) / strongest
            _draw_arrow(axes, nodes[start], nodes[end], names, shade)
        return to_svg(figure)


def _draw_arrow(axes: "Axes", tail: "Text", head: "Text", label: str, shade: float) -> None:
    """Draw a bent arrow between two nodes, or a loop on the outer side of one."""
    start, end, bend = np.array(tail.get_position()), np.array(head.get_position()), 0.15
    if tail is head:
        way = 1 if start[1] >= 0 else -1
        start, end, bend = (
            start + way * np.array([-0.06, 0.1]),
            end + way * np.array([0.06, 0.1]),
            -1.6,
        )
    style = {
        "arrowstyle": "-|>",
        "connectionstyle": f"arc3,rad={bend}",
        "color": _INK,
        "alpha": shade,
    }
    boxes = {"patchA": tail.get_bbox_patch(), "patchB": head.get_bbox_patch()}
    axes.annotate("", tuple(end), tuple(start), arrowprops={**style, **boxes}, zorder=1)
    run = end - start
    x, y = start + run / 2 + bend / 2 * np.array([run[1], -run[0]])
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0, "alpha": 0.8}
    axes.text(x, y, label, ha="center", va="center", size=6, bbox=backing, zorder=2)


def _first_names(members: Sequence[Term], count: int, gap: str) -> str:
    names = [name if len(name) < 20 else f"{name[:18]}…" for name in names_as_text(members[:count])]
    return gap.join(names) + (f" +{len(members) - count}" if members[count:] else "")


def _panels(posterior: Posterior, relation: Relation) -> Iterator[_Panel]:
    """Yield a relation's slices, fullest first, taking just one from each block of other axes."""
    data = posterior.data
    shown = sorted({0, len(relation.types) - 1})
    types = tuple(relation.types[axis] for axis in shown)
    if len(relation.types) <= 2 or not len(relation.true):
        cells = relation.true[:, shown], relation.other[:, shown]
        yield _Panel(relation.name, types, *cells, relation.closed)
        return
    inner = relation.types[1:-1]
    slices, sizes = np.unique(relation.true[:, 1:-1], axis=0, return_counts=True)
    seen = set()
    for chosen in slices[np.argsort(-sizes, kind="stable")]:
        places = list(zip(inner, chosen, strict=True))
        if (block := tuple(posterior.best.labels[data.spans[k]][n] for k, n in places)) not in seen:
            seen.add(block)
            names = ", ".join(names_as_text([data.types[kind][n] for kind, n in places]))
            true, other = (
                cells[(cells[:, 1:-1] == chosen).all(axis=1)][:, shown]
                for cells in (relation.true, relation.other)
            )
            title = names if inner == (RELATION,) else f"{relation.name}(_, {names}, _)"
            yield _Panel(title, types, true, other, relation.closed)


def _draw_panel(axes: "Axes", posterior: Posterior, panel: _Panel) -> None:
    labels = [posterior.best.labels[posterior.data.spans[kind]] for kind in panel.types]
    orders = [np.argsort(each, kind="stable") for each in labels]
    pixels = [np.argsort(order) * min(len(order), _PIXELS) // len(order) for order in orders]
    areas = np.outer(np.bincount(pixels[0]), np.bincount(pixels[1]) if pixels[1:] else 1)

    def share(cells: Integers) -> Floats:
        counts = np.zeros(areas.shape)
        np.add.at(counts, tuple(each[cells[:, n]] for n, each in enumerate(pixels)), 1)
        return counts / areas

    true, other = share(panel.true), share(panel.other)
    missing = other if panel.closed else 1 - true - other
    ink = np.sqrt(true / (true.max() or 1))  # A sparse graph would otherwise be all but white.
    image = 1 - np.multiply.outer(ink, 1 - _INK) - np.multiply.outer(missing, 1 - _MISSING)
    extent = (0, len(orders[1]) if orders[1:] else 1, len(orders[0]), 0)
    axes.imshow(image.clip(0, 1), extent=extent, aspect="auto", interpolation="none")
    axes.set(title=panel.title, xticks=[])
    sides = ((axes.yaxis, axes.axhline, 0), (axes.xaxis, axes.axvline, 90))
    for (side, rule, angle), kind, order, each in zip(
        sides, panel.types, orders, labels, strict=False
    ):
        sizes = np.bincount(each)[:_RULED_CLUSTERS]
        for edge in sizes.cumsum().tolist():
            rule(edge, color="darkorange", linewidth=0.5)
        if len(order) <= _NAMED_TICKS:
            names = names_as_text([posterior.data.types[kind][n] for n in order])
            side.set_ticks(np.arange(len(order)) + 0.5, names, size=6, rotation=angle)
        else:
            side.set_ticks(sizes.cumsum() - sizes / 2, map(str, range(1, len(sizes) + 1)), size=5)
            side.set_label_text(f"{kind} cluster", size=7)
