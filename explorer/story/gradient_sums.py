"""Gradient boosting's sums, written out for a student to check by hand."""

from collections.abc import Sequence
from math import exp, log

import numpy as np

from explorer.engine.arrays import Floats, first_largest
from explorer.engine.batch.losses import predictions
from explorer.engine.node import Node
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import number, percent
from explorer.story.arithmetic import FIRST_TERMS, MOST_TERMS, Sum, share_sum, worked


def sums_of(node: Node) -> tuple[float, float]:
    return node.sums or (0.0, 0.0)


def leaf_sum(node: Node, l2: float) -> Sum:
    """Return "-1.29 / (0.735 + 1) = -0.741"."""
    G, H = sums_of(node)
    return worked("{} / ({} + {})", lambda minus_G, H, l2: minus_G / (H + l2), -G, H, l2)


def _worth(l2: float, *pairs: float) -> float:
    return sum(G * G / (H + l2) for G, H in zip(pairs[::2], pairs[1::2], strict=True))


def _terms(nodes: Sequence[Node]) -> list[str]:
    """Return a template for each node's G² / (H + λ). Operand 0 is λ, and then come the pairs."""
    squares = ("({%d})²" if sums_of(node)[0] < 0 else "{%d}²" for node in nodes)
    return [f"{G % (2 * i + 1)} / ({{{2 * i + 2}}} + {{0}})" for i, G in enumerate(squares)]


def _added(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= MOST_TERMS else [*terms[:FIRST_TERMS], "…"])


def gain_sum(before: Node, after: Sequence[Node], l2: float) -> Sum:
    """Return half of Σ G² / (H + λ) over the children, less the same for their parent."""
    *children, parent = _terms([*after, before])
    return worked(
        f"({_added(children)} − {parent}) / 2",
        lambda l2, *pairs: (_worth(l2, *pairs[:-2]) - _worth(l2, *pairs[-2:])) / 2,
        l2,
        *(value for node in [*after, before] for value in sums_of(node)),
    )


def worth_sum(cells: Sequence[Node], l2: float) -> Sum:
    """Return Σ G² / (H + λ) over a fern's cells."""
    return worked(_added(_terms(cells)), _worth, l2, *(v for c in cells for v in sums_of(c)))


def level_sum(before: Sequence[Node], after: Sequence[Node], l2: float) -> Sum:
    worths = (_worth(l2, *(v for c in cells for v in sums_of(c))) for cells in (after, before))
    return worked("({} − {}) / 2", lambda after, before: (after - before) / 2, *worths)


def start_sum(own: float, others: float) -> Sum:
    return worked("ln({} / {})", lambda a, b: log(a / b), own, others)


def added_sum(rate: float, leaf: float) -> Sum:
    return worked("{} × {}" if leaf >= 0 else "{} × ({})", lambda a, b: a * b, rate, leaf)


def score_sum(start: float, rate: float, leaves: Floats) -> tuple[str, Sum]:
    """Return the start plus a share of each round's leaf, after the same in words."""
    said, words = leaves.tolist(), "its leaves"
    if len(said) > FIRST_TERMS:
        said, words = [sum(said[:-1]), said[-1]], "earlier leaves + the latest"
    inner = " + ".join(f"{{{i + 2}}}" for i in range(len(said)))
    template = f"{{0}} + {inner}" if rate == 1 else f"{{0}} + {{1}} × ({inner})"
    total = worked(template, lambda s, rate, *c: s + rate * sum(c), start, rate, *said, digits=4)
    return f"start + {words}" if rate == 1 else f"start + rate × ({words})", total


def reasons(start: Floats, rate: float, leaves: Floats, data: Dataset) -> list[str]:
    """Return how one row's leaves, rounds × scores, come to its number or its probability."""
    scores, lines, line, name = start + rate * leaves.sum(axis=0), [], 0, "prediction"
    if data.classes is not None:
        p = predictions(scores, len(data.classes))
        best = int(first_largest(p))
        lines.append(f"p({data.classes[best]}) = {_probability(scores, best, p[best])}")
        line = best * (len(scores) > 1)
        name = f"score of {data.classes[best if len(scores) > 1 else -1]}"
    if not len(leaves):
        return [*lines, f"No round counts, so the {name} is the start, {number(start[line], 4)}."]
    words, total = score_sum(start[line], rate, leaves[:, line])
    return [*lines, f"The {name} is {words}: {total}"]


def _probability(scores: Floats, best: int, p: float) -> Sum:
    """Return the softmax, in a form that cannot overflow. Two classes share one score."""
    rivals = np.delete(scores, best).tolist() if len(scores) > 1 else []
    if len(rivals) >= MOST_TERMS:
        return share_sum(1, 1 / p)
    terms = "".join(f" + exp({{{i + 1}}} − {{0}})" for i in range(len(rivals)))
    values = [scores[best], *rivals] if rivals else [0, -abs(scores[0])]
    return worked(
        f"1 / (1{terms or ' + exp({1})'})",
        lambda own, *others: 1 / (1 + sum(exp(other - own) for other in others)),
        *values,
        spell=percent,
        digits=1,
    )
