"""Partial dependence (Friedman, 2001), and single rows' curves (Goldstein and others, 2015)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.errors import InputError
from explorer.engine.importance import learnt
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.predictor import Predictor
from explorer.engine.table.cells import as_column
from explorer.engine.table.columns import Feature
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import named

POINTS = Option(50, "Grid", "How many values of the feature to try.", int, 2, 100_000)
TOGETHER = 1 << 18  # cells that are put to the model in one call


@dataclass(frozen=True, eq=False, repr=False)
class Dependence:
    feature: Feature
    output: str  # what is predicted: "predicted mpg", or "probability of yes"
    grid: Array  # the values that were tried, as the table spells them
    curves: Floats  # rows × grid; with more than two classes and none named, × classes

    @property
    def values(self) -> Floats:
        """The mean prediction at each value of the grid."""
        return self.curves.mean(axis=0)

    def __repr__(self) -> str:
        return f"<The {self.output} at {len(self.grid):,} values of {self.feature.name}>"


def partial_dependence(
    model: Predictor,
    data: Any,
    feature: str | int,
    grid: Any = POINTS.default,
    *,
    positive: Any = None,
    progress: Progress = lambda done, total: None,
) -> Dependence:
    """Set one feature to the same value in every row and predict, for each value of a grid.

    `grid` is those values, or how many to spread evenly. For classes the prediction is the
    probability of `positive`: of two, the later unless one is named.
    """
    matrix, column = learnt(model).encode(data), model.data.column(feature)
    own = model.data.features[column]
    if not len(matrix):
        raise InputError("Partial dependence is a mean over rows, and there are none.")
    values, outputs = _grid(own, matrix[:, column], grid), list[Floats]()
    for some in np.array_split(values, min(1 + matrix.size * len(values) // TOGETHER, len(values))):
        progress(sum(map(len, outputs)), len(values))
        rows = np.tile(matrix, (len(some), 1))
        rows[:, column] = some.repeat(len(matrix))
        outputs.append(model.outputs(rows).reshape(len(some), len(matrix), -1))
    curves = np.concatenate(outputs).swapaxes(0, 1)
    classes, output = model.classes_, "probability"
    if positive is not None or curves.shape[2] <= 2:
        curves = curves[..., index := class_index(model.data, positive)]
        number = f"predicted {model.data.target}"
        output = number if classes is None else f"probability of {classes[index]}"
    return Dependence(own, output, own.decode(values), curves)


def class_index(data: Dataset, positive: Any) -> int:
    """Return which of a model's outputs is about the class that is looked for, or the last."""
    if data.classes is None:
        if positive is not None:
            raise InputError("positive has no effect on a numeric target.")
        return 0
    index = len(data.classes) - 1 if positive is None else data.target_feature.read(positive)
    if np.isnan(index):
        raise InputError(f"positive is {positive!r}, but the classes are {named(data.classes)}.")
    return int(index)


def _grid(feature: Feature, values: Floats, grid: Any) -> Floats:
    if np.ndim(grid):
        given = feature.encode(as_column(grid).ravel())
        if not len(given) or np.isnan(given).any():
            raise InputError(f"grid must hold values that {feature.name!r} can have.")
        return given
    count, seen = POINTS.check("grid", grid), np.unique(values[~np.isnan(values)])
    if not len(seen):
        raise InputError(f"{feature.name!r} is missing in every row, so there is nothing to try.")
    if len(seen) <= count or feature.categories:
        return seen
    # Out among the few extreme rows the curve says little, and would crush the rest.
    low, high = np.nanquantile(values, [0.01, 0.99])
    return np.linspace(low, high, count) if low < high else np.linspace(seen[0], seen[-1], count)
