"""The chart in a question's card: its rows along what it asks about, with its cuts marked."""

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.question import Question
from explorer.engine.wording import number
from explorer.export.cards import WIDE_BAR, Cards, divided, stacked
from explorer.export.look import block, cell, rigid, table, text

BINS, MOST_CUTS, TALLEST = 20, 7, 30


def histogram(cards: Cards, question: Question) -> str:
    """Return the chart; "" if none is wanted, or the question has no axis to draw it along."""
    subject, rows, column = cards.subject, question.rows, question.column
    if subject.streaming or not (cards.histograms and len(question.breaks) <= MOST_CUTS):
        return ""
    values = question.seen if column is None else subject.data.matrix[rows, column]
    weights = subject.model.weights_[rows]
    shown = (weights > 0) & ~np.isnan(values)
    values, weights, outcome = values[shown], weights[shown], cards.outcome[rows[shown]]
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    if not (cuts := [cut for cut in question.breaks if low < cut <= high]):
        return ""
    bins, starts = _binned(values, [low, *cuts, high])
    totals = np.bincount(bins, weights, BINS)
    heights = np.ceil(totals / totals.max() * (TALLEST - 2)).astype(int).tolist()
    columns = [
        _column(cards, h, outcome[bins == i], weights[bins == i]) for i, h in enumerate(heights)
    ]
    for start in starts[-2:0:-1]:
        columns.insert(start, block(1, TALLEST, cards.theme.ink))
    width = WIDE_BAR + len(cuts)
    chart, floor = rigid(width, TALLEST, columns), [block(width, 1, cards.theme.faint)]
    return rigid(width, TALLEST + 14, chart, floor, _ends(cards, low, high))


def _binned(values: Floats, edges: list[float]) -> tuple[Ints, Ints]:
    """Return each value's bin, and the first bin after each edge: no bar straddles a cut."""
    starts = np.append(0, divided(BINS, np.diff(edges)).cumsum())
    piece = np.searchsorted(edges[1:-1], values, side="right")
    bins = np.interp(values, edges, starts).astype(int)
    return bins.clip(starts[piece], starts[piece + 1] - 1), starts


def _column(cards: Cards, height: int, outcome: Array, weights: Floats) -> str:
    width = WIDE_BAR // BINS
    if not height:
        return block(width, TALLEST)
    if cards.subject.data.classes is None:
        parts = [(height, cards.colour(np.average(outcome, weights=weights, keepdims=True)))]
    else:
        parts = stacked(height, np.bincount(outcome, weights))
    stack = [(TALLEST - height, ""), *parts[::-1]]
    return cell(table(*([block(width, size, colour)] for size, colour in stack if size)))


def _ends(cards: Cards, low: float, high: float) -> str:
    digits = next((d for d in range(3, 8) if number(low, d) != number(high, d)), 8)
    left, right = (text(number(end, digits), cards.theme.muted, 7) for end in (low, high))
    return table([cell(left, align="left"), cell(right, align="right")])
