"""What a Hoeffding tree holds, how it predicts, and how to look at it. `hoeffding` grows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log2
from typing import Any, ClassVar

import numpy as np

from explorer.engine.arrays import BATCH, Floats, Ints
from explorer.engine.errors import InputError
from explorer.engine.measures import MEASURES, Measure
from explorer.engine.question import Question
from explorer.engine.streams.budget import LeafBudget
from explorer.engine.streams.growing import GrowingNode
from explorer.engine.streams.observer import Counters
from explorer.engine.streams.race import Race
from explorer.engine.streams.rows import QueuedRows, widened
from explorer.engine.streams.schema import Seen
from explorer.engine.streams.settings import HoeffdingSettings
from explorer.engine.streams.snapshot import StreamNode, described, snapshot
from explorer.engine.streams.statistics import RunningStatistics, Statistics, shares
from explorer.engine.table.dataset import Dataset


@dataclass(repr=False, eq=False, kw_only=True)
class GrowingTree(HoeffdingSettings):
    form: ClassVar[str] = "hoeffding-tree"

    def begin(self) -> None:
        self.seen_, self.newest_ = Seen(), 0
        self.empty_ = Statistics.empty(self.known_, self.numeric)
        self.top_, self.room_ = self.new_leaf(), self._room()

    def adapt(self, known: Dataset, moved: Ints) -> None:
        self.empty_ = self.empty_.adapted(known, moved)
        self.room_ = self._room()
        for node in self.top_.walk(alternates=True):
            node.counts = widened(node.counts, len(self.empty_.counts), moved)
            node.statistics = node.statistics and node.statistics.adapted(known, moved)

    def new_leaf(self, counts: Floats | None = None, since: int | None = None) -> GrowingNode:
        """By default it inherits nothing."""
        counts = self.empty_.counts if counts is None else counts
        since = self.rows_ if since is None else since
        self.newest_ += 1
        return GrowingNode(self.newest_, self.rows_, counts, self.empty_, since)

    def __getstate__(self) -> dict[str, Any]:
        """Children are saved before their parents, so that a deep tree needs no deep recursion."""
        nodes = self.top_.walk(alternates=True)[::-1] if self.fitted else []
        return {"_": nodes} | super().__getstate__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: value for name, value in state.items() if name != "_"})

    @property
    def R(self) -> float:
        """The most that a gain can be."""
        return log2(max(self.seen_.classes, 2)) if self.measure == "entropy" else 1.0

    @property
    def impurity(self) -> Measure:
        return MEASURES[self.measure]

    @property
    def now(self) -> tuple[Dataset, Measure, int]:
        """What every step starts with."""
        return self.known_, self.impurity, self.rows_

    @property
    def budget(self) -> LeafBudget:
        return LeafBudget(self.find(), self.empty_, self.seen_, self.max_active, self.max_memory)

    def _room(self) -> int:
        """How many rows to treat at once, so as to need little memory however wide the table."""
        classes, features = len(self.empty_.counts), self.known_.features
        a_row = classes + len(features) * (2 if self.leaves == "majority" else classes)
        a_check = classes * sum(max(len(f.categories or ()), 40) for f in features)
        return max(min(4 * BATCH // a_row, 64 * BATCH * self.grace // a_check), 1)

    # Predicting.

    def outputs(self, matrix: Floats) -> Floats:
        _ = self.data  # no row may wait
        answers = np.empty((len(matrix), len(self.empty_.counts)))
        reached = dict(self.top_.sort(matrix, np.arange(len(matrix))))
        majorities = shares(np.array([leaf.counts for leaf in reached]))
        for (leaf, rows), majority in zip(reached.items(), majorities, strict=True):
            if (statistics := self._for_bayes(leaf)) is None:
                answers[rows] = majority
                continue
            for some in np.array_split(rows, -(-len(rows) // self.room_)):
                standing = RunningStatistics([statistics], QueuedRows.uncounted(matrix[some]))
                score = standing.naive_bayes(self.seen_)[:, :-1]
                answers[some] = shares(np.exp(score - score.max(axis=0)).T)
        return answers

    def _for_bayes(self, leaf: GrowingNode) -> Statistics | None:
        """Return a leaf's statistics, if it answers by naive Bayes just now."""
        own = leaf.statistics
        return own if self.leaves != "majority" and own and own.n and own.lead >= 0 else None

    def naive_bayes(self, number: int) -> dict[int, tuple[float, dict[str, Any]]]:
        """Return by class index a leaf's prior and its model of each feature; {} for a majority.

        A number has a bell curve, (mean, variance); a category has the probability of each value.
        """
        if (own := self._for_bayes(self.find(number))) is None:
            return {}
        models = {
            self.known_.names[column]: observer.likelihoods(j, own.counts, self.known_, self.seen_)
            for column, (observer, j) in own.features().items()
        }
        return {
            c: (float(own.counts[c]) + 1, {name: each[c] for name, each in models.items() if each})
            for c in own.counts.nonzero()[0].tolist()
        }

    # Looking at it.

    def find(self, number: int | None = None) -> GrowingNode:
        _ = self.data  # refuses if it has seen no rows
        for node in [self.top_] if number is None else self.top_.walk(alternates=True):
            if number in (node.number, None):
                return node
        raise InputError(f"The tree has no node {number!r}. Its root is node {self.top_.number}.")

    @property
    def root(self) -> StreamNode:
        """The tree as it stands, as linked nodes."""
        return self.node(self.find().number)

    def node(self, number: int) -> StreamNode:
        """Return the node with this number, from the main tree or from an alternate."""
        wanted = self.find(number)
        return described(self.top_, self.data, self.impurity, self.rows_, self.grace)[wanted]

    def sketch(
        self, most: int, asked: Mapping[int, Question], number: int | None = None
    ) -> StreamNode:
        """Return the root, or another node, cheaply: with no rows, impurities or reasons.

        It stops at about `most` nodes, but goes on below those whose questions are in `asked`.
        """
        top = self.find(number)
        return snapshot(top, self.data, most, asked)[top]

    def counters(self, number: int | None = None, features: Any = None) -> list[Counters]:
        """Return what an active leaf remembers of each feature, or of those that are named."""
        own, names = self.find(number).statistics, self.known_.names
        classes = list(map(str, np.asarray(self.known_.classes).tolist()))
        return [
            Counters(names[column], *observer.counters(j, self.known_), classes)
            for column, (observer, j) in (own.features().items() if own else ())
            if features is None or names[column] in features
        ]

    @property
    def rules(self) -> tuple[float, float, float, float]:
        return self.R, self.delta, self.tau, self.purity

    def check_of(
        self, row: int, leaf: int, counts: Floats, gains: Floats, thresholds: Floats
    ) -> Race:
        """Return a race that has yet to be decided."""
        standing = row, leaf, counts, gains, thresholds
        return Race(self.known_, self.impurity, *standing, *self.rules, self.grace)

    def race_of(self, leaf: int, counts: Floats, gains: Floats, thresholds: Floats) -> Race:
        """Return what a leaf would decide if it had these class counts and gains."""
        return self.check_of(self.rows_, leaf, counts, gains, thresholds).judged()

    def race(self, number: int | None = None) -> Race:
        """Return a leaf's race as it stands, or the race that split a node (the root)."""
        node = self.find(number)
        if node.children and node.race:
            return node.race
        if node.children:
            raise InputError(
                f"Node {node.number} ran no race: the offline tree chose its question."
            )
        if not node.statistics or not node.statistics.n:
            why = self.node(node.number).reason
            raise InputError(f"Leaf {node.number} has no race to show: {why}.")
        standing = RunningStatistics([node.statistics], QueuedRows.uncounted(self.recent_.X[:1]))
        gains, thresholds = standing.gains(np.zeros(1, dtype=int), self.impurity)
        return self.race_of(node.number, node.statistics.counts, gains[0], thresholds[0])

    @property
    def nodes(self) -> int:
        """How many nodes the main tree has, leaves included."""
        return len(self.find().walk())

    @property
    def size(self) -> int:
        """How many questions the main tree holds."""
        return sum(bool(node.children) for node in self.find().walk())

    @property
    def activity(self) -> tuple[int, int]:
        """How many leaves are active, and how many asleep, those of alternates included."""
        active = [bool(n.statistics) for n in self.find().walk(alternates=True) if not n.children]
        return sum(active), len(active) - sum(active)

    @property
    def memory(self) -> int:
        """About how many bytes its nodes and live counters take."""
        return self.budget.in_use
