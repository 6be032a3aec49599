"""The small pictures under a step's sums."""

from collections.abc import Sequence
from functools import cache
from math import log2
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Floats
from explorer.engine.measures import Measure
from explorer.engine.node import Node
from explorer.engine.wording import number, percent
from explorer.story.runs.run import Run
from explorer.story.text import shorten
from explorer.views import svg
from explorer.views.svg import tag

WIDE, HIGH = 320, 98


def sketch(label: str, *parts: Markup) -> Markup:
    return svg.picture(WIDE, HIGH, label, *parts, class_="drawing sketch")


def _coin_at(share: float, impurity: float, top: float) -> tuple[float, float]:
    return 34 + share * 170, 80 - 72 * impurity / top


@cache
def _coin_curve(measure: Measure, top: float) -> Markup:
    shares = (1 - np.cos(np.linspace(0, np.pi, 25))) / 2
    heights = measure.impurity(np.array([shares, 1 - shares]))
    curve = [_coin_at(share, height, top) for share, height in zip(shares, heights, strict=True)]
    frame = [[_coin_at(0, top, top), _coin_at(0, 0, top), _coin_at(1, 0, top)]]
    parts = [
        tag("path", d=svg.path(frame), class_="rule"),
        tag("path", d=svg.path([curve]), class_="curve"),
    ]
    parts += [
        svg.text(30, _coin_at(0, h, top)[1] + 3, number(h, 2), class_="count end") for h in (0, top)
    ]
    parts += [svg.text(_coin_at(q, 0, top)[0], 94, percent(q), class_="count") for q in (0, 1)]
    return Markup().join([*parts, svg.text(30, 48, measure.symbol, class_="count end")])


def coin(run: Run, parent: Node | None, children: Sequence[Node]) -> Markup:
    """Return the nodes' places on the curve of a coin that lands on one class or on the others."""
    measure, data = run.model.impurity, run.data
    if data.classes is None:
        return _spreads(run, [parent, *children] if parent else children)
    counts = parent.counts if parent else np.sum([child.counts for child in children], axis=0)
    present = np.flatnonzero(counts)
    heads = 0 if len(counts) == 2 else int(np.argmax(counts))
    top = log2(max(len(present), 2)) if measure.symbol == "H" else 1 - 1 / max(len(present), 2)

    def at(node: Node) -> tuple[float, float]:
        return _coin_at(float(node.counts[heads] / node.weight), node.impurity, top)

    parts = [_coin_curve(measure, top)]
    parts.append(
        svg.text(119, 94, f"share of {shorten(str(data.classes[heads]), 14)}", class_="count")
    )
    words = ["The curve of a coin:", "least sure at 50%."]
    if len(present) > 2:
        words = ["The curve of a coin.", "Three classes or more", "can lie above it."]
    places = [at(child) for child in children if child.weight]
    if parent and places:
        x, y = at(parent)
        foot = _coin_at(
            0, parent.impurity - sum(c.weight * c.impurity for c in children) / parent.weight, top
        )[1]
        mean = y + 80 - foot
        parts.append(
            tag("path", d=svg.path([[(x, mean), place] for place in places]), class_="chord")
        )
        parts.append(tag("path", d=svg.path([[(x, y), (x, mean)]]), class_="drop"))
        parts.append(
            svg.text(
                218,
                60,
                ["The drop from the", "node to its children's", "mean is the gain."],
                class_="count start hue",
            )
        )
    parts += [tag("circle", cx=x, cy=y, r=3.5, class_="child") for x, y in places]
    parts += [
        tag("circle", cx=x, cy=y, r=4.5, class_="hue") for x, y in ([at(parent)] if parent else [])
    ]
    return sketch("The coin-flip curve", *parts, svg.text(218, 14, words, class_="count start"))


def _spreads(run: Run, nodes: Sequence[Node]) -> Markup:
    """Return each node's mean, with a standard deviation on either side."""
    low, high = run.plane.scale

    def x(value: float) -> float:
        return float(20 + 280 * np.clip((value - low) / ((high - low) or 1), 0, 1))

    parts = [tag("path", d="M20,80H300", class_="rule")]
    for i, node in enumerate(nodes[:4]):
        y, mean, sd = 14.0 + 18 * i, node.value[0], node.impurity**0.5
        parts.append(tag("path", d=f"M{x(mean - sd):.1f},{y}H{x(mean + sd):.1f}", class_="curve"))
        parts.append(tag("circle", cx=x(mean), cy=y, r=4, class_="child" if i else "hue"))
    parts += [svg.text(x(end), 92, number(end), class_="count") for end in (low, high)]
    title = f"{shorten(run.data.target, 16)}: mean ± standard deviation"
    return sketch(title, *parts, svg.text(160, 93, title, class_="count"))


def residuals(run: Run, before: Floats, after: Floats) -> Markup:
    reach = float(np.abs(run.steps[0].before.outcome[0]).max()) or 1
    edges = np.linspace(-reach, reach, 32)
    counts = [np.histogram(values.clip(-reach, reach), edges)[0] for values in (before, after)]
    x, parts = np.linspace(20, 300, 32).repeat(2), []
    for heights, kind in zip(counts, ("chord", "drop"), strict=True):
        y = 80 - 72 * np.r_[0, heights.repeat(2), 0] / np.max(counts)
        parts.append(
            tag("path", d=svg.path([zip(x.tolist(), y.tolist(), strict=True)]), class_=kind)
        )
    parts += [svg.text(at, 92, number(v), class_="count") for at, v in ((20, -reach), (300, reach))]
    title = "residuals, before (dashed) and after"
    return sketch(title, *parts, svg.text(160, 93, title, class_="count"))


def say(run: Run, step: Any) -> Markup:
    """Return how α falls as the weighted error rises to that of guessing."""
    classes = step.before.classes
    guessing = 1 - 1 / max(classes, 2)
    errors = np.linspace(0.02, guessing, 25)
    says = np.log((1 - errors) / errors * max(classes - 1, 1))

    def at(error: float, alpha: float) -> tuple[float, float]:
        return 34 + 260 * min(error / guessing, 1), 80 - 72 * min(alpha / says[0], 1)

    x, y = at(step.error, step.say)
    return sketch(
        "The say for each error",
        tag("path", d="M34,8V80H294", class_="rule"),
        tag("path", d=svg.path([map(at, errors, says)]), class_="curve"),
        tag("circle", cx=x, cy=y, r=4.5, class_="hue"),
        svg.text(30, 48, "α", class_="count end"),
        svg.text(34, 94, "0%", class_="count"),
        svg.text(294, 94, percent(guessing), class_="count"),
        svg.text(164, 94, "weighted error, e", class_="count"),
        svg.text(294, 24, "A tree that only guesses gets no say.", class_="count end"),
    )


def pruning_path(run: Any, alpha: float) -> Markup:
    """Return the leaves that each price of a leaf would leave, with this cut's price marked."""
    path = run.pruning_path
    reach = max(2.5 * run.model.prune.alpha, 1e-12)
    most = path[0][1]

    def x(price: float) -> float:
        return 34 + 266 * min(price / reach, 1)

    stairs = (
        f"M34,8{''.join(f'H{x(a):.1f}V{80 - 72 * n / most:.1f}' for a, n in path if a < reach)}H300"
    )
    limit = x(run.model.prune.alpha)
    return sketch(
        "The pruning path",
        tag("path", d="M34,8V80H300", class_="rule"),
        tag("path", d=stairs, class_="curve"),
        tag("path", d=f"M{limit:.1f},8V80", class_="chord"),
        tag("path", d=f"M{x(alpha):.1f},8V80", class_="drop"),
        svg.text(
            limit + 4, 16, f"α = {number(run.model.prune.alpha)}: stop here", class_="count start"
        ),
        svg.text(30, 12, str(most), class_="count end"),
        svg.text(30, 48, "leaves", class_="count end"),
        svg.text(167, 93, f"price of a leaf, from 0 to {number(reach)}", class_="count"),
    )
