"""Before an adopted model is handed over, it must predict what the original does."""

import warnings
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from explorer.adoption.pipelines import transformed
from explorer.adoption.plan import Plan
from explorer.adoption.tables import Rows
from explorer.engine.arrays import Ints
from explorer.engine.errors import InputError
from explorer.engine.model import Model
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart

MOST_STEPS = 10_000_000  # down all the trees: if the rows would take more, a sample is checked
FEWEST = 300
PLAINLY = 4  # standard errors


class Mismatch(InputError):
    pass


def check(model: Model, plan: Plan, before: Sequence[Any], rows: Rows) -> None:
    data = model.data
    if plan.outputs is None or not len(data):
        return
    # A lopsided tree is walked to about twice the depth of a balanced one.
    steps = sum(2 * len(part.outline.value).bit_length() for part in plan.parts)
    some = telling_rows(data, max(MOST_STEPS // steps, FEWEST))
    X = rows.take(some, [] if before else [k for k, labels in plan.categories.items() if labels])
    try:
        with warnings.catch_warnings(action="ignore"):  # that X has names, or has none
            theirs = np.array(plan.outputs(transformed(before, X)), dtype=float)
    except Exception as error:  # each library has errors of its own
        raise InputError(f"The original cannot predict these rows: {error!s:.300}") from error
    theirs, table = theirs.reshape(len(some), -1), data.take(some)
    ours = model.predict(table)[:, None] if data.classes is None else model.predict_proba(table)
    ours = ours[:, -theirs.shape[1] :]  # of two classes, a booster gives only the second
    scale = np.abs(theirs).max() if data.classes is None else 1
    wrong = ~(np.abs(ours - theirs) <= plan.precision * scale)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        spelt = apart(pair := [theirs[row, column], ours[row, column]])
        raise Mismatch(
            f"This {plan.library} model cannot be adopted: on row {some[row]} (counting from 0) "
            f"it gives {spelt[pair[0]]}, and its trees as we read them give {spelt[pair[1]]}."
        )


def check_class_order(model: Model, plan: Plan) -> None:
    """If names were put to a model's numbered classes, the rows must not plainly say otherwise.

    Its lean towards one class and away from another should be greater on the first one's rows.
    """
    data = model.data
    if plan.classes is None or data.classes is None or list(plan.classes) == list(data.classes):
        return
    each = [(data.outcome == k).nonzero()[0] for k in range(len(data.classes))]
    shares = [model.predict_proba(data.take(rows[:FEWEST])) for rows in each]
    for a, b in combinations(range(len(shares)), 2):
        own, other = (shares[k][:, a] - shares[k][:, b] for k in (a, b))
        chance = np.append(own, other).std() * (1 / len(own) + 1 / len(other)) ** 0.5
        if other.mean() - own.mean() > PLAINLY * chance + 1e-9:
            names = data.classes.tolist()
            raise InputError(
                f"This {plan.library} model knows its classes by number, and not in their sorted "
                f"order: {a} and {b} do not behave as {names[a]!r:.40} and {names[b]!r:.40}. "
                "Give the target as the numbers that it was fitted on."
            )


def telling_rows(data: Dataset, most: int) -> Ints:
    """Return all the rows or, of too many, an even spread and each column's odd ones."""
    if len(data) <= most:
        return np.arange(len(data))
    picked = [np.linspace(0, len(data) - 1, most).astype(int)]
    for feature, values in zip(data.features, data.matrix.T, strict=True):
        known = np.nan_to_num(values)
        odd = np.isnan(values).argmax(), (values == 0).argmax(), known.argmin(), known.argmax()
        picked.append(np.array(odd))
        if feature.categories:
            picked.append(np.unique(values, return_index=True)[1][:most])
    return np.unique(np.concatenate(picked))
