"""The outer layer. A conditioner makes many sharpeners differ, and lets them vote."""

from collections.abc import Iterator
from concurrent.futures import Executor
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Bools, Floats
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.stored import Stored
from explorer.engine.conditioners.inside import Inspectable
from explorer.engine.errors import InputError
from explorer.engine.listing import Listing
from explorer.engine.model import Progress, check_step
from explorer.engine.options import index_into, setting
from explorer.engine.searches import Search
from explorer.engine.sharpeners import Sharpener, Tree
from explorer.engine.steps.forest import MemberStep
from explorer.engine.steps.step import Step
from explorer.engine.table.dataset import Dataset

JOBS = 16  # at least so many jobs for an executor, to keep its workers busy


@dataclass(repr=False, eq=False)
class Conditioner(Inspectable):
    """To make your own, write `vary`."""

    def grow_members(self, members: range, progress: Progress | None = None) -> Stored:
        """Give each member its own view of the rows, and build it."""
        rows = self.whole_table(members)
        rows = self.vary(rows)
        search = self.search_for(rows, members, progress)
        return self.sharpener_.sharpen(rows, search)

    form = "forest"

    sharpener: Sharpener[Any] = field(default_factory=Tree)
    _: KW_ONLY
    members: int = setting(100, "Members", "How many models vote.", int, low=1, high=1_000_000)
    vote: str = setting(
        "majority",
        "Vote",
        "Each member names one class; or, if soft, their class shares are averaged.",
        choices=("majority", "soft"),
    )

    def vary(self, rows: Samples) -> Samples:
        """Given the whole table for each member, return each one's own weights and columns."""
        raise NotImplementedError

    def describe(self, sample: Samples) -> str:
        """Return what one member was given, to follow "Member 3"."""
        return "gets its own view of the rows"

    def code(self, sample: Samples) -> Listing:
        return Listing(type(self).vary)

    def weigh_votes(self) -> Floats:
        return np.ones(self.members)

    # Its settings.

    def check(self) -> None:
        if not isinstance(self.sharpener, Sharpener):
            raise InputError(
                f"A conditioner holds a sharpener such as Tree(), not {self.sharpener}."
            )
        super().check()
        for name in ("task", "class_weight"):
            outer, inner = getattr(self, name), getattr(self.sharpener, name)
            if outer is not None and inner is not None and np.any(outer != inner):
                raise InputError(f"The sharpener's {name} has no effect: the forest has its own.")

    def check_data(self, data: Dataset) -> None:
        super().check_data(data)
        self.sharpener.check_data(data)

    def idle(self, data: Dataset | None = None) -> dict[str, str]:
        if data is not None and data.classes is None:
            return {"vote": "vote has no effect on a numeric target: the members are averaged."}
        return {"vote": self.sharpener.all_or_nothing} if self.sharpener.all_or_nothing else {}

    @property
    def layers(self) -> tuple[Any, Any]:
        return self, self.sharpener

    @property
    def by_bayes(self) -> bool:
        return self.sharpener.by_bayes and self.vote != "soft" and self.classes_ is not None

    def check_order(self, order: str) -> None:
        self.sharpener.check_order(order)  # it is the order in which a member is opened

    def inherited(self, name: str) -> Any:
        own = getattr(self, name)
        return getattr(self.sharpener, name) if own is None else own

    # Building.

    def build(self, progress: Progress, executor: Executor | None) -> None:
        self._prepare()
        teams, stored = self._teams(self.members, JOBS if executor else 1), []
        built: Iterator[Stored] = (self.grow_members(team, progress) for team in teams)
        if executor is not None:
            built = executor.map(self.with_state().grow_members, teams)
        for team, members in zip(teams, built, strict=True):
            stored.append(members)
            progress(team.stop, self.members)
        self.keep(stored)

    def _prepare(self) -> None:
        class_weight = self.inherited("class_weight")
        self.sharpener_ = copy(self.sharpener).set_params(class_weight=class_weight)
        self.sharpener_.prepare(self.data, self.weights_)

    def member_rows(self) -> Samples:
        """Get ready to be built in one team, and return all its members' rows."""
        self._prepare()
        return self.vary(self.whole_table(range(self.members)))

    def keep(self, teams: list[Stored]) -> None:
        for team in teams:
            team.soft = self.vote == "soft"
        self.stored_, self.votes_ = teams, np.ones(self.members)  # while they are being weighed
        self.votes_ = self.weigh_votes()

    def _teams(self, members: int, at_least: int = 1) -> list[range]:
        """Divide the members into teams that are built together, of bounded size in memory."""
        width = len(self.data) * max(4, 0 if self.classes_ is None else len(self.classes_))
        size = max(1, min(16 * arrays.BATCH // width, members // at_least))
        return [range(first, min(first + size, members)) for first in range(0, members, size)]

    def whole_table(self, members: range) -> Samples:
        dice = Dice.seeded(self.seed).fork(self.sharpener.seed).fork(np.array(members))
        return self.sharpener_.whole(self.weights_, dice)

    def search_for(self, rows: Samples, members: range, progress: Progress | None) -> Search:
        def report(done: float) -> None:
            if progress is not None:
                progress(members.start + done * len(members), self.members)

        return self.sharpener_.searching(self.sharpener_.menu(rows), report)

    # Looking at the fitted forest.

    def sample(self, index: int) -> Samples:
        """Return what a member learnt from. It follows from the seed, so it is never stored."""
        return self.vary(self.whole_table(range(index, index + 1)))

    def out_of_bag(self) -> Iterator[Bools]:
        for team in self._teams(len(self.votes)):
            yield from (self.vary(self.whole_table(team)).weights == 0) & (self.weights_ > 0)

    def member(self, index: int) -> Sharpener[Any]:
        """Return one member, counting from 0, as a fitted model of its own."""
        index = index_into("member", index, len(self.votes))
        team, place = divmod(index, self.stored_[0].members)
        return self.sharpener_.member(self.stored_[team].only(place), self.sample(index))

    def steps(self, order: str = "breadth") -> list[Step]:
        self.check_order(order)
        sizes = (int(stored.sizes[i]) for stored, i in self.each_member())
        numbers = enumerate(zip(sizes, self.errors().tolist(), strict=True), 1)
        about = self.data, self.sharpener_.impurity, self
        return [MemberStep(*about, number, size, error) for number, (size, error) in numbers]

    def at(self, step: int, order: str = "breadth") -> Self:
        self.check_order(order)
        check_step(step, len(self.votes))
        return self.with_state(votes_=self.votes[:step])
