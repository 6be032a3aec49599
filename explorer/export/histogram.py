"""The chart in a question's card: its rows along what it asks about, with its cuts marked."""

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.question import Question
from explorer.engine.wording import apart
from explorer.export.cards import WIDE_BAR, Cards, divided
from explorer.export.labels import Block, Grid, Label, Words, stack
from explorer.story.plane import spell

BINS, MOST_CUTS, TALLEST = 20, 7, 30


def histogram(cards: Cards, question: Question) -> Grid | None:
    """Return the chart, if one is wanted and the question has an axis to draw it along."""
    if not (cards.histograms and len(question.breaks) <= MOST_CUTS):
        return None
    subject, rows, column = cards.subject, question.rows, question.column
    values = question.seen if column is None else subject.data.matrix[rows, column]
    weights = subject.model.weights_[rows]
    shown = (weights > 0) & ~np.isnan(values)
    values, weights, outcome = values[shown], weights[shown], cards.outcome[rows[shown]]
    low, high = float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))
    if not (cuts := [cut for cut in question.breaks if low < cut <= high]):
        return None
    bins, starts = _binned(values, np.array([low, *cuts, high]))
    totals = np.bincount(bins, weights, BINS)
    heights = np.ceil(totals / totals.max() * (TALLEST - 2)).astype(int).tolist()
    columns = [
        _column(cards, h, outcome[bins == i], weights[bins == i]) for i, h in enumerate(heights)
    ]
    for start in starts[-2:0:-1]:
        columns.insert(start, Block(1, TALLEST, cards.theme.ink))
    width, names = WIDE_BAR + len(cuts), apart([low, high])
    if column is not None and (feature := subject.data.features[column]).categories:
        names = {end: spell(feature, end) for end in names}
    ends = [Words(names[end], cards.theme.muted, 8, line=24) for end in (low, high)]
    chart, floor = Grid([columns], width=width), Block(width, 1, cards.theme.faint)
    return stack(chart, floor, Grid([[ends[0], Block(8, 1), ends[1]]], "lcr", width=width))


def _binned(values: Floats, edges: Floats) -> tuple[Ints, Ints]:
    """Return each value's bin, and the first bin after each edge: no bar straddles a cut."""
    piece = np.searchsorted(edges[1:-1], values, side="right")
    size = np.abs(edges).max()  # so that neither 5e-324 nor 1e308 is out of range
    starts = np.append(0, divided(BINS, np.diff(edges / size)).cumsum())
    bins = np.interp(values / size, edges / size, starts).clip(0, BINS).astype(int)
    return bins.clip(starts[piece], starts[piece + 1] - 1), starts


def _column(cards: Cards, height: int, outcome: Array, weights: Floats) -> Label:
    width = WIDE_BAR // BINS
    if not height:
        return Block(width, TALLEST)
    if cards.subject.data.classes is None:
        parts = [(height, cards.colour(np.average(outcome, weights=weights, keepdims=True)))]
    else:
        parts = cards.stacked(height, np.bincount(outcome, weights))
    blocks = [(TALLEST - height, ""), *parts[::-1]]
    return stack(*(Block(width, size, colour) for size, colour in blocks if size))
