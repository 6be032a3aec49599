"""The classic synthetic streams. A *concept* draws rows, labelled by the rule of their time."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from explorer.datasets import shapes
from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.cached import cached_property
from explorer.engine.table.columns import Feature
from explorer.engine.table.dataset import Dataset

BLOCK = 4096  # rows that are drawn together


@dataclass
class Concept:
    noise: float = 0.0
    seed: int = 0  # of a hidden rule, if there is one
    length: int = 1  # of the run, if the rule changes on a timetable

    def draw(self, rng: Generator, times: Ints) -> Dataset:
        """Return a row for each of these places in the stream."""
        raise NotImplementedError

    def two_classes(self, rng: Generator, X: Floats, y: Bools, *features: Feature) -> Dataset:
        """Flip the share `noise` of the labels."""
        flipped = y ^ (rng.random(len(y)) < self.noise)
        return Dataset(X, flipped.astype(int), features, np.arange(2), "class")


def _numbers(count: int) -> list[Feature]:
    return [Feature(f"x{j}") for j in range(count)]


@dataclass
class Toy(Concept):
    """A shape in the plane. Where its target is a height, the classes are high and low."""

    shape: Callable[[Generator, int, float], shapes.Sample] = shapes.moons

    @cached_property
    def classes(self) -> Array:
        return np.unique(self._labelled(np.random.default_rng(0), 500)[1])

    def _labelled(self, rng: Generator, rows: int) -> shapes.Sample:
        X, y = self.shape(rng, rows, self.noise)
        return X, np.where(y >= 5, "high", "low") if y.dtype == float else y

    def draw(self, rng: Generator, times: Ints) -> Dataset:
        X, y = self._labelled(rng, len(times))
        features = Feature("x"), Feature("y")
        return Dataset(X, self.classes.searchsorted(y), features, self.classes, "class")


@dataclass
class Sea(Concept):
    """Street and Kim (2001): class 1 if x0 + x1 ≤ θ. The third feature is noise."""

    thetas: tuple[float, ...] = (8,)  # each holds for an equal part of the run

    def draw(self, rng: Generator, times: Ints) -> Dataset:
        X = rng.uniform(0, 10, (len(times), 3))
        theta = np.take(self.thetas, times * len(self.thetas) // self.length, mode="wrap")
        return self.two_classes(rng, X, X[:, 0] + X[:, 1] <= theta, *_numbers(3))


SEGMENTS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"
LAMPS = "top upper_left upper_right middle lower_left lower_right bottom"


@dataclass
class Led(Concept):
    """Breiman et al. (1984): name the digit on a display whose seven lamps are each unreliable."""

    irrelevant: int = 0  # further lamps, lit at random

    def draw(self, rng: Generator, times: Ints) -> Dataset:
        digit = rng.integers(10, size=len(times))
        lit = np.array([list(map(int, lamps)) for lamps in SEGMENTS.split()])[digit]
        lit ^= rng.random(lit.shape) < self.noise
        X = np.hstack([lit, rng.integers(2, size=(len(times), self.irrelevant))]).astype(float)
        names = [*LAMPS.split(), *(f"noise{j}" for j in range(self.irrelevant))]
        features = tuple(Feature(name, ("off", "on")) for name in names)
        return Dataset(X, digit, features, np.arange(10), "digit")


@dataclass
class RandomTree(Concept):
    """Five numbers and five categories, labelled by a hidden tree of depth 3 to 5."""

    def draw(self, rng: Generator, times: Ints) -> Dataset:
        X = np.hstack([rng.random((len(times), 5)), rng.integers(5, size=(len(times), 5))])
        y = np.zeros(len(X), dtype=bool)
        pending = [(self.hidden, np.arange(len(X)))]
        for node, rows in pending:
            if isinstance(node, bool):
                y[rows] = node
            else:
                column, threshold, children = node
                branch = X[rows, column] if threshold is None else X[rows, column] >= threshold
                pending += [(child, rows[branch == b]) for b, child in enumerate(children)]
        categories = [Feature(f"c{j}", tuple("abcde")) for j in range(5)]
        return self.two_classes(rng, X, y, *_numbers(5), *categories)

    @cached_property
    def hidden(self) -> tuple | bool:
        """A class, or (column, threshold or None, children)."""
        rng = np.random.default_rng([self.seed, 1, 0])

        def grow(depth: int, spans: dict[int, tuple[float, float]]) -> tuple | bool:
            if depth == 5 or (depth >= 3 and rng.random() < 0.15):
                return bool(rng.integers(2))
            column = int(rng.choice(list(spans)))
            if column >= 5:  # a category is asked about once on a path
                rest = {j: span for j, span in spans.items() if j != column}
                return column, None, [grow(depth + 1, rest) for _ in range(5)]
            low, high = spans[column]
            t = rng.uniform(low, high)
            return column, t, [grow(depth + 1, spans | {column: s}) for s in ((low, t), (t, high))]

        return grow(0, dict.fromkeys(range(10), (0.0, 1.0)))


@dataclass
class Hyperplane(Concept):
    """Hulten et al. (2001): class 1 if w·x ≥ Σw / 2, while two of the ten weights wander."""

    # For each block of rows so far: how far the two weights had moved, and which way they went.
    _marks: list[tuple[Floats, Floats]] = field(default_factory=lambda: [(np.zeros(2), np.ones(2))])

    def _wander(self, block: int) -> tuple[Floats, Floats]:
        moved, direction = self._marks[block]
        turns = np.random.default_rng([self.seed, 2, block]).random((BLOCK, 2)) < 0.1
        directions = direction * np.where(turns, -1, 1).cumprod(axis=0)
        return moved + 0.001 * directions.cumsum(axis=0), directions

    def weights(self, times: Ints) -> Floats:
        while len(self._marks) <= times.max() // BLOCK:
            moved, directions = self._wander(len(self._marks) - 1)
            self._marks.append((moved[-1].copy(), directions[-1].copy()))
        weights = np.tile(np.random.default_rng([self.seed, 1, 0]).random(10), (len(times), 1))
        for block in np.unique(times // BLOCK):
            inside = times // BLOCK == block
            weights[inside, :2] += self._wander(block)[0][times[inside] % BLOCK]
        return weights

    def draw(self, rng: Generator, times: Ints) -> Dataset:
        X, w = rng.random((len(times), 10)), self.weights(times)
        return self.two_classes(rng, X, (w * X).sum(axis=1) >= w.sum(axis=1) / 2, *_numbers(10))
