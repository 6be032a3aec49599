"""Points painted by hand: the brush, the eraser, and the way back."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Self

import numpy as np

from explorer.datasets import APP_LIMITS
from explorer.engine.arrays import Floats, Ints
from explorer.engine.cached import cached_property
from explorer.engine.errors import InputError
from explorer.engine.table.columns import Feature
from explorer.engine.table.dataset import Dataset
from explorer.story.plane import MOST_POINTS, Plane, Ruler, sample

NAME = "painted points"
MOST_UNDONE = 100
# As shares of the plane's sides: the gap between a stroke's points, their scatter about it, and
# the eraser's radius.
STRIDE, SCATTER, ERASER = 0.018, 0.022, 0.045

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Painting:
    """Points on a plane whose edges stay where they are. By default, a blank one.

    With no classes it is a curve: a point's height is its target, and every label is 0.
    """

    points: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    labels: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    classes: tuple[str, ...] = ("A", "B", "C")
    names: tuple[str, ...] = ("x", "y", "class")  # across, up, and the target
    spans: tuple[Span, ...] = ((-1.2, 1.2), (-1.2, 1.2))

    @classmethod
    def blank(cls, curve: bool) -> Self:
        if not curve:
            return cls()
        return cls(classes=(), names=("x", "height", "height"), spans=((-1.2, 1.2), (-1.0, 11.0)))

    @classmethod
    def of(cls, data: Dataset, x: str, y: str) -> Self | None:
        """Return a copy to paint on: two numbers and a class, or one number and its target."""
        if (x == y) != (data.classes is None):
            return None
        if not (data := data.select(*dict.fromkeys((x, y)))).numeric.all():
            return None
        if not (data := data.take(np.flatnonzero(np.isfinite(data.matrix).all(axis=1)))):
            return None
        spans = tuple(ruler.span for ruler in Plane.of(data).rulers)
        if len(data) >= MOST_POINTS:  # leave room to paint
            data = data.take(sample(len(data), MOST_POINTS // 2))
        if data.classes is None:
            points, labels = np.c_[data.matrix, data.outcome], np.zeros(len(data), dtype=np.int64)
            return cls(points, labels, (), (x, data.target, data.target), spans)
        classes = tuple(map(str, data.classes))
        return cls(data.matrix, data.outcome, classes, (x, y, data.target), spans)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def data(self) -> Dataset:
        """Classes that are unused stay if a later one is used, so that each keeps its colour."""
        x, y, target = self.names
        if not self.classes:
            across, up = self.points.T.copy()
            return Dataset(across[:, None], up, (Feature(x),), None, target, NAME)
        classes = np.array(self.classes[: max(self.labels.max(initial=0) + 1, 2)], dtype=object)
        return Dataset(self.points, self.labels, (Feature(x), Feature(y)), classes, target, NAME)

    @cached_property
    def plane(self) -> Plane:
        columns = 0, 1 if self.classes else None
        across, up = (
            Ruler(column, Feature(name), low, low, high)
            for column, name, (low, high) in zip(columns, self.names[:2], self.spans, strict=True)
        )
        return Plane(self.data, across, up, np.zeros(len(self.data.features)))

    def shares(self, points: Floats) -> Floats:
        """Return how far across and up the plane points lie, from 0 to 1."""
        low, high = np.transpose(self.spans)
        return (points - low) / (high - low)

    def plus(self, shares: Floats, label: int) -> Self:
        """Return it with points at these shares of the plane, rounded to less than a pixel."""
        if len(self) >= MOST_POINTS:
            raise InputError(f"A painting holds at most {MOST_POINTS:,} points. Erase some first.")
        shares = shares[((shares >= 0) & (shares <= 1)).all(axis=1)][: MOST_POINTS - len(self)]
        columns = [
            (low + along * (high - low)).round(3 - math.floor(math.log10(high - low)))
            for along, (low, high) in zip(shares.T, self.spans, strict=True)
        ]
        points = np.vstack([self.points, np.transpose(columns)])
        return replace(
            self,
            points=points,
            labels=np.append(self.labels, [label] * len(shares)).astype(np.int64),
        )

    def minus(self, shares: Floats) -> Self:
        """Return it without the points that the eraser covers at any of these places."""
        own, kept = self.shares(self.points), np.ones(len(self), dtype=bool)
        for place in shares:
            kept &= np.hypot(*(own - place).T) > ERASER
        return replace(self, points=self.points[kept], labels=self.labels[kept])

    def cleared(self) -> Self:
        return replace(self, points=self.points[:0], labels=self.labels[:0])

    def with_class(self) -> Self:
        if not self.classes:
            raise InputError("A curve has no classes. Press Paint classes first.")
        if len(self.classes) >= APP_LIMITS.classes:
            raise InputError(f"The app takes at most {APP_LIMITS.classes} classes.")
        letters = [first + second for first in ("", "Z") for second in ascii_uppercase]
        new = next(label for label in letters if label not in self.classes)
        return replace(self, classes=(*self.classes, new))


@dataclass
class Canvas:
    painting: Painting = field(default_factory=Painting)
    earlier: deque[Painting] = field(default_factory=lambda: deque(maxlen=MOST_UNDONE))
    origin: tuple[str, Painting] | None = None  # the data that painting was last entered from
    pen: Floats = field(default_factory=lambda: np.zeros(2))  # where the stroke has got to
    marked: bool = False  # whether this stroke has changed anything yet
    dice: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def show(self, painting: Painting) -> None:
        self.earlier.append(self.painting)
        self.painting = painting

    def undo(self) -> None:
        if self.earlier:
            self.painting = self.earlier.pop()

    def stroke(self, path: Floats, label: int | None, starting: bool) -> None:
        """Paint a class along a path, or erase if there is none. A whole stroke is one undo.

        A click is one point, exactly there. A drag sprays.
        """
        shares = self.painting.shares(path).clip(0, 1)
        if starting:
            self.pen, self.marked = shares[0], False
        stops = self._walk(shares)
        if label is not None:
            stops += self.dice.normal(0, SCATTER, stops.shape)
        stops = np.vstack([shares[: int(starting)], stops])
        new = self.painting.minus(stops) if label is None else self.painting.plus(stops, label)
        if len(new) != len(self.painting):
            if not self.marked:
                self.earlier.append(self.painting)
            self.painting, self.marked = new, True

    def _walk(self, shares: Floats) -> Floats:
        """Return evenly spaced places along a path, however fast the pointer went."""
        stops = []
        for goal in shares:
            while (distance := math.dist(self.pen, goal)) >= STRIDE:
                self.pen = self.pen + (goal - self.pen) * STRIDE / distance
                stops.append(self.pen)
        return np.reshape(stops, (-1, 2))
