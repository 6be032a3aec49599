"""What every way of pruning has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.trees import Cut, Trees
from explorer.engine.configured import Configured
from explorer.engine.listing import Listing
from explorer.engine.table.dataset import Dataset

# Grows some members again, on other rows. Yields batches of them, and how each asks a row.
Regrow = Callable[[Ints, Samples], Iterator[tuple[Trees, Ask]]]


@dataclass(repr=False, eq=False)
class Pruning(Configured):
    """To make your own, write `prune` and `explain`."""

    cuts_root: ClassVar[bool] = True
    doomed: ClassVar[str] = "do not earn their keep"  # the subtrees that it cuts
    priced: ClassVar[bool] = False  # whether it follows the tree's `pruning_path`
    compares: ClassVar[tuple[str, str]] = ("", "")  # what `prune` calls a cut's cost and its limit

    def prune(self, tree: Trees, rows: Samples) -> Iterator[Cut]:
        """Yield the nodes to turn into leaves, in order."""
        raise NotImplementedError

    def cuts(self, tree: Trees, rows: Samples, grow: Regrow) -> list[Cut]:
        return list(self.prune(tree, rows))

    @property
    def trees(self) -> float:
        """How many trees' worth of growing it takes."""
        return 1

    def explain(self, cut: Cut, data: Dataset) -> str:
        raise NotImplementedError

    def code(self, cut: Cut) -> Listing:
        values = dict(zip(self.compares, (cut.cost, cut.limit), strict=True))
        return Listing(type(self).prune, "yield", values)

    @property
    def by_chance(self) -> bool:
        return False

    def check_data(self, data: Dataset) -> None:
        """Refuse a table whose trees it cannot prune."""

    def growing_rows(self, rows: Samples) -> Samples:
        """Return the rows to grow on. Any others are kept back for validation."""
        return rows


def cuts(nodes: Ints, cost: Floats, limit: Floats | float, where: Bools) -> Iterator[Cut]:
    numbers = (np.broadcast_to(part, where.shape)[where].tolist() for part in (nodes, cost, limit))
    return map(Cut, *numbers)
