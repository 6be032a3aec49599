"""The article's curve, measured: test score against bits, for several amounts of training."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from explorer.datasets import kidney
from explorer.engine.arrays import Floats
from explorer.engine.bits.buckets import BITS
from explorer.engine.errors import InputError
from explorer.engine.evaluation.variance import fit_each
from explorer.engine.model import Model, Progress
from explorer.engine.pivots import Axis, Bit
from explorer.engine.sharpeners import Tree
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import listed
from explorer.story.bits.study import scored
from explorer.story.progress import stretch

ALL_BITS = list(range(1, int(BITS.high) + 1))
SEEDS = 5
MOST_ROWS = 7000  # to train on, and to test on: the article's
MOST_CELLS = 50_000  # a wide table trains on fewer rows, as 135 trees are fitted
FEWEST_ROWS = 10


def scorer(data: Dataset) -> tuple[str, Callable[[Model, Dataset], float]]:
    """Return the name of the score that suits a table, and the score. Higher is better."""
    if data.credit == kidney.SYNTHETIC and data.target == kidney.TARGET:
        return "F3", lambda model, test: scored(model, test).f_beta(3)
    return "R²" if data.classes is None else "accuracy", lambda model, test: model.score(test)


def training_sizes(data: Dataset) -> list[int]:
    if len(data) < FEWEST_ROWS:
        raise InputError(f"The curve needs at least {FEWEST_ROWS} rows, to train and to test on.")
    most = min(len(data) // 2, MOST_ROWS, max(MOST_CELLS // len(data.features), FEWEST_ROWS))
    return [size for size in (most // 25, most // 5) if size >= FEWEST_ROWS] + [most]


@dataclass(frozen=True, eq=False, repr=False)
class ScoreCurve:
    data: Dataset
    score: str
    sizes: list[int]
    tested: int  # rows
    bits: Floats  # sizes × 8 × seeds
    raw: Floats  # sizes × seeds

    def best(self, size: int) -> int:
        """Return the number of bits with the highest mean score, for the size with this index."""
        return ALL_BITS[self.bits[size].mean(axis=1).argmax()]

    def close(self, size: int) -> list[int]:
        """Return the numbers of bits that matched or beat the best on at least one seed."""
        scores = self.bits[size]
        close = (scores >= scores[self.best(size) - 1]).any(axis=1)
        return [bits for bits in ALL_BITS if close[bits - 1]]

    def wins(self, size: int) -> int:
        """Return on how many seeds the best number of bits beat the raw tree."""
        return int((self.bits[size, self.best(size) - 1] > self.raw[size]).sum())

    def __repr__(self) -> str:
        best = [self.best(size) for size in range(len(self.sizes))]
        found = listed(f"{b} with {n:,} rows" for b, n in zip(best, self.sizes, strict=True))
        wins = sum(map(self.wins, range(len(best))))
        return (
            f"The best number of bits is {found}. It beats the raw numbers in {wins} of "
            f"{self.raw.size} runs. "
            "On its own data, the article found 3 to 5 bits best, and 6 or 7 with more rows."
        )


def bits_curve(
    data: Dataset,
    code: str = "binary",
    depth: int | None = None,
    progress: Progress = lambda done, total: None,
) -> ScoreCurve:
    """Fit a tree for each size, number of bits and seed. A seed deals the rows out afresh."""
    if not isinstance(data, Dataset):
        raise InputError("The curve needs a table with a target, as load() returns.")
    sizes, (name, score) = training_sizes(data), scorer(data)
    pivots = [Axis(), *(Bit(bits, code) for bits in ALL_BITS)]
    orders = [np.random.default_rng(seed).permutation(len(data)) for seed in range(SEEDS)]
    tests = [data.take(order[sizes[-1] :][:MOST_ROWS]) for order in orders]
    trains = [data.take(order[:size]) for size in sizes for order in orders]
    found = []
    for done, pivot in enumerate(pivots):
        trees = fit_each(
            Tree(pivot, depth=depth),
            trains,
            stretch(progress, done / len(pivots), (done + 1) / len(pivots)),
        )
        found.append(list(map(score, trees, cycle(tests))))
    progress(1, 1)
    scores = np.reshape(found, (len(pivots), len(sizes), SEEDS)).swapaxes(0, 1)
    return ScoreCurve(data, name, sizes, len(tests[0]), scores[:, 1:], scores[:, 0])
