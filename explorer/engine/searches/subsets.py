"""Questions about a category: the best set of its values, a random set, or a branch for each."""

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.questions import UNDECIDED, Questions, Routes
from explorer.engine.batch.runs import Runs, group
from explorer.engine.measures import TINY
from explorer.engine.searches.thresholds import best_cut
from explorer.engine.searches.trial import Trial

MOST_FOR_ALL_SUBSETS = 10


class Values(Runs):
    """For each node, a run of the categories present in it. "Missing" is one more, the last."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        missing = int(np.fmax.reduce(trial.responses, initial=0)) + 1
        codes = np.fmin(trial.responses, missing).astype(np.int64)
        keys, order, runs = group(trial.batch.owner * (missing + 1) + codes)
        node, self.code = np.divmod(keys, missing + 1)
        self.known = self.code != missing
        self.of_item = np.empty_like(order)
        self.of_item[order] = runs.owner
        super().__init__(np.bincount(node))

    @property
    def known_sizes(self) -> Ints:
        return self.each(np.add, self.known.astype(int))

    def ranked(self, keys: Floats) -> Ints:
        """Return each value's place in its node, by rising key."""
        place = np.empty_like(self.place)
        place[np.lexsort((keys, self.owner))] = self.place
        return place

    def questions(self, branch: Array, score: Floats, branches: Ints | int = 2) -> Questions:
        """Return the questions that send each value to its `branch`."""
        branch, last = branch.astype(np.int64), self.ends - 1
        missing = np.where(self.known[last], UNDECIDED, branch[last])
        routes = Routes(self.known_sizes, self.code[self.known], branch[self.known])
        threshold, count = np.full(len(self), np.nan), np.full(len(self), branches)
        return Questions(self.trial.parameters, score, threshold, missing, count, routes)


def one_branch_each(trial: Trial) -> Questions:
    values = Values(trial)
    score = trial.goal.of_many(trial.batch, values.of_item, values)
    score[values.sizes < 2] = -np.inf
    trial.asker.count(score)
    questions = values.questions(values.place, score, values.sizes)
    weights: Array = np.bincount(values.of_item, trial.batch.weight)
    heaviest = values.place[values.first_best(weights, 1e-12 * trial.batch.total)]
    questions.missing = np.where(questions.missing == UNDECIDED, heaviest, questions.missing)
    return questions


def random_subset(trial: Trial) -> Questions:
    """Toss a coin for each category, and again while all land the same way. Not yet scored."""
    values = Values(trial)
    dice = trial.batch.dice.fork("subset")[values.owner].fork(values.code)
    known = values.known_sizes
    right = values.known.copy()  # a single category can only part from the missing values
    again = known > 1
    while again.any():
        dice = dice.fork("again")
        right = np.where(again[values.owner], (dice.uniform() < 0.5) & values.known, right)
        again &= values.each(np.add, right.astype(int)) % known.clip(1) == 0
    return values.questions(right, np.zeros(len(values)))


def best_subset(trial: Trial) -> Questions:
    if trial.batch.classes <= 2 and trial.batch.cell is None:
        return _best_in_order(trial)
    few = Values(trial).known_sizes <= MOST_FOR_ALL_SUBSETS
    return trial.either(few, _best_of_all, _best_in_order)


def _best_in_order(trial: Trial) -> Questions:
    """Sort the categories by mean target or by a class's share, and cut that line like a number.

    For a numeric target or two classes in one cell, no subset is better (Breiman et al., 1984).
    """
    values, batch = Values(trial), trial.batch
    tallies = batch.tally(values.of_item, len(values.code))
    weight = tallies.sum(axis=0) if batch.classes else tallies[0]
    best, right = np.full(len(values), -np.inf), np.zeros(len(values.code), dtype=bool)
    for row in tallies[1:2] if batch.classes in (0, 2) else tallies:
        place = values.ranked(row / np.maximum(weight, TINY))
        score, (below, _) = best_cut(trial, place[values.of_item])
        better = score > best + batch.tie
        beyond_cut = place > place[values.of_item[below]][values.owner]
        best, right = (
            np.where(better, score, best),
            np.where(better[values.owner], beyond_cut, right),
        )
    return values.questions(right, best)


def _best_of_all(trial: Trial) -> Questions:
    """Try all 2^(c−1) − 1 ways to part c categories, the first staying on the left."""
    values, batch = Values(trial), trial.batch
    score, chosen = np.full(len(values), -np.inf), np.zeros(len(values), dtype=int)
    for c in np.unique(values.sizes[values.sizes > 1]):
        nodes = (values.sizes == c).nonzero()[0]
        masks = np.arange(2, 2**c, 2)  # bit i says whether category i goes right
        subsets = (masks[:, None] >> np.arange(c)) & 1 == 1
        part = values.place[values.of_item[batch.items(nodes)]]
        scores = trial.goal.among(batch.take(nodes), part, subsets).ravel()
        trial.asker.count(scores)
        best = Runs(np.full(len(nodes), len(masks))).first_best(scores, batch.tie[nodes])
        score[nodes], chosen[nodes] = scores[best], masks[best % len(masks)]
    return values.questions((chosen[values.owner] >> values.place) & 1, score)
