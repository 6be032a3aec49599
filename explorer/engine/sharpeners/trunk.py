"""The decision trunk (Ulfenborg and others, 2013): settle the easy rows, and pass the rest on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Answered
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE
from explorer.engine.batch.trunks import NO_CLAIM, UNDECIDED, Level, Trunks
from explorer.engine.errors import InputError
from explorer.engine.goals import Goal
from explorer.engine.model import check_step
from explorer.engine.node import Node
from explorer.engine.options import declared
from explorer.engine.question import Question
from explorer.engine.searches import Search
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.steps.step import Step, inseparable
from explorer.engine.steps.trunk import Claim, RestStep, TrunkStep
from explorer.engine.table.dataset import Dataset

USUAL, FEWEST_ROWS = 10, 4


def grow_trunk(rest: Nodes, search: Search, depth: int) -> Iterator[Level]:
    """Let each class claim the rows that it is surest of. Pass on the rest."""
    for level in range(depth):
        node = rest.where(~rest.pure & (rest.sizes >= FEWEST_ROWS))
        if not node:
            break
        each_class = node.one_against_rest(level)
        question = search.best_question(each_class, Sureness())
        side = surer_side(each_class, question)
        claimed = question.answer == each_class.to_rows(side)
        decided = claimed.reshape(node.classes, -1).sum(axis=0) == 1
        rest = node.rows_where(~decided & node.to_rows(node.any(decided)))
        yield node, question, side, decided, rest


class Sureness(Goal):
    """How sure a class can be of its better branch: Laplace's (n₁ + 1) / (n + 2)."""

    def score(self, nodes: Nodes, node: Ints, left: Array, right: Array) -> Floats:
        return np.maximum(sureness(nodes, node, left), sureness(nodes, node, right))


def sureness(nodes: Nodes, node: Ints, tally: Array) -> Floats:
    per_weight = (nodes.row_count / nodes.total).take(node)  # scales the weights to a mean of 1
    return (tally[1] * per_weight + 1) / (tally.sum(axis=0) * per_weight + 2)


def surer_side(nodes: Nodes, question: Answered) -> Ints:
    """Return the branch that each class claims. It claims none unless it is over half sure."""
    each = np.arange(len(nodes))
    left, right = (sureness(nodes, each, tally) for tally in nodes.sides(question.answer))
    return np.where(question.score > 0.5 + TIE, right > left + TIE, NO_CLAIM)


@dataclass(repr=False, eq=False, kw_only=True)
class Trunk(Sharpener[Trunks]):
    """At each level every class *claims* the branch of one question where it is surest.

    A row claimed by exactly one class is decided. All others, the "?", go on to the next level.
    """

    form = "trunk"
    binary = "A trunk claims one of a question's two sides"
    all_or_nothing = "vote has no effect on trunks: each names one class, with no shares."

    depth: int | None = declared(DEPTH.but(default=USUAL, low=1))

    def sharpen(self, rows: Samples, search: Search) -> Trunks:
        root = rows.roots()
        return Trunks.of(root, grow_trunk(root, search, self.depth or USUAL))

    def check_data(self, data: Dataset) -> None:
        if data.classes is None:
            raise InputError("A trunk claims rows for a class, so it cannot predict a number.")
        super().check_data(data)

    def idle(self, data: Dataset | None = None) -> dict[str, str]:
        reason = "A trunk scores its questions in its own way, not by a measure."
        return super().idle(data) | {"measure": reason}

    def in_force(self, classes: bool) -> dict[str, float]:
        return {"depth": self.depth or USUAL}

    def passes(self, full_depth: float, classes: int) -> float:
        return (self.depth or USUAL) * min(classes, 4)

    # Looking at the fitted trunk.

    @property
    def levels(self) -> list[TrunkStep]:
        return self._ladder()[0]

    @property
    def questions(self) -> list[Question]:
        return [claim.question for level in self.levels for claim in level.claims]

    @property
    def rest(self) -> Node:
        """The rows that no level decides, perhaps none. Its `value` is what they are called."""
        return self._ladder()[1]

    def _ladder(self) -> tuple[list[TrunkStep], Node]:
        trunk, audit_of, steps = self.stored.only(0), self.audits(Sureness()), []
        rest = self._node(np.arange(len(self.data)), 0, trunk.majority[0, 0])
        for level, stored in enumerate(trunk.levels):
            rows, claims = rest.rows, []
            for c, side in enumerate(stored.side[0].tolist()):
                if side != NO_CLAIM:
                    question = self.menu_.question(stored.questions, stored.which[0, c], rows)
                    claimed = self._node(question.divide()[side], level, c)
                    audit = audit_of(partial(self._one_class, rows, level, c))
                    claims.append(Claim(c, question, side, claimed, audit))
            verdict = stored.verdict(self.sample_.ask, 0 * rows, rows)
            decided = {
                c.label: self._node(rows[verdict == c.label], level, c.label) for c in claims
            }
            after = self._node(rows[verdict == UNDECIDED], level + 1, trunk.majority[level + 1, 0])
            parts = self.data, self.impurity, level + 1, rest, claims, decided, after
            steps.append(TrunkStep(*parts, noun=self.noun, method=grow_trunk))
            rest = after
        rest.number = len(steps) * trunk.classes + int(rest.value.argmax())
        rest.reason = self._why_stop(rest)
        return steps, rest

    def _one_class(self, rows: Ints, level: int, label: int) -> Nodes:
        each_class = self.sample_.node(rows, self.sample_.dice).one_against_rest(level)
        return each_class.take(np.array([label]))

    def _node(self, rows: Ints, level: int, label: int) -> Node:
        K = self.stored.classes
        counts = np.bincount(self.targets[rows], self.weights_[rows], K).astype(float)
        impurity = float(self.impurity.impurity(counts))
        return Node(int(level * K + label), counts, np.eye(K)[label], impurity, rows, level)

    def _why_stop(self, rest: Node) -> str:
        rows = np.count_nonzero(self.weights_[rest.rows])
        if not rows:
            return "every row is decided"
        if np.count_nonzero(rest.counts) == 1:
            return inseparable(rest, self.data, pure=True)
        if rest.depth == (self.depth or USUAL):
            return f"it is at the depth limit, {rest.depth}"
        if rows < FEWEST_ROWS:
            return f"fewer than {FEWEST_ROWS} rows are undecided"
        return (
            "it has not gone further yet" if self.stored.partial else "no new level decides a row"
        )

    def steps(self, order: str = "breadth") -> list[Step]:
        self.check_order(order)
        levels, rest = self._ladder()
        return [
            *levels,
            RestStep(self.data, self.impurity, rest, noun=self.noun, method=grow_trunk),
        ]

    def at(self, step: int, order: str = "breadth") -> Self:
        self.check_order(order)
        trunk = self.stored.only(0)
        check_step(step, len(trunk.levels) + 1)
        levels, majority = trunk.levels[:step], trunk.majority[: step + 1]
        so_far = replace(trunk, levels=levels, majority=majority, partial=step <= len(trunk.levels))
        return self.with_state(stored_=so_far)
