"""The decision trunk (Ulfenborg and others, 2013): settle the easy rows, and pass the rest on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, first_largest
from explorer.engine.asker import Asker
from explorer.engine.audit import Audit
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE
from explorer.engine.errors import InputError
from explorer.engine.goals import Goal
from explorer.engine.model import check_step
from explorer.engine.node import Node
from explorer.engine.options import declared
from explorer.engine.question import Question
from explorer.engine.sharpeners.sharpener import DEPTH, Sharpener
from explorer.engine.sharpeners.trunk_grove import NO_CLAIM, UNDECIDED, Rung, TrunkGrove
from explorer.engine.steps.step import Step, inseparable
from explorer.engine.steps.trunk import Claim, RestStep, TrunkStep
from explorer.engine.table.dataset import Dataset

USUAL, FEWEST_ROWS = 10, 4


@dataclass(repr=False, eq=False, kw_only=True)
class Trunk(Sharpener[TrunkGrove]):
    """At each level every class *claims* the branch of one question where it is surest.

    A row claimed by exactly one class is decided. All others, the "?", go on to the next level.
    """

    form = "trunk"
    measured = False
    binary = "A trunk claims one of a question's two sides"

    depth: int | None = declared(DEPTH.but(default=USUAL, low=1))

    def check_data(self, data: Dataset) -> None:
        if data.classes is None:
            raise InputError("A trunk claims rows for a class, so it cannot predict a number.")
        super().check_data(data)

    def passes(self, full_depth: float, classes: int) -> float:
        return (self.depth or USUAL) * min(classes, 4)

    def sharpen(self, asker: Asker, samples: Samples) -> TrunkGrove:
        rest, depth = samples.roots(), self.depth or USUAL
        grove = TrunkGrove(len(samples), samples.classes, [], first_largest(_shares(rest))[None])
        for level in range(depth):
            searched = rest.where(~rest.pure & (rest.sizes >= FEWEST_ROWS))
            if not len(searched):
                break
            contest = one_against_rest(searched, level)
            questions, branch = asker.ask(contest, Purity())
            rung = Rung.of(questions, _claimed_side(contest, questions, branch), searched, grove)
            verdict = rung.verdict(asker.branch, searched.member[searched.owner], searched.rows)
            progressed = searched.each(np.maximum, verdict) != UNDECIDED
            rung.side[searched.member[~progressed]] = NO_CLAIM
            rest = searched.filter((verdict == UNDECIDED) & progressed[searched.owner])
            majority = grove.majority[-1].copy()
            if len(rest):
                majority[rest.member] = first_largest(_shares(rest))
            grove.rungs.append(rung)
            grove.majority = np.vstack([grove.majority, majority])
            if not len(rest):
                break
            asker.settled((level + 1) / depth)
        return grove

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
        grove, K, levels = self.grove, self.grove.classes, []
        about = self.data, self.impurity
        rest = self._node(np.arange(len(self.data)), 0, grove.majority[0, self.index_])
        for level, rung in enumerate(grove.rungs[: grove.depth(self.index_)]):
            rows, claims = rest.rows, []
            contest = one_against_rest(self.sample_.node(rows, self.sample_.dice), level)
            for c, side in enumerate(rung.side[self.index_].tolist()):
                if side != NO_CLAIM:
                    question = self.question(rung.questions, rung.which[self.index_, c], rows)
                    claimed = self._node(question.divide()[side], level, c)
                    audit = Audit(self.asker_, contest.take(np.array([c])), Purity())
                    claims.append(Claim(c, question, side, claimed, audit))
            verdict = rung.verdict(self.asker_.branch, np.full(len(rows), self.index_), rows)
            decided = {
                c.label: self._node(rows[verdict == c.label], level, c.label) for c in claims
            }
            majority = grove.majority[level + 1, self.index_]
            after = self._node(rows[verdict == UNDECIDED], level + 1, majority)
            levels.append(
                TrunkStep(*about, level + 1, rest, claims, decided, after, noun=self.noun)
            )
            rest = after
        rest.number, rest.reason = len(levels) * K + int(rest.value.argmax()), self._why_stop(rest)
        return levels, rest

    def _node(self, rows: Ints, level: int, label: int) -> Node:
        K, sample = self.grove.classes, self.sample_
        counts = np.bincount(sample.outcome[0, rows], sample.weights[0, rows], K).astype(float)
        impurity = float(self.impurity.impurity(counts))
        return Node(int(level * K + label), counts, np.eye(K)[label], impurity, rows, level)

    def _why_stop(self, rest: Node) -> str:
        rows = np.count_nonzero(self.sample_.weights[0, rest.rows])
        if not rows:
            return "every row is decided"
        if np.count_nonzero(rest.counts) == 1:
            return inseparable(rest, self.data, pure=True)
        if rest.depth == (self.depth or USUAL):
            return f"it is at the depth limit, {rest.depth}"
        if rows < FEWEST_ROWS:
            return f"fewer than {FEWEST_ROWS} rows are undecided"
        return "it has not gone further yet" if self.grove.partial else "no new level decides a row"

    def steps(self, order: str = "breadth") -> list[Step]:
        levels, rest = self._ladder()
        return [*levels, RestStep(self.data, self.impurity, rest, noun=self.noun)]

    def at(self, step: int, order: str = "breadth") -> Self:
        grove, depth = self.grove, self.grove.depth(self.index_)
        check_step(step, depth + 1)
        rungs, majority = grove.rungs[:step], grove.majority[: step + 1]
        so_far = replace(grove, rungs=rungs, majority=majority, partial=step <= depth)
        return self.with_state(grove_=so_far)


def _shares(batch: Batch) -> Floats:
    return (batch.totals / batch.total).T


def one_against_rest(batch: Batch, level: int) -> Batch:
    """Return each node once for each class, its rows relabelled 1 if of that class, else 0."""
    label, node = np.divmod(np.arange(batch.classes * len(batch)), len(batch))
    copies = batch.take(node)
    outcome = (copies.outcome == label[copies.owner]).astype(np.int64)
    return replace(copies, outcome=outcome, classes=2, dice=copies.dice.fork(level).fork(label))


class Purity(Goal):
    """How sure class 1 can be of its better branch: Laplace's (n₁ + 1) / (n + 2)."""

    def score(self, batch: Batch, node: Ints, left: Array, right: Array) -> Floats:
        return np.maximum(self.sureness(batch, node, left), self.sureness(batch, node, right))

    @staticmethod
    def sureness(batch: Batch, node: Ints, tally: Array) -> Floats:
        per_weight = (batch.sizes / batch.total).take(node)  # scales the weights to a mean of 1
        return (tally[1] * per_weight + 1) / (tally.sum(axis=0) * per_weight + 2)


def _claimed_side(contest: Batch, questions: Questions, branch: Ints) -> Ints:
    node = np.arange(len(contest))
    tallies = contest.tally(2 * contest.owner + branch, 2 * len(contest))
    left, right = (Purity.sureness(contest, node, tallies[:, side::2]) for side in (0, 1))
    return np.where(questions.score > 0.5 + TIE, right > left + TIE, NO_CLAIM)
