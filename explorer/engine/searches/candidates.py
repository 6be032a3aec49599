"""The responses that each node tries, and the choice among the questions found about them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.engine import arrays
from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.lumps import lumped
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.runs import Runs, group
from explorer.engine.batch.tallies import TIE
from explorer.engine.goals import Goal
from explorer.engine.measures import TINY, x_log_x
from explorer.engine.searches.menu import Menu, how_many
from explorer.engine.searches.response import Response


@dataclass(eq=False, repr=False)
class Candidates:
    menu: Menu
    nodes: Nodes
    choices: Ints  # tries × nodes: which response of the menu; −1 for none
    by_chance: bool  # whether each try needs dice of its own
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
        step = min(tries, max(1, self.menu.room(self.nodes) // len(self.nodes.rows)))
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


class Lottery:
    """Draws each node's candidates from the menu, a few at a time."""

    def __init__(
        self, menu: Menu, wants: Callable[[Ints], Ints], by_chance: bool, lumps: bool
    ) -> None:
        self.menu, self.by_chance = menu, by_chance or menu.pivot.by_chance
        self.offered = menu.usable.sum(axis=1)
        self.wanted = wants(how_many(menu.features, self.offered, menu.rows.classes > 0))
        width, tries = menu.usable.shape[1], self.wanted.max()
        # Lumping visits every unusual value of a row, tried or not, so pays only if they are few.
        self.sparse = bool(
            lumps
            and menu.pivot.plain
            and width > 8
            and menu.data.ranks.per_row < min(width / 6, 3 * tries)
            and len(menu.data.ranks.unusual) < 12 * tries
        )
        self.barred = None if menu.usable.all() else ~menu.usable
        self.everything: Ints | None = None  # for each member, if its nodes need draw no lots
        if (self.wanted >= self.offered).all():
            choices = np.where(menu.usable, np.arange(menu.usable.shape[1]), -1)
            self.everything = _in_menu_order(choices.T)[: max(1, self.offered.max())]

    def room(self, nodes: Nodes) -> int:
        # Every node draws a lot for each response, so a long menu means fewer nodes at a time.
        room = self.menu.room(nodes)
        if self.sparse:
            room = room * 8 // max(8, len(self.menu.data.ranks.unusual))
        return min(room, 256 * arrays.BATCH // self.menu.usable.shape[1])

    def draw(self, nodes: Nodes, turn: Ints | None = None) -> Candidates:
        """Deal each node the first few of its shuffled menu or, on a later turn, the next few."""
        if self.everything is not None:
            return Candidates(
                self.menu, nodes, self.everything[:, nodes.member], self.by_chance, self.sparse
            )
        offered, wanted = self.offered.take(nodes.member), self.wanted.take(nodes.member)
        step = np.arange(max(1, wanted.max()))[:, None]
        place = step if turn is None else turn * wanted + step
        valid = (step < wanted) & (place < offered)
        shuffled = self._shuffled(nodes, int(place.max()) + 1)
        dealt = shuffled.take(np.arange(0, shuffled.size, shuffled.shape[1]) + place * valid)
        if turn is not None:
            nodes = nodes.rolled(nodes.dice.fork("again").fork(turn))
        return Candidates(
            self.menu, nodes, _in_menu_order(dealt | valid - 1), self.by_chance, self.sparse
        )

    def move_on(self, nodes: Nodes, turn: Ints, stuck: Bools) -> Bools:
        """Raise each stuck node's `turn` to its next with any hope. Return which have one."""
        if self.everything is not None:
            return np.zeros_like(stuck)
        offered, wanted = self.offered.take(nodes.member), self.wanted.take(nodes.member)
        stuck = stuck & ((turn + 1) * wanted < offered)
        if not stuck.any():
            return stuck
        nodes, offered, wanted = nodes.where(stuck), offered[stuck], wanted[stuck]
        place = np.arange(self.menu.usable.shape[1])
        hope = (place >= ((turn[stuck] + 1) * wanted)[:, None]) & (place < offered[:, None])
        if (varies := self.menu.pivot.varies(self.menu.inputs, nodes)) is not None:
            hope &= np.take_along_axis(varies, self._shuffled(nodes, len(place)), axis=1)
        turn[stuck] = np.where(hope.any(axis=1), hope.argmax(axis=1) // wanted, offered)
        stuck[stuck] = hope.any(axis=1)
        return stuck

    def _shuffled(self, nodes: Nodes, count: int) -> Ints:
        barred = self.barred if self.barred is None else self.barred.take(nodes.member, axis=0)
        return nodes.dice.fork("features").shuffle(self.menu.usable.shape[1], barred, count)


def _in_menu_order(choices: Ints) -> Ints:
    """Sort each column, so that the first feature wins a tie. −1, which is none, comes last."""
    return np.sort(choices.astype(np.int64).view(np.uint64), axis=0).view(np.int64)
