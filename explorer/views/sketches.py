"""The small charts under a step's sums."""

from collections.abc import Sequence
from functools import cache
from math import log2
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Floats
from explorer.engine.measures import Measure
from explorer.engine.node import Node
from explorer.engine.wording import number
from explorer.story.runs.run import Run
from explorer.story.text import shorten
from explorer.views.chart import Chart, Scale
from explorer.views.svg import tag

SPREADS = 4  # nodes whose mean and spread are drawn


def sketch(chart: Chart, label: str, *parts: Markup, note: Sequence[Any] = ()) -> Markup:
    """Return a chart with a few words beside it."""
    words = [tag("p", *note, class_="muted")] * bool(note)
    return tag("div", chart.picture(label, *parts), *words, class_="sketch")


@cache
def _coin_curve(measure: Measure) -> list[tuple[float, float]]:
    shares = (1 - np.cos(np.linspace(0, np.pi, 25))) / 2
    heights = measure.impurity(np.array([shares, 1 - shares]))
    return list(zip(shares.tolist(), heights.tolist(), strict=True))


def coin(run: Run, parent: Node | None, children: Sequence[Node]) -> Markup:
    """Return the nodes' places on the curve of a coin that lands on one class or on the others."""
    measure, data = run.model.impurity, run.data
    if data.classes is None:
        return _spreads(run, [parent, *children] if parent else children)
    counts = parent.counts if parent else np.sum([child.counts for child in children], axis=0)
    present = max(int(np.count_nonzero(counts)), 2)
    heads = 0 if len(counts) == 2 else int(np.argmax(counts))
    top = log2(present) if measure.symbol == "H" else 1 - 1 / present
    name = shorten(str(data.classes[heads]), 24, data.classes)
    across = Scale(f"share of {name}", 0, 1, share=True, count=2)
    chart = Chart(across, Scale(measure.symbol, 0, top, count=2))

    def at(node: Node) -> tuple[float, float]:
        return float(node.counts[heads] / node.weight), node.impurity

    parts = [chart.line(_coin_curve(measure), "curve")]
    note = ["The curve of a coin: least sure at 50%. "]
    if present > 2:
        note = ["The curve of a coin. Three classes or more can lie above it. "]
    places = [at(child) for child in children if child.weight]
    if parent and places:
        mean = at(parent)[0], parent.impurity - parent.gain
        parts.append(chart.lines([[mean, place] for place in places], "chord"))
        parts.append(chart.line([at(parent), mean], "drop"))
        drop = "The drop from the node to its children's mean is the gain."
        note.append(tag("span", drop, class_="accent"))
    parts += [chart.dot(place, "child", 3.5) for place in places]
    parts += [chart.dot(at(parent), "hue", 4.5)] if parent else []
    return sketch(chart, "The coin-flip curve", *parts, note=note)


def _spreads(run: Run, nodes: Sequence[Node]) -> Markup:
    """Return each node's mean, with a standard deviation on either side."""
    title = f"{shorten(run.data.target, 24)}: mean ± standard deviation"
    chart, parts = Chart(Scale(title, *run.plane.scale), Scale("", 0, SPREADS, count=0)), []
    for i, node in enumerate(nodes[:SPREADS]):
        y, mean, sd = SPREADS - i - 0.3, node.value[0], node.impurity**0.5
        parts.append(chart.line([(mean - sd, y), (mean + sd, y)], "curve"))
        parts.append(chart.dot((mean, y), "child" if i else "hue", 4))
    return sketch(chart, title, *parts)


def residuals(reach: float, before: Floats, after: Floats) -> Markup:
    """Return two histograms, from −`reach` to `reach`."""
    edges = np.linspace(-reach, reach, 32)
    counts = [np.histogram(values.clip(-reach, reach), edges)[0] for values in (before, after)]
    title = "residuals, before (dashed) and after"
    up = Scale("rows", 0, float(np.max(counts)), whole=True, count=3)
    chart = Chart(Scale(title, -reach, reach), up)
    parts = [
        chart.line(zip(edges.repeat(2), np.r_[0, heights.repeat(2), 0], strict=True), kind)
        for heights, kind in zip(counts, ("chord", "drop"), strict=True)
    ]
    return sketch(chart, title, *parts)


def say(classes: int, error: float, alpha: float) -> Markup:
    """Return how α falls as the weighted error rises to that of guessing."""
    guessing = 1 - 1 / max(classes, 2)
    errors = np.linspace(0.02, guessing, 25)
    says = np.log((1 - errors) / errors * max(classes - 1, 1))
    across = Scale("weighted error, e", 0, guessing, share=True)
    chart = Chart(across, Scale("α", 0, float(says[0]), count=3))
    return sketch(
        chart,
        "The say for each error",
        chart.line(zip(errors, says, strict=True), "curve"),
        chart.dot((error, alpha), "hue", 4.5),
        note=["A tree that only guesses gets no say."],
    )


def pruning_path(path: Sequence[tuple[float, int]], limit: float, cost: float) -> Markup:
    """Return the leaves that each price of a leaf would leave, with one cut's `cost` marked."""
    reach, most = max(2.5 * limit, 1e-12), path[0][1]
    up = Scale("leaves", 0, most, whole=True, count=3)
    chart, stairs = Chart(Scale("price of a leaf", 0, reach), up), [(0.0, most)]
    for price, leaves in path:
        stairs += [(price, stairs[-1][1]), (price, leaves)] * (price < reach)
    return sketch(
        chart,
        "The pruning path",
        chart.line([*stairs, (reach, stairs[-1][1])], "curve"),
        chart.line([(limit, 0), (limit, most)], "chord"),
        chart.line([(cost, 0), (cost, most)], "drop"),
        chart.words((limit, most), f"α = {number(limit)}: stop here", "count start", 4, 8),
    )


def generations(score: str, rounds: Sequence[Sequence[float]]) -> Markup:
    """Return the scores in each generation of a genetic search."""
    top = max(max(scores, default=0) for scores in rounds) or 1
    across = Scale("generation; the line is the fittest", 1, len(rounds), whole=True)
    chart = Chart(across, Scale(score, 0, top, count=3))
    crowd = [[(i, value)] * 2 for i, scores in enumerate(rounds, 1) for value in scores]
    fittest = [(i, max(scores)) for i, scores in enumerate(rounds, 1) if scores]
    parts = chart.lines(crowd, "crowd"), chart.line(fittest, "drop")
    return sketch(chart, "Scores by generation", *parts)
