"""In a sparse table, such as one-hot columns, most rows have a column's usual value.

They all go the same way, so a search may take them as one item, and visit only the others.
"""

from collections.abc import Callable

import numpy as np

from explorer.engine.arrays import Array, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.runs import group
from explorer.engine.batch.tallies import binned
from explorer.engine.table.ranks import Ranks


class Lumps(Nodes):
    """Nodes in which an item may stand for many rows, so it carries its own tally."""

    def _binned(self, bin: Ints, bins: int) -> Ints:
        return np.array([binned(line, bin, bins) for line in self.grains])

    def _with_items(
        self, pick: Callable[[Array], Array], sizes: Ints, member: Ints, dice: Dice
    ) -> Nodes:
        return _as_lumps(super()._with_items(pick, sizes, member, dice), self.grains, pick)


def worth_lumping(ranks: Ranks, tries: int) -> bool:
    """Lumping visits every unusual value of a row, tried or not, so pays only if they are few."""
    width = ranks.matrix.shape[1]
    return (
        width > 8 and ranks.per_row < min(width / 6, 3 * tries) and len(ranks.unusual) < 12 * tries
    )


def lumped(nodes: Nodes, columns: Ints, ranks: Ranks) -> list[tuple[Ints, Nodes]]:
    """Given tries × nodes columns, return the places of those with an unusual value in their node.

    With them comes a node for each: the rows with such a value, and then one item for the rest.
    """
    width = ranks.matrix.shape[1] + 2  # with room for the filling, and for a column of −1
    first = np.arange(1, len(nodes) * width, width)
    tried, place = np.zeros(len(nodes) * width, dtype=bool), np.empty(len(nodes) * width, np.int32)
    tried[first + columns] = True
    place[first + columns] = np.arange(columns.size).reshape(columns.shape)
    cells = ranks.unusual.take(nodes.rows, axis=1)
    cells += nodes.to_rows(first)
    if not len(hits := tried.take(cells).ravel().nonzero()[0]):
        return []
    places, order, runs = group(place.take(cells.take(hits)))
    items, node = hits.take(order) % len(nodes.rows), places % len(nodes)

    _ = nodes.whole, nodes.tie, nodes.row_count  # to be handed down
    rest = nodes.whole.take(node, axis=1) - runs.each(np.add, nodes.grains.take(items, axis=1))
    some = (runs.sizes < nodes.sizes.take(node)).nonzero()[0]
    items = np.insert(items, runs.ends.take(some), 0)
    lumps = nodes.regroup(items, np.minimum(runs.sizes + 1, nodes.sizes.take(node)), node)
    lumps = _as_lumps(lumps, nodes.grains, lambda line: line.take(items))
    nodes.hand_down(lumps, node)
    last, rest = lumps.ends.take(some) - 1, rest.take(some, axis=1)
    lumps.grains[:, last] = rest
    lumps.weight[last] = lumps.in_rows(rest.sum(axis=0) if nodes.classes else rest[0], some)
    lumps.rows[last] = ranks.usual_row.take(columns.take(places.take(some)))
    lumps.outcome[last] = -1 if nodes.classes else np.nan  # unlike any row's
    return [(places, lumps)]


def _as_lumps(nodes: Nodes, grains: Ints, pick: Callable[[Array], Array]) -> Nodes:
    lumps = object.__new__(Lumps)
    lumps.__dict__ = vars(nodes) | {"grains": np.array(list(map(pick, grains)))}
    return lumps
