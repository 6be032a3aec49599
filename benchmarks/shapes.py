"""Tables of awkward shapes against scikit-learn: one tree, ensembles of 20, and predicting."""

from functools import partial
from string import ascii_uppercase

import numpy as np

from benchmarks.forests import extra_trees, forest, one_tree, with_ties
from benchmarks.timing import header, row, seconds, table


def one_hot(rows=5000, columns=10, values=50):
    """Return categories, a column for each value. Every value has its own effect on the class."""
    rng = np.random.default_rng(0)
    codes = rng.integers(values, size=(rows, columns))
    effect = rng.normal(size=(columns, values))[np.arange(columns), codes].sum(axis=1)
    return np.eye(values)[codes].reshape(rows, -1), 1 * (effect + rng.normal(size=rows) > 0)


def skewed():
    X, y = table(10_000, 9, classes=0)
    return X, np.exp(1.5 * y)


def letters():
    """So many whole numbers would be read as amounts, so the classes are given as letters."""
    X, y = table(10_000, 16, classes=26)
    return X, np.array(list(ascii_uppercase))[y]


SHAPES = [
    ("One-hot columns", one_hot),
    ("Wide", partial(table, 100, 10_000)),
    ("26 classes", letters),
    ("Many ties", lambda: with_ties(*table(10_000, 20))),
    ("Skewed regression", skewed),
]


def speed_up(jobs, budget):
    ours, theirs = seconds(*jobs, budget=budget)
    return f"{theirs / ours:.1f}×"


def main():
    fits = "One tree", "Forest", "Extra-Trees"
    header("Speed-up", "Rows × features", *fits, "A tree predicts all rows", "One row")
    for name, make in SHAPES:
        X, y = make()
        numbers = y.dtype.kind == "f"
        pairs = one_tree(numbers), forest(20, numbers=numbers), extra_trees(20, numbers)
        cells = [speed_up([partial(m.fit, X, y) for m in pair], 2) for pair in pairs]
        assert all(ours.regressor == numbers for ours, _ in pairs)  # the same job on both sides
        for rows in (X, X[:1]):
            cells.append(speed_up([partial(m.predict, rows) for m in pairs[0]], 0.3))
        row(name, f"{len(X):,} × {X.shape[1]:,}", *cells)
