"""Draws a relational world as a graph. Importing this module loads matplotlib and networkx."""

from collections.abc import Sequence

import networkx as nx
from matplotlib.axes import Axes

from intension.display.plots import canvas, to_svg
from intension.logic.printer import format_terms
from intension.logic.terms import Struct, Term
from intension.modal.solving.world import World

__all__ = ["relational_svg"]

type _Graph = nx.DiGraph[Term]
type _Places = dict[Term, tuple[float, float]]

_NODE_AREA = 700
_CHOSEN, _DERIVED = "#1f3b57", "#8a8f98"
#: Beyond this many arrows, derived relations would hide the chosen ones.
_MAX_DERIVED_ARROWS = 8


def relational_svg(world: World) -> str:
    """Return SVG with solid arrows for the chosen facts and dashed ones for derived relations.

    Properties stand beside their objects, and facts of other arities below the graph.
    """
    chosen, derived = _arrows(world, world.facts), _arrows(world, world.derived)
    _declutter(chosen, derived)
    places, facts = _layout(chosen), (*world.facts, *world.derived)
    rows = len({round(y, 3) for _, y in places.values()})
    with canvas(max(4.5, 0.8 * world.size), 1.2 + 1.1 * min(rows, 7)) as figure:
        axes = figure.subplots()
        nx.draw_networkx_nodes(
            chosen, places, node_size=_NODE_AREA, node_color="#e8f0f8", edgecolors=_CHOSEN, ax=axes
        )
        names = dict(zip(world.objects, format_terms(world.objects), strict=True))
        nx.draw_networkx_labels(chosen, places, names, ax=axes)
        _draw_arrows(axes, chosen, places, _CHOSEN, "solid", "arc3,rad=0.12")
        if derived.number_of_edges() <= _MAX_DERIVED_ARROWS:
            _draw_arrows(axes, derived, places, _DERIVED, "dashed", "arc3,rad=-0.6")
        for name, place in places.items():
            own = [fact for fact in facts if fact.args in ((name,), (name, name))]
            traits = "\n".join(fact.name + " of itself" * (len(fact.args) - 1) for fact in own)
            axes.annotate(traits, place, (17, 8), textcoords="offset points", style="italic")
        others = [fact for fact in facts if len(fact.args) not in (1, 2)]
        figure.supxlabel("  ".join(format_terms(others)), fontsize=8, wrap=True)
        axes.set(xlim=(-1.6, 1.6), ylim=(-1.4, 1.4))
        axes.set_axis_off()
        return to_svg(figure)


def _draw_arrows(
    axes: Axes, graph: _Graph, places: _Places, colour: str, line: str, arc: str
) -> None:
    nx.draw_networkx_edges(
        graph,
        places,
        edge_color=colour,
        style=line,
        connectionstyle=arc,
        node_size=_NODE_AREA,
        ax=axes,
    )
    labels = nx.get_edge_attributes(graph, "label")
    nx.draw_networkx_edge_labels(
        graph,
        places,
        labels,
        font_color=colour,
        font_size=8,
        rotate=False,
        connectionstyle=arc,
        ax=axes,
    )


def _declutter(chosen: _Graph, derived: _Graph) -> None:
    """Let a derived relation share a chosen arrow, or one arrow for both directions, if it can."""
    for first, second in list(derived.edges):
        label = derived.edges[first, second]["label"]
        if chosen.has_edge(first, second):
            chosen.edges[first, second]["label"] += f"\n({label})"
        elif derived.get_edge_data(second, first) == {"label": label} and not chosen.has_edge(
            second, first
        ):
            derived.edges[second, first]["label"] += " (mutual)"
        else:
            continue
        derived.remove_edge(first, second)


def _arrows(world: World, facts: Sequence[Struct]) -> _Graph:
    """One arrow for each pair of objects that is related, labelled with all its relations."""
    graph: _Graph = nx.DiGraph()
    graph.add_nodes_from(world.objects)
    for fact in facts:
        if len(fact.args) == len(set(fact.args)) == 2 and all(arg in graph for arg in fact.args):
            before = graph.get_edge_data(*fact.args, default={}).get("label", "")
            graph.add_edge(*fact.args, label=f"{before}\n{fact.name}".strip())
    return graph


def _layout(graph: _Graph) -> _Places:
    """Generations from the top down where there is no cycle, and otherwise a circle."""
    if nx.is_directed_acyclic_graph(graph):
        generations = dict(enumerate(nx.topological_generations(graph)))
        places = nx.multipartite_layout(graph, generations, align="horizontal")
    else:
        places = nx.circular_layout(graph)
    return {name: (float(x), -float(y)) for name, (x, y) in places.items()}
