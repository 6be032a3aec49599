"""Pruning by gain."""

from collections.abc import Iterator
from dataclasses import dataclass

from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE
from explorer.engine.batch.trees import Cut, Trees
from explorer.engine.options import setting
from explorer.engine.pruning.pruning import Pruning, cuts
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart


@dataclass(repr=False, eq=False)
class Twigs(Pruning):
    def prune(self, tree: Trees, rows: Samples) -> Iterator[Cut]:
        """Cut each node that gains too little and has only leaves below."""
        least, asks = self.gain, tree.asks.copy()
        for nodes in tree.bottom_up():
            twig = tree.over_children(asks, nodes) == 0
            gain = tree.removed[nodes].clip(0) / tree.weight[nodes]
            weak = twig & (gain < least * (1 - TIE))
            asks[nodes[weak]] = False
            yield from cuts(nodes, gain, least, where=weak)

    compares = "gain", "least"

    gain: float = setting(0.05, "Twig gain", "Twigs that gain less are cut.", float, low=0)

    def explain(self, cut: Cut, data: Dataset) -> str:
        gain = round(cut.cost, 12)
        spelt = apart([gain, cut.limit])
        return f"this twig gains only {spelt[gain]}, less than {spelt[cut.limit]}"
