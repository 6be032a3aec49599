"""Pruning by lot: the baseline that other methods must beat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.batch.trees import Cut, Trees
from explorer.engine.options import setting
from explorer.engine.pruning.pruning import Pruning, cuts
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import percent


@dataclass(repr=False, eq=False)
class RandomPruning(Pruning):
    def prune(self, tree: Trees, rows: Samples) -> Iterator[Cut]:
        """Cut each subtree below the root whose lot comes up."""
        chance = self.chance
        lot = tree.dice.fork("prune").uniform()
        drawn = tree.asks & (lot < chance) & (tree.parent >= 0)
        topmost = drawn & tree.reached(tree.asks & ~drawn)
        yield from cuts(np.arange(len(lot)), lot, chance, where=topmost)

    by_chance = True
    cuts_root = False
    doomed = "are drawn by lot"
    compares = "lot", "chance"

    chance: float = setting(
        0.1, "Chance of a cut", "For each node below the root.", float, low=0, high=1
    )

    def explain(self, cut: Cut, data: Dataset) -> str:
        return f"its lot came up, a chance of {percent(cut.limit)}"
