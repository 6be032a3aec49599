"""The middle layer. A sharpener arranges questions into an accurate model."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from math import log2
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, make_room
from explorer.engine.audit import Audit
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.stored import Stored, for_each
from explorer.engine.errors import InputError
from explorer.engine.goals import Goal
from explorer.engine.measures import MEASURES, VARIANCE, Measure
from explorer.engine.model import Model, Progress
from explorer.engine.node import Node
from explorer.engine.options import Option, declared, setting
from explorer.engine.pivots import Axis, Pivot
from explorer.engine.question import Question
from explorer.engine.searches import SEARCHES, Exhaustive, Search
from explorer.engine.searches.menu import Menu, ProgressWatcher, how_many
from explorer.engine.table.dataset import Dataset

S = TypeVar("S", bound=Stored)

DEPTH = Option(None, "Depth", "The most questions that a row is asked.", int, low=0, optional=True)


@dataclass(repr=False, eq=False)
class Sharpener(Model, Generic[S]):
    """To make your own, write `sharpen`, and then `questions`, `steps` and `at`."""

    binary: ClassVar[str] = ""  # why its questions must have two answers, if they must
    by_bayes: ClassVar[bool] = False  # whether a forest adds up its evidence, not its votes
    all_or_nothing: ClassVar[str] = ""  # why it has no class shares to average, if it has none
    takes_cuts: ClassVar[bool] = False  # whether a node can be named by its path, and cut by hand
    usual_search: ClassVar[Search] = Exhaustive()

    given_noun = "row"

    pivot: Pivot = field(default_factory=Axis)
    _: KW_ONLY
    search: Search | str | None = None
    measure: str = setting(
        "entropy", "Measure", "How to score mixed classes.", choices=tuple(MEASURES)
    )
    features: int | str = setting(
        "all",
        "Features per node",
        "How many features, drawn at random, each node may try. sqrt is a third in regression.",
        int,
        low=1,
        choices=("all", "sqrt"),
    )
    depth: int | None = declared(DEPTH)

    def sharpen(self, rows: Samples, search: Search) -> S:
        """Build one member for each sample of the rows."""
        raise NotImplementedError

    # Building, alone or for a conditioner.

    def build(self, progress: Progress, executor: Executor | None) -> None:
        rows = self.member_rows()
        search = self.searching(self.menu_, lambda done: progress(done, 1))
        self.keep([self.sharpen(rows, search)])
        progress(1, 1)

    def member_rows(self) -> Samples:
        """Get ready to be a forest of one, and return that member's rows."""
        self.prepare(self.data, self.weights_)
        self.sample_ = self.whole(self.weights_, Dice.seeded(self.seed))
        self.menu_ = self.menu(self.sample_)
        return self.sample_

    def keep(self, teams: list[S]) -> None:
        [self.stored_] = teams

    def prepare(self, data: Dataset, weights: Array) -> None:
        """Do the work that all members share."""
        self.data_, self.given_ = data, ""
        self.pivot_ = self.pivot.adapted(data if weights.all() else data.take(weights > 0))
        self.inputs_ = self.pivot_.inputs(data.matrix)

    def whole(self, weights: Array, dice: Dice) -> Samples:
        return Samples.whole(self.data, weights, dice, partial(self.pivot_.branch, self.inputs_))

    def menu(self, rows: Samples) -> Menu:
        responses = self.pivot_.menu(self.inputs_, rows)
        return Menu(self.pivot_, self.data, self.inputs_, rows, *responses, self.features)

    def searching(self, menu: Menu, report: Callable[[float], None]) -> Search:
        """Return the search, ready for work. It reports the share that is done."""
        passes = self.passes(1.3 * log2(len(self.data) + 1), menu.rows.classes)
        items = int(np.count_nonzero(menu.rows.weights))
        make_room(items * menu.usable.shape[1])
        watcher = ProgressWatcher(report, passes * items)
        return self.searcher.adapted(replace(menu, watcher=watcher))

    def member(self, stored: S, sample: Samples) -> Self:
        """Return a forest's member as a fitted model of its own."""
        state = {"sample_": sample, "weights_": sample.weights[0], "menu_": self.menu(sample)}
        return self.with_state(stored_=stored, **state)

    # Its settings.

    def check(self) -> None:
        if not isinstance(self.pivot, Pivot):
            raise InputError(f"The pivot must be one such as Axis(), not {self.pivot!r}.")
        if not (isinstance(self.search, Search) or self.search in (None, *SEARCHES)):
            raise InputError(f"The search must be one such as Random(), not {self.search!r}.")
        super().check()
        if self.binary and self.pivot.multiway:
            raise InputError(
                f"{self.binary}, and a multiway question has an answer for each value."
            )
        if self.was_set("measure") and MEASURES[self.measure].ratio and not self.searcher.one_each:
            raise InputError(
                "Gain ratio ranks the best questions about several features, and a "
                f"{type(self.searcher).__name__.lower()} search has none to rank."
            )

    def check_data(self, data: Dataset) -> None:
        super().check_data(data)
        self.pivot.check_data(data)
        self.searcher.check_use(self, data)

    def idle(self, data: Dataset | None = None) -> dict[str, str]:
        idle = {}
        if data is not None and data.classes is None:
            idle["measure"] = "measure has no effect on a numeric target: its variance is used."
        if self.searcher.wants(np.array(2)) < 2:
            idle["features"] = "features has no effect on a search that tries only one."
        return idle

    @property
    def searcher(self) -> Search:
        """The search, whether it was given as an object, by name or not at all."""
        if isinstance(self.search, Search):
            return self.search
        named = SEARCHES[self.search] if self.search else type(self.usual_search)
        return self.usual_search if named is type(self.usual_search) else named()

    @property
    def by_chance(self) -> bool:
        """Whether the seed changes what it builds."""
        return self.pivot.by_chance or self.searcher.by_chance or self.features != "all"

    @property
    def impurity(self) -> Measure:
        return VARIANCE if self.data.classes is None else MEASURES[self.measure]

    def in_force(self, classes: bool) -> dict[str, float]:
        """Return what the settings that were left at None stand for, with such a target."""
        return {}

    def passes(self, full_depth: float, classes: int) -> float:
        """Return roughly how many questions are searched for on behalf of each row."""
        return full_depth if self.depth is None else min(self.depth, full_depth)

    def grown(self, classes: int) -> tuple[int, int]:
        """Return how many trees it keeps, and how many classes each parts; 0 for numbers."""
        return int(self.in_force(classes > 0).get("rounds", 1)), classes

    def effort(self, data: Dataset) -> float:
        """Return roughly how many responses of a row are worked out in the search for one."""
        offered, each = self.pivot.effort(data)
        allowed = how_many(self.features, np.array([offered]), data.classes is not None)
        return each * self.searcher.effort(int(allowed[0]))

    # Using and showing what was built.

    def asking(self, matrix: Floats) -> Ask:
        """Return the function that puts questions to these rows."""
        return partial(self.pivot_.branch, self.pivot_.inputs(matrix))

    @property
    def stored(self) -> S:
        """What was built. If it was given, its rows are counted only now that it is looked at."""
        if len(self.data) and self.stored_.uncounted:
            self.stored_ = self.count(self.stored_)
        return self.stored_

    @property
    def built(self) -> S:
        """What was built, for predicting, which needs no counts."""
        _ = self.data  # refuses if it is not fitted
        return self.stored_

    def count(self, given: S) -> S:
        """Return given questions and numbers, with what our own rows make of them."""
        raise NotImplementedError

    def outputs(self, matrix: Floats) -> Floats:
        return next(for_each(self.built.outputs, self.asking(matrix), 1, len(matrix)))

    def verdicts(self, matrix: Floats) -> Array:
        return next(for_each(self.built.verdicts, self.asking(matrix), 1, len(matrix)))

    def leaves(self, matrix: Floats) -> Ints:
        """Return where each row ends: its tree node's number, fern cell or trunk verdict."""
        return next(for_each(self.built.leaves, self.asking(matrix), 1, len(matrix)))

    @property
    def size(self) -> int:
        return int(self.built.sizes[0])

    @property
    def questions(self) -> list[Question]:
        """Every question that the fitted model asks."""
        raise NotImplementedError

    @property
    def columns(self) -> Bools:
        """Which features it was allowed to ask about."""
        return self.sample_.columns[0]

    @property
    def targets(self) -> Array:
        """What it learnt of each row: a class's index, a number or, in boosting, a residual.

        With no rows, the numbers that it predicts stand in for those.
        """
        return self.sample_.outcome[0] if len(self.data) else self.built.numbers

    @property
    def noun(self) -> str:
        """What its counts count: "row", "draw" if rows are repeated, or "weighted row"."""
        weights = self.weights_
        if not len(weights):  # the counts are those that came with it
            return self.given_noun
        if ((weights == 0) | (weights == 1)).all():
            return "row"
        repeated = (weights == np.rint(weights)).all() and self.class_weight is None
        return "draw" if repeated else "weighted row"

    def audits(self, goal: Goal) -> Callable[[Callable[[], Nodes]], Audit]:
        """Return what runs the search again, given how to make one of its nodes."""
        return partial(Audit, self.searcher.adapted(self.menu_), goal, given=self.given_)

    def nodes(self, nodes: Nodes, numbers: list[int]) -> list[Node]:
        """Return nodes as objects to look at."""
        counts, values, impurities = nodes.summary(self.impurity)
        rows = np.split(nodes.rows, nodes.ends[:-1])
        return list(map(Node, numbers, counts, values, impurities.tolist(), rows))
