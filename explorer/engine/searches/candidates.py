"""The responses that each node tries, and the choice among the questions found about them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.runs import Runs, group
from explorer.engine.batch.tallies import TIE
from explorer.engine.goals import Goal
from explorer.engine.measures import TINY, x_log_x
from explorer.engine.searches.menu import Menu, how_many
from explorer.engine.searches.response import Response, in_place


@dataclass(eq=False, repr=False)
class Candidates:
    menu: Menu
    nodes: Nodes
    choices: Ints  # tries × nodes: which response of the menu; −1 for none
    by_chance: bool  # whether each try needs dice of its own
    _places: list[Ints] = field(default_factory=list, init=False)

    def __iter__(self) -> Iterator[Response]:
        """Yield as many tries at a time as there is room for, numbers and categories apart."""
        menu, count = self.menu, len(self.nodes)
        step = max(1, menu.room(self.nodes) // len(self.nodes.rows))
        copies, self._places = self.nodes.copies(min(step, len(self.choices))), []
        for first in range(0, len(self.choices), step):
            some = self.choices[first : first + step]
            nodes = copies if len(copies) == some.size else self.nodes.copies(len(some))
            if self.by_chance:
                tries = np.arange(first, first + len(some)).repeat(count)
                nodes = nodes.rolled(nodes.dice.fork("try").fork(tries))
            response = Response(menu, nodes, menu.parameters(nodes, some.ravel()))
            for places, part in response.parted(response.categorical):
                self._places.append(first * count + places)
                yield part

    def best(self, found: list[Questions], goal: Goal) -> Questions:
        """Return each node's best question, given one about each response. The first wins a tie."""
        questions = in_place(found, self._places)
        questions.score[self.choices.ravel() < 0] = -np.inf
        self.menu.watcher.compared(questions)
        scores = questions.score.reshape(self.choices.shape)
        if goal.ratio:
            spread = np.concatenate(list(map(split_entropy, self, found)))
            spread = spread[np.concatenate(self._places).argsort()]
            scores = gain_ratio(scores, spread.reshape(scores.shape))
        return questions.take(self.nodes.first_best_of(scores))

    def repeated(self, tries: int) -> "Candidates":
        """Return so many tries for each node: its own, and then repeats of them at random."""
        own, place = (self.choices >= 0).sum(axis=0), np.arange(tries)[:, None]
        repeats = (self.nodes.dice.fork("repeats").uniform(tries).T * own).astype(int)
        choices = np.take_along_axis(self.choices, np.where(place < own, place, repeats), axis=0)
        return replace(self, choices=choices)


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


class Lottery:
    """Draws each node's candidates from the menu, a few at a time."""

    def __init__(self, menu: Menu, wants: Callable[[Ints], Ints], by_chance: bool) -> None:
        self.menu, self.by_chance = menu, by_chance or menu.pivot.by_chance
        self.offered = menu.usable.sum(axis=1)
        self.wanted = wants(how_many(menu.features, self.offered, menu.rows.classes > 0))
        self.everything: Ints | None = None  # for each member, if its nodes need draw no lots
        if (self.wanted >= self.offered).all():
            choices = np.where(menu.usable, np.arange(menu.usable.shape[1]), -1)
            self.everything = _in_menu_order(choices.T)[: max(1, self.offered.max())]

    def room(self, nodes: Nodes) -> int:
        # Every node draws a lot for each response, so a long menu means fewer nodes at a time.
        return min(self.menu.room(nodes), 256 * arrays.BATCH // self.menu.usable.shape[1])

    def has_more(self, nodes: Nodes, turn: int) -> Bools:
        return (turn * self.wanted < self.offered).take(nodes.member)

    def draw(self, nodes: Nodes, turn: int = 0) -> Candidates:
        if self.everything is not None:
            return Candidates(self.menu, nodes, self.everything[:, nodes.member], self.by_chance)
        offered, wanted = self.offered.take(nodes.member), self.wanted.take(nodes.member)
        shuffled = nodes.dice.fork("features").shuffle(self.menu.usable.take(nodes.member, axis=0))
        step = np.arange(max(1, wanted.max()))[:, None]
        place = turn * wanted + step
        valid = (step < wanted) & (place < offered)
        choices = np.where(valid, shuffled[np.arange(len(nodes)), place * valid], -1)
        if turn:
            nodes = nodes.rolled(nodes.dice.fork("again").fork(turn))
        return Candidates(self.menu, nodes, _in_menu_order(choices), self.by_chance)


def _in_menu_order(choices: Ints) -> Ints:
    """Sort each column, so that the first feature wins a tie. −1, which is none, comes last."""
    return np.sort(choices.astype(np.uint64), axis=0).astype(np.int64)
