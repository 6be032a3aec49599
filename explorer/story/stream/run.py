"""A run on a stream, told from the frames that were recorded while the model learnt."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np

from explorer.datasets.streams import LONGEST, Stream
from explorer.engine.arrays import Array, Floats
from explorer.engine.cached import cached_property
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.streams.learner import Learner
from explorer.engine.streams.race import Race
from explorer.engine.wording import amount, percent
from explorer.story.areas import Area
from explorer.story.plane import Plane
from explorer.story.regions import Region
from explorer.story.runs.run import Run
from explorer.story.stream import outlines
from explorer.story.stream.lives import Life
from explorer.story.stream.recorder import Frame, Recorder

_ROWS = Option(1, "", "", int, low=1, high=LONGEST)


@dataclass(eq=False, repr=False)
class StreamRun(Run):
    stream: Stream | None = None  # None shows the model as it stands, in one frame
    length: int = 0  # in rows

    def __post_init__(self) -> None:
        about = self.model, self.form.has_members, self.plane, self.stream, self.length
        self.recorder = Recorder(*about, self.progress)
        self.tree, self.frames = self.recorder.tree, self.recorder.frames
        if self.stream is None:
            self.recorder.frame("end", self.closing(), self.tree.sketch(1, {}).number)
            self.frames[0].fresh = self.data

    @cached_property
    def steps(self) -> list[Frame]:
        return self.frames[1:]

    @cached_property
    def marks(self) -> list[int]:
        return list(range(len(self.frames)))

    @cached_property
    def sentences(self) -> list[str]:
        return [frame.sentence for frame in self.frames]

    @property
    def stops(self) -> dict[str, list[int]]:
        kinds = {"Next split": ("split",), "Next drift": ("change", "alarm", "swap")}
        stops = {
            name: [k for k, frame in enumerate(self.frames) if frame.kind in own]
            for name, own in kinds.items()
        }
        return {name: found for name, found in stops.items() if found or name == "Next split"}

    @property
    def title(self) -> str:
        return f"A Hoeffding tree on {self.plane.data.name}"

    @cached_property
    def periods(self) -> list[outlines.TreeOutline]:
        return outlines.outlines(self.lives)

    @cached_property
    def areas(self) -> dict[int, Area]:
        return outlines.areas(self.lives, self.plane)

    @cached_property
    def regions(self) -> list[Region]:
        return [each for period in self.periods for each in outlines.regions(period, self.areas)]

    def surfaces(self, patience: float = 1, only: int | None = None) -> dict[int, Array | None]:
        shaded = [k for k, frame in enumerate(self.frames) if frame.shading is not None]
        shaded = shaded if only is None else [k for k in shaded if k <= only][-1:]
        return {k: self.frames[k].shading for k in shaded}

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        return (self.at(frame).outputs(matrix) for frame in self.marks)

    @property
    def lives(self) -> dict[int, Life]:
        return self.recorder.tracker.lives

    @property
    def rules(self) -> Race:
        """A race that has not begun, for its δ, τ and R."""
        return self.tree.race_of(0, np.ones(1), *np.zeros((2, 0)))

    @classmethod
    def of(
        cls,
        model: Learner,
        stream: Stream,
        x: Any = None,
        y: Any = None,
        rows: int | None = None,
        detail: int = 0,
        progress: Progress = lambda done, total: None,
    ) -> Self:
        """Run a fresh model with these settings. Each decision from row `detail` has a frame."""
        x, y = (x, y) if x or y or stream.kind is None else stream.kind.plotted
        plane = Plane.of(stream.rows(0, 2000), x, y)
        length = stream.length if rows is None else _ROWS.check("rows", rows)
        run = cls(replace(model), plane, progress=progress, stream=stream, length=length)
        run.recorder.record(stream, _ROWS.but(low=0).check("detail", detail), run.opening())
        run.frames[-1].news = run.closing()
        return run

    def at(self, frame: int, progress: Progress = lambda done, total: None) -> Any:
        """Return the model as a frame shows it. It keeps no past, so the rows are learnt again."""
        if self.stream is None:
            return self.model
        model, row, told = replace(self.model), self.frames[frame].row, self.frames[frame].told
        midway = told is not None and not self.form.has_members  # a row can bring several steps
        model.decisions(self.stream.rows(0, 0))
        for chunk in self.stream.chunks(row - midway):
            progress(model.learn(chunk).rows, row)
        if midway:
            list(islice(model.watch(self.stream.rows(row - 1, row)), told))
        return model

    def opening(self) -> str:
        whose = "This is the forest's first member. " * self.form.has_members
        return (
            f"{whose}The tree is one leaf. It will count rows as they stream past, and every "
            f"{amount(self.tree.grace, 'row')} check whether one feature is clearly the best to "
            "split on. Press Step."
        )

    def closing(self) -> str:
        model, noun = self.model, "forest" if self.form.has_members else "tree"
        size = f"After {amount(model.rows, 'row')} the {noun} has {amount(model.nodes, 'node')}."
        right = f"Predicting each row before learning it, it was right on {percent(model.accuracy)}"
        if model.tested < model.rows:
            return (
                f"{size} {right} of the first {model.tested:,}. The others were repeats, which it "
                "counted as new but was not tested on."
            )
        lately = f"{percent(model.recent_accuracy)} of the last {amount(len(model.hits), 'row')}"
        return f"{size} {right} of them all, and on {lately}."
