"""Draws a relational world as a graph. Importing this module loads matplotlib and networkx."""

from collections.abc import Sequence

import networkx as nx

from intension.display.plots import canvas, to_svg
from intension.logic.printer import format_terms
from intension.logic.terms import Struct, Term
from intension.modal.encoding import World

__all__ = ["relational_svg"]

_NODE_AREA = 700
_CHOSEN, _DERIVED = "#1f3b57", "#8a8f98"
#: Beyond this many arrows, derived relations would hide the chosen ones.
_MAX_DERIVED_ARROWS = 8


def relational_svg(world: World) -> str:
    """Return SVG with solid arrows for the chosen facts and dashed ones for derived relations.

    Properties stand beside their objects, and facts of other arities below the graph.
    """
    chosen, derived = _arrows(world, world.facts), _arrows(world, world.derived)
    places = _layout(chosen)
    rows = len({round(y, 3) for _, y in places.values()})
    with canvas(max(4.5, 0.8 * world.size), 1.2 + 1.1 * min(rows, 7)) as figure:
        axes = figure.subplots()
        style = {"ax": axes, "node_size": _NODE_AREA}
        nx.draw_networkx_nodes(chosen, places, node_color="#e8f0f8", edgecolors=_CHOSEN, **style)
        names = dict(zip(world.objects, format_terms(world.objects), strict=True))
        nx.draw_networkx_labels(chosen, places, names, ax=axes)
        layers = [(chosen, _CHOSEN, "solid", 0.08)]
        if derived.number_of_edges() <= _MAX_DERIVED_ARROWS:
            layers.append((derived, _DERIVED, "dashed", -0.5))
        for graph, colour, line, bend in layers:
            arc = {"connectionstyle": f"arc3,rad={bend}", **style}
            labels = nx.get_edge_attributes(graph, "label")
            nx.draw_networkx_edges(graph, places, edge_color=colour, style=line, **arc)
            nx.draw_networkx_edge_labels(
                graph, places, labels, font_color=colour, font_size=8, rotate=False, **arc
            )
        facts = (*world.facts, *world.derived)
        for name, place in places.items():
            traits = "\n".join(fact.name for fact in facts if fact.args == (name,))
            axes.annotate(traits, place, (17, 8), textcoords="offset points", style="italic")
        others = [fact for fact in facts if len(fact.args) not in (1, 2)]
        figure.supxlabel("  ".join(format_terms(others)), fontsize=8, wrap=True)
        axes.set(xlim=(-1.6, 1.6), ylim=(-1.4, 1.4))
        axes.set_axis_off()
        return to_svg(figure)


def _arrows(world: World, facts: Sequence[Struct]) -> "nx.DiGraph[Term]":
    """One arrow for each pair of objects that is related, labelled with all its relations."""
    graph: nx.DiGraph[Term] = nx.DiGraph()
    graph.add_nodes_from(world.objects)
    for fact in facts:
        if len(fact.args) == 2 and all(arg in graph for arg in fact.args):
            before = graph.get_edge_data(*fact.args, default={}).get("label", "")
            graph.add_edge(*fact.args, label=f"{before}\n{fact.name}".strip())
    return graph


def _layout(graph: "nx.DiGraph[Term]") -> dict[Term, tuple[float, float]]:
    """Generations from the top down where there is no cycle, and otherwise a circle."""
    if nx.is_directed_acyclic_graph(graph):
        generations = dict(enumerate(nx.topological_generations(graph)))
        places = nx.multipartite_layout(graph, generations, align="horizontal")
    else:
        places = nx.circular_layout(graph)
    return {name: (float(x), -float(y)) for name, (x, y) in places.items()}
