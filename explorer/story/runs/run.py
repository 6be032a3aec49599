"""What all runs share. A run's *frames* are the model's steps, thinned if there are very many."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, first_largest
from explorer.engine.cached import cached_property
from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.engine.node import Node
from explorer.engine.steps.step import Step
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, listed
from explorer.forms import Form, form_of
from explorer.story import surface
from explorer.story.arithmetic import rounding, spell_errors
from explorer.story.baseline import no_better
from explorer.story.plane import Plane
from explorer.story.regions import Region
from explorer.story.runs.scene import Scene

OUT = "out of bag"
EVERY, SPARSE = 120, 40  # so many steps are shown one by one, and then so many more at most
MOST_CURVED = 300  # steps that get outlined regions, unless those are boxes; later ones get pixels
MOST_PIXELS = 1_900_000  # in all the frames of a run


def thinned(steps: int) -> list[int]:
    """Return the steps to show: 0, 1, 2, … and then ever longer strides to the last."""
    if steps <= EVERY + SPARSE:
        return list(range(steps + 1))
    strides = np.geomspace(EVERY, steps, SPARSE + 1).round().astype(int)
    return sorted({*range(EVERY), *strides.tolist()})


@dataclass(eq=False, repr=False)
class Run:
    model: Any
    plane: Plane
    test: Dataset | None = None
    order: str = "breadth"
    progress: Progress = field(default=lambda done, total: None)
    passes: int = field(default=0, init=False)  # over the frames, so far

    unit: ClassVar[str] = "step"  # what it counts its steps as
    clicks_rows: ClassVar[bool] = False  # whether a probe is about a row, and finds neighbours
    ordered: ClassVar[bool] = False  # whether `order` changes its steps
    graded: ClassVar[bool] = True  # whether its outputs for classes are shares, not just 0 or 1
    score: ClassVar[str] = "gain"  # what its searches compare
    least_score: ClassVar[float] = 0  # below which a question is of no use

    def __post_init__(self) -> None:
        if not len(self.model.data):
            raise InputError("To step through it, it needs rows: adopt(model, X, y).")
        if not self.ordered:  # a link keeps its order while another form is on show
            self.order = "breadth"

    @cached_property
    def form(self) -> Form:
        return form_of(self.model)

    @property
    def data(self) -> Dataset:
        return self.model.data

    @property
    def learner(self) -> Any:
        """The sharpener: the model itself, or what each of its members is."""
        return self.model

    @cached_property
    def steps(self) -> list[Any]:
        return self.model.steps(self.order)

    @cached_property
    def marks(self) -> list[int]:
        """How many steps have been taken at each frame."""
        return thinned(len(self.steps))

    def frame(self, step: int) -> int:
        """Return the first frame by which a step has been taken."""
        return bisect_left(self.marks, step)

    def step(self, frame: int) -> Any:
        """Return the last step taken by a frame; None at the start."""
        return self.steps[self.marks[frame] - 1] if frame else None

    def each_frame(self) -> Iterator[int]:
        """Go through the frames. Each pass reports a third of the work that is left as done."""
        self.passes, before = self.passes + 1, self.passes
        for frame in range(len(self.marks)):
            self.progress(1 - (2 / 3) ** (before + frame / len(self.marks)), 1)
            yield frame

    @cached_property
    def sentences(self) -> list[str]:
        return [self._sentence(frame) if frame else self._first() for frame in self.each_frame()]

    def _first(self) -> str:
        return f"{self.data.caveat} {self.opening()}".lstrip()

    @property
    def maker(self) -> str:
        """The library that fitted it, if we did not."""
        given = getattr(self.model, "given_", "")
        return "" if given == "hand" else given

    def _sentence(self, frame: int) -> str:
        stride = self.marks[frame] - self.marks[frame - 1]
        return f"{stride:,} steps later: " * (stride > 1) + str(self.step(frame))

    @cached_property
    def scenes(self) -> list[Scene]:
        return [self.scene(frame) for frame in self.each_frame()]

    @cached_property
    def noun(self) -> str:
        """What its counts count: a bootstrap holds some rows more than once."""
        return "draw" if getattr(self.model, "noun", "") == "draw" else "row"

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

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        """Yield the model's outputs at each frame."""
        return (self.model.at(step, self.order).outputs(matrix) for step in self.marks)

    def corrections(self, matrix: Floats) -> list[Floats | None]:
        """Return, for each frame, the next step's fit to the residuals, if it makes one."""
        return []

    def predictions(self, matrix: Floats) -> Iterator[Array]:
        return map(self.decide, self.stages(matrix))

    def decide(self, outputs: Floats) -> Array:
        """Return each row's class, as an index, or its number."""
        return outputs[:, 0] if self.data.classes is None else first_largest(outputs)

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

    @property
    def long(self) -> bool:
        """Whether its steps, which wait until they are asked for, take far longer than its fit."""
        return False

    def painting(self, size: int) -> list[Region] | Array:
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

    def surfaces(self, patience: float = 1) -> dict[int, Array | None]:
        """Return pixels for the frames that `regions` do not cover. Patience buys finer ones."""
        return self.painted(0, 256)

    @cached_property
    def question_counts(self) -> list[int]:
        """How many the model asks at each frame."""
        return [self.model.at(self.marks[frame]).size for frame in self.each_frame()]

    @property
    def impurities(self) -> list[float]:
        """The mean impurity of its leaves at each frame, if it has leaves."""
        return []

    @cached_property
    def weights(self) -> Array:
        """The weight with which it learnt from each row: none, if the row was kept back."""
        weights = self.model.weights_.copy()
        weights[self.model.validation_rows] = 0
        return weights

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
        asked = [choice for scene in self.scenes for choice in scene.choices if choice.question]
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

    def judged(self) -> dict[str, tuple[Floats, Array]]:
        """Return the rows, and their targets, on which its error is followed."""
        data, seen = self.data, self.weights > 0
        sets = {"training": (data.matrix[seen], data.outcome[seen])}
        if self.test:
            sets["test"] = data.encode(self.test), data.outcomes(self.test)
        return sets

    @cached_property
    def errors(self) -> dict[str, list[float]]:
        """The share of wrong classes, or the mean squared error, at each frame."""
        sets = self.judged()
        matrix, outcome = map(np.concatenate, zip(*sets.values(), strict=True))
        sizes = np.array([len(targets) for _, targets in sets.values()])
        totals = []
        for _, said in zip(self.each_frame(), self.predictions(matrix), strict=True):
            losses = self.losses(said, outcome)
            totals.append(np.add.reduceat(losses, sizes.cumsum() - sizes, dtype=float))
        means = np.array(totals) / sizes
        return dict(zip(sets, (means * (means > rounding(self.data))).T.tolist(), strict=True))

    def losses(self, said: Array, outcome: Array) -> Array:
        """Return whether each class is wrong, or each number's squared error."""
        return (said - outcome) ** 2 if self.data.classes is None else said != outcome

    def closing(self) -> str:
        """Return a sentence about the finished model."""
        last = {name: errors[-1] for name, errors in self.errors.items() if name != OUT}
        texts = spell_errors(last.values(), self.data.classes is not None)
        rows = [f"{text} on {name} rows" for name, text in zip(last, texts, strict=True)]
        kind = "mean squared error" if self.data.classes is None else "error"
        if not rows:  # a forest with no test rows
            return "Finished." + no_better(self.errors[OUT][-1], self.data.outcome, self.data)
        poor = no_better([*last.values()][-1], [*self.judged().values()][-1][1], self.data)
        return f"Finished: the {kind} is {listed(rows)}.{poor}"

    def painted(self, first: int, size: int) -> dict[int, Array | None]:
        """Return pixels for each frame from `first` on, by asking the model about every one."""
        size = min(size, int((MOST_PIXELS / (len(self.marks) - first)) ** 0.5))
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
