"""The working of each step: class bars, the sums with real numbers, and a small picture."""

from collections.abc import Callable, Sequence
from functools import cache
from math import exp, isfinite, log2
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.measures import Measure
from explorer.engine.node import Node
from explorer.engine.wording import amount, number, percent
from explorer.story import arithmetic
from explorer.story.runs.run import Run
from explorer.story.text import shorten
from explorer.views import svg
from explorer.views.markup import swatch
from explorer.views.svg import tag

MOST_BARS = 4
WIDE, HIGH = 320, 98  # the small pictures


def working(run: Run, frame: int) -> Markup:
    if step := run.step(frame):
        return Markup().join(_KINDS[step.kind](run, step))
    node = run.scenes[0].node
    if node is None:
        return _line("Press Step, and each step's numbers show here.", "muted")
    return Markup().join(_one_node(run, node, "All rows"))


def _line(text: Any, kind: str = "formula", *more: Any) -> Markup:
    return tag("p", text, *more, class_=kind)


def _result(name: str, sum: str, value: float) -> Markup:
    return _line(f"{name} = {sum} = ", "formula", tag("b", number(value), class_="accent"))


def _bars(
    run: Run, rows: Sequence[tuple[Any, Node]], total: float, impurity: bool = True
) -> Markup:
    """Return a line for each node: its name, a class bar as long as its share, and its counts."""
    lines, data = [], run.data
    for name, node in rows[:MOST_BARS]:
        bar = svg.bar(node, data, 0, 0, 100 * node.weight / (total or 1), 10)
        counts = amount(node.weight, run.noun)
        if data.classes is None:
            counts = f"mean {number(node.value[0])}"
        elif len(node.counts) <= 3:
            counts = " + ".join(map(number, node.counts.tolist()))
        symbol = run.model.impurity.symbol.replace("variance", "var")
        lines += [
            tag("span", name, title=None if isinstance(name, Markup) else name),
            tag("svg", bar, viewBox="0 0 100 10", preserveAspectRatio="none", aria_hidden="true"),
            tag("span", counts, class_="muted"),
            tag("span", f"{symbol} = {number(node.impurity)}" if impurity else ""),
        ]
    if len(rows) > MOST_BARS:
        lines.append(tag("span", f"and {len(rows) - MOST_BARS} more", class_="muted"))
    return tag("div", *lines, class_="bars")


def _one_node(run: Run, node: Node, name: str) -> list[Markup]:
    if not node.weight:
        return [_line("No training row is left over.", "muted")]
    sum = arithmetic.impurity_sum(node, run.model.impurity)
    return [_bars(run, [(name, node)], node.weight), _line(sum), _coin(run, node, [])]


def _leaf(run: Run, step: Any) -> list[Markup]:
    name = f"Node {step.node.number}" if run.name == "tree" else "The rest"
    return _one_node(run, step.node, name)


def _sides(node: Node) -> list[tuple[str, Node]]:
    """Return the children by name. A long subject is left to the sentence, or it would be cut."""
    if (asked := node.question) is None:
        return []
    names = [asked.condition(branch) for branch in range(asked.branches)]
    if max(map(len, names)) > 18:
        names = [f"↳ {label}" for label in asked.labels]
    return list(zip(names, node.children, strict=True))


def _split(run: Run, step: Any) -> list[Markup]:
    node = step.node
    children = _sides(node)
    return [
        _bars(run, [(f"Node {node.number}", node), *children], node.weight),
        _line(arithmetic.impurity_sum(node, step.measure)),
        _result("gain", arithmetic.gain_sum(node.impurity, node.children), node.gain),
        _coin(run, node, node.children),
    ]


def _level(run: Any, step: Any) -> list[Markup]:
    cells = sorted(step.after.values(), key=lambda cell: -cell.weight)
    (before, after), total = step.impurities, sum(cell.weight for cell in cells)
    named = [(f"Cell {answers(cell.number, step.level)}", cell) for cell in cells[:3]]
    symbol = step.measure.symbol
    return [
        _bars(run, named, total),
        _line(f"mean {symbol} = {arithmetic.mean_sum(cells)} = {number(after)}"),
        _result("gain", f"{number(before)} − {number(after)}", step.gain),
        _coin(run, step.before[0] if step.level == 1 else None, cells[:64]),
    ]


def answers(cell: int, depth: int) -> str:
    """Return a fern cell's answers as letters, the first question's first: "YNY"."""
    return "".join("NY"[cell >> level & 1] for level in range(depth))


def _claims(run: Run, step: Any) -> list[Markup]:
    per_weight = np.count_nonzero(run.weights[step.node.rows]) / step.node.weight
    parts = [_bars(run, [("Undecided", step.node)], step.node.weight)]
    for claim in step.claims[:3]:
        name = swatch(claim.label) + f"{claim.claimed.verdict(run.data)} claims"
        sum = arithmetic.sureness_sum(claim.claimed, claim.label, per_weight)
        parts.append(_bars(run, [(name, claim.claimed)], step.node.weight))
        parts.append(_result("sureness", sum, claim.question.score))
    parts.append(_bars(run, [("Still undecided", step.rest)], step.node.weight))
    parts.append(_line("Sureness = (its own rows + 1) / (all that it claims + 2).", "muted"))
    return parts


def _prune(run: Run, step: Any) -> list[Markup]:
    parts = [_bars(run, [(f"Node {step.node.number}", step.node)], step.node.weight)]
    parts.append(_line(f"{step.reason[0].upper()}{step.reason[1:]}."))
    if hasattr(run.model.prune, "alpha"):
        return [*parts, _pruning_path(run, step.cut.cost)]
    return [*parts, _coin(run, step.node, step.node.children)]


def _round(run: Run, step: Any) -> list[Markup]:
    if run.data.classes is None:
        before, after = (task.outcome[0][run.weights > 0] for task in (step.before, step.after))
        return [
            _line(f"residual = y − prediction; new prediction = old + {number(step.say)} × tree"),
            _result("mean squared error", "mean of residual²", step.error),
            _residuals(run, before, after),
        ]
    parts = [_result("e", "weight of the wrong rows / all weight", step.error)]
    if isfinite(step.say) and step.say:
        parts.append(_result("α", arithmetic.say_sum(step.error, len(run.data.classes)), step.say))
        parts.append(
            _result("wrong rows' weights × exp(α)", f"exp({number(step.say)})", exp(step.say))
        )
    root = run.scenes[run.frame(step.number)].node
    assert root is not None and run.data.classes is not None
    sides = _sides(root)
    return [*parts, _bars(run, [("Weighted rows", root), *sides], root.weight), _say(run, step)]


def _member(run: Run, step: Any) -> list[Markup]:
    weights, data = step.member.weights_, run.data
    parts = [
        _line(
            tag("b", f"Member {step.number}"), "", f" asks {amount(step.member.size, 'question')}."
        )
    ]
    if run.noun == "draw":
        times = np.bincount(weights.clip(max=4), minlength=5)
        names = ["never: out of bag", "once", "twice", "3 times", "4 times or more"]
        left = percent(times[0] / len(data))
        chance = f"(1 − 1/{len(data)})^{len(data)} = {percent((1 - 1 / len(data)) ** len(data))}"
        return [
            *parts,
            _line("How many rows it drew how often:", "muted"),
            shares({n: int(c) for n, c in zip(names, times, strict=True)}, times.max()),
            _line(f"A row is left out with chance {chance}. Here {left} were."),
        ]
    used = int(step.member.sample_.columns[0].sum())
    seen = {
        "rows that it sees": int(np.count_nonzero(weights)),
        "out of bag": int((weights == 0).sum()),
    }
    features = _line(
        f"It may ask about {used} of {amount(len(data.features), 'feature')}.", "muted"
    )
    return [*parts, shares(seen, len(data)), features]


def shares(
    values: dict[str, Any], total: float, spell: Callable[[Any], str] = number, chosen: str = ""
) -> Markup:
    """Return a labelled bar for each value."""
    lines = []
    for name, value in values.items():
        bar = tag("i", style=f"width:{100 * max(value, 0) / (total or 1):.0f}%")
        kind = "chosen" if name == chosen else None
        lines.append(tag("span", name, title=name, class_=kind))
        lines += [tag("span", bar, class_=kind), tag("span", spell(value), class_=kind)]
    return tag("div", *lines, class_="bars shares")


_KINDS: dict[str, Callable[[Any, Any], list[Markup]]] = {
    "split": _split,
    "leaf": _leaf,
    "rest": _leaf,
    "prune": _prune,
    "level": _level,
    "claims": _claims,
    "round": _round,
    "member": _member,
}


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


def _coin(run: Run, parent: Node | None, children: Sequence[Node]) -> Markup:
    """Return the nodes' places on the curve of a coin that lands on one class or on the others."""
    measure, data = run.model.impurity, run.data
    if data.classes is None:
        return _spreads(run, [parent, *children] if parent else children)
    counts = parent.counts if parent else sum(child.counts for child in children)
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
    for i, node in enumerate(nodes[:MOST_BARS]):
        y, mean, sd = 14.0 + 18 * i, node.value[0], node.impurity**0.5
        parts.append(tag("path", d=f"M{x(mean - sd):.1f},{y}H{x(mean + sd):.1f}", class_="curve"))
        parts.append(tag("circle", cx=x(mean), cy=y, r=4, class_="child" if i else "hue"))
    parts += [svg.text(x(end), 92, number(end), class_="count") for end in (low, high)]
    title = f"{shorten(run.data.target, 16)}: mean ± standard deviation"
    return sketch(title, *parts, svg.text(160, 93, title, class_="count"))


def _residuals(run: Run, before: np.ndarray, after: np.ndarray) -> Markup:
    reach = float(np.abs(run.steps[0].before.outcome[0]).max()) or 1
    edges = np.linspace(-reach, reach, 32)
    counts = [
        np.histogram(residuals.clip(-reach, reach), edges)[0] for residuals in (before, after)
    ]
    x, parts = np.linspace(20, 300, 32).repeat(2), []
    for heights, kind in zip(counts, ("chord", "drop"), strict=True):
        y = 80 - 72 * np.r_[0, heights.repeat(2), 0] / np.max(counts)
        parts.append(
            tag("path", d=svg.path([zip(x.tolist(), y.tolist(), strict=True)]), class_=kind)
        )
    parts += [svg.text(at, 92, number(v), class_="count") for at, v in ((20, -reach), (300, reach))]
    title = "residuals, before (dashed) and after"
    return sketch(title, *parts, svg.text(160, 93, title, class_="count"))


def _say(run: Run, step: Any) -> Markup:
    """Return how α falls as the weighted error rises to that of guessing."""
    classes = step.before.classes
    guessing = 1 - 1 / max(classes, 2)
    errors = np.linspace(0.02, guessing, 25)
    says = np.log((1 - errors) / errors * max(classes - 1, 1))

    def at(error: float, say: float) -> tuple[float, float]:
        return 34 + 260 * min(error / guessing, 1), 80 - 72 * min(say / says[0], 1)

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


def _pruning_path(run: Any, alpha: float) -> Markup:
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
