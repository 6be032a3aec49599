"""Columns as users hold them (lists, arrays, DataFrames) into the numbers the engine uses."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.errors import InputError

# Sums and squares of anything smaller stay finite.
LARGEST = 1e150
MOST_DATES = 10  # so few may be labels; more are a time line


@dataclass(frozen=True)
class Feature:
    """A column's name and, unless it holds numbers, its categories. Code i is `categories[i]`."""

    name: str
    categories: tuple[Any, ...] | None = None
    ordered: bool = False  # whether the categories run from least to greatest

    @property
    def numeric(self) -> bool:
        """Whether a threshold can cut it: it holds numbers, or categories in an order."""
        return self.categories is None or self.ordered

    @property
    def kind(self) -> str:
        return "number" if self.categories is None else "category"

    @classmethod
    def of(cls, name: str, values: Array, category: bool = False) -> "Feature":
        """Return the feature that `values` are a column of: numbers, if all known ones are."""
        if not category and holds_numbers(values):
            return cls(name)
        labels = in_order(v for v in _distinct(name, values) if not is_missing(v))
        if (
            not category
            and sum(isinstance(v, date | time | timedelta) for v in labels) > MOST_DATES
        ):
            # As categories they would lose their order, and each new date would count as missing.
            raise InputError(
                f"Column {name!r} holds dates or times. Turn them into numbers, such as days "
                "from a start, or leave it out."
            )
        return cls(name, tuple(labels))

    def encode(self, values: Array) -> Floats:
        """Return numbers or category codes; NaN where a value is missing or is a new category."""
        if self.categories is not None:
            codes = {category: float(code) for code, category in enumerate(self.categories)}
            return np.fromiter(map(codes.get, values.tolist(), repeat(np.nan)), float, len(values))
        try:
            numbers = values.astype(float)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"Column {self.name!r} must hold numbers: {error}.") from None
        if (huge := np.abs(numbers) > LARGEST).any():
            row = int(huge.argmax())
            what = "infinite" if np.isinf(numbers[row]) else f"beyond ±{LARGEST:g}"
            raise InputError(f"Column {self.name!r} is {what} in row {row} (counting from 0).")
        return numbers

    def decode(self, codes: Floats) -> Array:
        if self.categories is None:
            return codes
        return np.array([*self.categories, None], dtype=object)[
            np.nan_to_num(codes, nan=-1).astype(int)
        ]


def _distinct(name: str, values: Array) -> set[Any]:
    try:
        return set(values.tolist())
    except TypeError as error:
        raise InputError(f"Column {name!r} must hold one value in each row: {error}.") from None


def is_missing(value: Any) -> bool:
    return value is None or value != value


def holds_numbers(values: Array) -> bool:
    if values.dtype != object:
        return values.dtype.kind in "iuf"
    kinds = set(map(type, values.tolist())) - {type(None)}
    return all(issubclass(kind, Real | Decimal) and kind is not bool for kind in kinds)


def in_order(values: Iterable[Any]) -> list[Any]:
    """Sort labels, even of mixed types: numbers first, then the rest as text."""
    number = Real, Decimal
    return sorted(values, key=lambda v: (0, v, "") if isinstance(v, number) else (1, 0, str(v)))


def is_categorical(values: Any) -> bool:
    """Whether pandas has been told that these are categories, even if they look like numbers."""
    return getattr(getattr(values, "dtype", None), "name", "") == "category"


def as_column(values: Any) -> Array:
    """Return an array that keeps each value's type, with None or NaN for a missing one."""
    if hasattr(values, "to_numpy"):
        dtype = getattr(values, "dtype", None)
        if isinstance(dtype, np.dtype) and dtype.kind in "iufb":
            return values.to_numpy()
        return values.to_numpy(dtype=object, na_value=None)
    if isinstance(values, np.ndarray):
        return _plain(values)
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
        if gaps := {kind for kind in set(map(type, cells)) if kind.__name__ == "NAType"}:
            values = values.copy()
            values.flat[[i for i, cell in enumerate(cells) if type(cell) in gaps]] = None
    return np.asarray(values)


def as_columns(X: Any) -> tuple[list[str] | None, list[Array]]:
    """Return the names (if it has any) and the columns of a table."""
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Pass X.toarray().")
    if hasattr(X, "items"):  # a DataFrame, or a dict of columns
        names = [str(name) for name, _ in X.items()]
        columns = [as_column(column) for _, column in X.items()]
        if any(column.ndim != 1 or len(column) != len(columns[0]) for column in columns):
            raise InputError(
                "Every column of X must be a list of the same length. Write one row as "
                '{"a": [1], "b": [2]} or frame.iloc[[0]], and one column as frame[["a"]].'
            )
        return names, columns
    table = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
    if table.ndim != 2:
        raise InputError(
            f"X must be a table with as many values in every row, but its shape is {table.shape}. "
            "Write one row as [[a, b]], and one column as [[a], [b]]."
        )
    return None, list(_plain(table).T)
