"""The leaves of many trees as rectangles on a square grid: far quicker than asking every pixel."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from explorer.engine.arrays import BATCH, Array, Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.ferns import Ferns
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.runs import Runs
from explorer.engine.batch.stored import Stored
from explorer.engine.batch.sums import Sums
from explorer.engine.batch.trees import Trees
from explorer.engine.pivots import Pivot

SMALL_FERN = 8  # levels

# Each one's voter, its bounds as (across, up) × (first pixel, last pixel + 1), and its ballot.
Rectangles = tuple[Ints, Ints, Floats]


def rectangles(
    teams: list[tuple[Stored, int]], pivot: Pivot, diagonal: Floats, up: int | None
) -> Rectangles | None:
    """Return the leaves of the first so many members of each team; None unless all are rectangles.

    Row i of `diagonal` lies at pixel i of both axes, and `up` is the upright axis's feature.
    """
    forests = [trees for trees, _ in teams if isinstance(trees, Trees)]
    if not teams or len(forests) < len(teams):
        return None
    inputs, parts, first = pivot.inputs(diagonal), [], 0
    together = max(1, BATCH // max(len(trees.asks) for trees in forests))
    for start in range(0, len(teams), together):
        node, nodes = _Joined.of(teams[start : start + together])  # type: ignore[arg-type]
        members, bounds = len(node), np.tile([0, len(diagonal)], (len(node), 2, 1))
        if len(nodes.questions):
            if (stripes := _Stripes.of(nodes.questions, pivot, inputs, up)) is None:
                return None
            node, bounds = stripes.carve(nodes, node, bounds)
        parts.append((first + nodes.voter[node], bounds, nodes.ballot[node]))
        first += members
    voter, bounds, ballot = map(np.concatenate, zip(*parts, strict=True))
    return voter, bounds, ballot


def summed_rectangles(
    sums: Sums, pivot: Pivot, diagonal: Floats, up: int | None
) -> Rectangles | None:
    """Return the leaves of gradient boosting. A round is a voter, and a tree adds to one score."""
    scores = sums.start.shape[1]
    rounds = [_as_trees(tree) for number in range(len(sums.rounds)) for tree in sums.trees(number)]
    if (found := rectangles([(tree, 1) for tree in rounds], pivot, diagonal, up)) is None:
        return None
    tree, bounds, value = found
    return tree // scores, bounds, value * np.eye(scores)[tree % scores]


def _as_trees(one: Stored) -> Stored:
    """Return a small fern as the tree that asks the same question all along each level."""
    if not isinstance(one, Ferns) or (depth := int(one.sizes[0])) > SMALL_FERN:
        return one
    level = np.arange(depth + 1).repeat(2 ** np.arange(depth + 1))
    asks, cell = level < depth, np.zeros(1, dtype=int)
    for bit in range(depth):
        cell = (cell[:, None] + [0, 2**bit]).ravel()
    table = one.empty.repeat(2**depth, axis=0)
    table[one.keys] = one.table
    value = np.concatenate([np.zeros((2**depth - 1, 1)), table[cell]])
    questions = Questions.join(one.levels).take(level[asks])
    shape = 2 ** np.arange(depth + 2) - 1, 0 * level, Dice(0 * level)
    question = np.where(asks, np.arange(len(level)), -1)
    return Trees(0, *shape, 0 * value, value, 0 * value[:, 0], question, questions, asks)


@dataclass(eq=False, repr=False)
class _Joined:
    """The nodes of several teams, numbered on, so that a hundred small rounds are carved as one."""

    questions: Questions
    voter: Ints
    asks: Array
    question: Ints
    first_child: Ints
    ballot: Floats

    @classmethod
    def of(cls, teams: list[tuple[Trees, int]]) -> tuple[Ints, Self]:
        """Return the roots of the members that are wanted, and all the nodes."""
        parts, voters, nodes, questions = [], 0, 0, 0
        for trees, members in teams:
            own = voters + trees.member, trees.asks, questions + trees.question
            below = nodes + trees.first_child, trees.as_ballots(trees.value)
            parts.append((nodes + np.arange(members), *own, *below))
            voters, nodes = voters + members, nodes + len(trees.asks)
            questions += len(trees.questions)
        roots, *columns = map(np.concatenate, zip(*parts, strict=True))
        asked = [trees.questions for trees, _ in teams if len(trees.questions)]
        return roots, cls(Questions.join(asked) if asked else Questions.none(0), *columns)


@dataclass(eq=False, repr=False)
class _Stripes(Runs):
    """For each question, the runs of pixels along its axis within which its answer is the same."""

    axis: Ints  # of each question: 0 across, 1 up
    first: Ints  # of each stripe
    end: Ints
    branch: Ints

    @classmethod
    def of(cls, questions: Questions, pivot: Pivot, inputs: Array, up: int | None) -> Self | None:
        """Return None if some question reads more than one feature."""
        size, axis = len(inputs), np.zeros(len(questions), dtype=int)
        order = np.lexsort(questions.parameters.T)
        ordered = questions.parameters[order]
        firsts = np.flatnonzero(np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)))
        starts = []
        for low, high in pairwise([*firsts.tolist(), len(order)]):
            same = order[low:high]  # the questions about one response
            if (column := pivot.column(questions.parameters[same[0]])) is None:
                return None
            axis[same] = column == up
            along = pivot.responses(
                inputs, np.arange(size), questions.parameters, same[:1].repeat(size)
            )
            starts.append(
                (same[:, None] * size + _changes(along, questions.threshold[same])).ravel()
            )
        keys = np.sort(np.concatenate(starts))
        question, first = np.divmod(keys[np.append(True, keys[1:] != keys[:-1])], size)
        end = np.append(first[1:], 0)
        branch = pivot.branch(inputs, questions, first, question)
        return cls(np.bincount(question), axis, first, np.where(end, end, size), branch)

    def carve(self, trees: _Joined, node: Ints, bounds: Ints) -> tuple[Ints, Ints]:
        """Send rectangles down from these nodes, and return the leaves and the pieces there."""
        leaves, pieces, size = [], [], self.end.max()
        places = self.owner * size + self.first  # rising, so a rectangle's stripes can be looked up
        while len(node):
            asks = trees.asks[node]
            leaves.append(node[~asks])
            pieces.append(bounds[~asks])
            question = trees.question[node[asks]]
            low, high = question * size + bounds[asks.nonzero()[0], self.axis[question]].T
            start = places.searchsorted(low, side="right") - 1
            crossed = places.searchsorted(high) - start
            owner = asks.nonzero()[0].repeat(crossed)
            stripe = np.arange(len(owner)) + (start - crossed.cumsum() + crossed).repeat(crossed)
            bounds = bounds[owner]
            along = np.arange(len(owner)), self.axis[self.owner[stripe]]
            bounds[along] = bounds[along].clip(self.first[stripe, None], self.end[stripe, None])
            node = trees.first_child[node[owner]] + self.branch[stripe]
        return np.concatenate(leaves), np.concatenate(pieces)


def _changes(responses: Floats, thresholds: Floats) -> Ints:
    """Return, for each threshold, the pixels at which its answer may change; the first is one."""
    responses = np.where(np.isnan(responses), -np.inf, responses)  # missing values come first
    if np.isnan(thresholds).any() or (responses[1:] < responses[:-1]).any():
        return np.flatnonzero(np.append(True, responses[1:] != responses[:-1]))[None]
    places = np.zeros((len(thresholds), 3), dtype=int)
    places[:, 1], places[:, 2] = np.isinf(responses).sum(), responses.searchsorted(thresholds)
    return places % len(responses)
