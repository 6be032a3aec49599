"""The decision tree: ask the best question, then do the same on each side."""

from copy import copy
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import count
from typing import ClassVar, Self

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.asker import Asker
from explorer.engine.audit import Audit
from explorer.engine.batch.nodes import Batch, Children
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE, Tallied
from explorer.engine.errors import InputError
from explorer.engine.goals import Gain, Goal
from explorer.engine.model import ORDER, check_step
from explorer.engine.node import Node
from explorer.engine.options import setting
from explorer.engine.pruning import Pruning, weakest_links
from explorer.engine.question import Question
from explorer.engine.searches import Exhaustive
from explorer.engine.searches.by_hand import HandCut, scored_cut
from explorer.engine.sharpeners.sharpener import Sharpener
from explorer.engine.sharpeners.tree_grove import Level, Stop, TreeGrove
from explorer.engine.steps.step import Step
from explorer.engine.steps.tree import LeafStep, PruneStep, SplitStep, why_leaf
from explorer.engine.table.dataset import Dataset


@dataclass(repr=False, eq=False, kw_only=True)
class Tree(Sharpener[TreeGrove]):
    form = "tree"
    too_deep: ClassVar[str] = "it is at the depth limit, {depth}"

    min_split: int = setting(
        2, "Fewest rows to split", "A node with fewer rows becomes a leaf.", int, low=2
    )
    min_leaf: int = setting(
        1, "Fewest rows in a leaf", "No question may leave a branch fewer rows.", int, low=1
    )
    min_gain: float = setting(
        0.0, "Least gain", "A node whose question gains less becomes a leaf.", float, low=0
    )
    prune: Pruning | None = None

    def check(self) -> None:
        super().check()
        if not isinstance(self.prune, Pruning | None):
            raise InputError(f"prune must be a method such as Twigs(), not {self.prune!r}.")

    def check_data(self, data: Dataset) -> None:
        super().check_data(data)
        if self.prune is not None:
            self.prune.check_data(data)

    @property
    def by_chance(self) -> bool:
        return super().by_chance or (self.prune is not None and self.prune.by_chance)

    @property
    def goal(self) -> Goal:
        return Gain(self.impurity, self.min_leaf)

    def sharpen(self, asker: Asker, samples: Samples) -> TreeGrove:
        """Grow all the trees together, a level at a time."""
        nodes: Batch | Children = self._growing_rows(samples).roots()
        items, measure, goal, levels = len(nodes.weight), self.impurity, self.goal, []
        for depth in count():
            level = Level(nodes.member, nodes.dice, *nodes.summary(measure))
            level.stop = self._stops(nodes, depth)
            levels.append(level)
            if not (is_open := level.stop == Stop.NONE).any():
                break
            batch, level.asked = nodes.gather(is_open)
            asker.settled(1 - len(batch.rows) / items)
            level.questions, branch = asker.ask(batch, goal)
            if (weak := self.gains_too_little(level.questions.score, batch)).any():
                stop = np.where(level.questions.branches == 0, Stop.NO_QUESTION, Stop.LOW_GAIN)
                level.stop[level.asked[weak]] = stop[weak]
                level.questions = level.questions.silenced(weak)
                if weak.all():
                    break
            nodes = batch.split(branch, level.questions.branches, level.asked)
        grove = TreeGrove.of(levels, samples.classes)
        return grove if self.prune is None else self.prune.apply(grove, asker.branch, samples)

    def gains_too_little(self, gain: Floats | float, nodes: Tallied) -> Bools:
        return gain < self.min_gain - TIE * nodes.scale

    def _stops(self, nodes: Tallied, depth: int) -> Ints:
        stop = np.full(len(nodes), Stop.DEEP if depth == self.depth else Stop.NONE)
        if self.min_split > 2:
            stop[nodes.total < self.min_split - 1e-9] = Stop.SMALL
        stop[nodes.pure] = Stop.PURE
        return stop

    def _growing_rows(self, samples: Samples) -> Samples:
        return samples if self.prune is None else self.prune.set_aside(samples)[0]

    # Looking at the fitted tree.

    @property
    def root(self) -> Node:
        """The tree as linked nodes."""
        return self._linked(self.grove.state)[self.index_]

    @property
    def questions(self) -> list[Question]:
        return [node.question for node in self.root.walk() if node.question]

    @property
    def validation_rows(self) -> Ints:
        """The training rows that were kept back from the growth, for pruning to judge by."""
        _ = self.data  # refuses if it is not fitted
        kept_back = self.sample_.weights - self._growing_rows(self.sample_).weights
        return kept_back[0].nonzero()[0]

    def pruning_path(self) -> list[tuple[float, int]]:
        """Return each α at which cost-complexity pruning cuts this tree, and the leaves left."""
        grove = self.grove
        asks, own = grove.branches > 0, grove.member == self.index_
        path = [(0.0, int((own & ~asks).sum()))]
        for node, alpha, lost in weakest_links(grove):
            if own[node]:
                leaves = path[-1][1] - lost
                if alpha <= path[-1][0] * (1 + TIE):
                    alpha = path.pop()[0]
                path.append((alpha, leaves))
        return path

    def audit(self, node: Node) -> Audit:
        """Return a search of every cut of a node, by plain gain, whatever the tree itself tried."""
        goal = copy(self.goal)
        goal.ratio = False
        asker = replace(self.asker_, search=Exhaustive(), features="all")
        return Audit(asker, self.sample_.node(node.rows, self.sample_.dice), goal)

    def divided(self, node: Node, cut: HandCut) -> Node:
        """Return a node with a cut's question and children, or bare if the cut is idle."""
        audit = self.audit(node)
        batch = audit.batch
        questions = scored_cut(audit.asker, batch, audit.goal, cut)
        if np.isinf(questions.score[0]):
            return replace(node, question=None, children=[])
        questions.missing = questions.missing.clip(0)
        branch = audit.asker.branch(questions, batch.rows, batch.owner)
        family = batch.split(branch, questions.branches, seats=np.zeros(1, dtype=int))
        children = family.gather(np.ones(len(family), dtype=bool))[0]
        nodes = self.nodes(children, [0] * len(children))
        return replace(node, question=audit.question(questions, 0, batch.rows), children=nodes)

    def too_weak(self, node: Node) -> bool:
        """Return whether a node's question gains less than `min_gain`."""
        return bool(self.gains_too_little(node.gain, self.audit(node).batch)[0])

    def leaves(self, matrix: Floats) -> Ints:
        return self.grove.own(self.index_).searchsorted(super().leaves(matrix)) + 1

    def _linked(self, state: Ints) -> dict[int, Node]:
        """Return a `Node` for each place in the grove that this tree reaches."""
        grove, nodes = self.grove, {}
        own = grove.own(self.index_)
        pending = [(self.index_, np.arange(len(self.data)), 0)]
        for i, rows, depth in pending:
            summary = grove.counts[i], grove.value[i], float(grove.impurity[i])
            nodes[i] = node = Node(int(own.searchsorted(i)) + 1, *summary, rows, depth)
            if depth:
                nodes[int(grove.parent[i])].children.append(node)
            if state[i] == Stop.NONE:
                node.question = self.question(grove.grown, grove.question[i], rows)
                children = zip(grove.children(i), node.question.divide(), strict=True)
                pending += [(child, part, depth + 1) for child, part in children]
            else:
                node.reason = why_leaf(self, state[i], i, node)
        return nodes

    def _visits(self, order: str) -> list[int]:
        """Return the nodes as they would be opened one by one. Any order gives the same tree."""
        ORDER.check("order", order)
        grove = self.grove
        visits: list[int] = []
        waiting = [(0.0, self.index_)]
        while waiting:
            visits.append(heappop(waiting)[1])
            for child in grove.children(visits[-1]):
                if order == "best":  # a leaf needs no work, so it is closed at once
                    urgency = grove.removed[child] if grove.children(child) else np.inf
                else:
                    urgency = len(visits) if order == "depth" else 0
                heappush(waiting, (-urgency, child))
        return visits

    def steps(self, order: str = "breadth") -> list[Step]:
        """Return a step for each node as grown, then one for each subtree pruned."""
        grove, sample = self.grove, self._growing_rows(self.sample_)
        nodes, about = self._linked(grove.stop), (self.data, self.impurity)
        steps: list[Step] = []
        noun = self.noun
        for i in self._visits(order):
            node, audit = nodes[i], None
            if grove.stop[i] in (Stop.NONE, Stop.LOW_GAIN):
                audit = Audit(self.asker_, sample.node(node.rows, grove.dice[i : i + 1]), self.goal)
            steps.append((SplitStep if node.children else LeafStep)(*about, node, audit, noun=noun))
        for cut in grove.cuts(self.index_):
            assert self.prune is not None
            steps.append(
                PruneStep(*about, nodes[cut.node], cut, self.prune.explain(cut, self.data))
            )
        return steps

    def at(self, step: int, order: str = "breadth") -> Self:
        grove, visits = self.grove, self._visits(order)
        cuts = [cut.node for cut in grove.cuts(self.index_)]
        check_step(step, len(visits) + len(cuts))
        state = np.full_like(grove.stop, Stop.WAITING)
        state[visits[:step]] = grove.stop[visits[:step]]
        state[cuts[: max(0, step - len(visits))]] = Stop.PRUNED
        return self.with_state(grove_=replace(grove, state=state))


@dataclass(repr=False, eq=False, kw_only=True)
class Null(Tree):
    """No arrangement at all: one question, and a leaf for each answer."""

    too_deep = "a null sharpener asks only one question"

    depth: int | None = setting(
        1, "Depth", "A null sharpener asks one question.", int, low=1, high=1
    )
