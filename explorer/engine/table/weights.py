"""How much each row counts. Every count in a model is a sum of these weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.engine.arrays import Array
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.columns import Feature, as_column
from explorer.engine.table.dataset import Dataset

LARGEST_COUNT = 2**22  # weights up to this total are counted in whole numbers, which is faster
# Gini squares the weights. Within these limits the squares neither overflow nor round to 0.
LIGHTEST, HEAVIEST = 1e-50, 1e50
CLASS_WEIGHT = Option(1, "Weight", "", float, low=0, high=1e12)


def sample_weights(given: Any, rows: int) -> Array:
    if given is None:
        return np.ones(rows)
    weights = as_column(given)
    if weights.shape != (rows,):
        raise InputError(f"sample_weight needs {rows} values, but its shape is {weights.shape}.")
    weights = Feature("sample_weight").encode(weights)
    if not (weights >= 0).all():
        raise InputError("sample_weight must be 0 or more in every row.")
    if not weights.any():
        raise InputError("Every row has weight 0.")
    if not LIGHTEST <= weights.max() <= HEAVIEST:
        raise InputError(
            f"The largest sample_weight must be from {LIGHTEST:g} to {HEAVIEST:g}, "
            f"not {weights.max():g}. Divide them all by their mean."
        )
    return weights


def class_weights(given: Mapping[Any, float] | str | None, data: Dataset) -> Array | int:
    """Return the weight that each row has from its class."""
    if given is None:
        return 1
    if data.classes is None:
        raise InputError("Class weights need classes, but the target is a number.")
    if isinstance(given, str) and given == "balanced":
        counts = np.bincount(data.outcome)
        return len(data) / (np.count_nonzero(counts) * counts[data.outcome])
    if not isinstance(given, Mapping):
        raise InputError(f'class_weight must be {{label: weight}} or "balanced", not {given!r}.')
    labels = data.classes.tolist()
    for label, weight in given.items():
        if label not in labels:
            raise InputError(f"class_weight names {label!r}, but the classes are {labels}.")
        CLASS_WEIGHT.check(f"The weight of {label!r}", weight)
    return np.array([given.get(label, 1) for label in labels], dtype=float)[data.outcome]


def as_counts(weights: Array) -> Array:
    """Return the weights as whole numbers, if they are."""
    whole = (weights == np.rint(weights)).all() and weights.sum() <= LARGEST_COUNT
    return weights.astype(np.int64) if whole else weights
