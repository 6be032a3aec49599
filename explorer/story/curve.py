"""What a model of a number says along one feature, on a plane whose upright axis is the target."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.datasets import truth_of
from explorer.engine.arrays import Floats, Ints
from explorer.engine.cached import cached_property
from explorer.story.areas import Box, Line
from explorer.story.plane import Plane, round_ticks, sample
from explorer.story.regions import Region

CELLS = 480  # along the axis, besides those that part neighbouring rows
MOST_STICKS = 600  # more would merge into a block
GAP, DEPTH = 0.13, 0.55  # above the residuals' strip, and its own, as shares of the plane's side
TALLER = 1 + GAP + DEPTH


@dataclass(eq=False)
class Fit:
    """One model, or one moment of its making."""

    staircase: Line
    said: Floats  # of `Curve.stuck`; nothing if there are members, whose lines would hide sticks
    members: Sequence[Line] = ()


UNFITTED = Fit(np.zeros((0, 2)), np.zeros(0))


@dataclass(eq=False)
class Curve:
    """The axis as narrow cells, each as high as a model's prediction there."""

    plane: Plane
    cells: int = CELLS

    @cached_property
    def values(self) -> Floats:
        """The training rows' distinct known values, in rising order."""
        values = self.plane.data.matrix[:, self.plane.across.column]
        return np.unique(values[~np.isnan(values)])

    @cached_property
    def edges(self) -> Floats:
        """Neighbouring rows are parted too, so that no step is too narrow to be seen."""
        across, values = self.plane.across, self.values
        between: Any = (values[1:] + values[:-1]) / 2 if len(values) <= self.cells else []
        return np.array(across.edges([*np.linspace(*across.span, self.cells + 1), *between]))

    def cell(self, places: Floats) -> Ints:
        return self.edges[1:-1].searchsorted(places, side="right")

    @cached_property
    def places(self) -> Floats:
        """Where each cell is asked: at a training row if it holds one, or else in the middle."""
        places = (self.edges[1:] + self.edges[:-1]) / 2
        places[self.cell(self.values)] = self.values
        return places

    @cached_property
    def grid(self) -> Floats:
        return self.plane.rows(self.places, 0)

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        data, shown = self.plane.data, self.plane.shown
        return self.plane.places(data.matrix[shown], data.outcome[shown])

    @cached_property
    def stuck(self) -> Ints:
        """Which of the points have a stick. In a slice, a row's prediction is not on the line."""
        shown = len(self.plane.shown)
        return np.arange(0 if self.plane.hidden or shown > MOST_STICKS else shown)

    def staircase(self, heights: Floats) -> Line:
        """Return the corners of a line that is level across each cell."""
        starts = np.flatnonzero(np.r_[True, heights[1:] != heights[:-1]])
        x = np.r_[self.edges[starts], self.edges[-1]].repeat(2)[1:-1]
        return np.column_stack([x, heights[starts].repeat(2)])

    def fit(self, heights: Floats, members: Sequence[Line] = ()) -> Fit:
        said = np.zeros(0) if members else heights[self.cell(self.points[0][self.stuck])]
        return Fit(self.staircase(heights), said, members)

    def of_regions(self, regions: Iterable[Region]) -> Fit:
        heights = np.full(len(self.grid), np.nan)
        for region in regions:
            for left, right, _, _ in region.area.boxes if region.value is not None else ():
                heights[(left <= self.places) & (self.places < right)] = region.value
        return self.fit(heights)

    def voters(self, run: Any) -> list[Line]:
        """Return what the voter that joins a run at each frame would say alone."""
        ballots, marks = enumerate(run.model.ballots(self.grid), 1), set(run.marks)
        return [self.staircase(run.alone(ballot)[:, 0]) for k, ballot in ballots if k in marks]

    def members(self, run: Any) -> list[Line]:
        return self.voters(run) if run and run.form.has_members else []

    @cached_property
    def truth(self) -> Line:
        """The function behind the targets, where it is known and on the plane."""
        if (truth := truth_of(self.plane.data)) is None:
            return np.zeros((0, 2))
        heights, up = truth.at(self.grid), self.plane.up
        inside = (up.low <= heights) & (heights <= up.high)
        return np.column_stack([self.places, np.where(inside, heights, np.nan)])

    @property
    def beyond(self) -> list[Box]:
        """The two stretches of the axis in which no training row lies."""
        across, up = self.plane.rulers
        if across.feature.categories or not len(self.values):
            return []
        return [(across.start, self.values[0], *up.span), (self.values[-1], across.high, *up.span)]


@dataclass(eq=False)
class Residuals:
    """A strip below the plane: what the sum so far misses, and the next round's fit to that."""

    curve: Curve
    run: Any
    corrections: Sequence[Floats | None]  # at each frame, the next round's, on the curve's grid

    @cached_property
    def rows(self) -> Ints:
        """Which of the points are drawn again here."""
        return sample(len(self.curve.plane.shown), MOST_STICKS)

    @cached_property
    def left(self) -> Floats:
        """Frames × rows."""
        data, rows = self.run.data, self.curve.plane.shown[self.rows]
        return data.outcome[rows] - np.array([s[:, 0] for s in self.run.stages(data.matrix[rows])])

    @cached_property
    def reach(self) -> float:
        """The residual at the strip's edge. It never changes, so that they are seen to shrink."""
        drawn = [self.left, *(c for c in self.corrections if c is not None)]
        return 1.1 * max(float(np.abs(each).max()) for each in drawn) or 1

    @property
    def span(self) -> tuple[float, float]:
        up = self.curve.plane.up
        return up.low - (GAP + DEPTH) * up.length, up.low - GAP * up.length

    def place(self, residuals: Any) -> Any:
        low, high = self.span
        return low + (high - low) * (1 + residuals / self.reach) / 2

    @property
    def ticks(self) -> dict[float, str]:
        ticks = round_ticks(-self.reach, self.reach, 4)
        return {self.place(at): "+" * (at > 0) + text for at, text in ticks.items()}

    def staircase(self, frame: int) -> Line:
        heights = self.corrections[frame]
        return np.zeros((0, 2)) if heights is None else self.curve.staircase(self.place(heights))

    def title(self, frame: int) -> str:
        if self.corrections[frame] is None:
            return "the residuals that are left"
        return f"the residuals, and round {self.run.marks[frame] + 1:,}'s fit to them"
