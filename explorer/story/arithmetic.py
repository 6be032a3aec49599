"""A step's sums, written out with its own numbers, for a student to check by hand."""

from collections.abc import Callable, Sequence
from math import exp, log, log2
from typing import NamedTuple

from explorer.engine.measures import Measure
from explorer.engine.node import Node
from explorer.engine.wording import number, operands, percent

MOST_TERMS, FIRST_TERMS = 6, 3  # a longer sum than the one is cut short to the other
LONG = 9  # letters in an operand that only a result halfway between two roundings needs

Spell = Callable[[float, int], str]  # `number`, or `percent` with its decimal places


class Sum(NamedTuple):
    working: str
    result: str

    def __str__(self) -> str:
        return f"{self.working} = {self.result}"


def worked(
    template: str,
    formula: Callable[..., float],
    *values: float,
    result: float | None = None,
    spell: Spell = number,
    digits: int = 3,
) -> Sum:
    """Fill in a template with operands that give the printed result: the engine's, if given."""
    exact = formula(*values) if result is None else result

    def attempt(digits: int) -> tuple[list[str], str]:
        texts = operands(formula, *values, result=exact, spell=lambda x: spell(x, digits))
        return texts, spell(exact, digits)

    texts, text = attempt(digits)
    if max(map(len, texts)) > LONG and max(map(len, (finer := attempt(digits + 1))[0])) <= LONG:
        texts, text = finer
    return Sum(template.format(*texts).replace("+ -", "− ").replace("− -", "+ "), text)


def _joined(term: str, count: int, sign: str, first: int = 1, each: int = 1) -> str:
    """Repeat a template, in which `a` and `b` stand for the places of a term's own operands."""
    shown = count if count <= MOST_TERMS else FIRST_TERMS
    places = [first + each * i for i in range(shown)]
    terms = [term.replace("{a}", f"{{{i}}}").replace("{b}", f"{{{i + 1}}}") for i in places]
    return f" {sign} ".join(terms + ["…"] * (shown < count))


def impurity_sum(node: Node, measure: Measure) -> Sum:
    """Return "−9/14·log₂(9/14) − 5/14·log₂(5/14) = 0.94"."""
    counts = [count for count in node.counts.tolist() if count]
    formula: Callable[..., float]
    if measure.symbol == "H":
        template = "−" + _joined("{a}/{0}·log₂({a}/{0})", len(counts), "−")
        formula = lambda n, *cs: -sum(c / n * log2(c / n) for c in cs)  # noqa: E731
    elif measure.symbol == "Gini":
        template = "1 − " + _joined("({a}/{0})²", len(counts), "−")
        formula = lambda n, *cs: 1 - sum((c / n) ** 2 for c in cs)  # noqa: E731
    else:
        # The mean is shown to a hundredth of the rows' spread, or else it would not give theirs.
        mean, spread = node.value[0], node.impurity**0.5
        texts = (number(abs(mean), digits) for digits in range(4, 18))
        slack = max(spread / 100, 1e-9 * abs(mean))
        text = next(t for t in texts if abs(float(t) - abs(mean)) <= slack)
        return Sum(f"mean of (target {'−+'[int(mean < 0)]} {text})²", number(node.impurity))
    return worked(template, formula, node.weight, *counts, result=node.impurity)


def _mean(total: float, *pairs: float) -> float:
    return sum(n / total * h for n, h in zip(pairs[::2], pairs[1::2], strict=True))


def _shares(parts: Sequence[Node]) -> list[float]:
    pairs = (value for part in parts for value in (part.weight, part.impurity))
    return [sum(part.weight for part in parts), *pairs]


def mean_sum(parts: Sequence[Node], mean: float) -> Sum:
    """Return the parts' weighted mean impurity: "5/14 × 0.971 + 9/14 × 0.764 = 0.838"."""
    template = _joined("{a}/{0} × {b}", len(parts), "+", each=2)
    return worked(template, _mean, *_shares(parts), result=mean)


def gain_sum(node: Node) -> Sum:
    after = _joined("{a}/{1} × {b}", len(node.children), "+", first=2, each=2)
    values = node.impurity, *_shares(node.children)
    return worked(
        f"{{0}} − ({after})", lambda h, *rest: h - _mean(*rest), *values, result=node.gain
    )


def difference(before: float, after: float, result: float) -> Sum:
    return worked("{} − {}", lambda a, b: a - b, before, after, result=result)


def share_sum(part: float, whole: float, spell: Spell = percent, digits: int = 1) -> Sum:
    return worked("{}/{}", lambda a, b: a / b, part, whole, spell=spell, digits=digits)


def total_sum(terms: Sequence[float]) -> Sum:
    """Return "1.32 + 0.847 = 2.17"."""
    return worked(" + ".join(["{}"] * len(terms)), lambda *a: sum(a), *terms)


def among_sum(terms: Sequence[float]) -> Sum:
    """Return the first term's share of them all: "2.17 / (2.17 + 0.5) = 81.3%"."""
    template = f"{{0}} / ({_joined('{a}', len(terms), '+', first=0)})"
    return worked(template, lambda *a: a[0] / sum(a), *terms, spell=percent, digits=1)


def sureness_sum(own: float, claimed: float, sureness: float) -> Sum:
    """Return Laplace's "(63 + 1) / (63 + 2) = 0.985"."""
    template = "({} + 1) / ({} + 2)"
    return worked(template, lambda c, n: (c + 1) / (n + 2), own, claimed, result=sureness)


def smoothed_sum(own: float, rows: float, classes: int, usual: float, share: float) -> Sum:
    """Return a cell's share of a class, with an imaginary row for each class, `usual` being its."""
    return worked(
        f"({{}} + {classes} × {{}}) / ({{}} + {classes})",
        lambda c, p, n: (c + classes * p) / (n + classes),
        *(own, usual, rows),
        result=share,
        spell=percent,
        digits=1,
    )


def say_sum(error: float, classes: int, rate: float, say: float) -> Sum:
    """Return SAMME's "ln((1 − 0.2) / 0.2) + ln(3 − 1) = 2.08", shrunk by `rate`."""
    template = "ln((1 − {0}) / {0})" + f" + ln({classes} − 1)" * (classes > 2)
    return worked(
        template if rate == 1 else f"{{1}} × ({template})",
        lambda e, rate: rate * (log((1 - e) / e) + log(max(classes - 1, 1))),
        *(error, rate),
        result=say,
    )


def growth_sum(say: float) -> Sum:
    return worked("exp({})", exp, say)


def against(own: float, best: float) -> tuple[str, str, str]:
    """Return a score, a higher one and the first's share of it, which is never "100%"."""
    share = own / best
    places = next((n for n in range(1, 9) if percent(share, n) != "100%"), 1)
    sum = share_sum(own, best, percent, places)
    return (*sum.working.split("/"), sum.result)  # type: ignore[return-value]
