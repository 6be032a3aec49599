"""A search picks one question for each node, among the responses that the node may try."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.runs import Runs, group
from explorer.engine.batch.tallies import TIE
from explorer.engine.configured import Configured
from explorer.engine.goals import Goal
from explorer.engine.measures import TINY, x_log_x
from explorer.engine.searches.trial import Trial
from explorer.engine.table.dataset import Dataset

if TYPE_CHECKING:
    from explorer.engine.asker import Asker


@dataclass(repr=False, eq=False)
class Search(Configured):
    """To make your own, write `cut`."""

    scans: ClassVar[bool] = False  # whether it scores every cut of a response
    how: ClassVar[str] = "Best of {count}"  # opens the sentence about its choice

    @property
    def by_chance(self) -> bool:
        """Whether the seed changes its choice."""
        return True

    @property
    def gives_up(self) -> str:
        """Why a node that it leaves uncut is a leaf, if not for the data."""
        return ""

    def cut(self, trial: Trial) -> Questions:
        """Return a scored question for each node, about the one response that it is trying."""
        raise NotImplementedError

    def check_use(self, sharpener: Any, data: Dataset) -> None:
        """Refuse a sharpener or a table that it cannot serve."""

    def at(self, asker: "Asker", node: Batch) -> "Search":
        """Return the search that decides one node: itself, unless it shares out the work."""
        return self

    def wants(self, allowed: Ints) -> Ints:
        """Return how many responses each node should draw, given how many it may."""
        return allowed

    def effort(self, allowed: int) -> int:
        """Return how many trials it makes at a node that may try so many responses."""
        return int(self.wants(np.array(allowed)))

    def choose(self, asker: "Asker", batch: Batch, goal: Goal, slots: Ints) -> Questions:
        """Return each node's question. `slots` has a column of menu slots for each node."""
        found, spread = [], []
        for trial in asker.trials(batch, goal, slots):
            found.append(self.cut(trial))
            if goal.ratio:
                spread.append(split_entropy(trial, found[-1]))
        questions = Questions.join(found)
        questions.score[slots.ravel() < 0] = -np.inf
        asker.note(questions)
        scores = questions.score.reshape(slots.shape)
        if goal.ratio:
            scores = gain_ratio(scores, np.concatenate(spread).reshape(slots.shape))
        return questions.take(winners(scores, batch))


def winners(scores: Floats, batch: Batch) -> Ints:
    """Given a column of scores for each node, return the flat index of its first best."""
    best = (scores >= scores.max(axis=0) - batch.tie).argmax(axis=0)
    return best * len(batch) + np.arange(len(batch))


def split_entropy(trial: Trial, questions: Questions) -> Floats:
    """Return the entropy of the branches' sizes: how much each question shatters its rows."""
    batch, width = trial.batch, int(questions.branches.max()) + 1
    branch = questions.branch(batch.owner, trial.responses).clip(0)
    keys, order, runs = group(batch.owner * width + branch)
    share = runs.each(np.add, batch.weight[order]) / batch.total[keys // width]
    return -Runs(np.bincount(keys // width)).each(np.add, x_log_x(share))


def gain_ratio(gain: Floats, split_entropy: Floats) -> Floats:
    """C4.5's rule: among the questions of at least average gain, rank by gain / split entropy."""
    usable = np.isfinite(gain)
    gain = np.where(usable, gain, 0)
    average = gain.sum(axis=0) / usable.sum(axis=0).clip(1)
    return np.where(usable & (gain >= average - TIE), gain / split_entropy.clip(TINY), -np.inf)
