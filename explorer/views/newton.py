"""Gradient boosting's working: G and H, a split's gain and a leaf's value, and its losses."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.steps.newton import penalty
from explorer.engine.steps.step import in_brief
from explorer.engine.wording import amount, number
from explorer.story import gradient_sums
from explorer.story.runs.gradient import GradientRun, NewtonRun
from explorer.story.text import shorten
from explorer.views import errors, sums
from explorer.views.chart import Chart, Scale
from explorer.views.sketches import sketch
from explorer.views.sums import line, result
from explorer.views.svg import tag

LISTED = 4  # nodes in a table
SQUARE = re.compile(r"(\(-[\d.e-]+\)²|[\d.e-]+²) / \(([^()]+)\)")

Named = Sequence[tuple[str, Node]]


def round_working(run: GradientRun, frame: int) -> Markup:
    """Return a round's first question and its largest leaf, worked out."""
    step = run.step(frame)
    if step is None or step.kind == "stop":
        return Markup().join(_stop(run, step) if step else _start(run))
    tree, inner = step.tree, run.opened(frame)
    if tree.size and step.shape == "fern":
        first, ends = inner.steps[0], inner.steps[-1].after.values()
        top, sides = (
            first.before[0],
            [(in_brief(first.question, b), c) for b, c in first.after.items()],
        )
        leaves = list(ends)
    else:
        sides = sums.sides(top := inner.steps[0].node)
        leaves = [node for node in top.walk() if not node.children]
    leaf = max(leaves, key=lambda leaf: abs(leaf.value[0]) * leaf.weight)
    whose = f"For {shorten(run.labels[step.lead], 14)}" if run.many else "All rows"
    rows = [(whose, top), *sides[: LISTED - 1]] + [("The leaf that counts most", leaf)] * (
        tree.size > 1
    )
    parts = [
        _table(rows),
        *_gain(tree, top, [node for _, node in sides]),
        _leaf(tree, leaf, "leaf"),
    ]
    if step.rate < 1:
        parts.append(
            result(
                "added to its rows' scores", gradient_sums.added_sum(step.rate, leaf.value[0]), None
            )
        )
    return Markup().join(parts)


def _slopes(run: GradientRun) -> Markup:
    if run.numeric:
        return line("gradient g = score − target; curvature h = 1")
    return line(f"gradient g = p − y; curvature h = {'2 ' * run.many}p (1 − p)")


def _start(run: GradientRun) -> list[Markup]:
    data, start, parts = run.data, run.model.start, []
    if run.model.given_:
        said = ", ".join(number(score, 4) for score in start[: LISTED + 2])
        parts.append(
            line(f"{run.model.given_} starts at {said}{', …' * (len(start) > LISTED + 2)}")
        )
    elif data.classes is None:
        parts.append(line(f"start = the mean target = {number(start[0], 4)}"))
    else:
        counts = np.bincount(data.outcome, run.weights, len(data.classes)).tolist()
        others = sum(counts) if run.many else counts[0]
        for label, own in [*zip(data.classes, counts, strict=True)][not run.many :][:LISTED]:
            if own and others:
                name = f"start for {shorten(str(label), 24, data.classes)}"
                parts.append(result(name, gradient_sums.start_sum(own, others)))
    meaning = "A row's gradient tells how fast the loss rises with its score. "
    if not run.numeric:
        whose = "a class" if run.many else shorten(run.labels[-1], 24, run.labels)
        meaning += f"p is its probability of {whose}, and y is 1 if it is that, or else 0. "
    totals = "G and H add up g and h over a node's rows."
    return [*parts, _slopes(run), line(meaning + totals, "muted")]


def _stop(run: GradientRun, step: Any) -> list[Markup]:
    rounds = run.steps[: run.voters]
    losses = [rounds[0].validation[0], *(each.validation[1] for each in rounds)]
    first = max(0, min(step.kept, step.grown) - 2 * min(step.patience, 10))
    seen = list(enumerate(losses))[first:]
    low, high = min(losses[first:]), max(losses[first:])
    room = (high - low) / 8 or 1
    up = Scale(f"{step.loss} of the rows set aside", max(low - room, 0), high + room)
    chart = Chart(Scale("rounds", first, step.grown, whole=True), up)
    marks = chart.line(seen, "series validation"), chart.dot((step.kept, step.least), "hue", 4.5)
    said = f"It was least, {number(step.least, 4)}, after {amount(step.kept, 'round')}."
    return [line(said), sketch(chart, "The loss of the rows set aside, near its least", *marks)]


def node_working(run: NewtonRun, frame: int) -> Markup:
    """Return the working of one step of a round's own tree or fern."""
    step, tree = run.step(frame), run.model
    if step is None:
        words = "G and H add up the rows' gradients and curvatures. With no question asked:"
        top = run.top()
        return Markup().join([_table([("All rows", top)]), line(words, "muted"), *_step(tree, top)])
    if step.kind == "level":
        return Markup().join(_level(tree, step))
    node = step.node
    table = _table([(f"Node {node.number}", node), *sums.sides(node)])
    if not node.children:
        return Markup().join([table, *_step(tree, node)])
    parts = [table, *_gain(tree, node, node.children)]
    return Markup().join([*parts, _parabolas(tree, node.children)])


def _step(tree: Any, node: Node) -> list[Markup]:
    return [_leaf(tree, node, "value"), _parabolas(tree, [node])]


def _level(tree: Any, step: Any) -> list[Markup]:
    before, after = ([c for c in cells.values() if c.weight] for cells in (step.before, step.after))
    l2, cells = penalty(tree.impurity, *after), sorted(after, key=lambda cell: -cell.weight)
    named = [(f"Cell {sums.answers(cell.number, step.level)}", cell) for cell in cells]
    return [
        _table(named),
        result("Σ G² / (H + λ)", gradient_sums.worth_sum(cells, l2), None),
        result("gain, from that sum now and before", gradient_sums.level_sum(before, after, l2)),
        _leaf(tree, cells[0], named[0][0].replace("Cell", "cell")),
    ]


def _table(rows: Named) -> Markup:
    """Return a line for each node: its weight, G and H."""
    cells = [tag("span", name, class_="muted") for name in ("", "rows", "G", "H")]
    for name, node in rows[: LISTED + 1]:
        cells.append(tag("span", shorten(name, 36), title=name))
        cells += [
            tag("span", number(value)) for value in (node.weight, *gradient_sums.sums_of(node))
        ]
    if len(rows) > LISTED + 1:
        cells.append(tag("span", f"and {len(rows) - LISTED - 1} more", class_="muted"))
    return tag("div", *cells, class_="bars newton")


def _gain(tree: Any, node: Node, children: Sequence[Node]) -> list[Markup]:
    l2 = penalty(tree.impurity, node, *children)
    if not children:
        return []
    gain = gradient_sums.gain_sum(node, children, l2)
    terms = _stacked(gain.working.removesuffix(" / 2"))
    said = tag("b", "= ", tag("b", gain.result, class_="accent"), class_="equals")
    return [
        tag(
            "p",
            "gain = ",
            _over("1", "2"),
            " × ",
            terms,
            " ",
            said,
            class_="formula fraction stacked",
        )
    ]


def _over(top: str, bottom: str) -> Markup:
    return tag("span", tag("span", top), tag("span", bottom))


def _stacked(working: str) -> Markup:
    """Set each G² / (H + λ) in a sum as a fraction."""
    plain, *rest = SQUARE.split(working)
    terms = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return plain + Markup().join(_over(top, bottom) + after for top, bottom, after in terms)


def _leaf(tree: Any, node: Node, name: str) -> Markup:
    if tree.given_:
        return line(f"{name}, by {tree.given_} = ", "formula", tag("b", node.verdict(tree.data)))
    return result(
        f"{name} = −G / (H + λ)", gradient_sums.leaf_sum(node, penalty(tree.impurity, node))
    )


def _parabolas(tree: Any, nodes: Sequence[Node]) -> Markup:
    """Return how each node's loss would change with its value: G v + (H + λ) v² / 2."""
    l2 = penalty(tree.impurity, *nodes)
    shapes = [(G, H + l2) for G, H in map(gradient_sums.sums_of, nodes[:LISTED])]
    lowest = [(-G / H, -G * G / H / 2) for G, H in shapes]
    reach = 2.2 * max(abs(value) for value, _ in lowest) or 1
    depth = max(-loss for _, loss in lowest) or max(H for _, H in shapes) / 2
    chart = Chart(Scale("value", -reach, reach), Scale("loss", -1.1 * depth, 0.6 * depth, count=3))
    parts = []
    for (G, H), (best, least) in zip(shapes, lowest, strict=True):
        half = (2 * (chart.y.high - least) / H) ** 0.5
        values = np.linspace(max(best - half, -reach), min(best + half, reach), 25)
        parts.append(chart.line(zip(values, G * values + H * values**2 / 2, strict=True), "curve"))
        parts.append(chart.line([(best, 0), (best, least)], "drop"))
        parts.append(chart.dot((best, least), "hue", 4))
    note = "G is the loss's slope at 0, and H + λ its bend. −G / (H + λ) is its lowest point."
    if len(nodes) > 1:
        note = (
            "Each child's loss drops by ½ G² / (H + λ). The gain is those drops, less the node's."
        )
    return sketch(chart, "The change in the loss, for each value", *parts, note=[note])


def losses(run: GradientRun) -> errors.Charts:
    """Return the loss that boosting lowers."""
    if run.numeric:
        return errors.usual(run)
    return [(errors.upright("log loss", run.log_losses), run.log_losses)]


def gains(run: NewtonRun) -> errors.Charts:
    series = {"training loss saved": run.gains}
    return [(errors.upright("the gains so far", series), series)]
