"""The report's charts. Each draws on a matplotlib Figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tactful.eval.intervals import Estimate, Floats

Shares = Mapping[str, Estimate]


def _bounds(shares: Shares, label: str) -> tuple[float, float, float]:
    """The value and its interval. A label that never came has a share of 0, unless none came."""
    if (share := shares.get(label)) is None:
        return (0.0, 0.0, 0.0) if shares else (np.nan, np.nan, np.nan)
    return share.value, share.value if share.low is None else share.low, share.high or share.value


def _percent(axes: Any) -> None:
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:.0%}")


def bars(figure: Any, labels: Sequence[str], series: Mapping[str, Shares]) -> None:
    axes, width = figure.subplots(), 0.8 / len(series)
    for at, (name, shares) in enumerate(series.items()):
        value, low, high = np.transpose([_bounds(shares, label) for label in labels])
        places = np.arange(len(labels)) + (at + 0.5) * width - 0.4
        axes.bar(places, value, width, yerr=[value - low, high - value], label=name, ecolor="#444")
    slanted = {"rotation": 45, "ha": "right"} if len(labels) > 8 else {}
    axes.set_xticks(range(len(labels)), labels, **slanted)
    _percent(axes)
    figure.legend(loc="outside upper right", ncols=2)


def trends(figure: Any, labels: Sequence[str], series: Mapping[str, Sequence[Shares]]) -> None:
    panels = figure.subplots(1, len(series), sharey=True, squeeze=False)[0]
    for axes, (name, intervals) in zip(panels, series.items(), strict=True):
        places = np.arange(len(intervals)) + 1
        for label in labels:
            value, low, high = np.transpose([_bounds(shares, label) for shares in intervals])
            [line] = axes.plot(places, value, marker="o", markersize=3)
            axes.fill_between(places, low, high, color=line.get_color(), alpha=0.12, linewidth=0)
        axes.set(title=name, xlabel="Sixth of the dialogue", xticks=places)
        _percent(axes)
    panels[0].set_ylim(bottom=0)
    figure.legend(panels[0].lines, labels, loc="outside right center")


def histograms(figure: Any, series: Mapping[str, Floats], label: str) -> None:
    axes = figure.subplots()
    edges = np.linspace(0, max(0.1, *(values.max() for values in series.values())), 60)
    for name, values in series.items():
        axes.hist(values, edges, weights=np.full(len(values), 1 / len(values)), alpha=0.6, label=name)
    axes.set(xlabel=label, ylabel="Share of pairs")
    _percent(axes)
    figure.legend(loc="outside upper right", ncols=2)


def scatter(figure: Any, series: Mapping[str, Floats]) -> None:
    axes = figure.subplots()
    for at, (name, points) in enumerate(series.items()):
        axes.scatter(*points.T, s=16, alpha=0.5 if at else 0.85, linewidths=0, label=name, zorder=3 - at)
    axes.set(xlabel="First component", ylabel="Second component")
    figure.legend(loc="outside upper right", ncols=2)
