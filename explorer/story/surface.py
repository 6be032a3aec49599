"""What a model predicts where, as pixels: for votes, whose regions are too many to outline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, Runs
from explorer.engine.sharpeners import Sharpener
from explorer.engine.sharpeners.grove import Ask
from explorer.engine.sharpeners.tree_grove import TreeGrove
from explorer.story import palette
from explorer.story.plane import Plane
from explorer.story.regions import NUMERIC, opacity

CODES = 256  # a pixel is one byte: an index into `inks`


def _depths(classes: int) -> int:
    return min(max(CODES // classes, 1), 48)


@cache
def inks(classes: int) -> list[str]:
    """Return the colour of each pixel code, as "#rrggbbaa". No classes means a numeric target."""
    if not classes:
        return [f"{c}{round(255 * NUMERIC):02x}" for c in palette.ramp(np.linspace(0, 1, CODES))]
    depths = _depths(classes)
    alphas = np.rint(255 * opacity(np.linspace(1, 0, depths)[::-1])).astype(int)
    return [f"{palette.colour(i // depths)}{alphas[i % depths]:02x}" for i in range(CODES)]


def class_count(plane: Plane) -> int:
    return 0 if plane.data.classes is None else len(plane.data.classes)


def pixels(plane: Plane, outputs: Floats) -> Array:
    """Return the square of pixel codes for a model's outputs on `plane.grid`."""
    size, classes = round(len(outputs) ** 0.5), class_count(plane)
    if classes:
        # Class by class, as NumPy is slow along a short axis.
        most, leader = outputs[:, 0].copy(), np.zeros(len(outputs))
        for c in range(1, classes):
            np.maximum(leader, c * (outputs[:, c] > most + 1e-9), out=leader)
            np.maximum(most, outputs[:, c], out=most)
        lead = (most * classes - 1) / (classes - 1) if classes > 1 else most
        codes = leader * _depths(classes) + lead.clip(0, 1) * (_depths(classes) - 1)
    else:
        low, high = plane.scale
        codes = ((outputs[:, 0] - low) / ((high - low) or 1)).clip(0, 1) * (CODES - 1)
    return (codes + 0.5).astype(np.int64).astype(np.uint8).reshape(size, size)


@dataclass(eq=False)
class Tiles:
    """The leaves of many trees as rectangles of pixels, each with what it adds to a total."""

    size: int
    turn: Ints  # the member or the round that it belongs to
    bounds: Ints  # tiles × (across, up) × (first pixel, last pixel + 1)
    adds: Floats  # tiles × outputs

    @classmethod
    def of(
        cls, sharpener: Sharpener[Any], teams: Sequence[tuple[Any, range]], plane: Plane, size: int
    ) -> "Tiles | None":
        """Return the ballots of some members of each grove; None unless they are rectangles."""
        parts, first = [], 0
        # Row i lies at pixel i of both axes, so the diagonal serves for either.
        ask = sharpener.asking(plane.rows(plane.across.pixels(size), plane.up.pixels(size)))
        for grove, members in teams:
            if not isinstance(grove, TreeGrove):
                return None
            if (vertical := _vertical(sharpener, grove, plane)) is None:
                return None
            node, bounds = _leaves(grove, np.array(members), ask, vertical, size)
            turn = first + grove.member[node] - members.start
            parts.append((turn, bounds, grove.as_ballots(grove.value[node])))
            first += len(members)
        return cls(size, *map(np.concatenate, zip(*parts, strict=True)))

    def coarser(self, stride: int) -> "Tiles":
        """Keep one pixel in `stride`. If that is odd, the middles of the kept ones do not move."""
        bounds = (self.bounds + stride // 2) // stride
        return Tiles(self.size // stride, self.turn, bounds, self.adds)

    def each(self, turns: Sequence[int]) -> Iterator[Floats]:
        """Yield what each of these turns adds by itself."""
        for turn in turns:
            own, pixels = self.turn == turn, np.empty((self.size, self.size), dtype=int)
            for i, ((left, right), (bottom, top)) in enumerate(self.bounds[own].tolist()):
                pixels[bottom:top, left:right] = i
            yield self.adds[own].take(pixels.ravel(), axis=0)

    def totals(self, weights: Floats, counts: Sequence[int]) -> Iterator[Floats]:
        """Yield the weighted sum over the first so many turns, for each of the rising `counts`.

        A rectangle changes four corners of a table of differences, whatever its size. Summing
        that table along both axes then fills all the rectangles at once.
        """
        order = self.turn.argsort(kind="stable")
        turn, (left, right, bottom, top) = self.turn[order], self.bounds[order].reshape(-1, 4).T
        side, outputs = self.size + 1, self.adds.shape[1]
        differences, done = np.zeros((outputs, side, side)), 0
        for end in turn.searchsorted(counts):
            new = slice(done, end)
            adds = (self.adds[order[new]] * weights[turn[new], None]).T
            for y, x, sign in (
                (bottom, left, 1),
                (bottom, right, -1),
                (top, left, -1),
                (top, right, 1),
            ):
                np.add.at(differences, (np.arange(outputs)[:, None], y[new], x[new]), sign * adds)
            done = end
            yield differences[:, :-1, :-1].cumsum(axis=1).cumsum(axis=2).reshape(outputs, -1).T


def _vertical(sharpener: Sharpener[Any], grove: TreeGrove, plane: Plane) -> Ints | None:
    """Return 1 for each question that reads the vertical axis; None if one reads several."""
    columns = []
    for parameters in () if grove.questions is None else grove.questions.parameters:
        columns.append(sharpener.pivot_.column(parameters))
        if columns[-1] is None:
            return None
    return np.array([column == plane.up.column for column in columns], dtype=int)


def _leaves(grove: TreeGrove, node: Ints, ask: Ask, vertical: Ints, size: int) -> tuple[Ints, Ints]:
    """Send the whole plane down these trees. A question is asked only along the axis it reads."""
    bounds = np.tile([0, size], (len(node), 2, 1))
    found = []
    while True:
        asks = grove.asks[node]
        found.append((node[~asks], bounds[~asks]))
        node, bounds = node[asks], bounds[asks]
        if not len(node):
            return np.concatenate([n for n, _ in found]), np.concatenate([b for _, b in found])
        question = grove.question[node]
        axis = vertical[question]
        first, end = bounds[np.arange(len(node)), axis].T
        runs = Runs(end - first)
        pixel = np.arange(runs.ends[-1]) + (first - runs.starts).repeat(runs.sizes)
        branch = ask(grove.grown, pixel, question.repeat(runs.sizes))
        changes = np.append(True, branch[1:] != branch[:-1])
        changes[runs.starts] = True
        starts = changes.nonzero()[0]
        owner = runs.ends.searchsorted(starts, side="right")
        node, bounds = grove.first_child[node[owner]] + branch[starts], bounds[owner]
        stripes = pixel[starts], pixel[np.append(starts[1:], len(pixel)) - 1] + 1
        bounds[np.arange(len(node)), axis[owner]] = np.transpose(stripes)
