"""Plots of learning curves against people's. Importing this module loads matplotlib."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from intension.concepts.curves.prediction import Curve
from intension.display.plots import canvas, to_svg

__all__ = ["curves_svg", "scatter_svg"]

_COLUMNS = 4
_MODEL, _PEOPLE = "tab:blue", "tab:orange"
_BINS = 20


def curves_svg(curves: Sequence[Curve]) -> str:
    """A panel for each curve: the share of right answers in each world."""
    columns = min(_COLUMNS, len(curves))
    rows = -(-len(curves) // columns)
    height = 1.6 * rows + 0.8
    with canvas(2.2 * max(columns, 2), height) as figure:
        # The panels are alike, and solving a layout would take longer than drawing them.
        figure.set_layout_engine("none")
        margins = {"left": 0.12, "right": 0.98, "bottom": 0.5 / height, "top": 1 - 0.55 / height}
        grid = figure.add_gridspec(rows, columns, hspace=0.5, wspace=0.25, **margins)
        for number, curve in enumerate(curves):
            axes, trials = figure.add_subplot(grid[number]), curve.trials
            worlds = np.arange(1, len(trials.worlds) + 1)
            axes.plot(worlds, curve.accuracy, ".-", ms=2, color=_MODEL, label="model")
            if trials.human.any():
                axes.plot(worlds, trials.human_accuracy, ".-", ms=2, color=_PEOPLE, label="people")
            axes.set_title(trials.title, y=1)
            axes.set(ylim=(0, 1.03), yticks=[0, 0.5, 1], xticks=[1, len(worlds)])
        figure.legend(
            *figure.axes[0].get_legend_handles_labels(), loc="upper right", ncols=2, frameon=False
        )
        figure.supxlabel("world")
        figure.supylabel("right answers")
        return to_svg(figure)


def scatter_svg(predictions: NDArray[np.float64], human: NDArray[np.float64]) -> str:
    """How many rows have each prediction and each proportion of people who said yes."""
    answered = human.sum(axis=1) > 0
    proportions = human[answered, 0] / human[answered].sum(axis=1)
    with canvas(4.6, 3.8) as figure:
        axes = figure.add_subplot()
        cells = axes.hexbin(
            predictions[answered],
            proportions,
            gridsize=_BINS,
            extent=(0, 1, 0, 1),
            bins="log",
            cmap="Blues",
        )
        axes.axline((0, 0), slope=1, color=_PEOPLE, linewidth=1)
        axes.set(xlabel="predicted P(yes)", ylabel="people who said yes")
        figure.colorbar(cells, label="rows")
        return to_svg(figure)
