"""Many questions in one table, so that many rows can each be asked their own at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints, wide
from explorer.engine.batch.runs import Runs
from explorer.engine.cached import cached_property

UNDECIDED = -1  # no missing value has been seen: such values will follow the heaviest branch


@dataclass(eq=False, repr=False)
class Routes(Runs):
    """For each question, a run of category codes in rising order, and the branch of each."""

    codes: Ints
    branch: Ints

    @classmethod
    def none(cls, questions: int) -> "Routes":
        return cls(np.zeros(questions, dtype=int), *np.zeros((2, 0), dtype=int))

    def take(self, questions: Ints) -> "Routes":
        items = self.items(questions)
        return Routes(self.sizes[questions], self.codes[items], self.branch[items])

    @cached_property
    def _keys(self) -> Ints:
        return wide(self.owner) << 32 | self.codes

    def follow(self, question: Ints, codes: Floats, otherwise: Ints) -> Ints:
        keys = wide(question) << 32 | np.nan_to_num(codes, nan=2**31).astype(np.int64)
        found = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.where(self._keys[found] == keys, self.branch[found], otherwise)


@dataclass(eq=False, repr=False)
class Questions:
    """A question is a pivot's response, and a rule that turns the response into a branch."""

    parameters: Array  # a row for each question: which response of the pivot it reads
    score: Floats  # what the search made of it; −∞ if it cannot be used
    threshold: Floats  # branch 1, the right, if response ≥ threshold; NaN if it has routes
    missing: Ints  # the branch for missing values, and for categories with no route
    branches: Ints
    routes: Routes | None = None

    @classmethod
    def cuts(
        cls, parameters: Array, score: Floats, threshold: Floats, missing: Ints
    ) -> "Questions":
        return cls(parameters, score, threshold, missing, np.full(len(score), 2))

    @classmethod
    def none(cls, count: int) -> "Questions":
        """Return so many questions that cannot be used."""
        zero = np.zeros((2, count), dtype=int)
        return cls(zero[0, :, None].copy(), zero[0] - np.inf, zero[0] + np.inf, *zero)

    def __len__(self) -> int:
        return len(self.score)

    @property
    def _columns(self) -> tuple[Array, ...]:
        return self.parameters, self.score, self.threshold, self.missing, self.branches

    def take(self, which: Ints) -> "Questions":
        p, s, t, m, b = (column.take(which, axis=0) for column in self._columns)
        return Questions(p, s, t, m, b, None if self.routes is None else self.routes.take(which))

    @staticmethod
    def join(parts: Sequence["Questions"]) -> "Questions":
        if len(parts) == 1:
            return parts[0]
        p, s, t, m, b = map(np.concatenate, zip(*(q._columns for q in parts), strict=True))
        if all(q.routes is None for q in parts):
            return Questions(p, s, t, m, b)
        routes = [Routes.none(len(q)) if q.routes is None else q.routes for q in parts]
        columns = zip(*((r.sizes, r.codes, r.branch) for r in routes), strict=True)
        return Questions(p, s, t, m, b, Routes(*map(np.concatenate, columns)))

    def replaced(self, where: Ints, others: "Questions") -> "Questions":
        """Return these questions, but with `others` at the positions `where`."""
        which = np.arange(len(self))
        which[where] = len(self) + np.arange(len(others))
        return Questions.join([self, others]).take(which)

    def dropped(self, where: Bools, which: Ints | None = None) -> "Questions":
        """Return these questions, or those in `which`, with some asking nothing.

        A dropped question has no branches, and answers 0 for every row.
        """
        which = np.arange(len(self)) if which is None else which
        p, s, t, m, b = (column.take(which, axis=0) for column in self._columns)
        t[where], m[where], b[where] = np.inf, 0, 0
        if self.routes is None:
            return Questions(p, s, t, m, b)
        # A dropped question needs no routes, and each copy of them would hold every category.
        sizes, kept = self.routes.sizes.take(which) * ~where, self.routes.take(which[~where])
        return Questions(p, s, t, m, b, Routes(sizes, kept.codes, kept.branch))

    def branch(self, which: Ints, responses: Floats) -> Ints:
        """Return where each response goes under its question. Every model routes rows by this."""
        threshold = self.threshold.take(which)
        branch = (responses >= threshold).astype(np.int64)
        if len(gaps := np.isnan(responses).nonzero()[0]):
            branch[gaps] = self.missing.take(which[gaps])
        if self.routes is not None and len(self.routes.codes):
            routed = np.isnan(threshold).nonzero()[0]
            which = which[routed]
            branch[routed] = self.routes.follow(which, responses[routed], self.missing[which])
        return branch


@dataclass(eq=False, repr=False)
class Answered:
    """A question for each of some nodes, and the branch that each of their rows takes."""

    questions: Questions
    answer: Ints

    @property
    def score(self) -> Floats:
        return self.questions.score

    @staticmethod
    def join(parts: Sequence["Answered"]) -> "Answered":
        if len(parts) == 1:
            return parts[0]
        questions = Questions.join([part.questions for part in parts])
        return Answered(questions, np.concatenate([part.answer for part in parts]))


Ask = Callable[[Questions, Ints, Ints], Ints]  # (questions, rows, which question) → branches
