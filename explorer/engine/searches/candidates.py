"""The responses that each node tries, and the choice among the questions found about them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.lumps import lumped
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.runs import Runs, group
from explorer.engine.batch.tallies import TIE
from explorer.engine.goals import Goal
from explorer.engine.measures import TINY, x_log_x
from explorer.engine.searches.menu import Menu
from explorer.engine.searches.response import Response


@dataclass(eq=False, repr=False)
class Candidates:
    menu: Menu
    nodes: Nodes
    choices: Ints  # tries × nodes: which response of the menu; −1 for none
    by_chance: bool = False  # whether each try needs dice of its own
    room: int = 1  # how many items to treat at once
    sparse: bool = False  # whether rows with the usual value may be taken as one
    _places: list[Ints] = field(default_factory=list, init=False)

    def __iter__(self) -> Iterator[Response]:
        """Yield as many tries at a time as there is room for, numbers and categories apart."""
        menu, self._places = self.menu, []
        sparse = self.sparse and self.nodes.cell is None
        batches = lumped(self.nodes, self.choices, menu.data.ranks) if sparse else self._copies()
        for places, nodes in batches:
            if self.by_chance:
                nodes = nodes.rolled(nodes.dice.fork("try").fork(places // len(self.nodes)))
            response = Response(menu, nodes, menu.parameters(nodes, self.choices.take(places)))
            for which, part in response.parted(response.categorical):
                self._places.append(places[which])
                yield part

    def _copies(self) -> Iterator[tuple[Ints, Nodes]]:
        """Yield the nodes once for each of some tries, after their places among the choices."""
        tries, count = self.choices.shape
        step = min(tries, max(1, self.room // len(self.nodes.rows)))
        copies = self.nodes.copies(step)
        for first in range(0, tries, step):
            nodes = copies if first + step <= tries else self.nodes.copies(tries - first)
            yield np.arange(first * count, first * count + len(nodes)), nodes

    def best(self, found: list[Questions], goal: Goal) -> Questions:
        """Return each node's best question, given one about each response. The first wins a tie."""
        if not found:
            return Questions.none(len(self.nodes))
        questions, places = Questions.join(found), np.concatenate(self._places)
        questions.score[self.choices.take(places) < 0] = -np.inf
        if self.menu.watcher.counts:
            self.menu.watcher.compared(questions.take(places.argsort()))

        def by_try(values: Array, otherwise: float) -> Array:
            table = np.full(self.choices.shape, otherwise, values.dtype)
            table.put(places, values)
            return table

        ranked = scores = by_try(questions.score, -np.inf)
        if goal.ratio:
            spread = np.concatenate(list(map(split_entropy, self, found)))
            ranked = gain_ratio(scores, by_try(spread, 1))
        first = self.nodes.first_best_of(ranked)
        best = questions.take(by_try(np.arange(len(places)), 0).take(first))
        best.score = scores.take(first)
        return best

    def repeated(self, tries: int) -> "Candidates":
        """Return so many tries for each node: its own, and then repeats of them at random."""
        own, place = (self.choices >= 0).sum(axis=0), np.arange(tries)[:, None]
        repeats = (self.nodes.dice.fork("repeats").uniform(tries).T * own).astype(int)
        choices = np.take_along_axis(self.choices, np.where(place < own, place, repeats), axis=0)
        return replace(self, choices=choices, sparse=False)


def gain_ratio(gain: Floats, split_entropy: Floats) -> Floats:
    """C4.5's rule: among the questions of at least average gain, rank by gain / split entropy."""
    usable = np.isfinite(gain)
    gain = np.where(usable, gain, 0)
    average = gain.sum(axis=0) / usable.sum(axis=0).clip(1)
    return np.where(usable & (gain >= average - TIE), gain / split_entropy.clip(TINY), -np.inf)


def split_entropy(response: Response, questions: Questions) -> Floats:
    """Return the entropy of the branches' sizes: how much each question shatters its rows."""
    nodes, width = response.nodes, int(questions.branches.max()) + 1
    branch = questions.branch(nodes.owner, response.values).clip(0)
    keys, order, runs = group(nodes.owner * width + branch)
    share = runs.each(np.add, nodes.weight[order]) / nodes.total[keys // width]
    return -Runs(np.bincount(keys // width)).each(np.add, x_log_x(share))
