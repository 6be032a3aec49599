"""One node's search, run again with the lights on.

Fitting keeps only the winner. A node has its own dice, so running its search again finds the same
winner, and this time all that was tried can be kept.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.lineup import LineUp
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Questions
from explorer.engine.cached import cached_property
from explorer.engine.goals import Goal
from explorer.engine.listing import Listing
from explorer.engine.question import Question
from explorer.engine.searches.candidates import Candidates
from explorer.engine.searches.exhaustive import Exhaustive
from explorer.engine.searches.menu import Menu, Watcher
from explorer.engine.searches.response import Response
from explorer.engine.searches.search import Search
from explorer.engine.searches.thresholds import midpoint
from explorer.engine.wording import amount


@dataclass(frozen=True)
class GainCurve:
    """The score of every threshold on one response, missing values going the better way."""

    thresholds: Floats
    scores: Floats


class Record(Watcher):
    counts = True

    def __init__(self) -> None:
        self.rounds: list[Questions] = []
        self.cuts = 0

    def scored(self, cuts: Floats) -> None:
        self.cuts += int(np.isfinite(cuts).sum())

    def compared(self, questions: Questions) -> None:
        self.rounds.append(questions.take(np.isfinite(questions.score).nonzero()[0]))


@dataclass(eq=False, repr=False)
class Audit:
    used: Search  # the model's
    goal: Goal
    node: Callable[[], Nodes]  # made when it is wanted: a deep tree's nodes would fill the memory
    given: str = ""  # who chose the model's question, if no search of ours did

    @property
    def menu(self) -> Menu:
        return self.used.menu

    @cached_property
    def search(self) -> Search:
        """The search that decided this node."""
        return self.used.at(self.node())

    @property
    def code(self) -> Listing:
        return self.search.code

    @property
    def rows(self) -> Ints:
        return self.node().rows

    @property
    def tie(self) -> float:
        """How close two scores must be to count as equal."""
        return float(self.node().tie[0])

    @cached_property
    def _record(self) -> Record:
        record = Record()
        search = self.search.adapted(replace(self.menu, watcher=record))
        search.best_question(self.node(), self.goal)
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
        return self._record.cuts if self.search.scans else sum(map(len, self._record.rounds))

    @property
    def how(self) -> str:
        """How the winner was found: "Best of 166 questions"."""
        if self.given:
            return f"Chosen by {self.given}"
        if self.count == 1 and self.search.scans:
            return "The only question possible"
        if self.count == 1 and "{count}" in self.search.how:
            return "The only question tried"
        return self.search.how.format(count=amount(self.count, "question"))

    @property
    def chosen(self) -> Question:
        """What the search itself finds."""
        search = self.search.adapted(self.menu)
        return self._each(search.best_question(self.node(), self.goal).questions)[0]

    @cached_property
    def best(self) -> Question | None:
        """What an exhaustive search finds, among every response offered or drawn."""
        search = Exhaustive().adapted(replace(self.menu, features="all"))
        found = self._each(search.best_question(self.node(), self.goal).questions)
        if self.menu.pivot.by_chance:  # other searches may have drawn or bred other responses
            found += [self.best_on(question.parameters) for question in self.tried]
        return max((q for q in found if np.isfinite(q.score)), key=lambda q: q.score, default=None)

    def best_on(self, parameters: Array) -> Question:
        """Return the best question about one response. Its score is −∞ if there is none."""
        menu = replace(self.menu, fixed=np.array([[parameters]]))
        only = Candidates(menu, self.node(), np.zeros((1, 1), dtype=int))
        return self._each(Exhaustive().choose(only, self.goal))[0]

    def curve(self, parameters: Array) -> GainCurve:
        """Return the score of every cut of one numeric response; for `Axis`, of `[column]`."""
        response = Response(self.menu, self.node(), np.array([parameters]))
        values = np.sort(response.values)
        known = int(np.count_nonzero(response.ranks))
        if known < 2:
            return GainCurve(np.zeros(0), np.zeros(0))
        # Entry i is for the cut that leaves i known values on the left.
        table, missing = np.full(len(values) + 1, -np.inf), len(values) - known
        sides = [(response, missing), (response.missing_last(), 0)] if missing else [(response, 0)]
        for side, missing_on_left in sides:
            line = LineUp.by(side.ranks, side.nodes)
            scores = line.real(self.goal.along(line))
            np.maximum.at(table, line.gaps + 1 - missing_on_left, scores)
        cuts = np.isfinite(table[1:known]).nonzero()[0]
        return GainCurve(midpoint(values[cuts], values[cuts + 1]), table[cuts + 1].clip(0))

    def _each(self, questions: Questions) -> list[Question]:
        questions.missing, rows = questions.missing.clip(0), self.rows
        return [self.menu.question(questions, i, rows) for i in range(len(questions))]
