"""The curves of the evaluation report. Each function takes results by model name."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from eigenfaces.evaluation.identify import Identification
from eigenfaces.evaluation.metrics import Share
from eigenfaces.evaluation.pairs import PairResults
from eigenfaces.evaluation.summary import RANKS

#: The page's legend uses these too, so that no model's name has to be drawn in a plot.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


def colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def rank_curves(results: Mapping[str, Identification]) -> Figure:
    figure, axes = _frame("Number of nearest people", "Right person among them")
    for place, result in enumerate(results.values()):
        curve = result.attempts.rank_curve(min(result.people, RANKS))
        ranks = np.arange(1, len(curve) + 1)
        axes.plot(ranks, curve, marker="o", markersize=3, color=colour(place), clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5], min_n_ticks=1))
    lowest = min(result.attempts.rank1.value for result in results.values())
    axes.set_ylim(max(np.floor(10 * lowest - 0.5) / 10, 0), 1)
    return figure


def open_set_curves(results: Mapping[str, Identification]) -> Figure | None:
    """None if there were no strangers."""
    figure, axes = _frame("Strangers named", "Known photos named right")
    for place, result in enumerate(results.values()):
        attempts = result.attempts
        if (curve := attempts.trade_off()) and (strangers := attempts.strangers_named):
            _trade_off(axes, curve, strangers, attempts.named_right, colour(place))
    return figure if axes.lines else None


def roc_curves(results: Mapping[str, PairResults]) -> Figure:
    figure, axes = _frame("Two people, accepted", "One person, accepted")
    for place, result in enumerate(results.values()):
        _trade_off(axes, result.roc(), result.false_accepts, result.true_accepts, colour(place))
    return figure


def _trade_off(
    axes: Axes, curve: tuple[NDArray, NDArray], across: Share, up: Share, ink: str
) -> None:
    axes.step(*curve, where="post", color=ink, clip_on=False)
    axes.plot(across.value, up.value, "o", color=ink, markeredgecolor="white", ms=8, clip_on=False)
    # Logarithmic, since small rates matter most, yet with a place for none at all.
    axes.set_xscale("symlog", linthresh=0.001, linscale=0.4)
    axes.set_xticks([0, 0.001, 0.01, 0.1, 1], ["0", "0.1%", "1%", "10%", "100%"])
    axes.set(xlim=(0, 1), ylim=(0, 1))


def _frame(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(4.4, 3.2), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e4e4e4")
    return figure, axes
