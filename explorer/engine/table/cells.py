"""Rows as users hold them (lists, arrays, dicts, frames) into columns of plain cells."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.errors import InputError
from explorer.engine.table.frames import (
    PLAIN_KINDS,
    cells_of,
    column_at,
    named_columns,
    plain_block,
)


def holds_numbers(values: Array) -> bool:
    if values.dtype != object:
        return values.dtype.kind in "iuf"
    if values.size and isinstance(values.flat[0], str):
        return False
    kinds = set(map(type, values.tolist())) - {type(None)}
    return all(issubclass(kind, Real | Decimal) and kind is not bool for kind in kinds)


def as_column(values: Any) -> Array:
    """Return an array that keeps each value's type, with None or NaN for a missing one."""
    if isinstance(values, np.ndarray):
        return _plain(values)
    if (cells := cells_of(values)) is not None:
        return _plain(cells)
    if columns := named_columns(values) if hasattr(values, "columns") else None:
        return np.column_stack([as_column(column) for _, column in columns])
    # NumPy would turn [1, "a"] into ["1", "a"].
    objects = np.array(values, dtype=object)
    kinds = set(map(type, objects.ravel().tolist()))
    return _plain(np.array(values) if len(kinds) == 1 and kinds != {list} else objects)


def _plain(values: Array) -> Array:
    """Return an ordinary array, with None for what is masked or is pandas' NA."""
    if values.dtype.kind in "mM":  # in nanoseconds, dates would come out as whole numbers
        values = values.astype(f"{values.dtype.kind}8[us]").astype(object)
    if hasattr(values, "mask"):
        return np.array(values.tolist(), dtype=object)
    if values.dtype == object:
        cells = values.ravel().tolist()
        names = "NAType", "datetime64", "timedelta64"
        if odd := {kind for kind in set(map(type, cells)) if kind.__name__ in names}:
            values = values.copy()
            for i, cell in enumerate(cells):
                if type(cell) in odd:
                    is_time = isinstance(cell, np.generic)
                    values.flat[i] = _plain(np.array([cell]))[0] if is_time else None
    return np.asarray(values)


@dataclass(eq=False, repr=False)
class Cells:
    """A table as it was handed over.

    A Python call for each of ten thousand columns would cost far more than a prediction. So the
    columns that are plainly numbers or truths come in one `block`.
    """

    names: list[str] | None
    block: Floats  # rows × columns. It means nothing in the other columns, and may be the user's
    numbers: Bools  # which columns are plain numbers
    truths: Bools
    given: Callable[[int], Any]  # one column, as the user holds it

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, j: int) -> Array:
        return as_column(self.given(j))

    def pick(self, columns: Ints) -> "Cells":
        kinds = self.numbers[columns], self.truths[columns]
        block = self.block.take(columns, axis=1)
        return Cells(None, block, *kinds, lambda j: self.given(int(columns[j])))

    @classmethod
    def of(cls, X: Any) -> "Cells":
        if isinstance(X, Cells):
            return X
        if hasattr(X, "toarray"):
            raise InputError("X is a sparse matrix. Pass X.toarray().")
        if frame := plain_block(X):
            names, kinds, block = frame
            if block.shape[1] < len(names):
                block, plain = np.zeros((len(block), len(names))), block
                block[:, np.isin(kinds, list(PLAIN_KINDS))] = plain
            numbers = (kinds == "f") | (kinds == "i") | (kinds == "u")
            block = np.ascontiguousarray(block, dtype=float)
            return cls(names, block, numbers, kinds == "b", lambda j: column_at(X, j))
        if (named := named_columns(X)) is not None:
            return cls.of_columns([column for _, column in named], [name for name, _ in named])
        return cls._of_rows(X if isinstance(X, np.ndarray) else np.array(X, dtype=object))

    @classmethod
    def of_columns(cls, given: Sequence[Any], names: list[str] | None = None) -> "Cells":
        # A frame's own columns are kept, as they may declare an order.
        given = [x if hasattr(x, "dtype") and hasattr(x, "shape") else as_column(x) for x in given]
        shapes = {column.shape for column in given}
        if len(shapes) > 1 or any(len(shape) != 1 for shape in shapes):
            raise InputError(
                "Every column of X must be a list of the same length. Write one row as "
                '{"a": [1], "b": [2]} or frame.iloc[[0]], and one column as frame[["a"]].'
            )
        block = np.zeros((len(given[0]) if given else 0, len(given)))
        none = np.zeros(len(given), dtype=bool)
        return cls(names, block, none, none, given.__getitem__)

    @classmethod
    def _of_rows(cls, table: Array) -> "Cells":
        if table.ndim != 2:
            raise InputError(
                "X must be a table with as many values in every row, but its shape is "
                f"{table.shape}. Write one row as [[a, b]], and one column as [[a], [b]]."
            )
        table = values = _plain(table)
        if table.dtype == object and set(map(type, table.flat)) <= {int, float, np.float64}:
            with suppress(OverflowError):
                values = table.astype(float)
        kind, width = values.dtype.kind, table.shape[1]
        block = (
            np.ascontiguousarray(values, float) if kind in PLAIN_KINDS else np.zeros(table.shape)
        )
        kinds = np.full(width, kind in "iuf"), np.full(width, kind == "b")
        return cls(None, block, *kinds, table.T.__getitem__)


def as_columns(X: Any) -> tuple[list[str] | None, list[Array]]:
    """Return the names (if it has any) and the columns of a table."""
    cells = Cells.of(X)
    return cells.names, [cells[j] for j in range(len(cells))]
