"""How a run is told. Each form of model has a kind of `Run`, which overrides what it must."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.cached import cached_property
from explorer.engine.node import Node
from explorer.engine.steps.step import Step
from explorer.engine.wording import amount
from explorer.story import surface
from explorer.story.outline import Entry
from explorer.story.regions import Region
from explorer.story.runs.judged import Judged
from explorer.story.runs.scene import Scene

MOST_CURVED = 300  # steps that get outlined regions, unless those are boxes; later ones get pixels
MOST_PIXELS = 1_900_000  # in all the frames of a run

Surfaces = dict[int, Array | None]  # by frame


class Run(Judged):
    unit: ClassVar[str] = "step"  # what it counts its steps as
    clicks_rows: ClassVar[bool] = False  # whether a probe is about a row, and finds neighbours
    graded: ClassVar[bool] = True  # whether its outputs for classes are shares, not just 0 or 1
    score: ClassVar[str] = "gain"  # what its searches compare
    least_score: ClassVar[float] = 0  # below which a question is of no use

    @cached_property
    def sentences(self) -> list[str]:
        return [self.sentence(frame) for frame in self.each_frame()]

    def sentence(self, frame: int) -> str:
        if not frame:
            return f"{self.data.caveat} {self.opening()}".lstrip()
        stride = self.marks[frame] - self.marks[frame - 1]
        return f"{stride:,} steps later: " * (stride > 1) + str(self.step(frame))

    @property
    def maker(self) -> str:
        """The library that fitted it, if we did not."""
        return "" if self.model.given_ == "hand" else self.model.given_

    def scene_at(self, frame: int) -> Scene:
        if frame not in self._scenes:
            self._scenes[frame] = self.scene(frame)
        return self._scenes[frame]

    @cached_property
    def _scenes(self) -> dict[int, Scene]:
        return {}

    @cached_property
    def noun(self) -> str:
        """What its counts count: a bootstrap holds some rows more than once."""
        return "draw" if self.learner.noun == "draw" else "row"

    def all_rows(self, node: Node) -> str:
        """Return "225 rows (113 A, 112 B), H = 1 bit"."""
        words = Step(self.data, self.model.impurity, noun=self.noun)
        return f"{words.contents(node)}, {words.impurity(node.impurity)}"

    @property
    def held_out(self) -> str:
        """Where the table's other rows went, to follow a count of the training rows."""
        return f", with {len(self.test):,} more held out for testing" if self.test else ""

    def first_look(self, node: Node) -> str:
        """Return the training rows, and how mixed they are: the meaning first, then the symbol."""
        words = Step(self.data, self.model.impurity, noun=self.noun)
        how = "How far they spread" if self.data.classes is None else "How mixed they are"
        return (
            f"{words.contents(node)}{self.held_out}. "
            f"{how} is their {words.measure.name}: {words.impurity(node.impurity)}."
        )

    @property
    def meaning(self) -> str:
        """What its measure of impurity tells."""
        name = self.model.impurity.name
        if self.data.classes is None:
            return "Variance tells how far the targets spread: it is 0 if they are all the same."
        return f"{name[0].upper()}{name[1:]} tells how mixed rows are: 0 is one class alone."

    # What each form of model may tell in its own way. These need only its `steps` and `at`.

    @property
    def code(self) -> Sequence[str]:
        """The algorithm in a few lines."""
        return ["take one decision at each step"]

    def opening(self) -> str:
        """Return the sentence for before the first step."""
        rows = amount(len(self.data), "row")
        return f"A {self.form.name} will learn from {rows}{self.held_out}. Press Step."

    def scene(self, frame: int) -> Scene:
        return Scene(0)

    def corrections(self, matrix: Floats) -> list[Floats | None]:
        """Return, for each frame, the next step's fit to the residuals, if it makes one."""
        return []

    @property
    def entries(self) -> Sequence[Entry]:
        """Its nodes, if it is a tree."""
        return []

    def keys(self, matrix: Floats) -> Ints:
        """Return the numbers that link rows to the parts of the model in which they end."""
        return np.full(len(matrix), -1)

    def places(self, matrix: Floats) -> Iterator[Ints]:
        """Yield, at each frame, the first key of the part that then holds each row."""
        keys = self.keys(matrix)
        return (keys for _ in self.marks)

    def routes(self, row: Floats) -> list[list[str]]:
        """Return, for each frame, the answers that bring one row to its prediction."""
        return [[] for _ in self.marks]

    def holders(self, row: Floats) -> Sequence[Node | None]:
        """Return, for each frame, the set of training rows whose verdict one row gets, if any."""
        return [None] * len(self.marks)

    def reasons(self, row: Floats) -> list[list[str]]:
        """Return, for each frame, the sentences and sums that lead to one row's prediction."""
        return [[] for _ in self.marks]

    def nearness(self, rows: Floats) -> Floats | None:
        """Return how close each row on the plane is to the first of `rows`, if it can tell."""
        return None

    def called(self, node: Node) -> str:
        """Return what to call the rows that a step leaves as they are."""
        return "The rest"

    @property
    def working_title(self) -> str:
        """What to call the panel of each step's sums."""
        return self.model.impurity.name.split()[0].capitalize()

    def predicted(self, size: int) -> list[Region] | Array:
        """Return what the finished model predicts: regions, or else size × size pixels."""
        if size > 100 and self.model.size <= MOST_CURVED and (regions := self.last_regions()):
            return regions
        return surface.asked(self.model, self.plane, size, self.progress)

    def last_regions(self) -> list[Region]:
        """Return the finished model's regions, if they cover the plane."""
        if not self.regions or self.surfaces():
            return []
        return [region for region in self.regions if region.born < len(self.marks) <= region.gone]

    @property
    def coarse(self) -> bool:
        """Whether `surfaces` gives finer pixels with more patience."""
        return False

    @cached_property
    def regions(self) -> list[Region]:
        return []

    def surfaces(self, patience: float = 1, only: int | None = None) -> Surfaces:
        """Return pixels for the frames that `regions` do not cover, or for `only` one of them.

        Patience buys finer ones.
        """
        return self.painted(0, 256, only)

    @cached_property
    def question_counts(self) -> list[int]:
        """How many the model asks at each frame."""
        return [self.model.at(self.marks[frame]).size for frame in self.each_frame()]

    @property
    def impurities(self) -> list[float]:
        """The mean impurity of its leaves at each frame, if it has leaves."""
        return []

    @property
    def sizes(self) -> str:
        """What the size of a point shows, if anything."""
        weights = self.weights
        more = "Larger: drawn more often." if self.noun == "draw" else "Larger: weighs more."
        notes = [more] * bool(np.ptp(weights[weights > 0]) > 0)
        return " ".join(notes + ["Hollow: out of bag."] * (not weights.all()))

    @property
    def hints(self) -> str:
        """What the plane's other marks mean."""
        asked = [choice for choice in self.scene_at(1).choices if choice.question]
        if not asked or (first := asked[0].question) is None:
            return ""
        notes = []
        if first.column is None:
            notes += ["Ringed: the anchor."] * (first.pivot.anchor(first.parameters) is not None)
            rivals = asked[0].label is None and len(asked[0].audit.tried) > 1
            notes += ["Dashed: cuts that lost."] * rivals
        misled = (
            f"Margins: the true {self.score}. The search saw it disturbed, and may miss the peak."
        )
        return " ".join(notes + [misled] * asked[0].disturbed)

    @property
    def stops(self) -> dict[str, list[int]]:
        return {}

    # What follows from those.

    def painted(self, first: int, size: int, only: int | None) -> Surfaces:
        """Return pixels for each frame from `first` on, by asking the model about every one."""
        if first > (self.last if only is None else only):
            return {}
        size = min(size, int((MOST_PIXELS / (len(self.marks) - first)) ** 0.5))
        if only is not None:
            model = self.model.at(self.marks[only], self.order)
            return {only: surface.asked(model, self.plane, size, self.progress)}
        stages = zip(self.each_frame(), self.stages(self.plane.grid(size)), strict=True)
        return {k: surface.pixels(self.plane, outputs) for k, outputs in stages if k >= first}

    @property
    def title(self) -> str:
        source = f" on {self.data.name}" * (self.data.name != "data")
        maker = f", fitted by {self.maker}" * bool(self.maker)
        return f"A {self.form.name} of {self.extent}{source}{maker}"

    @property
    def extent(self) -> str:
        return amount(self.model.size, "question")
