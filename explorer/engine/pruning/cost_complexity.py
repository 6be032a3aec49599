"""Cost-complexity pruning, as in CART (Breiman, Friedman, Olshen and Stone, 1984)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE
from explorer.engine.batch.trees import Cut, Trees
from explorer.engine.listing import Listing
from explorer.engine.options import setting
from explorer.engine.pruning.pruning import Pruning, Regrow
from explorer.engine.pruning.subtrees import Subtrees
from explorer.engine.pruning.validation import FOLDS, cross_validated
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart


def weakest_links(tree: Trees, alphas: Floats) -> Iterator[Cut]:
    """Cut the subtree that removes the least impurity a leaf; repeat."""
    subtrees, dearest = Subtrees(tree), alphas.max()
    for node in subtrees.weakest_first():
        worth = subtrees.worth(node)  # impurity removed / extra leaves
        alpha = alphas[tree.member[node]]
        if worth <= alpha * (1 + TIE):
            subtrees.cut(node)
            yield Cut(node, worth, float(alpha))
        elif worth > dearest:
            return


@dataclass(repr=False, eq=False)
class CostComplexity(Pruning):
    priced = True

    alpha: float | str = setting(
        0.01,
        "Price of a leaf, α",
        "A leaf must remove more impurity than this. cv picks it by cross-validation.",
        float,
        low=0,
        choices=("cv",),
    )

    def cuts(self, tree: Trees, rows: Samples, grow: Regrow) -> list[Cut]:
        alphas = [self.alpha] * tree.members
        if self.alpha == "cv":
            alphas = [search.best for search in cross_validated(tree, rows, grow)]
        return list(weakest_links(tree, np.array(alphas)))

    def code(self, cut: Cut) -> Listing:
        return Listing(weakest_links, "subtrees.cut", {"worth": cut.cost, "alpha": cut.limit})

    @property
    def by_chance(self) -> bool:
        return self.alpha == "cv"

    @property
    def trees(self) -> float:
        return FOLDS if self.alpha == "cv" else 1  # each fold's tree has four fifths of the rows

    def explain(self, cut: Cut, data: Dataset) -> str:
        spelt = apart([cut.cost, cut.limit])
        worth, price = spelt[cut.cost], spelt[cut.limit]
        return (
            f"the weakest link, it removes {worth} of impurity per leaf, and a leaf costs {price}"
        )
