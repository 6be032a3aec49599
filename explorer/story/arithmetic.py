"""A step's sums, written out with its own numbers, for a student to check by hand."""

from collections.abc import Sequence

from explorer.engine.measures import Measure
from explorer.engine.node import Node
from explorer.engine.wording import number

TERMS = 3  # of a long sum, so many are written out


def fraction(part: float, whole: float) -> str:
    return f"{number(part)}/{number(whole)}"


def _joined(terms: Sequence[str], sign: str) -> str:
    return f" {sign} ".join([*terms[:TERMS], *["…"] * (len(terms) > TERMS)])


def impurity_sum(node: Node, measure: Measure) -> str:
    """Return "H = −9/14·log₂(9/14) − 5/14·log₂(5/14) = 0.94"."""
    shares = [fraction(count, node.weight) for count in node.counts.tolist() if count]
    if measure.symbol == "H":
        working = "−" + _joined([f"{q}·log₂({q})" for q in shares], "−")
    elif measure.symbol == "Gini":
        working = "1 − " + _joined([f"({q})²" for q in shares], "−")
    else:
        mean = node.value[0]
        working = f"mean of (target {'−+'[int(mean < 0)]} {number(abs(mean), 4)})²"
    return f"{measure.symbol} = {working} = {number(node.impurity)}"


def mean_sum(parts: Sequence[Node]) -> str:
    """Return the terms of the parts' weighted mean impurity: "5/14 × 0.971 + 9/14 × 0.764"."""
    total = sum(part.weight for part in parts)
    terms = [f"{fraction(p.weight, total)} × {number(p.impurity)}" for p in parts[: TERMS + 1]]
    return _joined(terms, "+")


def gain_sum(before: float, parts: Sequence[Node]) -> str:
    return f"{number(before)} − ({mean_sum(parts)})"


def sureness_sum(claimed: Node, label: int, per_weight: float) -> str:
    """Return Laplace's "(63 + 1) / (63 + 2)", the weights being scaled to a mean of 1."""
    own, everyone = claimed.counts[label] * per_weight, claimed.weight * per_weight
    return f"({number(own)} + 1) / ({number(everyone)} + 2)"


def say_sum(error: float, classes: int) -> str:
    """Return SAMME's "ln((1 − 0.2) / 0.2) + ln(3 − 1)"."""
    return f"ln((1 − {number(error)}) / {number(error)})" + f" + ln({classes} − 1)" * (classes > 2)
