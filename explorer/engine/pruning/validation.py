"""Choosing cost-complexity pruning's α by cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE
from explorer.engine.batch.trees import Trees
from explorer.engine.pruning.pruning import Regrow
from explorer.engine.pruning.subtrees import Subtrees, pruning_path

FOLDS = 5


def standard_error(errors: Floats) -> float:
    """Return sd / √k of k folds' errors. `hypot` squares them without overflowing."""
    k = len(errors)
    return float(np.hypot.reduce(errors - errors.mean(), initial=0) / max(k * (k - 1), 1) ** 0.5)


@dataclass(frozen=True, eq=False)
class AlphaSearch:
    alphas: Floats  # rising: one within each stretch of α that gives the same tree
    errors: Floats  # folds × alphas

    @property
    def mean(self) -> Floats:
        return self.errors.mean(axis=0)

    @property
    def best(self) -> float:
        """The α with the least mean error; the larger, on a tie."""
        return self._largest_within(0)

    @property
    def simplest(self) -> float:
        """The largest α within one standard error of the best."""
        folds = self.errors[:, self.alphas.searchsorted(self.best)]
        return self._largest_within(standard_error(folds))

    def _largest_within(self, margin: float) -> float:
        return float(self.alphas[self.mean <= self.mean.min() * (1 + TIE) + margin][-1])


def cross_validated(trees: Trees, rows: Samples, grow: Regrow) -> list[AlphaSearch]:
    """Grow each member again without each fold, and see how every α does on that fold."""
    member, fold = np.divmod(np.arange(trees.members * FOLDS), FOLDS)
    copies, held = rows.take(member), rows.folds(FOLDS)[member] == fold[:, None]
    held &= (copies.weights * ~held).any(axis=1, keepdims=True)  # a single row cannot be spared
    rivals = _judged(grow(member, copies.times(~held)), copies.times(held))

    searches = []
    for i in range(trees.members):
        path = np.array([alpha for alpha, _ in pruning_path(trees.only(i))])
        alphas, table = np.append(np.sqrt(path[:-1]) * np.sqrt(path[1:]), path[-1]), []
        for errors, leaf_from, leaf_until, weight in islice(rivals, FOLDS):
            changes = np.zeros(len(alphas) + 1)
            for when, sign in (leaf_from, 1), (leaf_until, -1):
                np.add.at(changes, (alphas * (1 + TIE)).searchsorted(when), sign * errors)
            if weight:
                table.append(changes.cumsum()[:-1].clip(0) / weight)
        searches.append(AlphaSearch(alphas, np.array(table or [0 * alphas])))
    return searches


def _judged(
    batches: Iterator[tuple[Trees, Ask]], tested: Samples
) -> Iterator[tuple[Floats, Floats, Floats, float]]:
    """Yield for each tree its nodes' errors as leaves, when they are so, and its fold's weight."""
    first = 0
    for trees, ask in batches:
        rows = replace(tested.take(first + np.arange(trees.members)), ask=ask)
        errors, (start, end) = trees.errors(rows), _when_a_leaf(trees)
        for i, weights in enumerate(rows.weights):
            own = trees.member == i
            yield errors[own], start[own], end[own], weights.sum()
        first += trees.members


def _when_a_leaf(trees: Trees) -> tuple[Floats, Floats]:
    """Return the α from which each node is a leaf, and the α at which it is cut off itself."""
    subtrees, start = Subtrees(trees), np.where(trees.branches > 0, np.inf, 0)
    for node in subtrees.weakest_first():
        start[node] = subtrees.worth(node)
        subtrees.cut(node)
    end = np.full(len(start), np.inf)
    for level in map(slice, trees.levels[1:-1], trees.levels[2:]):
        end[level] = start[trees.parent[level]]
        start[level] = np.minimum(start[level], end[level])
    return start, end
