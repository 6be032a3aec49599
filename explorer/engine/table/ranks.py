"""The order of each column's values. It is the same in every node, so it is worked out once."""

import numpy as np

from explorer.engine.arrays import BATCH, Array, Bools, Floats, Ints
from explorer.engine.cached import cached_property


def rank(values: Floats) -> Array:
    """Number the distinct values from 1 up, along the last axis. A missing value is 0."""
    values = np.ascontiguousarray(values)
    if values.ndim > 1 and values.size and ((ones := values == 1) | (values == 0)).all():
        return np.add(ones & ~ones.all(axis=1, keepdims=True), 1, dtype=np.int32)  # one-hot
    order = values.argsort()
    if values.ndim > 1:
        order += np.arange(len(values))[:, None] * values.shape[1]
    ordered, rises = values.take(order), np.ones(values.shape, dtype=bool)
    np.not_equal(ordered[..., 1:], ordered[..., :-1], out=rises[..., 1:])
    ranks = np.empty(values.size, dtype=np.int32)
    ranks[order] = rises.cumsum(axis=-1, dtype=np.int32) * ~np.isnan(ordered)
    return ranks.reshape(values.shape)


class Ranks:
    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix

    @cached_property
    def table(self) -> Array:
        """Features × rows."""
        columns, step = self.matrix.T, max(BATCH // max(len(self.matrix), 1), 1)
        return np.concatenate([rank(columns[j : j + step]) for j in range(0, len(columns), step)])

    # In a sparse table most rows have a column's usual value. A few rows will tell which that is.

    @cached_property
    def _few(self) -> Ints:
        return np.arange(0, len(self.matrix), max(1, len(self.matrix) // 31))

    @cached_property
    def per_row(self) -> float:
        """Roughly how many unusual values a row has."""
        few = self.matrix.take(self._few, axis=0)
        return np.count_nonzero(_differs(few[1:], few[:-1])) / len(few) / 2

    @cached_property
    def usual_row(self) -> Ints:
        """A row with each column's median, which is its commonest value if one fills half of it."""
        return self._few[self.matrix[self._few].argsort(axis=0)[len(self._few) // 2]]

    @cached_property
    def unusual(self) -> Ints:
        """A column for each row: the features where it is unusual, filled up with one too high."""
        rows, width = self.matrix.shape
        differs = _differs(self.matrix, self.matrix[self.usual_row, np.arange(width)])
        row, feature = np.divmod(differs.ravel().nonzero()[0], width)
        place = np.arange(len(row)) - row.searchsorted(row)
        unusual = np.full((place.max(initial=0) + 1, rows), width)
        unusual[place, row] = feature
        return unusual


def _differs(a: Floats, b: Floats) -> Bools:
    return (a != b) & ~(np.isnan(a) & np.isnan(b))
