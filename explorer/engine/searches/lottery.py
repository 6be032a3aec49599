"""Which responses each node gets to try: all of the menu, or a few drawn by lot."""

from collections.abc import Callable

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Bools, Ints
from explorer.engine.batch.nodes import Nodes
from explorer.engine.searches.menu import Menu, how_many


class Lottery:
    """Each node shuffles the menu, and takes the first few. On a later *turn* it takes the next."""

    def __init__(self, menu: Menu, wants: Callable[[Ints], Ints]) -> None:
        self.menu, self.length = menu, menu.usable.shape[1]
        self.offered = menu.usable.sum(axis=1)
        self.wanted = wants(how_many(menu.features, self.offered, menu.rows.classes > 0))
        self.barred = None if menu.usable.all() else ~menu.usable
        self.everything: Ints | None = None  # for each member, if its nodes need draw no lots
        if (self.wanted >= self.offered).all():
            choices = np.where(menu.usable, np.arange(self.length), -1)
            self.everything = _in_menu_order(choices.T)[: max(1, self.offered.max())]

    @property
    def room(self) -> int:
        """How many items can be dealt for at once. Each node draws a lot for every response."""
        return 256 * arrays.BATCH // self.length

    def draw(self, nodes: Nodes, turn: Ints | int = 0) -> Ints:
        """Return a column of places in the menu for each node, filled up with −1."""
        if self.everything is not None:
            return self.everything.take(nodes.member, axis=1)
        offered, wanted = self.offered.take(nodes.member), self.wanted.take(nodes.member)
        step = np.arange(max(1, wanted.max()))[:, None]
        place = turn * wanted + step
        valid = (step < wanted) & (place < offered)
        shuffled = self._shuffled(nodes, int(place.max()) + 1)
        dealt = shuffled.take(np.arange(0, shuffled.size, shuffled.shape[1]) + place * valid)
        return _in_menu_order(dealt | valid - 1)

    def move_on(self, nodes: Nodes, turn: Ints, stuck: Bools) -> Bools:
        """Raise each stuck node's `turn` to its next with any hope. Return which have one."""
        offered, wanted = self.offered.take(nodes.member), self.wanted.take(nodes.member)
        stuck = stuck & ((turn + 1) * wanted < offered)
        if not stuck.any():
            return stuck
        nodes, offered, wanted = nodes.where(stuck), offered[stuck], wanted[stuck]
        place = np.arange(self.length)
        hope = (place >= ((turn[stuck] + 1) * wanted)[:, None]) & (place < offered[:, None])
        if (varies := self.menu.pivot.varies(self.menu.inputs, nodes)) is not None:
            hope &= np.take_along_axis(varies, self._shuffled(nodes, self.length), axis=1)
        turn[stuck] = np.where(hope.any(axis=1), hope.argmax(axis=1) // wanted, offered)
        stuck[stuck] = hope.any(axis=1)
        return stuck

    def _shuffled(self, nodes: Nodes, count: int) -> Ints:
        barred = self.barred if self.barred is None else self.barred.take(nodes.member, axis=0)
        return nodes.dice.fork("features").shuffle(self.length, barred, count)


def _in_menu_order(choices: Ints) -> Ints:
    """Sort each column, so that the first feature wins a tie. −1, which is none, comes last."""
    return np.sort(choices.astype(np.int64).view(np.uint64), axis=0).view(np.int64)
