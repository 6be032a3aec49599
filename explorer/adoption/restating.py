"""A library's cuts as our questions, about the user's own columns, units and categories."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.adoption.pipelines import NEW, Strand
from explorer.adoption.plan import Cuts, Part, Plan
from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.outlines import Outline
from explorer.engine.batch.questions import Questions, Routes
from explorer.engine.table.columns import LARGEST, Feature
from explorer.engine.table.reading import is_missing

ALL_NAMED = 12  # of more categories, a question names only those that missing values do not join
BEYOND = 10 * LARGEST  # a threshold that no value reaches


@dataclass
class Columns:
    """How each column that the library's model reads comes from one of `features`."""

    plan: Plan
    strands: list[Strand]
    features: list[Feature]

    def seen(self, k: int, values: Array) -> Floats:
        """Return what the model sees in its column k, given the user's values."""
        values = self.strands[k](values)
        if labels := self.plan.categories.get(k):
            code = {label: float(i) for i, label in enumerate(labels) if not is_missing(label)}
            values = np.array([code.get(value, np.nan) for value in values.tolist()])
        elif values.dtype == object:  # a new number among codes is in no set
            values = np.where(values == NEW, BEYOND, values)
        values = values.astype(float)
        return np.where(values == self.plan.absent.get(k, np.nan), np.nan, values)

    def of_categories(self, k: int) -> Floats:
        """Return what it sees of each category, then of a new one, and then of a missing value."""
        feature = self.features[self.strands[k].column]
        known = (feature.categories or ())[: -1 if feature.open_ended else None]
        return self.seen(k, np.fromiter([*known, NEW, np.nan], dtype=object))


def restated(columns: Columns, parts: Sequence[Part]) -> tuple[Questions, list[Outline]]:
    """Return the parts' questions, end to end, and outlines whose sides agree with those."""
    ends = np.cumsum([len(part.cuts.column) for part in parts])
    column, threshold, missing = (
        np.concatenate([getattr(part.cuts, name) for part in parts])
        for name in ("column", "threshold", "missing")
    )
    sets = {
        end - len(part.cuts.column) + i: codes
        for part, end in zip(parts, ends, strict=True)
        for i, codes in part.cuts.sets.items()
    }
    cuts = Cuts(column, threshold, missing, sets)
    source = np.array([strand.column for strand in columns.strands]).take(column)
    questions = Questions.cuts(source[:, None], np.zeros(len(column)), threshold, missing)
    places, routed = [], []
    for k, strand in enumerate(columns.strands):
        categories = columns.features[strand.column].categories
        if (strand.steps or categories is not None) and len(at := (column == k).nonzero()[0]):
            if categories is None:
                missing[at] = _sides(columns.seen(k, np.array([np.nan])), cuts, at)[:, 0]
                threshold[at] = _scaled_back(strand, threshold[at])
            else:
                places.append(at)
                routed.append(_routed(columns, k, cuts, at))

    # "Is it missing?" has one spelling here: −∞, with missing values on the left.
    swapped = (threshold > LARGEST) & (missing == 1)
    if places:
        swapped[np.concatenate(places)] = False
    np.clip(threshold, -BEYOND, BEYOND, out=threshold)
    threshold[swapped | (threshold < -LARGEST) & (missing == 0)], missing[swapped] = -np.inf, 0
    if places:
        questions = questions.replaced(np.concatenate(places), Questions.join(routed))
    return questions, list(map(_mirrored, parts, np.split(swapped, ends[:-1])))


def _sides(seen: Floats, cuts: Cuts, at: Ints) -> Ints:
    """Return the branch of each value under each of some cuts: cuts × values."""
    right = seen >= cuts.threshold[at, None]
    for row, i in enumerate(at.tolist() if cuts.sets else []):
        if i in cuts.sets:
            right[row] = np.isin(seen, cuts.sets[i])
    return np.where(np.isnan(seen), cuts.missing[at, None], right)


def _routed(columns: Columns, k: int, cuts: Cuts, at: Ints) -> Questions:
    """Return some cuts of one column as questions about the categories that it comes from."""
    column = columns.strands[k].column
    count = len(columns.features[column].categories or ())
    own = at if k in columns.plan.categories else 0 * at  # or else many cuts are the same
    alike = np.column_stack([cuts.threshold[at], cuts.missing[at], own])
    _, first, which = np.unique(alike, axis=0, return_index=True, return_inverse=True)
    sides = _sides(columns.of_categories(k), cuts, at[first])
    sides, missing = sides[:, :count], sides[:, -1]
    named = (sides != missing[:, None]) | (count <= ALL_NAMED)
    parameters, nothing = np.full((len(first), 1), column), np.zeros(len(first))
    questions = Questions.cuts(parameters, nothing, nothing + np.nan, missing)
    questions.routes = Routes(named.sum(axis=1), named.nonzero()[1], sides[named])
    return questions.take(which.ravel())


def _scaled_back(convert: Callable[[Floats], Floats], thresholds: Floats) -> Floats:
    """Return the least x that a rising function takes to each threshold or above.

    Undoing the arithmetic would be off by a rounding. Bisection over the floats themselves, whose
    bits count up in order, is exact after 64 halvings.
    """

    def number(place: Ints) -> Floats:
        return np.copysign(np.abs(place).view(float), place)

    thresholds, which = np.unique(thresholds, return_inverse=True)
    high = np.full(len(thresholds), BEYOND).view(np.int64)
    low = -high
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        reaches = convert(number(middle)) >= thresholds
        low, high = np.where(reaches, low, middle), np.where(reaches, middle, high)
    return number(high).take(which)


def _mirrored(part: Part, swapped: Bools) -> Outline:
    outline = part.outline
    if not swapped.any():
        return outline
    if part.fern:
        cell = np.arange(len(outline.value)) ^ int(swapped @ 2 ** np.arange(len(swapped)))
        return replace(outline, value=outline.value[cell], counts=outline.counts[cell])
    children, nodes = outline.children.copy(), (outline.children[:, 0] >= 0).nonzero()[0][swapped]
    children[nodes] = children[nodes, ::-1]
    return replace(outline, children=children)
