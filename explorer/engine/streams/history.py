"""The bell curves of some leaves, as they stand after each row that arrives.

A row changes only the curves of its own class. So the rows are lined up by leaf and class, each
line behind one *opening* item that holds the sums so far, and a running sum gives every state that
a curve goes through. Checks and naive Bayes both look their states up here. The additions are those
that one row at a time would make, so not even the rounding depends on how a stream is cut.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.engine.arrays import Floats, Ints, one_hot
from explorer.engine.batch.runs import Runs
from explorer.engine.streams.legs import Legs, accumulate, before, running
from explorer.engine.streams.rows import Arrivals


@dataclass(eq=False, repr=False)
class History:
    lines: Runs  # the items of each leaf and class
    row: Ints  # each item's; an opening item has its leaf's first
    x: Floats  # features × items; NaN in an opening item
    origin: Floats  # features × lines: the first value. Measuring from it keeps the squares small
    sums: Floats  # features × (w, w·d, w·d²) × items, where d = x − origin

    @classmethod
    def of(cls, rows: Arrivals, values: Floats, sums: Floats, origin: Floats) -> Self:
        """Add `values`, features × rows, to the leaves' pages of sums and origins."""
        leaves, features, classes = origin.shape
        counted = rows.weight.nonzero()[0]
        line = (rows.runs.owner * classes + rows.y).take(counted)
        line = np.concatenate([np.arange(leaves * classes), line])
        order = line.astype(np.min_scalar_type(leaves * classes)).argsort(kind="stable")
        lines = Runs(np.bincount(line))
        row = np.concatenate([rows.runs.starts.repeat(classes), counted]).take(order)
        opening = sums.transpose(1, 2, 0, 3).reshape(features, 3, -1)
        origin = origin.transpose(1, 0, 2).reshape(features, -1)

        x, w = values.take(row, axis=1), rows.weight.take(row)[None]
        gaps = np.isnan(x)
        w = w * ~gaps if (gappy := gaps.any()) else w
        w[:, lines.starts], x[:, lines.starts] = 0, np.nan
        if (fresh := (opening[:, 0] == 0) & (lines.sizes > 1)).any():
            origin = np.where(fresh, _first_values(x, w, lines), origin)
        d = x - origin.repeat(lines.sizes, axis=1)
        if gappy:
            d[gaps] = 0

        sums = np.empty((features, 3, len(row)))
        sums[:, 0] = running(lines, opening[:, 0], w)
        np.multiply(w, d, out=sums[:, 1])
        np.multiply(sums[:, 1], d, out=sums[:, 2])
        sums[..., lines.starts] = opening
        accumulate(lines, sums[:, 1:].T)
        return cls(lines, row, x, origin, sums)

    def found_by(self, rows: Arrivals) -> Ints:
        """Return the item that each row finds latest in its leaf's lines: classes × rows."""
        openings = self.lines.starts.reshape(len(rows.pages), -1).T
        return before(rows.runs, openings, one_hot(rows.y, rows.weight > 0, len(openings)) * 1)

    def by_leg(self, legs: Legs) -> tuple[Ints, Ints, Runs]:
        """Cut the lines where legs end. Return each piece's leg and class, and the pieces."""
        classes = len(self.lines) // len(legs.of_leaf)
        leg = legs.rows.owner.take(self.row)
        pieces = Runs.of_equal(leg * classes + self.lines.owner)
        return leg.take(pieces.starts), self.lines.owner.take(pieces.starts) % classes, pieces


def _first_values(x: Floats, w: Floats, lines: Runs) -> Floats:
    """Return each line's first value that counts, or 0."""
    items = x.shape[1]
    first = lines.each(np.minimum, np.where(w > 0, np.arange(items), items))
    values = x[np.arange(len(x))[:, None], first % items]
    return np.where(first < items, values, 0)
