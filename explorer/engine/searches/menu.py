"""What the members may ask about: a pivot's responses to the training rows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import UNDECIDED, Answered, Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.pivots.pivot import Chance, Pivot
from explorer.engine.question import Question
from explorer.engine.table.dataset import Dataset


class Watcher:
    """Is told of a search's work: to show progress, or to keep what was tried."""

    counts = False  # whether it wants to hear of every cut, which takes a second scan

    def working(self) -> None:
        """May raise, to cancel the work."""

    def scored(self, cuts: Floats) -> None: ...

    def compared(self, questions: Questions) -> None: ...

    def finished(self, nodes: Nodes) -> None: ...


@dataclass
class ProgressWatcher(Watcher):
    report: Callable[[float], None]  # takes the share that is done
    expected: float  # roughly how many items will be searched
    searched: int = 0

    def working(self) -> None:
        share = self.searched / max(self.expected, 1)
        self.report(share if share < 0.8 else 1 - 0.04 / (share - 0.6))  # never quite there

    def finished(self, nodes: Nodes) -> None:
        self.searched += len(nodes.rows)


@dataclass(frozen=True, eq=False, repr=False)
class Menu:
    pivot: Pivot
    data: Dataset
    inputs: Array  # the training rows as the pivot reads them
    rows: Samples
    usable: Bools  # members × responses
    fixed: Array | None  # members × responses × parameters; None if drawn at each node
    features: int | str = "all"  # how many of them a node may try
    watcher: Watcher = field(default_factory=Watcher)

    def take(self, members: Ints) -> "Menu":
        """Return some members' menus, perhaps several times each."""
        fixed = None if self.fixed is None else self.fixed[members]
        return replace(self, rows=self.rows.take(members), usable=self.usable[members], fixed=fixed)

    def parameters(self, nodes: Nodes, choices: Ints) -> Array:
        """Return the parameters of one response for each node."""
        self.watcher.working()
        if self.fixed is not None:
            return self.fixed[nodes.member, choices]
        chance = Chance(nodes, self.inputs, self.rows.columns[nodes.member] & self.data.numeric)
        return np.reshape(self.pivot.draw(chance), (len(nodes), -1))

    def answered(self, nodes: Nodes, questions: Questions) -> Answered:
        """Put the chosen questions to their nodes' rows. Those that cannot be used are dropped."""
        if (useless := np.isinf(questions.score)).any():
            questions = questions.dropped(useless)
        answer = self.rows.ask(questions, nodes.rows, nodes.owner)
        # Where training met no missing value, a later one had best follow the crowd.
        heavier = nodes.sum(nodes.weight * answer) > nodes.total * (0.5 + 1e-12)
        questions.missing = np.where(questions.missing == UNDECIDED, heavier, questions.missing)
        self.watcher.finished(nodes)
        return Answered(questions, answer)

    def question(self, questions: Questions, index: int, rows: Ints) -> Question:
        """Return one question as a person reads it, given the training rows that reach it."""
        return self.pivot.question(self.pivot, questions, int(index), self.inputs, rows)


def how_many(features: int | str, offered: Ints, classes: bool) -> Ints:
    """Return how many of the responses on offer a node may try."""
    if features == "all":
        return offered
    if features == "sqrt":  # Breiman's defaults: √p for classes, p/3 for numbers
        return np.maximum(np.sqrt(offered).astype(int) if classes else offered // 3, 1)
    return np.minimum(offered, min(int(features), offered.max()))
