"""The Hoeffding tree (Domingos and Hulten, 2000), with the refinements of their VFDT.

A row goes to its leaf and is counted there. Every so often the leaf ranks its features, and it
splits once the best leads by more than chance can explain. `feed` is that loop, `race` has
the rule, and `rounds` and `pacing` do the counting.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Any, ClassVar, Self

import numpy as np

from explorer.engine.arrays import BATCH, Floats, first_largest
from explorer.engine.errors import InputError
from explorer.engine.measures import MEASURES, Measure
from explorer.engine.steps.step import Step
from explorer.engine.streams import budget, drift, offline, pacing, predictions
from explorer.engine.streams.events import Rationed, Rescanned, Started
from explorer.engine.streams.gaussian import Gaussian
from explorer.engine.streams.histogram import Histogram
from explorer.engine.streams.leaves import Leaves
from explorer.engine.streams.looking import StreamNode, counters, linked, look_at
from explorer.engine.streams.observer import Counters
from explorer.engine.streams.race import Race
from explorer.engine.streams.rows import Rows
from explorer.engine.streams.settings import Settings
from explorer.engine.streams.sprout import Sprout, ask
from explorer.engine.table.columns import in_order
from explorer.engine.table.dataset import Dataset


@dataclass(repr=False, eq=False, kw_only=True)
class HoeffdingTree(Settings):
    form: ClassVar[str] = "tree"

    def begin(self) -> None:
        numeric = Histogram() if self.numeric == "histogram" else Gaussian()
        self.leaves_, self.feeds_ = Leaves(numeric, self.grace), 0

    def adapt(self, known: Dataset, moved: Any) -> None:
        self.leaves_.adapt(known, moved)
        if not self.leaves_.nodes:
            self.top_ = self.leaves_.sprout(0)
            self.leaves_.wake(self.top_.seat)

    # The algorithm.

    def feed(self, top: Sprout, rows: Rows, role: str, pause: bool) -> Iterator[Step]:
        """Send rows down from a node, and check each leaf when its turn comes.

        Their `role` is "new", "alternate" (for an alternate subtree) or "again" (in a rescan).
        Leaves do not affect each other, so all go at once, unless someone is to see each check
        or a split may put other leaves to sleep.
        """
        self.feeds_ += 1
        again, feeds = role == "again", self.feeds_
        for start in range(0, len(rows), self._room):
            batch = rows[start : start + self._room]
            lots: Iterable[tuple[Rows, Iterable[pacing.Check]]]
            if pause or self.budgeted:
                lots = pacing.in_step(self, top, batch, again)
            else:
                lots = [(batch, pacing.all_at_once(self, top, batch, again))]
            for lot, checks in lots:
                races = self._obey(lot, checks, role)
                if role == "new":
                    self.note(lot)
                rationed = self.ration() if any(race.splits for race in races) else []
                yield from [*races, *rationed]
                if self.feeds_ != feeds:  # what it had worked out ahead no longer holds
                    raise InputError("The tree has learnt other rows meanwhile: start a new watch.")

    def _obey(self, rows: Rows, checks: Iterable[pacing.Check], role: str) -> list[Race]:
        """Split a leaf, or drop its poor features, as each check among these rows says."""
        leaves, newest = self.leaves_, self.leaves_.newest
        held: list[pacing.Check] = []
        for i, leaf, race in checks:
            leaf.race, race.row = race, self.rows_ + (i + 1) * (role == "new")
            held.append((i, leaf, race))
            if race.splits:
                self._split(leaf, race)
            elif self.drop_poor and race.poor:
                leaves.drop(leaf.seat, race.poor)
        held.sort(key=itemgetter(0))

        # Leaves went at their own pace, so number the newborn in the order of the stream.
        born = [child for _, leaf, race in held if race.splits for child in leaf.children]
        if any(child.number != number for number, child in enumerate(born, newest + 1)):
            renamed = np.arange(leaves.newest + 1)
            for number, child in enumerate(born, newest + 1):
                renamed[child.number], child.number = number, number
            leaves.number[:], rows.newest[:] = renamed[leaves.number], renamed[rows.newest]
            for _, leaf, race in held:
                race.leaf = leaf.number
        return [race for _, _, race in held]

    @property
    def R(self) -> float:
        """The most that a gain can be."""
        return math.log2(max(self.leaves_.seen.classes, 2)) if self.measure == "entropy" else 1.0

    def race_at(self, leaf: Sprout) -> Race:
        leaves, page = self.leaves_, self.leaves_.page[[leaf.seat]]
        gains, thresholds = leaves.best_splits(page, self.impurity)
        return self.race_of(leaf.number, leaves.counted[page[0]].copy(), gains[0], thresholds[0])

    def race_of(self, leaf: int, counts: Floats, gains: Floats, thresholds: Floats) -> Race:
        standing = leaf, counts, gains, thresholds
        rules = self.delta, self.tau, self.purity, self.grace
        return Race(self.known_, self.impurity, self.rows_, *standing, self.R, *rules)

    def _split(self, leaf: Sprout, race: Race) -> None:
        assert race.column is not None
        leaves, column, page = self.leaves_, race.column, self.leaves_.page[leaf.seat]
        observer, feature = leaves.observer_of(column)
        branches = observer.branches(page, feature, race.thresholds[column])
        codes: list[int] = []
        if categories := self.known_.features[column].categories:
            present = {categories[code]: code for code, n in enumerate(branches) if n.any()}
            codes = [present[category] for category in in_order(present)]
            branches = branches[codes]
        heaviest = int(first_largest(branches.sum(axis=1) / race.n))
        leaf.question = ask(column, race.scores[column], race.thresholds[column], heaviest, codes)
        since, branches = int(leaves.since[leaf.seat]), leaves.inheritance(leaf.seat, branches)
        leaves.vacate(leaf.seat)
        leaf.race, leaf.children = race, [leaves.sprout(race.row, c, since) for c in branches]
        for child in leaf.children:
            leaves.wake(child.seat)

    # The refinements, each at its own times.

    def digest(self, rows: Rows, pause: bool = True) -> Iterator[Step]:
        """Feed the rows in stretches, each of which ends where something else is due."""
        seen, first = self.leaves_.seen, self.rows_
        news = seen.news(Dataset(rows.X, rows.y, self.known_.features, self.known_.classes))
        stops = {0, len(rows), *news, *range(0, len(rows), 2 * BATCH)}
        for period in (self.drift * drift.EVERY, self.budgeted * budget.EVERY, self.rescan):
            stops.update(range(-first % period, len(rows), period) if period else ())
        stops.update([self.start - first] if 0 < self.start - first < len(rows) else ())

        for start, stop in pairwise(sorted(stops)):
            seen.add(news.get(start, []))
            yield from self.feed(self.top_, rows[start:stop], "new", pause)
            if self.drift and self.rows_ % drift.EVERY == 0:
                yield from drift.review(self, self.recent_[-drift.EVERY :], pause)
            if self.rows_ == self.start and self.recent_.weight.any():
                self.replace(self.top_, offline.head_start(self.leaves_, self.recent_, self.rows_))
                yield from [Started(*self.now, self.nodes), *self.ration()]
            if self.rescan and self.rows_ % self.rescan == 0:
                yield from self._rescan(pause)
            if self.rows_ % budget.EVERY == 0:
                yield from self.ration()

    def ration(self) -> list[Step]:
        if not self.budgeted:
            return []
        leaves = self.leaves_
        changes = budget.ration(leaves, self.max_active, self.max_memory, self.rows_)
        slept, woken = (sorted(leaves.number[seats].tolist()) for seats in changes)
        return [Rationed(*self.now, slept, woken)] if slept or woken else []

    def _rescan(self, pause: bool) -> Iterator[Step]:
        stored = self.recent_[-self.rescan :]
        yield Rescanned(*self.now, len(stored))
        yield from self.feed(self.top_, stored, "again", pause)

    def replay(self) -> Self:
        """Rescan the stored rows now, as when the stream has paused or a small table has ended."""
        if not self.rescan:
            raise InputError("There are no stored rows to replay. Set rescan to how many to keep.")
        _ = self.data  # refuses if it has seen no rows
        list(self._rescan(pause=False))
        return self

    def replace(self, old: Sprout, new: Sprout) -> None:
        self.leaves_.fell(old)
        old.become(new)
        if not old.children:
            self.leaves_.sitting[old.seat] = old

    # Using it, and looking at it.

    def outputs(self, matrix: Floats) -> Floats:
        seats = self.top_.seats(matrix)
        answers = np.empty((len(matrix), self.leaves_.classes))
        for start in range(0, len(matrix), self._room):
            part = slice(start, start + self._room)
            answers[part] = predictions.probabilities(
                self.leaves_, self.leaves, seats[part], matrix[part]
            )
        return answers

    @property
    def _room(self) -> int:
        """How many rows to treat at once, so as to need little memory however wide the table."""
        classes, features = self.leaves_.classes, len(self.known_.features)
        width = max(classes, features * (1 if self.leaves == "majority" else classes))
        page = 40 * classes * features + self.leaves_.page_size  # for each check
        return max(min(4 * BATCH // width, 64 * BATCH * self.grace // page), 1)

    @property
    def impurity(self) -> Measure:
        return MEASURES[self.measure]

    @property
    def now(self) -> tuple[Dataset, Measure, int]:
        """What every step starts with."""
        return self.known_, self.impurity, self.rows_

    @property
    def root(self) -> StreamNode:
        """The tree as it stands, as linked nodes."""
        _ = self.data  # refuses if it has seen no rows
        return linked(self)

    def node(self, number: int) -> StreamNode:
        """Return the node with this number, from the main tree or from an alternate."""
        return look_at(self.root, number)

    def race(self, number: int | None = None) -> Race:
        """Return a leaf's race as it stands, or the race that split a node (the root)."""
        _ = self.data
        sprout = look_at(self.top_, number)
        if sprout.children and sprout.race is None:
            raise InputError(
                f"Node {sprout.number} ran no race: the offline tree chose its question."
            )
        if sprout.children and sprout.race is not None:
            return sprout.race
        if not self.leaves_.n(sprout.seat):
            why = self.node(sprout.number).reason
            raise InputError(f"Leaf {sprout.number} has no race to show: {why}.")
        return self.race_at(sprout)

    def counters(self, number: int | None = None) -> list[Counters]:
        """Return what an active leaf remembers of each feature. Other nodes remember nothing."""
        _ = self.data
        return counters(self.leaves_, look_at(self.top_, number), range(self.n_features_in_))

    @property
    def nodes(self) -> int:
        """How many nodes the main tree has, leaves included."""
        _ = self.data
        return sum(1 for _ in self.top_.walk())

    @property
    def size(self) -> int:
        """How many questions the main tree holds."""
        _ = self.data
        return sum(1 for node in self.top_.walk() if node.children)

    @property
    def memory(self) -> int:
        """About how many bytes its nodes and live counters take."""
        _ = self.data
        return budget.in_use(self.leaves_)
