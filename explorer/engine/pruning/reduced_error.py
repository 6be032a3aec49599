"""Reduced-error pruning (Quinlan, 1987)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Bools, Floats
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE
from explorer.engine.batch.trees import Cut, Trees
from explorer.engine.listing import Listing
from explorer.engine.pruning.pruning import Pruning, cuts
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, apart, number


def cut_back(tree: Trees, errors: Floats, margin: float = 0) -> Iterator[Cut]:
    """From the bottom up, cut where a leaf errs no more than its subtree."""
    for nodes in tree.bottom_up():
        as_leaf = errors[nodes]
        as_subtree = tree.over_children(errors, nodes)
        useless = as_leaf <= as_subtree * (1 + TIE) + margin
        errors[nodes] = np.where(useless, as_leaf, as_subtree)
        yield from cuts(nodes, as_leaf, as_subtree, where=useless)


@dataclass(repr=False, eq=False)
class ByErrors(Pruning):
    def code(self, cut: Cut) -> Listing:
        loop = Listing(cut_back, "useless =", {"as_leaf": cut.cost, "as_subtree": cut.limit})
        return Listing(type(self).prune, "cut_back(", inside=loop)


@dataclass(repr=False, eq=False)
class ReducedError(ByErrors):
    def prune(self, tree: Trees, rows: Samples) -> Iterator[Cut]:
        """Count errors on rows that the tree never saw."""
        validation = rows.times(kept_back(rows))
        return cut_back(tree, tree.errors(validation))

    by_chance = True

    def growing_rows(self, rows: Samples) -> Samples:
        return rows.times(~kept_back(rows))

    def explain(self, cut: Cut, data: Dataset) -> str:
        cost, limit = amount(cut.cost, "mistake"), number(cut.limit)
        if data.classes is None:
            spelt = apart([cut.cost, cut.limit])
            cost, limit = f"a squared error of {spelt[cut.cost]}", spelt[cut.limit]
        return f"on the validation rows a leaf makes {cost}, and its subtree {limit}"


def kept_back(rows: Samples) -> Bools:
    return rows.lottery("validation", 1 / 3)
