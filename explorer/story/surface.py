"""What a model predicts where, as pixels: for votes, whose regions are too many to outline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.cached import cached_property
from explorer.engine.model import Progress
from explorer.story import palette
from explorer.story.plane import Plane
from explorer.story.regions import NUMERIC, opacity

FAINTEST = 0.22  # pixels have no outlines, so even the narrowest lead must show its colour
SLICE, MOST_SLICES = 200_000_000, 40  # pixels × questions between two reports of progress
CODES = 256  # a pixel is one byte: an index into `inks`


def _depths(classes: int) -> int:
    return min(max(CODES // classes, 1), 48)


@cache
def inks(classes: int) -> list[str]:
    """Return the colour of each pixel code, as "#rrggbbaa". No classes means a numeric target."""
    if not classes:
        return [f"{c}{round(255 * NUMERIC):02x}" for c in palette.ramp(np.linspace(0, 1, CODES))]
    depths = _depths(classes)
    alphas = np.rint(255 * opacity(np.linspace(1, FAINTEST, depths)[::-1])).astype(int)
    return [f"{palette.colour(i // depths)}{alphas[i % depths]:02x}" for i in range(CODES)]


def class_count(plane: Plane) -> int:
    return 0 if plane.data.classes is None else len(plane.data.classes)


def pixels(plane: Plane, outputs: Floats) -> Array:
    """Return the square of pixel codes for a model's outputs on `plane.grid`."""
    return codes(plane, outputs).reshape(round(len(outputs) ** 0.5), -1)


def asked(model: Any, plane: Plane, size: int, progress: Progress) -> Array:
    """Return size × size pixels by asking a model about each, a slice at a time."""
    grid, parts = plane.grid(size), []
    slices = np.array_split(grid, min(1 + len(grid) * model.size // SLICE, MOST_SLICES, size))
    for done, rows in enumerate(slices):
        progress(done, len(slices))
        parts.append(model.outputs(rows))
    return pixels(plane, np.concatenate(parts))


def codes(plane: Plane, outputs: Floats) -> Array:
    """Return the pixel code for each row of a model's outputs."""
    if classes := class_count(plane):
        # Class by class, as NumPy is slow along a short axis.
        most, leader = outputs[:, 0].copy(), np.zeros(len(outputs))
        for c in range(1, classes):
            np.maximum(leader, c * (outputs[:, c] > most + 1e-9), out=leader)
            np.maximum(most, outputs[:, c], out=most)
        lead = (most * classes - 1) / (classes - 1) if classes > 1 else most
        exact = leader * _depths(classes) + lead.clip(0, 1) * (_depths(classes) - 1)
    else:
        low, high = plane.scale
        exact = ((outputs[:, 0] - low) / ((high - low) or 1)).clip(0, 1) * (CODES - 1)
    return (exact + 0.5).astype(np.int64).astype(np.uint8)


@dataclass(eq=False)
class Tiles:
    """The leaves of many trees as rectangles of pixels, each with what it adds to a total."""

    size: int
    turn: Ints  # the member or the round that it belongs to
    bounds: Ints  # tiles × (across, up) × (first pixel, last pixel + 1)
    adds: Floats  # tiles × outputs

    @classmethod
    def of(cls, model: Any, plane: Plane, size: int) -> "Tiles | None":
        """Return the ballots of a model's voters; None unless they are rectangles."""
        diagonal = plane.rows(plane.across.pixels(size), plane.up.pixels(size))
        found = model.rectangles(diagonal, plane.up.column)
        return found and cls(size, *found)

    @property
    def voters(self) -> int:
        return int(self.turn.max()) + 1

    def coarser(self, stride: int) -> "Tiles":
        """Keep one pixel in `stride`. If that is odd, the middles of the kept ones do not move."""
        bounds = (self.bounds + stride // 2) // stride
        seen = (bounds[:, 0, 0] < bounds[:, 0, 1]) & (bounds[:, 1, 0] < bounds[:, 1, 1])
        return Tiles(self.size // stride, self.turn[seen], bounds[seen], self.adds[seen])

    def each(self, turns: Sequence[int]) -> Iterator[Floats]:
        """Yield what each of these turns adds by itself."""
        for turn in turns:
            own, total = self.turn == turn, np.zeros((self.size, self.size, self.adds.shape[1]))
            tiles = zip(self.bounds[own].tolist(), self.adds[own], strict=True)
            for ((left, right), (bottom, top)), add in tiles:
                total[bottom:top, left:right] += add
            yield total.reshape(self.size**2, -1)

    @cached_property
    def _lattice(self) -> tuple[Ints, Ints]:
        """For each axis, the cell in which each pixel lies. No tile's edge crosses a cell."""
        edges = np.zeros((2, self.size + 1), dtype=int)
        edges[0, self.bounds[:, 0]] = edges[1, self.bounds[:, 1]] = 1
        across, up = edges.cumsum(axis=1) - 1
        return across, up

    def spread(self, values: Array) -> Array:
        """Return a square of pixels, given a value for each of the cells that `totals` yields."""
        across, up = self._lattice
        cells = values.reshape(up[-1], across[-1], *values.shape[1:])
        return cells.take(across[:-1], axis=1).take(up[:-1], axis=0)

    def totals(self, weights: Floats, counts: Sequence[int]) -> Iterator[Floats]:
        """Yield each cell's weighted sum over the first so many turns, for the rising `counts`.

        A rectangle changes four corners of a table of differences, whatever its size. Summing
        that table along both axes then fills all the rectangles at once.
        """
        order, (across, up) = self.turn.argsort(kind="stable"), self._lattice
        turn, outputs = self.turn[order], self.adds.shape[1]
        differences, done = np.zeros((outputs, up[-1] + 1, across[-1] + 1)), 0
        x, y = across[self.bounds[order, 0]], up[self.bounds[order, 1]]
        corners = (y[:, :, None] * differences.shape[2] + x[:, None, :]).reshape(-1, 4)
        for end in turn.searchsorted(counts):
            adds = self.adds[order[done:end]] * weights[turn[done:end], None]
            for table, add in zip(differences, adds.T, strict=True):
                signed = np.outer(add, [1, -1, -1, 1])
                np.add.at(table.reshape(-1), corners[done:end].ravel(), signed.ravel())
            done = end
            filled = differences[:, :-1, :-1].cumsum(axis=2)
            yield filled.cumsum(axis=1, out=filled).reshape(outputs, -1).T
