"""A file's cells as they were written, for when its rows are put to a model.

A second file is read on its own evidence, which may differ from the first's: its doors are all
numbers, or its few names look like identifiers. The model's reading must have the last word.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Ints


def packed(cells: list[str]) -> bytes:
    """A string for each cell would take ten times the file's size."""
    return "\0".join(cells).encode(errors="surrogatepass")


def unpacked(column: bytes) -> Array:
    return np.array(column.decode(errors="surrogatepass").split("\0"), dtype=object)


@dataclass(frozen=True, eq=False)
class Written:
    columns: Mapping[str, bytes | Array]  # packed text or plain cells, even of columns left out
    rows: Ints

    def __getitem__(self, name: str) -> Array:
        column = self.columns[name]
        return (unpacked(column) if isinstance(column, bytes) else column)[self.rows]

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, columns={n: self.columns[n] for n in names if n in self.columns})

    def take(self, rows: Array | slice) -> Self:
        return replace(self, rows=self.rows[rows])
