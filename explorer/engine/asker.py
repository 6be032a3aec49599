"""Where the layers meet: a sharpener hands over nodes and a goal, and gets a question for each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Batch
from explorer.engine.batch.questions import UNDECIDED, Questions
from explorer.engine.batch.runs import Runs
from explorer.engine.goals import Goal
from explorer.engine.pivots.pivot import Menu, Nodes, Pivot
from explorer.engine.searches.search import Search
from explorer.engine.searches.trial import Trial
from explorer.engine.table.dataset import Dataset


@dataclass
class Record:
    """What a search looked at, kept only when somebody asks to see it."""

    rounds: list[Questions] = field(default_factory=list)
    scored: int = 0


@dataclass(eq=False, repr=False)
class Asker:
    data: Dataset
    inputs: Array  # the training rows as the pivot reads them
    pivot: Pivot
    menu: Menu
    columns: Array  # members × features
    search: Search
    features: int | str
    roots: Dice  # the die of each member's first node
    report: Callable[[float], None] | None = None  # may raise, to cancel the work
    stage: tuple[float, float] = (0, 1)  # the part of all the work that is now in hand
    done: float = 0
    record: Record | None = None

    def ask(self, batch: Batch, goal: Goal) -> tuple[Questions, Ints]:
        """Return each node's question and each item's branch.

        A node that cannot be split gets a question with no branches.
        """
        found, branches = [], []
        # Every node draws a lot for each slot of the menu, so a long menu means smaller parts.
        room = min(self._room(batch), 256 * arrays.BATCH // self.menu.open.shape[1])
        for part in batch.parts(room):
            questions = self._choose(part, goal)
            if (useless := np.isinf(questions.score)).any():
                questions = questions.silenced(useless)
            branch = self.branch(questions, part.rows, part.owner)
            _send_missing_to_heavier(questions, part, branch)
            found.append(questions)
            branches.append(branch)
        return Questions.join(found), np.concatenate(branches)

    def _choose(self, batch: Batch, goal: Goal) -> Questions:
        """Let each node try some responses, and more of them only if none of those can split."""
        if self._whole_menu is not None:
            return self.search.choose(self, batch, goal, self._whole_menu[:, batch.member])
        offered, wanted = (slots.take(batch.member) for slots in self._allowance)
        shuffled = batch.dice.fork("features").shuffle(self.menu.open.take(batch.member, axis=0))

        def attempt(nodes: Ints, part: Batch, turn: int) -> Questions:
            step = np.arange(max(1, wanted[nodes].max()))[:, None]
            place = turn * wanted[nodes] + step
            valid = (step < wanted[nodes]) & (place < offered[nodes])
            slots = np.where(valid, shuffled[nodes, place * valid], -1)
            return self.search.choose(self, part, goal, _in_menu_order(slots))

        questions = attempt(np.arange(len(batch)), batch, 0)
        for turn in count(1):
            nodes = (np.isinf(questions.score) & (turn * wanted < offered)).nonzero()[0]
            if not len(nodes):
                break
            part = batch.take(nodes)
            part.dice = part.dice.fork("again").fork(turn)
            questions = questions.replaced(nodes, attempt(nodes, part, turn))
        return questions

    @cached_property
    def _allowance(self) -> tuple[Ints, Ints]:
        """How many slots each member is offered, and how many of them a node tries at a time."""
        offered = self.menu.open.sum(axis=1)
        allowed = allowance(self.features, offered, self.data.classes is not None)
        return offered, self.search.wants(allowed)

    @cached_property
    def _whole_menu(self) -> Ints | None:
        """A column of slots for each member, if nodes try them all and so need draw no lots."""
        offered, wanted = self._allowance
        if (wanted < offered).any():
            return None
        slots = np.where(self.menu.open, np.arange(self.menu.open.shape[1]), -1)
        return _in_menu_order(slots.T.copy())[: max(1, offered.max())]

    def _room(self, batch: Batch) -> int:
        """How many items fit in one call; fewer when each has a long tally or a number."""
        return max(1, 4 * arrays.BATCH // max(2, batch.classes or 4))

    def trials(self, batch: Batch, goal: Goal, slots: Ints) -> Iterator[Trial]:
        """Yield trials for each row of `slots`, as many rows at a time as there is room for."""
        step = max(1, self._room(batch) // len(batch.rows))
        copies = batch.copies(min(step, len(slots)))
        for first in range(0, len(slots), step):
            some = slots[first : first + step]
            if len(copies) != some.size:
                copies = batch.copies(len(some))
            if self.search.by_chance or self.pivot.by_chance:
                place = np.arange(first, first + len(some)).repeat(len(batch))
                yield self.trial(copies.rolled(copies.dice.fork("try").fork(place)), goal, some)
            else:
                yield self.trial(copies, goal, some)

    def trial(self, batch: Batch, goal: Goal, slots: Ints) -> Trial:
        if self.report is not None:
            self.report(self.done)
        if self.menu.parameters is not None:
            return Trial(self, batch, goal, self.menu.parameters[batch.member, slots.ravel()])
        nodes = Nodes(batch, self.inputs, self.columns[batch.member] & self.data.numeric)
        return Trial(self, batch, goal, np.reshape(self.pivot.draw(nodes), (len(batch), -1)))

    def responses(self, rows: Ints, parameters: Array, which: Ints) -> Floats:
        return self.pivot.responses(self.inputs, rows, parameters, which)

    def branch(self, questions: Questions, rows: Ints, which: Ints) -> Ints:
        return self.pivot.branch(questions, self.inputs, rows, which)

    def rescore(self, batch: Batch, goal: Goal, questions: Questions) -> Floats:
        """Return what `goal` makes of one finished question for each node."""
        branch = self.branch(questions, batch.rows, batch.owner).clip(0)
        if self.pivot.multiway:
            branches = Runs(questions.branches.clip(2))
            scores = goal.of_many(batch, branches.starts[batch.owner] + branch, branches)
        else:
            scores = goal.of(batch, branch)
        return np.where(np.isinf(questions.score), -np.inf, scores)

    def settled(self, share: float) -> None:
        """Note, for the progress report, that this share of the present stage is done."""
        self.done = self.stage[0] + share * (self.stage[1] - self.stage[0])

    def note(self, questions: Questions) -> None:
        if self.record is not None:
            self.record.rounds.append(questions.take(np.isfinite(questions.score).nonzero()[0]))

    def count(self, scores: Floats) -> None:
        if self.record is not None:
            self.record.scored += int(np.isfinite(scores).sum())


def allowance(features: int | str, offered: Ints, classes: bool) -> Ints:
    """Return how many of the responses on offer a node may try."""
    if features == "all":
        return offered
    if features == "sqrt":  # Breiman's defaults: √p for classes, p/3 for numbers
        return np.maximum(np.sqrt(offered).astype(int) if classes else offered // 3, 1)
    return np.minimum(offered, min(int(features), offered.max()))


def _in_menu_order(slots: Ints) -> Ints:
    """Sort each column, so that the first feature wins a tie. −1, which is no slot, comes last."""
    slots.view(np.uint64).sort(axis=0)
    return slots


def _send_missing_to_heavier(questions: Questions, batch: Batch, branch: Ints) -> None:
    """Where training met no missing value, a later one had best follow the crowd."""
    right_is_heavier = batch.each(np.add, batch.weight * branch) > batch.total * (0.5 + 1e-12)
    undecided = questions.missing == UNDECIDED
    questions.missing = np.where(undecided, right_is_heavier, questions.missing)
