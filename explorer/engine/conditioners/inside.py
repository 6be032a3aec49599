"""What a forest can tell about itself and its data. Each function is a method of every forest."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Floats, Ints, first_largest
from explorer.engine.batch.dice import Dice
from explorer.engine.errors import InputError
from explorer.engine.options import index_into
from explorer.engine.table.dataset import Dataset

if TYPE_CHECKING:
    from explorer.engine.conditioners.conditioner import Conditioner

MOST_FOR_A_MATRIX = 10_000  # rows; their dissimilarities take 800 MB


def _oob_polls(forest: "Conditioner") -> Iterator[tuple[Floats, Floats, Floats]]:
    """After each member, yield each row's votes from the members that never saw it."""
    data = forest.data
    total, votes, voters = (
        np.zeros((len(data), n)) for n in (forest.groves_[0].classes or 1, 1, 1)
    )
    polled = zip(forest.votes, forest.out_of_bag(), forest.ballots(data.matrix), strict=True)
    for vote, unseen, ballot in polled:
        weight = vote * unseen[:, None]
        total += weight * ballot
        votes += weight
        voters += unseen[:, None]
        yield total, votes, voters


def _oob_error(forest: "Conditioner", total: Floats, votes: Floats, voters: Floats) -> float:
    rows = voters[:, 0].nonzero()[0]  # a row that every member saw has no honest prediction
    if not len(rows):
        return np.nan
    outputs = forest.elect(total[rows], votes[rows], voters[rows])
    losses = forest.losses(outputs, forest.data.outcome[rows])
    return float(np.average(losses, weights=forest.sample_weight_[rows]))


def oob_error(forest: "Conditioner") -> float | None:
    if not any(unseen.any() for unseen in forest.out_of_bag()):
        return None
    return _oob_error(forest, *deque(_oob_polls(forest), maxlen=1)[0])


def errors(forest: "Conditioner", test: Dataset | None = None) -> Floats:
    """Return the error of the first 1, 2, … members: on `test`, or else out of bag (or NaN)."""
    if test is None:
        return np.array([_oob_error(forest, *poll) for poll in _oob_polls(forest)])
    matrix, outcome = _encoded(forest, test)
    return np.array([forest.losses(outputs, outcome).mean() for outputs in forest.stages(matrix)])


def _encoded(forest: "Conditioner", test: Dataset) -> tuple[Floats, Array]:
    if not (isinstance(test, Dataset) and len(test)):
        raise InputError("Give one or more test rows with their targets: Dataset.of(X, y).")
    return forest.data.encode(test), forest.data.outcomes(test)


def disagreement(forest: "Conditioner", X: Any) -> Floats:
    """Return each row's share of members outside the largest camp, or their standard deviation."""
    matrix = forest.data.encode(X)
    if not len(forest.votes):
        return np.zeros(len(matrix))
    if forest.classes_ is None:
        mean = forest.outputs(matrix)
        return np.sqrt(
            sum((b - mean)[:, 0] ** 2 for b in forest.ballots(matrix)) / len(forest.votes)
        )
    camps = np.zeros((len(matrix), len(forest.classes_)))
    for ballot in forest.ballots(matrix):
        camps[np.arange(len(matrix)), first_largest(ballot)] += 1
    return 1 - camps.max(axis=1) / len(forest.votes)


def importance(forest: "Conditioner", test: Dataset | None = None) -> dict[str, float]:
    """Return how much a member's loss rises, on average, when each feature is shuffled.

    A member is judged on its out-of-bag rows, or on `test`. The loss is its error or, for a fern,
    minus its score for the true class.
    """
    data = forest.data
    matrix, outcome = (data.matrix, data.outcome) if test is None else _encoded(forest, test)
    rngs = Dice.seeded(forest.seed).fork("shuffle").fork(np.arange(len(forest.votes))).generators()
    rises = []
    for (grove, i), unseen, rng in zip(forest.seats(), forest.out_of_bag(), rngs, strict=True):
        rows = unseen.nonzero()[0] if test is None else np.arange(len(matrix))
        if len(rows):
            losses, weights = [], forest.sample_weight_[rows] if test is None else None
            for copies in _shuffled(matrix[rows], rng):
                stacked = np.concatenate(copies)
                pairs = np.full(len(stacked), i), np.arange(len(stacked))
                ballots = grove.ballots(forest.sharpener_.asking(stacked), *pairs)
                loss = grove.loss(ballots, np.tile(outcome[rows], len(copies)))
                losses += np.average(loss.reshape(len(copies), -1), 1, weights).tolist()
            rises.append(np.array(losses[1:]) - losses[0])
    if not rises:
        raise InputError("No member left a row out, so importance needs test rows to judge by.")
    return dict(zip(data.names, np.mean(rises, axis=0).tolist(), strict=True))


def _shuffled(matrix: Floats, rng: np.random.Generator) -> Iterator[list[Floats]]:
    """Yield the table as it is and then with each column shuffled, several copies at a time."""
    copies = [matrix]
    for column in range(matrix.shape[1]):
        if len(copies) * matrix.size > 16 * arrays.BATCH:
            yield copies
            copies = []
        copies.append(matrix.copy())
        rng.shuffle(copies[-1][:, column])
    yield copies


def _places(forest: "Conditioner", matrix: Floats) -> Iterator[tuple[Ints, float]]:
    """Yield where the rows end in each part of each member, and that part's share of the forest."""
    ask, rows = forest.sharpener_.asking(matrix), np.arange(len(matrix))
    for grove, i in forest.seats():
        parts = grove.places(ask, i, rows)
        yield from ((leaves, 1 / len(parts) / len(forest.votes)) for leaves in parts)


def proximity(forest: "Conditioner", row: Any, X: Any = None) -> Floats:
    """Return the share of members in which each row of X ends in the same leaf as `row`.

    X is the training rows unless given. `row` is an index into X, or one row of values.
    """
    matrix = forest.data.matrix if X is None else forest.data.encode(X)
    if isinstance(row, Iterable) and not isinstance(row, str):
        one = forest.data.encode_row(row)
    else:
        one = matrix[index_into("row", row, len(matrix))]
    near = np.zeros(len(matrix))
    for leaves, share in _places(forest, np.vstack([one, matrix])):
        near += share * (leaves[1:] == leaves[0])
    return near.round(12)


def dissimilarity(forest: "Conditioner", X: Any = None) -> Array:
    """Return √(1 − proximity) between every two rows of X, or of the training rows."""
    matrix = forest.data.matrix if X is None else forest.data.encode(X)
    if len(matrix) > MOST_FOR_A_MATRIX:
        raise InputError(
            f"Dissimilarity takes at most {MOST_FOR_A_MATRIX:,} rows, not {len(matrix):,}. "
            "Pass fewer rows, or use proximity(row)."
        )
    apart = np.zeros((len(matrix), len(matrix)))
    for leaves, share in _places(forest, matrix):
        np.add(apart, share, out=apart, where=leaves[:, None] != leaves)
    return np.sqrt(apart.clip(max=1, out=apart), out=apart)
