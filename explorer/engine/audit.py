"""One node's search, run again with the lights on.

Fitting keeps only the winner. A node has its own dice, so running its search again finds the same
winner, and this time all that was tried can be kept.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.asker import Asker, Record
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.goals import Goal
from explorer.engine.question import Question
from explorer.engine.searches.exhaustive import Exhaustive
from explorer.engine.searches.search import Search
from explorer.engine.searches.thresholds import midpoint, missing_last, scan
from explorer.engine.searches.trial import Trial
from explorer.engine.wording import amount


@dataclass(frozen=True)
class Curve:
    """The score of every threshold on one response, missing values going the better way."""

    thresholds: Floats
    scores: Floats


@dataclass(eq=False, repr=False)
class Audit:
    asker: Asker
    batch: Batch  # the one node
    goal: Goal

    def __post_init__(self) -> None:
        if (search := self.asker.search.at(self.asker, self.batch)) is not self.asker.search:
            self.asker = replace(self.asker, search=search)

    @property
    def search(self) -> Search:
        return self.asker.search

    @property
    def rows(self) -> Ints:
        return self.batch.rows

    @property
    def tie(self) -> float:
        return float(self.batch.tie[0])

    @cached_property
    def _record(self) -> Record:
        record = Record()
        replace(self.asker, record=record).ask(self.batch, self.goal)
        return record

    @cached_property
    def rounds(self) -> list[list[Question]]:
        """The contenders, with the scores that the search saw: a list for each generation.

        A search that scans has one contender for each response: that response's best cut.
        """
        return [self._each(questions) for questions in self._record.rounds]

    @property
    def tried(self) -> list[Question]:
        return [question for contenders in self.rounds for question in contenders]

    @property
    def count(self) -> int:
        """How many candidate questions were scored."""
        if self.asker.search.scans:
            return self._record.scored
        return sum(map(len, self._record.rounds))

    @property
    def how(self) -> str:
        """How the winner was found: "Best of 166 questions"."""
        if self.count == 1 and self.asker.search.scans:
            return "The only question possible"
        if self.count == 1 and "{count}" in self.asker.search.how:
            return "The only question tried"
        return self.asker.search.how.format(count=amount(self.count, "question"))

    @cached_property
    def best(self) -> Question | None:
        """What an exhaustive search finds, among every response offered or drawn."""
        asker = replace(self.asker, search=Exhaustive(), features="all")
        found = self._each(asker.ask(self.batch, self.goal)[0])
        if asker.pivot.by_chance:  # other searches may have drawn or bred other responses
            found += [self.best_on(question.parameters) for question in self.tried]
        return max((q for q in found if np.isfinite(q.score)), key=lambda q: q.score, default=None)

    def best_on(self, parameters: Array) -> Question:
        """Return the best question about one response. Its score is −∞ if there is none."""
        return self._each(Exhaustive().cut(self._trial(parameters)))[0]

    def curve(self, parameters: Array) -> Curve:
        """Return the score of every cut of one numeric response; for `Axis`, of `[column]`."""
        trial = self._trial(parameters)
        ranks = self.asker.pivot.ranks(trial)
        known = int((ranks > 0).sum())
        if known < 2:
            return Curve(np.zeros(0), np.zeros(0))
        # Row i of `table` is for the cut that leaves i known values on the left.
        table, gaps = np.full(len(ranks) + 1, -np.inf), len(ranks) - known
        order, after, scores, _ = scan(trial, ranks, every_cut=True)
        table[after + 1 - gaps] = scores
        if gaps:
            _, after, scores, _ = scan(trial, missing_last(ranks), every_cut=True)
            np.maximum.at(table, after + 1, scores)
        values, cuts = trial.responses[order[gaps:]], np.isfinite(table[1:known]).nonzero()[0]
        return Curve(midpoint(values[cuts], values[cuts + 1]), table[cuts + 1].clip(0))

    def _trial(self, parameters: Array) -> Trial:
        return Trial(self.asker, self.batch, self.goal, np.array([parameters]))

    def _each(self, questions: Questions) -> list[Question]:
        questions.missing = questions.missing.clip(0)
        return [self.question(questions, i, self.batch.rows) for i in range(len(questions))]

    def question(self, questions: Questions, index: int, rows: Ints) -> Question:
        pivot = self.asker.pivot
        return pivot.question(pivot, questions, index, self.asker.inputs, rows)
