"""Parts of the plane that questions carve out: exact rectangles if possible, else traced curves."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from contourpy import contour_generator

from explorer.engine.arrays import Array, Floats
from explorer.engine.cached import cached_property
from explorer.engine.question import Question
from explorer.story.plane import Plane, Ruler

Box = tuple[float, float, float, float]  # left, right, bottom, top
Line = Floats  # points × (x, y)

FINE = 140  # grid lines each way, for tracing curves
MOST_STRIPES = 500
NEAR = 3.0  # farther than so many grid lines from a border, the distance no longer matters


class Area:
    """A part of the plane. It is false if it is empty."""

    boxes: Sequence[Box] = ()  # if it is made of rectangles

    def split(self, question: Question) -> list[Self]:
        """Return its part down each branch."""
        raise NotImplementedError

    def cut(self, question: Question) -> list[Line]:
        """Return the lines along which a question parts it."""
        raise NotImplementedError

    def joined(self, others: Iterable[Self]) -> Self:
        raise NotImplementedError

    @property
    def rough(self) -> "Area":
        """The same area, quicker to cut and less exact."""
        return self

    @property
    def rings(self) -> list[Line]:
        """Its borders, as closed lines. A hole runs the other way round."""
        raise NotImplementedError


def whole(plane: Plane, questions: Iterable[Question], lines: int = FINE) -> Area:
    """Return all of the plane, in the form that suits the questions that will carve it."""
    if all(question.column is not None for question in questions):
        return Boxes(plane, [(*plane.across.span, *plane.up.span)])
    x, y = (np.linspace(*ruler.span, lines) for ruler in plane.rulers)
    return Curved(plane, x, y, (0, 0), np.full((lines, lines), NEAR))


@dataclass(eq=False)
class Boxes(Area):
    plane: Plane
    boxes: Sequence[Box]

    def __bool__(self) -> bool:
        return bool(self.boxes)

    def _stripes(self, question: Question) -> tuple[bool, list[tuple[float, float, int]]]:
        """Return whether it reads the vertical axis, and each stripe's ends and branch."""
        plane = self.plane
        vertical = question.column == plane.up.column
        ruler: Ruler = plane.rulers[vertical]
        edges = ruler.edges(question.breaks) if question.column == ruler.column else [*ruler.span]
        if len(edges) > MOST_STRIPES:  # finer than pixels, so one category stands for a few
            edges = [*edges[: -1 : math.ceil(len(edges) / MOST_STRIPES)], edges[-1]]
        rows = np.tile(plane.through, (len(edges) - 1, 1))
        rows[:, ruler.column] = ruler.values(np.array([(a + b) / 2 for a, b in pairwise(edges)]))
        stripes: list[tuple[float, float, int]] = []
        for (low, high), branch in zip(pairwise(edges), question.branch(rows), strict=True):
            if stripes and stripes[-1][2] == branch:
                low = stripes.pop()[0]
            stripes.append((low, high, int(branch)))
        return vertical, stripes

    def split(self, question: Question) -> list[Any]:
        parts: list[list[Box]] = [[] for _ in range(question.branches)]
        vertical, stripes = self._stripes(question) if self else (False, [])
        lows = [low for low, _, _ in stripes]
        for left, right, bottom, top in self.boxes:
            start, end = (bottom, top) if vertical else (left, right)
            crossed = slice(max(bisect_right(lows, start) - 1, 0), bisect_left(lows, end))
            for low, high, branch in stripes[crossed]:
                box = (max(left, low), min(right, high), bottom, top)
                if vertical:
                    box = (left, right, max(bottom, low), min(top, high))
                if box[0] < box[1] and box[2] < box[3]:
                    parts[branch].append(box)
        return [Boxes(self.plane, boxes) for boxes in parts]

    def cut(self, question: Question) -> list[Line]:
        vertical, stripes = self._stripes(question)
        return [
            np.array([(left, at), (right, at)] if vertical else [(at, bottom), (at, top)])
            for left, right, bottom, top in self.boxes
            for at, _, _ in stripes[1:]
            if (bottom < at < top if vertical else left < at < right)
        ]

    def joined(self, others: Iterable["Boxes"]) -> "Boxes":
        return Boxes(self.plane, [box for area in (self, *others) for box in area.boxes])

    @property
    def rings(self) -> list[Line]:
        return [np.array([(a, c), (b, c), (b, d), (a, d), (a, c)]) for a, b, c, d in self.boxes]


@dataclass(eq=False)
class Curved(Area):
    """A window on a fine grid, holding how far inside the area each crossing is (outside: < 0).

    The border runs where that distance passes 0, so it is smooth between the crossings.
    """

    plane: Plane
    x: Floats  # all of the grid's lines
    y: Floats
    corner: tuple[int, int]  # the window's first row and column
    inside: Floats

    def __bool__(self) -> bool:
        return bool(self.inside.size)

    @property
    def _window(self) -> tuple[slice, slice]:
        (row, column), (height, width) = self.corner, self.inside.shape
        return slice(row, row + height), slice(column, column + width)

    def _answers(self, question: Question) -> tuple[Array, Floats]:
        """Return each crossing's branch, and about how far it is from the cut."""
        up, across = self._window
        rows = self.plane.rows(self.x[across], self.y[up, None])
        responses = question.responses(rows)
        branch = question.table.branch(np.full(len(rows), question.index), responses)
        responses = responses.reshape(self.inside.shape)
        threshold = np.nan if question.threshold is None else question.threshold
        with np.errstate(all="ignore"):
            rise, run = np.gradient(responses)
            away = np.abs(responses - threshold) / np.sqrt(rise * rise + run * run)
        away[np.isnan(away) | np.isinf(threshold)] = 0.5
        return branch.reshape(responses.shape), away.clip(1e-6, NEAR)

    def split(self, question: Question) -> list[Any]:
        if not self:
            return [self] * question.branches
        branch, away = self._answers(question)
        sides = (np.where(branch == b, away, -away) for b in range(question.branches))
        return [self._cropped(np.minimum(self.inside, side), self.corner) for side in sides]

    def _cropped(self, inside: Floats, corner: tuple[int, int]) -> "Curved":
        rows, columns = (np.flatnonzero((inside > 0).any(axis=axis)) for axis in (1, 0))
        if not len(rows):
            return Curved(self.plane, self.x, self.y, corner, np.zeros((0, 0)))
        row, column = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
        window = inside[row : rows[-1] + 2, column : columns[-1] + 2]
        return Curved(self.plane, self.x, self.y, (corner[0] + row, corner[1] + column), window)

    def _tracer(self, heights: Array) -> Any:
        up, across = self._window
        kinds = {"line_type": "Separate", "fill_type": "OuterOffset"}
        return contour_generator(self.x[across], self.y[up], heights, **kinds)  # type: ignore[arg-type]

    def cut(self, question: Question) -> list[Line]:
        if not self:
            return []
        branch, away = self._answers(question)
        heights = np.ma.array(np.where(branch % 2, away, -away), mask=self.inside < -0.8)
        return [self._thinned(line) for line in self._tracer(heights).lines(0)]

    def joined(self, others: Iterable["Curved"]) -> "Curved":
        inside = np.full((len(self.y), len(self.x)), -NEAR)
        for area in (self, *others):
            inside[area._window] = np.maximum(inside[area._window], area.inside)
        return self._cropped(inside, (0, 0))

    @cached_property
    def rough(self) -> "Curved":
        (up, across), stride = self._window, max(1, min(self.inside.shape) // 28)
        rows, columns = (np.r_[0 : size - 1 : stride, size - 1] for size in self.inside.shape)
        inside = self.inside[np.ix_(rows, columns)] / stride
        return Curved(self.plane, self.x[across][columns], self.y[up][rows], (0, 0), inside)

    @cached_property
    def rings(self) -> list[Line]:
        if not self:
            return []
        pieces = zip(*self._tracer(self.inside).filled(0, 2 * NEAR), strict=True)
        return [self._thinned(points[a:b]) for points, ends in pieces for a, b in pairwise(ends)]

    def _thinned(self, line: Line) -> Line:
        """Drop the points in the middle of straight stretches."""
        steps = np.diff(line, axis=0) / (self.x[1] - self.x[0], self.y[1] - self.y[0])
        heading = np.arctan2(steps[:, 1], steps[:, 0])
        return line[np.concatenate([[True], np.abs(np.diff(heading)) > 1e-3, [True]])]


def chained(lines: Iterable[Line]) -> Line:
    """Return lines as one, with a NaN after each to lift the pen."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([np.zeros((0, 2)), *(part for line in lines for part in (line, gap))])
