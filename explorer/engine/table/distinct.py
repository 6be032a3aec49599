"""A column's different cells. Each is read once, however often it comes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.cached import cached_property


@dataclass(frozen=True, eq=False)
class Distinct:
    places: dict[Any, int]  # the different cells, numbered as they first come
    which: Ints  # which of them each row holds

    @staticmethod
    def of(cells: list[Any]) -> "Distinct":
        places: defaultdict[Any, int] = defaultdict(count().__next__)
        which = np.fromiter(map(places.__getitem__, cells), int, len(cells))
        places.default_factory = None
        return Distinct(places, which)

    def respelt(self, spellings: Iterable[Any]) -> "Distinct":
        """Return the column with each different cell replaced. Some may become one."""
        if (cells := list(spellings)) == list(self.places):
            return self
        merged = Distinct.of(cells)
        return Distinct(merged.places, merged.which[self.which])

    def by_row(self, numbers: Iterable[float]) -> Floats:
        """Return each row's number, given one for each different cell."""
        return np.fromiter(numbers, float, len(self.places))[self.which]

    def codes(self, labels: Sequence[Any]) -> Floats:
        """Return each row's place among some of the cells; NaN if it holds another."""
        codes = np.full(len(self.places), np.nan)
        codes[np.fromiter(map(self.places.__getitem__, labels), int)] = np.arange(len(labels))
        return codes[self.which]

    def rows(self, cell: Any) -> int:
        """How many rows hold a cell."""
        return self._counts[self.places[cell]]

    @cached_property
    def _counts(self) -> list[int]:
        return np.bincount(self.which).tolist()
