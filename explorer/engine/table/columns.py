"""A column of cells into the numbers that the engine uses, and back."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.errors import InputError
from explorer.engine.table.cells import holds_numbers
from explorer.engine.table.distinct import Distinct
from explorer.engine.table.marks import decimal_shown
from explorer.engine.table.reading import ZERO, Reading, clean, is_missing, seconds, undress
from explorer.engine.wording import listed

# Sums and squares of anything smaller stay finite.
LARGEST = 1e150
MOST_DATES = 10  # so few may be labels; more are a time line


@dataclass(frozen=True)
class Feature(Reading):
    """A column's name, its categories if it has any, and how its cells are read."""

    mended: bool = field(default=False, compare=False)  # whether the reader tidied its spellings

    @property
    def kind(self) -> str:
        return "number" if self.categories is None else "category"

    @classmethod
    def of(cls, name: str, values: Array, declared: tuple[Any, ...] | None = None) -> "Feature":
        """Return the feature that `values` are a column of: numbers, if all known ones are.

        `declared` is the order of a column that is known to hold categories, or () for no order.
        """
        if declared:
            return cls(name, declared, ordered=True)
        if declared is None and holds_numbers(values):
            return cls(name)
        labels = labels_of(name, values)
        if declared is None and sum(is_time(type(x)) for x in labels) > MOST_DATES:
            raise InputError(
                f"Column {name!r} holds dates or times. Turn them into numbers, such as days "
                "from a start, or leave it out."
            )
        return cls(name, labels).in_time_order()

    def in_time_order(self) -> "Feature":
        """Return it with its categories ordered, if they are times."""
        labels = self.categories or ()
        if self.ordered or not labels:
            return self
        year_first = all(str(label)[:4].isdigit() for label in labels)
        tried = (False,) if year_first else (False, True)
        ways = {way: times for way in tried if (times := _in_seconds(labels, way))}
        orders = {tuple(sorted(labels, key=times.__getitem__)) for times in ways.values()}
        if len(orders) == 1:
            # Text such as 01/02/2024 may not tell whether the day or the month comes first.
            sure = len(ways) == 1 or ways[False] == ways[True]
            first = min(ways) if sure else None
            return replace(self, categories=orders.pop(), ordered=True, month_first=first)
        if orders:
            return replace(self, month_first=None)
        return replace(self, ordered=all(is_time(type(x)) for x in labels))  # their text sorts so

    def encode(self, values: Array) -> Floats:
        """Return numbers or category codes; NaN where a value is missing or is a new category."""
        try:
            numbers = self._numbers(values) if self.categories is None else self._each(values)
        except (TypeError, ValueError, OverflowError) as error:
            what = "numbers" if self.categories is None else "one value in each row"
            raise InputError(f"Column {self.name!r} must hold {what}: {error}.") from None
        if (huge := np.abs(numbers) > LARGEST).any():
            row = int(huge.argmax())
            what = "infinite" if np.isinf(numbers[row]) else f"beyond ±{LARGEST:g}"
            raise InputError(f"Column {self.name!r} is {what} in row {row} (counting from 0).")
        return numbers

    def _numbers(self, values: Array) -> Floats:
        if values.dtype.kind == "b" or holds_numbers(values):
            numbers = values.astype(float)
            if self.absent is not None:
                numbers[np.abs(numbers - self.absent) <= ZERO] = np.nan
            return numbers
        cells = values.ravel().tolist()
        # If these cells plainly use the other decimal mark, their 1,250 must follow it too.
        marked = (undress(x.strip()) for x in cells if type(x) is str and ("," in x or "." in x))
        decimal = decimal_shown(parts[0] for parts in marked if parts) or self.decimal
        return replace(self, decimal=decimal)._each(values)

    def _each(self, values: Array) -> Floats:
        cells = Distinct.of(values.ravel().tolist())
        return cells.by_row(map(self.read, cells.places)).reshape(values.shape)

    def trusts(self, other: "Feature") -> bool:
        """Whether what was read from another table's column can stand as it is."""
        if (self.categories, self.absent) != (other.categories, other.absent):
            return False
        same_unit = not self.unit or other.unit in ("", self.unit)
        same_mark = other.decimal is not None or self.decimal != "comma"
        return self.categories is not None or (same_unit and same_mark)

    def check_matched(self, values: Array, codes: Floats) -> None:
        """Refuse a column of which no value is known. One new category is not yet that."""
        if not self.categories or not np.isnan(codes).all():
            return
        strangers = [cell for cell in labels_of(self.name, values) if not self.blank(cell)]
        numbers_for_words = self._any_number(strangers) and not self._any_number(self.categories)
        if len(strangers) > 1 or numbers_for_words:
            theirs, ours = (listed(map(repr, x), most=4) for x in (strangers, self.categories))
            raise InputError(
                f"No value of column {self.name!r} is one that the model learnt from: it holds "
                f"{theirs:.200}, and training had {ours:.200}."
            )

    def _any_number(self, labels: Collection[Any]) -> bool:
        return any(x in (0, 1) or not math.isnan(self.number(clean(str(x)))) for x in labels)

    def decode(self, codes: Floats) -> Array:
        if self.categories is None:
            return codes
        labels = np.fromiter([*self.categories, None], dtype=object)
        return labels[np.nan_to_num(codes, nan=-1).astype(int)]


def in_order(values: Iterable[Any]) -> list[Any]:
    """Sort labels, even of mixed types: numbers first, then the rest as text."""
    labels, number = list(values), (Real, Decimal)
    if set(map(type, labels)) == {str}:
        return sorted(labels)
    return sorted(labels, key=lambda v: (0, v, "") if isinstance(v, number) else (1, 0, str(v)))


def labels_of(name: str, values: Array) -> tuple[Any, ...]:
    """Return the different values that are not missing, sorted."""
    try:
        return tuple(in_order(v for v in set(values.tolist()) if not is_missing(v)))
    except TypeError as error:
        raise InputError(f"Column {name!r} must hold one value in each row: {error}.") from None


def _in_seconds(labels: tuple[Any, ...], month_first: bool) -> dict[Any, float]:
    """Return the time of each label; nothing, unless they are all times."""
    times = {}
    for label in labels:
        if (moment := seconds(str(label), month_first)) is None:
            return {}
        times[label] = moment
    return times


def is_time(kind: type) -> bool:
    return issubclass(kind, date | time | timedelta) or kind.__name__ == "Period"
