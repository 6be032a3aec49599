"""The working of each step: class bars, the sums with real numbers, and a small picture."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.steps.step import in_brief
from explorer.engine.wording import amount, apart, number, percent
from explorer.story import arithmetic
from explorer.story.arithmetic import Sum
from explorer.story.runs.run import Run
from explorer.story.text import shorten, shortened
from explorer.views import sketches, svg
from explorer.views.markup import swatch
from explorer.views.svg import tag

MOST_BARS = 4
LONGEST = 44  # letters in a bar's name


def working(run: Run, frame: int) -> Markup:
    if run.form.working:
        return run.form.working(run, frame)
    if step := run.step(frame):
        return Markup().join(_KINDS.get(step.kind, _told)(run, step))
    node = run.scene_at(0).node
    if node is None:
        return line("Press Step, and each step's numbers show here.", "muted")
    meaning = line(run.meaning, "muted")
    return Markup().join([meaning, *_one_node(run, node, f"All {run.noun}s")])


def line(text: Any, kind: str = "formula", *more: Any) -> Markup:
    return tag("p", text, *more, class_=kind)


def result(name: str, sum: Sum, kind: str | None = "accent") -> Markup:
    """Return a named sum. A result that wraps takes its sign with it."""
    said = tag("b", sum.result, class_=kind) if kind else sum.result
    return line(f"{name} = {sum.working} ", "formula", tag("span", "= ", said, class_="equals"))


def _impurity(run: Run, node: Node) -> Markup:
    measure = run.model.impurity
    return result(measure.symbol, arithmetic.impurity_sum(node, measure), None)


def _bars(run: Run, rows: Sequence[tuple[Any, Node]], total: float) -> Markup:
    """Return a line for each node: its name, a class bar as long as its share, and its counts."""
    lines, data = [], run.data
    impurities = apart(node.impurity for _, node in rows[:MOST_BARS])
    means = apart((node.value[0] for _, node in rows[:MOST_BARS]), 4)  # if not a model's own nodes
    for name, node in rows[:MOST_BARS]:
        bar = svg.bar(node, data, 0, 0, 100 * node.weight / (total or 1), 10)
        counts = amount(node.weight, run.noun)
        if data.classes is None:
            counts = f"mean {node.verdict(data) if node.values else means[node.value[0]]}"
        elif len(node.counts) <= 3:
            counts = " + ".join(map(number, node.counts.tolist()))
        symbol = run.model.impurity.symbol.replace("variance", "var")
        lines += [
            tag("span", name, title=None if isinstance(name, Markup) else name),
            tag("svg", bar, viewBox="0 0 100 10", preserveAspectRatio="none", aria_hidden="true"),
            tag("span", counts, class_="muted"),
            tag("span", f"{symbol} = {impurities[node.impurity]}"),
        ]
    if len(rows) > MOST_BARS:
        lines.append(tag("span", f"and {len(rows) - MOST_BARS} more", class_="muted"))
    return tag("div", *lines, class_="bars")


def _one_node(run: Run, node: Node, name: str) -> list[Markup]:
    if not node.weight:
        return [line("No training row is here.", "muted")]
    bars = _bars(run, [(name, node)], node.weight)
    return [bars, _impurity(run, node), sketches.coin(run, node, [])]


def _told(run: Run, step: Any) -> list[Markup]:
    """A kind of step that has no working of its own still has its sentence."""
    return [line(str(step))]


def _leaf(run: Run, step: Any) -> list[Markup]:
    return _one_node(run, step.node, run.called(step.node))


def _rest(run: Any, step: Any) -> list[Markup]:
    """Sum up a trunk: how many rows each level decided."""
    if step.node.weight or not run.levels:
        return _leaf(run, step)
    decided = {
        f"Level {level.level}": sum(node.weight for node in level.decided.values())
        for level in run.levels
    }
    heading = line(f"No training row is left over. The {run.noun}s decided at each level:", "muted")
    return [heading, shares(decided, run.undecided(0).weight)]


def sides(node: Node) -> list[tuple[str, Node]]:
    """Return the children by name. A long subject is left to the sentence, or it would be cut."""
    if (asked := node.question) is None:
        return []
    names = [in_brief(asked, branch) for branch in range(asked.branches)]
    if max(map(len, names)) > 18:
        names = [f"↳ {label}" for label in shortened(asked.labels, 36).values()]
    return list(zip(names, node.children, strict=True))


def _split(run: Run, step: Any) -> list[Markup]:
    return divided(run, step.node)


def divided(run: Run, node: Node) -> list[Markup]:
    """Return the working of a node's question, whoever chose it."""
    children = sides(node)
    return [
        _bars(run, [(f"Node {node.number}", node), *children], node.weight),
        _impurity(run, node),
        result("gain", arithmetic.gain_sum(node)),
        sketches.coin(run, node, node.children),
    ]


def _level(run: Any, step: Any) -> list[Markup]:
    cells = sorted(step.after.values(), key=lambda cell: -cell.weight)
    before, after = step.impurities
    named = [(f"Cell {answers(cell.number, step.level)}", cell) for cell in cells[:3]]
    symbol = step.measure.symbol
    return [
        _bars(run, named, cells[0].weight),
        result(f"mean {symbol}", arithmetic.mean_sum(cells, after), None),
        result("gain", arithmetic.difference(before, after, step.gain)),
        sketches.coin(run, step.before[0] if step.level == 1 else None, cells[:64]),
    ]


def answers(cell: int, depth: int) -> str:
    """Return a fern cell's answers as letters, the first question's first: "YNY"."""
    return "".join("NY"[cell >> level & 1] for level in range(depth))


def _claims(run: Run, step: Any) -> list[Markup]:
    per_weight = np.count_nonzero(run.weights[step.node.rows]) / step.node.weight
    parts = [_bars(run, [("Undecided", step.node)], step.node.weight)]
    for claim in step.claims[:3]:
        name = swatch(claim.label) + f"{claim.claimed.verdict(run.data)}'s claim"
        own, claimed = claim.claimed.counts[claim.label], claim.claimed.weight
        sum = arithmetic.sureness_sum(own * per_weight, claimed * per_weight, claim.question.score)
        parts.append(_bars(run, [(name, claim.claimed)], step.node.weight))
        parts.append(result("sureness", sum))
    parts.append(_bars(run, [("Still undecided", step.rest)], step.node.weight))
    parts.append(line("Sureness = (its own rows + 1) / (all that it claims + 2).", "muted"))
    return parts


def _prune(run: Any, step: Any) -> list[Markup]:
    parts = [_bars(run, [(f"Node {step.node.number}", step.node)], step.node.weight)]
    parts.append(line(f"{step.reason[0].upper()}{step.reason[1:]}."))
    if run.pruning_path:
        return [*parts, sketches.pruning_path(run.pruning_path, step.cut.limit, step.cut.cost)]
    return [*parts, sketches.coin(run, step.node, step.node.children)]


def _round(run: Run, step: Any) -> list[Markup]:
    if run.data.classes is None:
        before, after = (task.outcome[0][run.weights > 0] for task in (step.before, step.after))
        return [
            line("residual = target − prediction"),
            line(f"new prediction = old + {number(step.say)} × tree"),
            result("mean squared error", Sum("mean of residual²", number(step.error))),
            sketches.residuals(
                float(np.abs(run.steps[0].before.outcome[0]).max()) or 1, before, after
            ),
        ]
    root, classes = run.scene_at(run.frame(step.number)).node, len(run.data.classes)
    assert root is not None
    wrong = arithmetic.share_sum(step.error * root.weight, root.weight, number, 3)
    parts = [result("e = weight of the wrong rows / all weight", wrong)]
    if isfinite(step.say) and step.say:
        say = arithmetic.say_sum(step.error, classes, step.rate, step.say)
        growth = arithmetic.growth_sum(step.say)
        parts += [result("α", say), result("wrong rows grow by exp(α)", growth)]
    return [
        *parts,
        _bars(run, [("Weighted rows", root), *sides(root)], root.weight),
        sketches.say(classes, step.error, step.say),
    ]


def _member(run: Run, step: Any) -> list[Markup]:
    weights, data = step.sample.weights[0], run.data
    parts = [line(tag("b", f"Member {step.number}"), "", f" asks {amount(step.size, 'question')}.")]
    if run.noun == "draw":
        times = np.bincount(weights.clip(max=4), minlength=5)
        names = ["never: out of bag", "once", "twice", "3 times", "4 times or more"]
        left, n = arithmetic.share_sum(times[0], len(data)), len(data)
        chance = f"(1 − 1/{n})^{n} = {percent((1 - 1 / n) ** n)}"
        return [
            *parts,
            line("How many rows it drew how often:", "muted"),
            shares({n: int(c) for n, c in zip(names, times, strict=True)}, times.max()),
            line(f"A row is left out with chance {chance}. Here {left} were."),
        ]
    if weights.all() and np.ptp(own := weights / run.weights) > 1e-9:
        counts = np.bincount(np.digitize(own, [0.25, 0.5, 1, 2]), minlength=5).tolist()
        names = ["under ¼", "¼ to ½", "½ to 1", "1 to 2", "2 or more"]
        return [
            *parts,
            line("How many rows it gave each weight:", "muted"),
            shares(dict(zip(names, counts, strict=True)), max(counts)),
            line("Every row has some weight, so none is out of bag."),
        ]
    used = int(step.sample.columns[0].sum())
    seen = {
        "rows that it sees": int(np.count_nonzero(weights)),
        "out of bag": int((weights == 0).sum()),
    }
    features = line(f"It may ask about {used} of {amount(len(data.features), 'feature')}.", "muted")
    return [*parts, shares(seen, len(data)), features]


def shares(
    values: dict[str, Any],
    total: float,
    spell: Callable[[float, int], str] = number,
    chosen: str = "",
    among: Sequence[str] = (),
) -> Markup:
    """Return a labelled bar for each value. The labels may hold names from `among`."""
    lines, names = [], {name: shorten(name, LONGEST, among or values) for name in values}
    texts = apart(values.values(), 3, spell)
    for name, value in values.items():
        bar = tag("i", style=f"width:{100 * max(value, 0) / (total or 1):.0f}%")
        kind = "chosen" if name == chosen else None
        lines.append(tag("span", names[name], title=name, class_=kind))
        lines += [tag("span", bar, class_=kind), tag("span", texts[value], class_=kind)]
    return tag("div", *lines, class_="bars shares")


_KINDS: dict[str, Callable[[Any, Any], list[Markup]]] = {
    "split": _split,
    "leaf": _leaf,
    "rest": _rest,
    "prune": _prune,
    "level": _level,
    "claims": _claims,
    "round": _round,
    "member": _member,
}
