"""What the rows of each of many nodes add up to."""

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, one_hot
from explorer.engine.cached import cached_property
from explorer.engine.measures import Measure, Newton

TIE = 1e-9  # scores about this close are equal, and the first candidate wins


class Tallied:
    """Nodes that know their items. An *item* is one row in one node, with its weight there."""

    weight: Array  # for each item: whole numbers as long as they are counts
    outcome: Array
    classes: int  # 0 for a numeric target
    curvature: Floats | None  # of the log loss at each item. It and the outcome are within ±1

    def __len__(self) -> int:
        raise NotImplementedError

    @cached_property
    def owner(self) -> Ints:
        """The node of each item."""
        raise NotImplementedError

    def sum(self, values: Array) -> Array:
        """Add up the values of each node's items."""
        return binned(values, self.owner, len(self))

    @cached_property
    def total(self) -> Array:
        """The weight of each node."""
        return self.sum(self.weight)

    def fewer_than(self, rows: int) -> Bools:
        """Return which nodes weigh less than so many rows. Two, however light, can be parted."""
        return self.total < rows - TIE if rows > 2 else np.zeros(len(self), dtype=bool)

    # Tallies are added up as whole numbers, which is fast, and exact in any order.

    @cached_property
    def grain(self) -> Floats | None:
        """The tiny weight in which each node counts; None if its tallies are counts already."""
        counts = self.classes and self.weight.dtype.kind == "i"
        return None if counts else 4 * np.spacing(self.total)

    def in_grains(self, values: Array) -> Ints:
        if self.grain is None:
            return values
        return np.rint(values / self.grain.take(self.owner)).astype(np.int64)

    def in_rows(self, grains: Ints, node: Ints | None = None) -> Array:
        """Turn sums of grains back into weights, given the node of each (or one for each node)."""
        if self.grain is None:
            return grains
        return grains * (self.grain if node is None else self.grain.take(node))

    @cached_property
    def grains(self) -> Ints:
        """Each item's own tally, as a column."""
        if self.classes:
            return one_hot(self.outcome, self._weight, self.classes)
        if self.curvature is not None:
            lines = [self.outcome, self.curvature]
        else:  # in z-scores, sums lose no digits however large the target's values are
            lines = [(self.outcome - self.mean.take(self.owner)) / self._spread.take(self.owner)]
        weight = self.in_rows(self._weight, self.owner)
        return np.array([self._weight, *(self.in_grains(weight * line) for line in lines)])

    @cached_property
    def _weight(self) -> Ints:
        return self.in_grains(self.weight)

    @cached_property
    def whole(self) -> Ints:
        """The sum of each node's `grains`."""
        return self._binned(self.owner, len(self)) if self.classes else self.sum(self.grains)

    @cached_property
    def totals(self) -> Array:
        """Each node's tally, as a column."""
        return self.in_rows(self.whole)

    def tally(self, bin: Ints, node: Ints) -> Array:
        """Return the tally of each bin, given the bin of each item and the node of each bin."""
        return self.in_rows(self._binned(bin, len(node)), node)

    def _binned(self, bin: Ints, bins: int) -> Ints:
        if not self.classes:
            return np.array([binned(line, bin, bins) for line in self.grains])
        # Counted directly, it takes one pass however many classes there are.
        place = self.outcome * bins
        place += bin
        return binned(self._weight, place, self.classes * bins).reshape(self.classes, bins)

    @property
    def _spread(self) -> Floats:
        return np.sqrt(np.where(self.scale > 0, self.scale, 1))

    def sums(self, tally: Array, node: Ints) -> tuple[Floats, Floats]:
        """Return Σ w·y, and Σ w·curvature (or Σ w), given numeric tallies of some nodes' rows."""
        if self.curvature is not None:
            return tally[-2], tally[-1]
        return self.mean.take(node) * tally[0] + self._spread.take(node) * tally[1], tally[0]

    @cached_property
    def _offsets(self) -> tuple[Floats, Floats]:
        """One value of each node, and each item's distance from it: exactly 0 if they are equal."""
        origin = np.empty(len(self))
        origin[self.owner] = self.outcome
        return origin, self.outcome - origin.take(self.owner)

    @cached_property
    def pure(self) -> Bools:
        if self.classes:
            return (self.totals > 0).sum(axis=0) == 1
        return self.sum(np.abs(self._offsets[1])) == 0

    @cached_property
    def mean(self) -> Floats:
        origin, offsets = self._offsets
        return origin + self.sum(self.weight * offsets) / self.total

    @cached_property
    def scale(self) -> Floats:
        """What turns a node's tallied impurity into the target's units: its variance, or 1."""
        if self.classes:
            return np.ones(len(self))
        deviation = self.outcome - self.mean.take(self.owner)
        return self.sum(self.weight * deviation**2) / self.total

    @cached_property
    def tie(self) -> Floats:
        """How close two scores must be to count as equal. With little to gain, it is less."""
        if not self.classes:
            return TIE * self.scale
        minority = 1 - self.totals.max(axis=0) / self.total
        return TIE * np.maximum(minority, 1e-4)  # but always above the rounding error

    def summary(self, measure: Measure) -> tuple[Floats, Floats, Floats]:
        """Return each node's class counts, class shares and impurity; or weight, mean, variance."""
        if not self.classes:
            value = self.mean
            if isinstance(measure, Newton):
                curved = self.weight if self.curvature is None else self.weight * self.curvature
                value = measure.leaf(-self.mean * self.total, self.sum(curved))
            return self.total[:, None].astype(float), value[:, None], self.scale
        return summary_of_counts(self.totals, measure)

    def worked_out(self) -> set[str]:
        """Name what is known of each node. It passes on together, or sums would not be exact."""
        return vars(self).keys() & {"total", "whole", "mean", "scale", "tie", "row_count"}

    def hand_down(self, heir: "Tallied", nodes: Ints) -> None:
        """Give what is already worked out about some nodes to a batch of just those."""
        for name in self.worked_out():
            setattr(heir, name, getattr(self, name).take(nodes, axis=-1))


def summary_of_counts(tallies: Array, measure: Measure) -> tuple[Floats, Floats, Floats]:
    counts, mixed = tallies.T.astype(float), (tallies > 0).sum(axis=0) != 1
    impurity = measure.impurity(tallies) * mixed  # not 1e-16
    return counts, counts / counts.sum(axis=1, keepdims=True), impurity


def binned(values: Array, bin: Ints, bins: int) -> Array:
    sums = np.zeros(bins, values.dtype)
    np.add.at(sums, bin, values)
    return sums
