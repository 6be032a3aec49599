"""A set of rows inside a model: a node of a tree, a cell of a fern, a verdict of a trunk."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, first_largest
from explorer.engine.cached import cached_property
from explorer.engine.question import Question
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import NOISE, apart, number


@dataclass(eq=False)
class Values:
    """The numbers that a model's nodes predict, spelt so that different ones print differently."""

    numbers: Floats

    @cached_property
    def spelt(self) -> dict[float, str]:
        numbers = self.numbers.ravel()
        # The mean of residuals is 0, but for rounding.
        noise = np.abs(numbers) < NOISE * np.abs(numbers).max(initial=0)
        return apart(numbers[~noise].tolist(), 4) | dict.fromkeys(numbers[noise].tolist(), "0")


@dataclass(eq=False, repr=False)
class Node:
    number: int  # in a tree, from 1 at the root, level by level
    counts: Floats  # the weight of each class; in regression, just the total
    value: Floats  # its prediction: class shares, or just the mean
    impurity: float
    reached_by: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))  # `rows`, in any order
    depth: int = 0
    question: Question | None = None
    children: list["Node"] = field(default_factory=list)
    reason: str = ""  # why it is a leaf
    values: Values | None = field(default=None, kw_only=True)  # those of the whole model
    imposed: bool = field(default=False, kw_only=True)  # its value was given, and its rows differ
    sums: tuple[float, float] | None = field(default=None, kw_only=True)  # G and H, in boosting

    @property
    def figure(self) -> str:
        """What to call the number that it predicts."""
        return "mean" if self.sums is None and not self.imposed else "value"

    @property
    def rows(self) -> Ints:
        """The training rows that reach it, those of weight 0 too."""
        return np.sort(self.reached_by)

    @property
    def weight(self) -> float:
        return float(sum(self.counts.tolist()))  # NumPy is slow to add up so few

    @property
    def gain(self) -> float:
        """Its impurity minus the weighted mean impurity of its children; 0 for a leaf."""
        if self.sums is not None:
            return self.question.score if self.question else 0.0  # the loss that it saves
        after = sum(child.weight * child.impurity for child in self.children)
        gain = self.impurity - after / self.weight if self.children and self.weight else 0.0
        return gain if gain > 1e-12 * self.impurity else 0.0

    def verdict(self, data: Dataset) -> str:
        """Return what it predicts, in words."""
        if data.classes is None:
            spelt = self.values.spelt if self.values else {}
            return spelt.get(float(self.value[0])) or number(self.value[0], 4)
        return str(data.classes[first_largest(self.value)])

    def walk(self) -> Iterator["Node"]:
        """Yield it and all below it, each parent before its children, left to right."""
        stack = [self]  # not recursion: a tree can be thousands of levels deep
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def path(self, row: Array) -> list["Node"]:
        """Return the nodes that one row of a matrix like `Dataset.matrix` passes through."""
        path = [self]
        while (question := path[-1].question) is not None:
            path.append(path[-1].children[question.branch(row[None])[0]])
        return path

    def __repr__(self) -> str:
        return f"<Node {self.number}: {self.question or 'leaf'}, counts {self.counts.tolist()}>"
