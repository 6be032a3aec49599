"""How much each row counts. Every count in a model is a sum of these weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.engine.arrays import Array
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.cells import as_column
from explorer.engine.table.columns import Feature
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
    return as_rows(weights)


def as_rows(weights: Array) -> Array:
    """A weight counts as so many rows. Weights that average less than one row are only shares."""
    if not weights.any() or weights[weights > 0].mean() > 1 - 1e-9:
        return weights
    scaled = weights / weights.mean()
    # Five weights of 0.9999999999999999 would fall short of five rows.
    tidy = np.rint(scaled * 1024) / 1024
    return np.where(np.isclose(scaled, tidy, rtol=1e-12, atol=0), tidy, scaled)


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
    weights, strangers = np.full(len(data.classes), np.nan), []
    for label, weight in given.items():
        CLASS_WEIGHT.check(f"The weight of {label!r}", weight)
        if np.isnan(code := data.target_feature.read(label)):
            strangers.append(label)
        else:
            weights[int(code)] = weight
    # A fold may lack a class. A misspelt name leaves the class that was meant with no weight.
    if strangers and np.isnan(weights).any():
        raise InputError(
            f"class_weight names {strangers[0]!r}, but the classes are {data.classes.tolist()}. "
            "If these rows only happen to lack it, give every class a weight."
        )
    return as_rows(np.nan_to_num(weights, nan=1)[data.outcome])


def as_counts(weights: Array) -> Array:
    """Return the weights as whole numbers, if they are."""
    whole = (weights == np.rint(weights)).all() and weights.sum() <= LARGEST_COUNT
    return weights.astype(np.int64) if whole else weights
