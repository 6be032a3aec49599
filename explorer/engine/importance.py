"""Which features a model leans on: by the impurity that they remove, or by shuffling them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.batch.chains import Chains
from explorer.engine.batch.ferns import Ferns
from explorer.engine.batch.sums import Sums
from explorer.engine.batch.trees import Trees
from explorer.engine.errors import InputError
from explorer.engine.options import SEED, Option
from explorer.engine.table.columns import Feature
from explorer.engine.table.dataset import Dataset

KIND = Option(None, "Kind", "How to judge.", choices=("impurity", "permutation"), optional=True)
REPEATS = Option(5, "Shuffles", "How many times each feature is shuffled.", int, 1, 10_000)


@dataclass(frozen=True, eq=False)
class Shuffles:
    error: float  # with no feature shuffled
    shuffled: dict[str, list[float]]  # the error after each shuffle of each feature

    @property
    def rises(self) -> dict[str, float]:
        each = self.shuffled.items()
        return {name: float(np.mean(np.subtract(errors, self.error))) for name, errors in each}


def permutation_importance(
    model: Any,
    test: Any,
    y: Any = None,
    *,
    repeats: int = REPEATS.default,
    seed: int = 0,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> Shuffles:
    """Shuffle one column of the rows, so that it tells nothing, and see how the error rises."""
    rows, rng = labelled(learnt(model), test, y), np.random.default_rng(SEED.check("seed", seed))
    shuffled: dict[str, list[float]] = {name: [] for name in rows.names}
    for column, name in enumerate(rows.names):
        matrix = rows.matrix.copy()
        for turn in range(REPEATS.check("repeats", repeats)):
            progress(column + turn / repeats, len(rows.names))
            rng.shuffle(matrix[:, column])
            shuffled[name].append(model.error(replace(rows, matrix=matrix)))
    return Shuffles(model.error(rows), shuffled)


def impurity_importance(model: Any) -> Floats:
    """Return each feature's Σ weight × gain as a share of the total. Members count alike."""
    if hasattr(model, "members"):
        members = map(model.member, range(len(model.votes)))
        return _shares(sum(map(impurity_importance, members), _nothing(model)))
    return _shares(_removed(model))


def importance(model: Any, test: Any, y: Any, kind: str | None) -> dict[str, float]:
    """Return the importance of a kind or, if none is named, of the one that the rows suggest."""
    if KIND.check("kind", kind) == "permutation" or (kind is None and test is not None):
        return permutation_importance(model, model.data if test is None else test, y).rises
    if test is not None:
        raise InputError("Impurity importance is counted on the training rows, so it takes none.")
    return dict(zip(model.data.names, impurity_importance(model).tolist(), strict=True))


def with_noise(data: Dataset, seed: int = 0) -> Dataset:
    """Return a table with a last column of random numbers, which can tell nothing."""
    name = "noise"
    while name in (*data.names, data.target):
        name = f"more {name}"
    # A stream of its own: a toy that was drawn with the same seed holds that seed's numbers.
    column = np.random.default_rng([SEED.check("seed", seed), 1]).random(len(data)).round(4)
    matrix = np.column_stack([data.matrix, column])
    return replace(data, matrix=matrix, features=(*data.features, Feature(name)))


def learnt(model: Any) -> Dataset:
    """Return the table that a model of ours learnt from."""
    if not hasattr(model, "outputs"):
        raise InputError(
            f"A {type(model).__name__} is no model of ours. If it is another library's, pass "
            "adopt(model, X, y)."
        )
    return model.data


def labelled(data: Dataset, test: Any, y: Any = None) -> Dataset:
    """Return rows to judge by, given as a `Dataset` or as X and y, in the codes of `data`."""
    if y is None and not isinstance(test, Dataset):
        raise InputError("Give the rows with their targets: as X and y, or as Dataset.of(X, y).")
    matrix, outcome = data.encode(test), data.outcomes(test if y is None else y)
    if len(outcome) != len(matrix) or not len(matrix):
        raise InputError(
            f"Give one or more test rows and a target for each, not {len(outcome)} "
            f"for {len(matrix)}."
        )
    return replace(data, matrix=matrix, outcome=outcome)


def _removed(model: Any) -> Floats:
    """Return the impurity that the questions about each feature remove."""
    total, stored = _nothing(model), getattr(model, "stored", None)
    if isinstance(stored, Sums):
        rounds = model.history[: model.kept]
        return sum((_removed(tree) for step in rounds for tree in step.trees), total)
    if isinstance(stored, Chains):
        # AdaBoost's rounds weigh the rows differently, so only their shares can be added up.
        each = impurity_importance if stored.classes else _removed
        return sum((step.vote * each(step.tree) for step in model.history), total)
    for pivot, parameters, gain in _gains(model, stored):
        total += max(gain, 0) * _shares(pivot.credit(parameters))
    return total


def _gains(model: Any, stored: Any) -> Iterator[tuple[Any, Array, float]]:
    """Yield each question's pivot and parameters, and its weight × gain."""
    by_loss = model.impurity.corrects and not model.given_  # the score is that already
    if isinstance(stored, Trees):
        gains = stored.score if by_loss else stored.removed
        for node in (stored.asks & stored.reached(stored.asks)).nonzero()[0]:
            yield model.pivot_, stored.questions.parameters[stored.question[node]], gains[node]
    elif isinstance(stored, Ferns):
        levels = (model.at(level).cells.values() for level in range(model.size + 1))
        left = [] if by_loss else [sum(c.weight * c.impurity for c in cells) for cells in levels]
        for i, question in enumerate(model.questions):
            gain = question.score if by_loss else left[i] - left[i + 1]
            yield question.pivot, question.parameters, gain
    elif stored is None:  # it has learnt from a stream
        for node in model.root.walk():
            if question := node.question:
                yield question.pivot, question.parameters, node.weight * node.gain
    else:
        for question in model.questions:
            costs = [_cost(model, rows) for rows in (question.rows, *question.divide())]
            yield question.pivot, question.parameters, costs[0] - sum(costs[1:])


def _cost(model: Any, rows: Array) -> float:
    """Return the weight × impurity of some training rows."""
    if not model.weights_[rows].any():
        return 0.0
    [node] = model.nodes(model.sample_.node(rows, model.sample_.dice), [0])
    return float(node.weight * node.impurity)


def _nothing(model: Any) -> Floats:
    return np.zeros(len(model.data.features))


def _shares(values: Floats) -> Floats:
    return values / (values.sum() or 1)
