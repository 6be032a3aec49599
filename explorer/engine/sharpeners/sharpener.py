"""The middle layer. A sharpener arranges questions into an accurate model."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.asker import Asker, allowance
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.errors import InputError
from explorer.engine.measures import MEASURES, VARIANCE, Measure
from explorer.engine.model import Model, Progress
from explorer.engine.node import Node
from explorer.engine.options import Option, declared, setting
from explorer.engine.pivots import Axis, Pivot
from explorer.engine.question import Question
from explorer.engine.searches import SEARCHES, Exhaustive, Search
from explorer.engine.sharpeners.grove import Ask, Grove, for_each
from explorer.engine.table.dataset import Dataset

G = TypeVar("G", bound=Grove)

DEPTH = Option(None, "Depth", "The most questions that a row is asked.", int, low=0, optional=True)


@dataclass(repr=False, eq=False)
class Sharpener(Model, Generic[G]):
    """To make your own, write `sharpen`, which returns a `Grove`, and then `steps` and `at`."""

    form: ClassVar[str]  # "tree", "fern", "trunk" or "boosting": how it is drawn
    binary: ClassVar[str] = ""  # why its questions must have two answers, if they must
    measured: ClassVar[bool] = True  # whether `measure` steers its choice of questions
    usual_search: ClassVar[Search] = Exhaustive()

    pivot: Pivot = field(default_factory=Axis)
    _: KW_ONLY
    search: Search | str | None = None
    measure: str = setting(
        "entropy",
        "Measure",
        "How to score mixed classes. A numeric target is always scored by its variance.",
        choices=tuple(MEASURES),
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

    def sharpen(self, asker: Asker, samples: Samples) -> G:
        """Build one member for each sample."""
        raise NotImplementedError

    def check(self) -> None:
        super().check()
        if not isinstance(self.pivot, Pivot):
            raise InputError(f"The pivot must be one such as Axis(), not {self.pivot!r}.")
        if not (isinstance(self.search, Search) or self.search in (None, *SEARCHES)):
            raise InputError(f"The search must be one such as Random(), not {self.search!r}.")
        if self.binary and self.pivot.multiway:
            raise InputError(
                f"{self.binary}, and a multiway question has an answer for each value."
            )

    def check_data(self, data: Dataset) -> None:
        self.pivot.check_data(data)
        self.searcher.check_use(self, data)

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

    def passes(self, full_depth: float, classes: int) -> float:
        """Return roughly how many questions are searched for on behalf of each row."""
        return full_depth if self.depth is None else min(self.depth, full_depth)

    def effort(self, data: Dataset) -> float:
        """Return roughly how many responses of a row are worked out in the search for one."""
        offered, each = self.pivot.effort(data)
        allowed = allowance(self.features, np.array([offered]), data.classes is not None)
        return each * self.searcher.effort(int(allowed[0]))

    # Building, alone or for a conditioner.

    def learn_from(
        self, data: Dataset, weights: Array, progress: Progress, executor: Executor | None
    ) -> None:
        self.prepare(data, weights)
        self.sample_ = Samples.whole(data, weights, Dice.seeded(self.seed))
        self.asker_ = self.asker(self.sample_)
        asker = replace(self.asker_, report=lambda done: progress(done, 1))
        self.grove_, self.index_ = self.sharpen(asker, self.sample_), 0
        progress(1, 1)

    def prepare(self, data: Dataset, weights: Array) -> Self:
        """Do the work that all members share."""
        self.data_ = data
        self.pivot_ = self.pivot.adapted(data if weights.all() else data.take(weights > 0))
        self.inputs_ = self.pivot_.inputs(data.matrix)
        return self

    def asker(self, samples: Samples, report: Callable[[float], None] | None = None) -> Asker:
        menu = self.pivot_.menu(self.inputs_, samples)
        layers = self.pivot_, menu, samples.columns, self.searcher, self.features
        return Asker(self.data, self.inputs_, *layers, samples.dice, report)

    def build(self, samples: Samples, report: Callable[[float], None] | None = None) -> G:
        return self.sharpen(self.asker(samples, report), samples)

    def member(self, grove: G, index: int, sample: Samples) -> Self:
        """Return one member of a grove as a fitted model of its own."""
        state = {"grove_": grove, "index_": index, "sample_": sample, "weights_": sample.weights[0]}
        return self.with_state(asker_=self.asker(sample), **state)

    # Using and showing what was built.

    def asking(self, matrix: Floats) -> Ask:
        """Return the function by which a grove puts its questions to these rows."""
        pivot, inputs = self.pivot_, self.pivot_.inputs(matrix)
        return lambda questions, rows, which: pivot.branch(questions, inputs, rows, which)

    @property
    def grove(self) -> G:
        _ = self.data  # refuses if it is not fitted
        return self.grove_

    def outputs(self, matrix: Floats) -> Floats:
        own = range(self.index_, self.index_ + 1)
        return next(for_each(self.grove.outputs, self.asking(matrix), own, len(matrix)))

    def leaves(self, matrix: Floats) -> Ints:
        """Return where each row ends: its tree node's number, fern cell or trunk verdict."""
        rows = np.arange(len(matrix))
        return self.grove.leaves(self.asking(matrix), np.full(len(rows), self.index_), rows)

    @property
    def size(self) -> int:
        return self.grove.size(self.index_)

    @property
    def questions(self) -> list[Question]:
        """Every question that the fitted model asks."""
        raise NotImplementedError

    @property
    def columns(self) -> Array:
        """Which features it was allowed to ask about."""
        return self.sample_.columns[0]

    @property
    def noun(self) -> str:
        """What its counts count: "row", "draw" if rows are repeated, or "weighted row"."""
        weights = self.weights_
        if ((weights == 0) | (weights == 1)).all():
            return "row"
        repeated = (weights == np.rint(weights)).all() and self.class_weight is None
        return "draw" if repeated else "weighted row"

    def question(self, questions: Questions, index: int, rows: Ints) -> Question:
        return self.pivot_.question(self.pivot_, questions, int(index), self.inputs_, rows)

    def nodes(self, batch: Batch, numbers: list[int]) -> list[Node]:
        """Return the nodes of a batch as objects to look at."""
        counts, values, impurities = batch.summary(self.impurity)
        rows = np.split(batch.rows, batch.ends[:-1])
        return list(map(Node, numbers, counts, values, impurities.tolist(), rows))
