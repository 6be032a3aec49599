"""Concept drift: where the error rises, grow an alternate subtree, and swap it in if it wins.

Each inner node watches the errors of its own subtree, so only the region that changed is relearnt.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.steps.step import Step
from explorer.engine.streams.adwin import Adwin
from explorer.engine.streams.events import Alarm, Discarded, Swapped
from explorer.engine.streams.rows import Rows
from explorer.engine.streams.sprout import Sprout

if TYPE_CHECKING:
    from explorer.engine.streams.hoeffding import HoeffdingTree

EVERY = 100  # rows between two reviews
FAIR_TRIAL = 300  # rows on which both rivals must have been tested


def margin(main: Adwin, alternate: Adwin) -> float:
    """Return how far apart the two error rates must be for the difference to count."""
    e = main.mean
    return math.sqrt(2 * e * (1 - e) * math.log(40) * (1 / main.width + 1 / alternate.width))


def review(tree: "HoeffdingTree", rows: Rows, pause: bool) -> Iterator[Step]:
    """Go over the latest rows, which the main tree has guessed and learnt already."""
    for node, reached in tree.top_.sort(rows.X, np.arange(len(rows))):
        if not node.children:
            continue
        # Rows that came while it was still a leaf say nothing about its subtree.
        if node.errors is None:
            reached = reached[len(rows) - reached <= tree.rows_ - node.children[0].born]
        node.errors = errors = node.errors or Adwin()
        was = errors.mean
        changed = errors.add(rows.guess[reached] != rows.y[reached])
        if node.alternate is None and changed and errors.mean > was:
            node.alternate, node.trial = tree.leaves_.sprout(tree.rows_), Adwin()
            tree.leaves_.wake(node.alternate.seat)
            rationed = tree.ration()
            yield Alarm(*tree.now, node.number, node.alternate.number, was, errors.mean)
            yield from rationed
            reached = reached[-errors.width :]  # the window has kept the rows since the change
        if node.alternate is not None:
            own = Rows.of(rows.X[reached], rows.y[reached], rows.weight[reached])
            yield from tree.feed(node.alternate, own, "alternate", pause)
            rows.mark(reached, own.newest)
            yield from _judge(tree, node, own)


def _judge(tree: "HoeffdingTree", node: Sprout, rows: Rows) -> Iterator[Step]:
    main, trial, alternate = node.errors, node.trial, node.alternate
    assert main is not None and trial is not None and alternate is not None
    trial.add(rows.guess != rows.y)
    if min(main.width, trial.width) <= FAIR_TRIAL:
        return
    about = *tree.now, node.number, alternate.number, main.mean, trial.mean
    if main.mean - trial.mean > margin(main, trial):
        node.alternate = None
        tree.replace(node, alternate)
        node.errors = trial if node.children else None
        yield Swapped(*about)
    elif trial.mean - main.mean > margin(main, trial):
        node.alternate = node.trial = None
        tree.leaves_.fell(alternate)
        yield Discarded(*about)
