"""Pessimistic pruning, as in C4.5 (Quinlan, 1993)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.trees import Cut, Trees
from explorer.engine.errors import InputError
from explorer.engine.pruning.reduced_error import ByErrors, cut_back
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number


@dataclass(repr=False, eq=False)
class Pessimistic(ByErrors):
    def prune(self, tree: Trees, rows: Samples) -> Iterator[Cut]:
        """Assume that a leaf errs as often as its few rows plausibly allow."""
        n = tree.weight
        errors = n * upper_error(n - tree.counts.max(axis=1), n)
        return cut_back(tree, errors, margin=0.1)

    def check_data(self, data: Dataset) -> None:
        if data.classes is None:
            raise InputError(
                "Pessimistic pruning counts wrong classes, but the target is a number."
            )

    def explain(self, cut: Cut, data: Dataset) -> str:
        leaf, subtree = amount(cut.cost, "mistake"), number(cut.limit)
        return f"at a pessimistic guess a leaf makes {leaf}, and its subtree {subtree}"


def upper_error(errors: Floats, n: Floats) -> Floats:
    """Return the error rate that, were it the true one, would look this good 25% of the time."""
    z, f = 0.6745, np.minimum((errors + 0.5) / n, 1)
    spread = z * np.sqrt(f * (1 - f) / n + z**2 / (4 * n**2))
    return np.where(errors > 0, (f + z**2 / (2 * n) + spread) / (1 + z**2 / n), 1 - 0.25 ** (1 / n))
