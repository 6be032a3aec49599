"""The column to predict: whether it holds classes or numbers, and its codes."""

import numpy as np

from explorer.engine.arrays import Array
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.cells import holds_numbers
from explorer.engine.table.columns import LARGEST, Feature, labels_of
from explorer.engine.table.frames import PLAIN_KINDS
from explorer.engine.table.reading import MISSING, clean, is_missing

MOST_WHOLE_CLASSES = 20
MOST_CLASSES = 1000

TASK = Option(
    None,
    "Task",
    "Predict a class or a number. By default the target decides.",
    choices=("classification", "regression"),
    optional=True,
)


def guess_task(y: Array) -> str:
    """Text gives classes, and so do a few whole numbers; any other numbers give regression."""
    if not holds_numbers(y):
        return "classification"
    values = np.unique(y.astype(float))
    few = len(values) <= MOST_WHOLE_CLASSES and (values == np.round(values)).all()
    # A short list of prices has few values only because it is short: they are wide apart, and
    # hardly one repeats.
    prices = len(values) > max(len(y) / 2, 2) and np.ptp(values) > MOST_WHOLE_CLASSES
    return "classification" if few and not prices else "regression"


def are_codes(y: Array) -> bool:
    """Whether whole numbers look like an encoder's: from 0 or 1 up, with repeats and few gaps."""
    values = np.unique(y)
    return bool(0 <= values[0] <= 2 and values[-1] < 1.5 * len(values) < 1.5 * len(y))


def read_target(y: Array, rows: int, task: str | None) -> tuple[Array, Array | None]:
    """Return each row's index into the classes, and the classes; or its number, and None."""
    if y.shape not in ((rows,), (rows, 1)):
        raise InputError(f"X has {rows} rows, so y needs {rows} values; its shape is {y.shape}.")
    y = y.ravel()
    if task == "regression" or holds_numbers(y):  # infinity is no label, whatever the task
        refuse_gaps(np.isnan(numbers := Feature("y").encode(y)))
    if (task or guess_task(y)) == "regression":
        if rows and 0 < np.ptp(numbers) < 1 / LARGEST:  # its squares would all round to 0
            raise InputError(f"y varies by less than {1 / LARGEST:g}. Give it in smaller units.")
        return numbers, None
    if y.dtype.kind in PLAIN_KINDS:
        classes = np.unique(y)
        return classes.searchsorted(y).astype(np.int64), classes
    labels = labels_of("y", y)
    refuse_gaps(np.isnan(outcome := Feature("y", labels).encode(y)))
    # pandas hands its nullable types over as objects, which scikit-learn's scores cannot read.
    plain = set(map(type, labels)) in ({bool}, {int}, {float})
    return outcome.astype(np.int64), np.array(labels, dtype=None if plain else y.dtype)


def check_repeats(outcome: Array, name: str) -> None:
    """Refuse labels that name the rows: a count of each in every node would fill the memory."""
    labels = np.count_nonzero(np.bincount(outcome))
    if labels > max(MOST_CLASSES, len(outcome) / 2):
        raise InputError(
            f"The target {name!r} has {labels:,} different labels in {len(outcome):,} rows, so "
            "they are not classes. Predict another column, or read this one as a number."
        )


def read_truth(y: Array, target: Feature) -> Array:
    """Return the numbers or class codes to score against, with −1 for a class that is new."""
    truth = target.encode(y)
    gaps = np.isnan(truth)
    if target.categories is None:
        refuse_gaps(gaps)
        return truth
    target.check_matched(y, truth)
    gaps[gaps] = [is_missing(cell) or clean(str(cell)) in MISSING for cell in y[gaps].tolist()]
    refuse_gaps(gaps)
    return np.nan_to_num(truth, nan=-1).astype(np.int64)


def refuse_gaps(gaps: Array) -> None:
    if gaps.any():
        raise InputError(f"y is missing in row {gaps.argmax()} (counting from 0).")
