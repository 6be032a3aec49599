"""A finished model as a run of one frame: what shows while a very long run is being worked out."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.story.regions import Region
from explorer.story.runs import TreeRun, painting
from explorer.story.runs.run import Run, Scene

LONG = 1500  # questions; a run of a larger tree takes about as long again as fitting it


def is_long(run: Run) -> bool:
    return isinstance(run, TreeRun) and run.model.size > LONG


class Glance(Run):
    form, name = "", "model"
    sizes = ""

    @classmethod
    def at(cls, run: Run) -> "Glance":
        return cls(run.model, run.plane, run.test, run.order, run.progress)

    @cached_property
    def steps(self) -> list[None]:
        return []

    def opening(self) -> str:
        return "This is the finished model. Its steps are on their way."

    def scene(self, frame: int) -> Scene:
        return Scene(0)

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        yield self.model.outputs(matrix)

    @cached_property
    def question_counts(self) -> list[int]:
        return [self.model.size]

    @cached_property
    def _painting(self) -> list[Region] | Array:
        return painting(self.model, self.plane, 200)

    @cached_property
    def regions(self) -> list[Region]:
        found = [] if isinstance(self._painting, np.ndarray) else self._painting
        return [Region(region.area, region.value) for region in found]

    def surfaces(self, patience: float = 1) -> dict[int, Array | None]:
        return {0: self._painting} if isinstance(self._painting, np.ndarray) else {}

    @property
    def weights(self) -> Array:
        return np.ones(len(self.data))

    def judged(self) -> dict[str, tuple[Floats, Array]]:
        """Only the test rows: which others are fair to judge by depends on the kind of model."""
        return {name: rows for name, rows in super().judged().items() if name == "test"}

    @cached_property
    def errors(self) -> dict[str, list[float]]:
        return super().errors if self.test else {}
