"""Rows as users hold them (lists, arrays, dicts, frames) into columns of plain cells."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from explorer.engine.arrays import Array
from explorer.engine.errors import InputError
from explorer.engine.table.frames import cells_of, named_columns


def holds_numbers(values: Array) -> bool:
    if values.dtype != object:
        return values.dtype.kind in "iuf"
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


def as_columns(X: Any) -> tuple[list[str] | None, list[Array]]:
    """Return the names (if it has any) and the columns of a table."""
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Pass X.toarray().")
    if (named := named_columns(X)) is not None:
        columns = [as_column(column) for _, column in named]
        if any(column.ndim != 1 or len(column) != len(columns[0]) for column in columns):
            raise InputError(
                "Every column of X must be a list of the same length. Write one row as "
                '{"a": [1], "b": [2]} or frame.iloc[[0]], and one column as frame[["a"]].'
            )
        return [name for name, _ in named], columns
    table = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
    if table.ndim != 2:
        raise InputError(
            f"X must be a table with as many values in every row, but its shape is {table.shape}. "
            "Write one row as [[a, b]], and one column as [[a], [b]]."
        )
    return None, list(_plain(table).T)
