"""The outer layer. A conditioner makes many sharpeners differ, and lets them vote."""

from collections.abc import Iterator
from concurrent.futures import Executor
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from itertools import islice
from typing import Any, Self

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Bools, Floats, first_largest
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.samples import Samples
from explorer.engine.conditioners import inside
from explorer.engine.errors import InputError
from explorer.engine.model import Model, Progress, check_step
from explorer.engine.options import index_into, setting
from explorer.engine.sharpeners import Sharpener, Tree
from explorer.engine.sharpeners.grove import Grove, for_each
from explorer.engine.steps.forest import MemberStep
from explorer.engine.steps.step import Step
from explorer.engine.table.dataset import Dataset

JOBS = 16  # at least so many jobs for an executor, to keep its workers busy


@dataclass(repr=False, eq=False)
class Conditioner(Model):
    """To make your own, write `vary`."""

    form = "forest"

    sharpener: Sharpener[Any] = field(default_factory=Tree)
    _: KW_ONLY
    members: int = setting(100, "Members", "How many models vote.", int, low=1, high=1_000_000)

    def vary(self, samples: Samples) -> Samples:
        """Given the whole table for each member, return each one's own weights and columns."""
        raise NotImplementedError

    def describe(self, sample: Samples) -> str:
        """Return what one member was given, to follow "Member 3"."""
        return "gets its own view of the rows"

    def weigh_votes(self) -> Floats:
        return np.ones(self.members)

    def check(self) -> None:
        super().check()
        if not isinstance(self.sharpener, Sharpener):
            raise InputError(
                f"A conditioner holds a sharpener such as Tree(), not {self.sharpener}."
            )

    def check_data(self, data: Dataset) -> None:
        self.sharpener.check_data(data)

    def inherited(self, name: str) -> Any:
        own = getattr(self, name)
        return getattr(self.sharpener, name) if own is None else own

    # Building.

    def learn_from(
        self, data: Dataset, weights: Array, progress: Progress, executor: Executor | None
    ) -> None:
        self.sharpener_ = copy(self.sharpener).set_params(
            class_weight=self.inherited("class_weight")
        )
        self.sharpener_.prepare(data, weights)
        teams = self._teams(self.members, JOBS if executor else 1)
        self.groves_: list[Grove] = []
        groves: Iterator[Grove]
        if executor is None:
            groves = (self._build(team, progress) for team in teams)
        else:
            groves = executor.map(self.with_state(groves_=[])._build, teams)
        for team, grove in zip(teams, groves, strict=True):
            self.groves_.append(grove)
            progress(team.stop, self.members)
        self.votes_ = np.ones(self.members)  # while they are being weighed
        self.votes_ = self.weigh_votes()

    def _teams(self, members: int, at_least: int = 1) -> list[range]:
        """Divide the members into teams that are built together, of bounded size in memory."""
        width = len(self.data) * max(4, 0 if self.classes_ is None else len(self.classes_))
        size = max(1, min(16 * arrays.BATCH // width, members // at_least))
        return [range(first, min(first + size, members)) for first in range(0, members, size)]

    def _build(self, team: range, progress: Progress | None = None) -> Grove:
        def report(done: float) -> None:
            if progress is not None:
                progress(team.start + done * len(team), self.members)

        return self.sharpener_.build(self.samples(team), report)

    def samples(self, members: range) -> Samples:
        """Return what these members learn from. It follows from the seed, so it is never stored."""
        dice = Dice.seeded(self.seed).fork(self.sharpener.seed).fork(np.array(members))
        return self.vary(Samples.whole(self.data, self.weights_, dice))

    # Voting.

    @property
    def votes(self) -> Floats:
        """The weight of each member's vote."""
        _ = self.data  # refuses if it is not fitted
        return self.votes_

    def seats(self) -> Iterator[tuple[Grove, int]]:
        """Yield where each member is kept."""
        everyone = ((grove, i) for grove in self.groves_ for i in range(grove.members))
        return islice(everyone, len(self.votes))

    def member(self, index: int) -> Sharpener[Any]:
        """Return one member, counting from 0, as a fitted model of its own."""
        index = index_into("member", index, len(self.votes))
        team, place = divmod(index, self.groves_[0].members)
        return self.sharpener_.member(
            self.groves_[team], place, self.samples(range(index, index + 1))
        )

    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        """Yield each member's ballot on every row: rows × classes, or one column of numbers."""
        ask, left = self.sharpener_.asking(matrix), len(self.votes)
        for grove in self.groves_:
            yield from for_each(grove.ballots, ask, range(min(grove.members, left)), len(matrix))
            left -= grove.members

    def elect(self, total: Floats, votes: Array, voters: Array) -> Floats:
        """Return `outputs`, given the sum of vote × ballot, of the votes, and of the voters."""
        class_weights: Array = np.zeros(0)
        if self.classes_ is not None:
            class_weights = np.bincount(self.data.outcome, self.weights_, len(self.classes_))
        return self.groves_[0].elect(total / votes, voters, class_weights)

    def outputs(self, matrix: Floats) -> Floats:
        if not len(self.votes):  # before the first member, there is only the table as a whole
            return Tree(depth=0).fit(self.data, sample_weight=self.weights_).outputs(matrix)
        total = np.zeros((len(matrix), self.groves_[0].classes or 1))
        for vote, ballot in zip(self.votes, self.ballots(matrix), strict=True):
            total += ballot if vote == 1 else vote * ballot
        return self.elect(total, self.votes.sum(), np.array(len(self.votes)))

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        """Yield the `outputs` of the first member, then of the first two, and so on."""
        total: Any = 0
        for i, ballot in enumerate(self.ballots(matrix)):
            total = total + self.votes[i] * ballot
            yield self.elect(total, self.votes[: i + 1].sum(), np.array(i + 1))

    # Looking inside.

    def out_of_bag(self) -> Iterator[Bools]:
        """Yield, for each member, which training rows it never saw."""
        for team in self._teams(len(self.votes)):
            yield from (self.samples(team).weights == 0) & (self.weights_ > 0)

    def losses(self, outputs: Floats, outcome: Array) -> Floats:
        """Return 1 for each wrong class, or each squared error."""
        if self.classes_ is None:
            return (outputs[:, 0] - outcome) ** 2
        return 1.0 * (first_largest(outputs) != outcome)

    @property
    def oob_error(self) -> float | None:
        return inside.oob_error(self)

    errors = inside.errors
    disagreement = inside.disagreement
    importance = inside.importance
    proximity = inside.proximity
    dissimilarity = inside.dissimilarity

    @property
    def size(self) -> int:
        return sum(grove.size(i) for grove, i in self.seats())

    def steps(self, order: str = "breadth") -> list[Step]:
        about = self.data, self.sharpener_.impurity, self
        return [MemberStep(*about, i + 1, error) for i, error in enumerate(self.errors().tolist())]

    def at(self, step: int, order: str = "breadth") -> Self:
        check_step(step, len(self.votes))
        return self.with_state(votes_=self.votes[:step])
