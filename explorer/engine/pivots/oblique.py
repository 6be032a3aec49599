"""Slanted cuts (after Bosch, Zisserman and Muñoz, 2007)."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.errors import InputError
from explorer.engine.pivots.pivot import Chance
from explorer.engine.pivots.scaled import Linear
from explorer.engine.table.dataset import Dataset


def _is_list(value: object) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str) and len(value) > 0


@dataclass(repr=False, eq=False)
class Oblique(Linear):
    """Draw two groups of features, and add them up with random weights.

    `groups` lists features that belong together, such as the bins of one histogram. By default
    each numeric feature is a group of its own.
    """

    groups: Sequence[Sequence[str | int]] | None = None

    def check(self) -> None:
        if self.groups is not None and (
            not _is_list(self.groups) or not all(map(_is_list, self.groups))
        ):
            raise InputError('groups must be lists of features, such as [["a", "b"], ["c"]].')

    def effort(self, data: Dataset) -> tuple[int, float]:
        return self.draws, 2

    def learn(self, data: Dataset) -> None:
        super().learn(data)
        groups = [[j] for j in data.numeric.nonzero()[0].tolist()]
        if self.groups is not None:
            groups = [[data.column(feature) for feature in group] for group in self.groups]
        if categories := [j for group in groups for j in group if not data.numeric[j]]:
            raise InputError(f"{data.names[categories[0]]!r} is a category, and cannot be summed.")
        width = max(map(len, groups))
        self.table = np.array([group + [-1] * (width - len(group)) for group in groups])

    def draw(self, nodes: Chance) -> Array:
        usable = nodes.columns[:, self.table] & (self.table >= 0) & (self.per_sd[self.table] > 0)
        lots = nodes.uniform(size=len(self.table)) + ~usable.any(axis=2)
        pair = np.argsort(lots, axis=1)[:, :2]
        columns = self.table[pair].reshape(len(pair), -1).clip(0)
        used = usable[np.arange(len(pair))[:, None], pair].reshape(len(pair), -1)
        return self._parameters(columns, nodes.uniform(-1, 1, columns.shape[1]) * used)

    def ranges(self, parameters: Array) -> Floats:
        columns, weights = np.hsplit(parameters, 2)
        return np.hstack([0 * columns, 2 * self.per_sd[columns.astype(int)] * (weights != 0)])
