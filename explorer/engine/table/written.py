"""A file's cells as they were written, for when its rows are put to a model.

A second file is read on its own evidence, which may differ from the first's: its doors are all
numbers, or its few names look like identifiers. The model's reading must have the last word.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Ints


@dataclass(frozen=True, eq=False)
class Written:
    # Even of columns left out. A file's are UTF-8 with NULs between, a tenth of a string a cell.
    columns: Mapping[str, bytes | Array]
    rows: Ints

    def __getitem__(self, name: str) -> Array:
        column = self.columns[name]
        if isinstance(column, bytes):
            column = np.array(column.decode().split("\0"), dtype=object)
        return column[self.rows]

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, columns={n: self.columns[n] for n in names if n in self.columns})

    def take(self, rows: Array | slice) -> Self:
        return replace(self, rows=self.rows[rows])
