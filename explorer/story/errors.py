"""A model's errors in words."""

from collections.abc import Collection
from math import isnan, ulp

import numpy as np

from explorer.engine.arrays import Ints
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart, brief, number, percent, quoted
from explorer.story.arithmetic import share_sum


def error_name(data: Dataset, rows: str = "") -> str:
    """Return "error" or "mean squared error"; for some `rows`, such as "out-of-bag error"."""
    return f"{rows.replace(' ', '-')} {'mean squared ' * (data.classes is None)}error".lstrip()


def error_heading(data: Dataset, rows: str) -> str:
    """Return "Test error", or "Test MSE"."""
    return error_name(data, rows).capitalize().replace("mean squared error", "MSE")


def rounding(data: Dataset) -> float:
    """Return the largest error that rounding alone can explain. It is shown as 0."""
    return (4 * ulp(abs(data.outcome).max())) ** 2 if data.classes is None else 0.0


def spell_errors(errors: Collection[float], data: Dataset) -> list[str]:
    """Return errors on a table that are shown together."""
    least = rounding(data)
    return told_apart([error * (error > least) for error in errors], data.classes is not None)


def told_apart(values: Collection[float], shares: bool) -> list[str]:
    """Return values in few letters whatever their unit, and those that differ told apart."""

    def plain(value: float, digits: int) -> str:
        return (brief if not 1e-3 <= value < 1e6 else number)(value, digits)

    known = [value for value in values if not isnan(value)]
    texts = apart(known, 1, percent) if shares else apart(known, 3, plain)
    return [texts.get(value, "–") for value in values]


def no_better(error: float, outcome: Ints, train: Dataset) -> str:
    """Return a sentence to add, if an error on some rows is no lower than the majority's."""
    if train.classes is None or not np.ptp(train.outcome):
        return ""
    majority = np.bincount(train.outcome).argmax()
    wrong = int(np.count_nonzero(outcome != majority))
    if not error >= wrong / len(outcome) - 1e-12:
        return ""
    return (
        f" That is no better than always naming the majority, {quoted(train.classes[majority])}, "
        f"whose error is {share_sum(wrong, len(outcome))}."
    )
