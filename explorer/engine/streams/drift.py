"""Concept drift: where the error rises, grow an alternate subtree, and swap it in if it wins.

The root and each inner node watch the errors of their own subtrees, so only the region that changed
is relearnt.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from explorer.engine.arrays import Ints
from explorer.engine.listing import Listing
from explorer.engine.steps.step import Step
from explorer.engine.streams.adwin import Adwin, adwin
from explorer.engine.streams.events import Event
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.rows import StreamRows
from explorer.engine.streams.stretch import Stretch
from explorer.engine.wording import apart, percent

EVERY = 100  # rows between two reviews
FAIR_TRIAL = 300  # rows on which both rivals must have been tested


def follow_drift(review: "Review") -> Iterator[Step]:
    for node, errors, rows in review.nodes():  # its ADWIN has had the errors on its latest rows
        changed, was, error = errors.changed, errors.was, errors.mean
        if changed and error > was and not node.alternate:
            yield review.start_alternate(node, was, error)
            rows = rows[-errors.width :]  # those since the change
        if node.alternate and node.trial:
            yield from review.test_then_train(node, rows)
            rival, w, w_rival = node.trial.mean, errors.width, node.trial.width
            margin = sqrt(2 * error * (1 - error) * log(40) * (1 / w + 1 / w_rival))
            if min(w, w_rival) <= FAIR_TRIAL:
                continue
            if error - rival > margin:
                yield review.swap(node, error, rival, margin)
            elif rival - error > margin:
                yield review.discard(node, error, rival, margin)


class Review:
    """A look back over the latest rows, which the main tree has guessed and learnt already."""

    def __init__(self, stretch: Stretch) -> None:
        self.stretch, self.tree = stretch, stretch.tree
        self.top, self.rows = self.tree.top_, self.tree.recent_[-EVERY:]
        self.wrong = self.rows.guess != self.rows.y

    def nodes(self) -> Iterator[tuple[GrowingNode, Adwin, Ints]]:
        """Go down to the nodes that have news, each with its window and its rows."""
        to_news, first = self._feed_windows(), self.tree.rows_ - len(self.rows)
        stack = [(self.top, np.arange(len(self.rows)))]
        while stack:
            node, rows = stack.pop()
            if node.errors:
                yield node, node.errors, rows
            if node.watched_as_leaf and node.children and not node.alternate:
                node.errors = None  # a leaf's errors say nothing about its subtree
            if node.errors is None and (node.children or node is self.top):
                node.errors, split = Adwin(), node.children[0].born if node.children else 0
                node.errors.add(self.wrong[since := rows[first + rows >= split]])
                yield node, node.errors, since
            node.watched_as_leaf = not node.children
            for child, own in node.divide(self.rows.X, rows) if node.children else ():
                if child.children and (not child.errors or to_news & {*own.tolist()}):
                    stack.append((child, own))

    def _feed_windows(self) -> set[int]:
        """Give each row's error to the windows on its path. NumPy would be slow on so few rows.

        Return a row for each node with news: its window has changed, it has none, or is on trial.
        """
        reached, wrong = defaultdict(list), self.wrong.tolist()
        for row, x in enumerate(self.rows.X.tolist()):
            node = self.top
            while node.children:
                reached[node].append(row)
                node = node.children[node.fork.branch(x[node.fork.column])]
        reached[self.top] = list(range(len(wrong)))  # even while it is a leaf
        for node, rows in reached.items():
            if node.errors:
                node.errors.take([wrong[row] for row in rows])
        adwin([node.errors for node in reached if node.errors])
        return {r[0] for n, r in reached.items() if not n.errors or n.errors.changed or n.alternate}

    def start_alternate(self, node: GrowingNode, was: float, error: float) -> "Alarm":
        node.alternate, node.trial = self.tree.new_leaf(), Adwin()
        return Alarm(*self.tree.now, node.number, node.alternate.number, was, error)

    def test_then_train(self, node: GrowingNode, rows: Ints) -> Iterator[Step]:
        assert node.alternate is not None and node.trial is not None
        own = StreamRows.of(self.rows.X[rows], self.rows.y[rows], self.rows.weight[rows])
        lesson = Stretch(self.tree, node.alternate, own, self.stretch.pause, main=self.stretch)
        yield from lesson.finish()
        self.rows.mark(rows, own.newest)
        node.trial.add(own.guess != own.y)

    def swap(self, node: GrowingNode, *errors: float) -> "Swapped":
        assert node.alternate is not None
        event = Swapped(*self.tree.now, node.number, node.alternate.number, *errors)
        old, trial = node.walk(), node.trial
        node.become(node.alternate)
        self.stretch.requeue(node, old)
        node.errors = trial if node.children or node is self.top else None
        return event

    def discard(self, node: GrowingNode, *errors: float) -> "Discarded":
        assert node.alternate is not None
        event = Discarded(*self.tree.now, node.number, node.alternate.number, *errors)
        node.alternate = node.trial = None
        return event


@dataclass(eq=False, repr=False)
class Alarm(Event):
    kind = "alarm"

    node: int
    alternate: int
    was: float
    now: float

    @property
    def news(self) -> str:
        said = apart([self.was, self.now], 1, percent)
        return (
            f"the error below node {self.node} has risen from {said[self.was]} to "
            f"{said[self.now]}. Leaf {self.alternate} starts an alternate subtree beside it"
        )

    @property
    def code(self) -> Listing:
        values = {"node": self.node, "was": self.was, "changed": True, "error": self.now}
        return Listing(follow_drift, "start_alternate", values)


@dataclass(eq=False, repr=False)
class TrialEnded(Event):
    node: int
    alternate: int
    error: float
    rival: float  # the alternate's error
    margin: float  # how far apart they had to be

    @property
    def errors(self) -> str:
        said = apart([self.rival, self.error], 1, percent)
        return f"errs on {said[self.rival]} of rows, against {said[self.error]}"

    @property
    def code(self) -> Listing:
        values = {name: getattr(self, name) for name in ("node", "error", "rival", "margin")}
        return Listing(follow_drift, f"review.{self.kind}", values)


class Swapped(TrialEnded):
    kind = "swap"

    @property
    def news(self) -> str:
        return f"the alternate {self.errors}, so it replaces the subtree of node {self.node}"


class Discarded(TrialEnded):
    kind = "discard"

    @property
    def news(self) -> str:
        return f"the alternate beside node {self.node} {self.errors}, so it is thrown away"
