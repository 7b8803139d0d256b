"""The figures of a report, as SVG."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.transforms import Bbox

from sumparts.arrays import Floats
from sumparts.embeddings.ball import to_disk
from sumparts.vectors import Vectors

_INK, _ACCENT, _FAINT = "#2458a6", "#c2410c", "#aab4c0"
_PANEL_INCHES = 3.2
_JITTER = 0.03


def _panels(names: Sequence[str], x_label: str, y_label: str) -> tuple[Figure, list[Axes]]:
    figure = Figure((_PANEL_INCHES * len(names), _PANEL_INCHES), layout="constrained")
    panels = list(figure.subplots(1, len(names), squeeze=False)[0])
    for panel, name in zip(panels, names, strict=True):
        panel.set(title=name, xlabel=x_label)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel(y_label)
    return figure, panels


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "sumparts"}):
        figure.savefig(text, format="svg", metadata=no_metadata)
    return "<svg" + text.getvalue().partition("<svg")[2]


def scatter(points: Mapping[str, tuple[Floats, Floats]], y_label: str) -> str:
    """Ratings against scores. Ratings with few steps are spread a little, so that all show."""
    figure, panels = _panels(list(points), "rating (0 idiomatic, 1 literal)", y_label)
    for panel, (ratings, scores) in zip(panels, points.values(), strict=True):
        reach = _JITTER * (len(np.unique(ratings)) <= 10)
        spread = ratings + np.random.default_rng(0).uniform(-reach, reach, len(ratings))
        panel.scatter(spread, scores, s=9, color=_INK, alpha=0.5, linewidths=0)
    return _svg(figure)


def curves(alphas: Sequence[float], lines: Mapping[str, Mapping[str, Sequence[float]]]) -> str:
    figure, panels = _panels(list(lines), "alpha", "Spearman")
    for panel, named in zip(panels, lines.values(), strict=True):
        for name, values in named.items():
            panel.plot(alphas, values, marker=".", label=name)
    panels[0].legend(frameon=False, fontsize="small")
    return _svg(figure)


def disk(ball: Vectors, edges: Sequence[tuple[str, str]], phrases: Sequence[str]) -> str:
    """The terms of these edges, each joined to its hypernym. The `phrases` stand out."""
    figure = Figure((7, 7), layout="constrained")
    panel = figure.subplots()
    panel.set(xlim=(-1.15, 1.15), ylim=(-1.05, 1.05), aspect="equal")
    panel.set_axis_off()
    panel.add_patch(Circle((0, 0), 1, fill=False, color=_FAINT))
    rows = np.flatnonzero(ball.keys.is_in([term for edge in edges for term in edge]).to_numpy())
    places = dict(zip(ball.keys.gather(rows), to_disk(ball.matrix[rows]), strict=True))
    for edge in edges:
        panel.plot(*np.transpose([places[term] for term in edge]), color=_FAINT, linewidth=0.6)
    figure.draw_without_rendering()
    labelled: list[Bbox] = []
    for term in sorted(places, key=lambda term: term not in phrases):
        colour = _ACCENT if term in phrases else _INK
        panel.plot(*places[term], ".", color=colour)
        x, y = places[term] + 0.01
        label = panel.text(x, y, term, color=colour, fontsize=8, parse_math=False)
        if (box := label.get_window_extent()).count_overlaps(labelled):
            label.remove()
        else:
            labelled.append(box)
    return _svg(figure)
