"""The chart in a question's card: its rows along what it asks about, with its cuts marked."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.question import Question
from explorer.engine.wording import apart
from explorer.export.cards import WIDE_BAR, Cards, divided
from explorer.export.labels import Block, Label, LabelGrid, Words, stack
from explorer.story.plane import spell

BINS, MOST_CUTS, TALLEST = 20, 7, 36
COLUMN = WIDE_BAR // BINS
SPREAD = "In a chart, the target goes up. Bars span the middle 80% of rows; lines are means."


def histogram(cards: Cards, question: Question) -> LabelGrid | None:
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
    if subject.data.classes is None:
        subject.footnotes[SPREAD] = None
        columns = list(_spreads(cards, bins, starts, outcome, weights))
    else:
        columns = list(_counts(cards, bins, outcome, weights))
    for start in starts[-2:0:-1]:
        columns.insert(start, Block(1, TALLEST, cards.theme.ink))
    width, names = WIDE_BAR + len(cuts), apart([low, high])
    if column is not None and (feature := subject.data.features[column]).categories:
        names = {end: spell(feature, end) for end in names}
    ends = [Words(names[end], cards.theme.muted, 8, line=24) for end in (low, high)]
    chart, floor = LabelGrid([columns], width=width), Block(width, 1, cards.theme.faint)
    return stack(chart, floor, _axis(cards, question, ends, starts, width))


def _axis(
    cards: Cards, question: Question, ends: list[Words], starts: Ints, width: int
) -> LabelGrid:
    """Return the two ends' values and, where it has room under a single cut, the cut's."""
    spare = width - ends[0].width - ends[1].width
    if len(starts) == 3 and (said := re.match(r"[<≤] (\S+)", question.labels[0])):
        cut = Words(said[1], size=8, bold=True)
        before = starts[1] * COLUMN - cut.width / 2 - ends[0].width
        if min(before, after := spare - before - cut.width) >= 3:
            return LabelGrid([[ends[0], Block(before, 1), cut, Block(after, 1), ends[1]]])
    return LabelGrid([[ends[0], Block(8, 1), ends[1]]], "lcr", width=width)


def _binned(values: Floats, edges: Floats) -> tuple[Ints, Ints]:
    """Return each value's bin, and the first bin after each edge: no bar straddles a cut."""
    piece = np.searchsorted(edges[1:-1], values, side="right")
    size = np.abs(edges).max()  # so that neither 5e-324 nor 1e308 is out of range
    starts = np.cumsum([0, *divided(BINS, np.diff(edges / size).tolist())])
    bins = np.interp(values / size, edges / size, starts).clip(0, BINS).astype(int)
    return bins.clip(starts[piece], starts[piece + 1] - 1), starts


def _counts(cards: Cards, bins: Ints, outcome: Array, weights: Floats) -> Iterator[Label]:
    """Yield each bin's rows, stacked by class."""
    totals = np.bincount(bins, weights, BINS)
    for i, height in enumerate(np.ceil(totals / totals.max() * (TALLEST - 2)).astype(int).tolist()):
        counts = np.bincount(outcome[bins == i], weights[bins == i])
        parts = cards.stacked(height, counts) if height else []
        yield _column([(TALLEST - height, ""), *parts[::-1]])


def _spreads(
    cards: Cards, bins: Ints, starts: Ints, outcome: Array, weights: Floats
) -> Iterator[Label]:
    """Yield how far each bin's targets spread, behind the mean on its side of the cut."""
    level = np.interp(outcome, cards.span, (TALLEST - 1, 0))  # counted from the top
    for first, last in pairwise(starts):
        side = (first <= bins) & (bins < last)
        for i in range(first, last):
            points = [""] * TALLEST
            if (own := bins == i).any():
                top, bottom = np.rint(np.quantile(level[own], [0.1, 0.9])).astype(int)
                mean = np.average(outcome[own], weights=weights[own], keepdims=True)
                points[top : bottom + 1] = [cards.colour(mean)] * (bottom + 1 - top)
            if side.any():
                points[round(np.average(level[side], weights=weights[side]))] = cards.theme.ink
            yield _column([(len([*run]), colour) for colour, run in groupby(points)])


def _column(blocks: list[tuple[int, str]]) -> Label:
    return stack(*(Block(COLUMN, size, colour) for size, colour in blocks if size))
