"""Toy data in the plane. Each shape draws its rows independently, so it can be drawn for ever.

A shape is a function of (rng, rows, noise) that returns points, mostly in the square from −1 to 1,
and their labels. Noise blurs the points after they are labelled. Each shape scales the blur to the
width of its own details, so that equal noise mixes the classes about equally.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from explorer.engine.arrays import Array, Floats

Sample = tuple[Floats, Array]
Shape = Callable[[Generator, int, float], Sample]

LETTERS = np.array(["A", "B", "C"])


def blobs(rng: Generator, rows: int, noise: float) -> Sample:
    label = rng.integers(2, size=rows)
    centres = np.array([[-0.42, -0.3], [0.42, 0.3]])
    return _blurred(rng, centres[label] + _disc(rng, rows, 0.5), label, 0.6 * noise)


def moons(rng: Generator, rows: int, noise: float) -> Sample:
    label = rng.integers(2, size=rows)
    upper = _polar(0.6, rng.uniform(0, np.pi, rows)) - [0.3, 0.15]
    points = np.where(label[:, None] == 0, upper, -upper) + _disc(rng, rows, 0.13)
    return _blurred(rng, points * [1, 1.5], label, 0.4 * noise)


def circles(rng: Generator, rows: int, noise: float) -> Sample:
    label = rng.integers(2, size=rows)
    ring = _polar(rng.uniform(0.6, 0.95, rows), rng.uniform(0, 2 * np.pi, rows))
    points = np.where(label[:, None] == 0, _disc(rng, rows, 0.5), ring)
    return _blurred(rng, points, label, 0.27 * noise)


def xor(rng: Generator, rows: int, noise: float) -> Sample:
    points = _square(rng, rows)
    return _blurred(rng, points, points.prod(axis=1) < 0, 0.25 * noise)


def checkerboard(rng: Generator, rows: int, noise: float) -> Sample:
    points = _square(rng, rows)
    return _blurred(rng, points, np.floor(2 * points).sum(axis=1) % 2, 0.08 * noise)


def spiral(rng: Generator, rows: int, noise: float) -> Sample:
    label = rng.integers(2, size=rows)
    radius = np.sqrt(rng.uniform(0.02, 1, rows))  # the root spreads points evenly along an arm
    points = _polar(0.92 * radius, np.pi * (2.5 * radius + label)) + _disc(rng, rows, 0.11)
    return _blurred(rng, points, label, 0.24 * noise)


def diagonal(rng: Generator, rows: int, noise: float) -> Sample:
    points = _square(rng, rows)
    return _blurred(rng, points, points[:, 0] > points[:, 1], 0.36 * noise)


def three_classes(rng: Generator, rows: int, noise: float) -> Sample:
    label = rng.integers(3, size=rows)
    centres = _polar(0.55, np.radians([215, 335, 95]))
    return _blurred(rng, centres[label] + _disc(rng, rows, 0.46), label, 0.39 * noise)


def unbalanced(rng: Generator, rows: int, noise: float) -> Sample:
    rare = rng.random(rows) < 0.1
    common = np.add(_disc(rng, rows, 0.75), [-0.22, -0.2])
    points = np.where(rare[:, None], np.add(_disc(rng, rows, 0.28), [0.58, 0.46]), common)
    return _blurred(rng, points, rare, 0.7 * noise)


# Six of each class, so the root's entropy is 1 bit. Three cuts sort them, and none is a tie.
DOZEN: Sample = (
    np.array([[1, 2, 3, 4, 5, 6, 6, 7, 7, 8, 9, 9], [3, 7, 5, 2, 4, 1, 9, 3, 7, 6, 2, 8]], float).T,
    np.array(list("AAAABBABABBB")),
)


def dozen(rng: Generator, rows: int, noise: float) -> Sample:
    """Draw from the twelve fixed points, with replacement."""
    drawn = rng.integers(12, size=rows)
    return _blurred(rng, DOZEN[0][drawn], DOZEN[1][drawn] == "B", 1.5 * noise)


@dataclass(frozen=True)
class Heights:
    """A numeric target whose true function is known. Noise moves only the heights."""

    true: Callable[..., Array]  # of each feature; from 0 to 10 where the points lie
    features: tuple[str, ...] = ("x",)

    def __call__(self, rng: Generator, rows: int, noise: float) -> Sample:
        points = _rounded(rng.uniform(-1, 1, (rows, len(self.features))))
        return points, _rounded(self.at(points) + self.deviation(noise) * rng.normal(size=rows))

    def at(self, matrix: Floats) -> Floats:
        """Return each row's height before noise."""
        return np.asarray(self.true(*matrix.T), dtype=float)

    def deviation(self, noise: float) -> float:
        """Return the standard deviation of the normal noise on each height."""
        return 3 * noise


parabola = Heights(lambda x: 10 * x**2)
sine = Heights(lambda x: 5 + 5 * np.sin(np.pi * x))
jump = Heights(lambda x: np.where(x < 0.2, 2, 8))
line = Heights(lambda x: 5 + 5 * x)
hill = Heights(lambda x, y: 10 * np.exp(-2.5 * (x**2 + y**2)), ("x", "y"))
terraces = Heights(lambda x, y: np.where(x < 0.2, 3 * (y > -0.3), 6 + 4 * (y > 0.4)), ("x", "y"))
waves = Heights(lambda x, y: 5 + 5 * np.sin(3 * x + 2 * y), ("x", "y"))


def _square(rng: Generator, rows: int) -> Floats:
    return rng.uniform(-1, 1, (rows, 2))


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _disc(rng: Generator, rows: int, radius: float) -> Floats:
    return _polar(radius * np.sqrt(rng.random(rows)), rng.uniform(0, 2 * np.pi, rows))


def _blurred(rng: Generator, points: Floats, label: Array, blur: float) -> Sample:
    return _rounded(points + blur * rng.normal(size=points.shape)), LETTERS[label.astype(int)]


def _rounded(values: Floats) -> Floats:
    return values.round(3) + 0.0  # adding 0 turns −0.0 into 0.0
