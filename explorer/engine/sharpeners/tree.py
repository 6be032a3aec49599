"""The decision tree. All the nodes of one level, in all of a forest's trees, are grown at once."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.audit import Audit
from explorer.engine.batch.growth import Growing
from explorer.engine.batch.nodes import Children
from explorer.engine.batch.questions import Ask
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.trees import Trees
from explorer.engine.errors import InputError
from explorer.engine.goals import Gain, Goal
from explorer.engine.model import check_step
from explorer.engine.node import Node
from explorer.engine.options import setting
from explorer.engine.pruning import Pruning
from explorer.engine.pruning.subtrees import pruning_path
from explorer.engine.pruning.validation import AlphaSearch, cross_validated
from explorer.engine.question import Question
from explorer.engine.searches import Exhaustive, Search
from explorer.engine.searches.by_hand import HandCut, scored_cut
from explorer.engine.sharpeners.given import GivenCut, counted, given_tree
from explorer.engine.sharpeners.sharpener import Sharpener
from explorer.engine.steps.step import Step
from explorer.engine.steps.tree import LeafStep, PruneStep, Rules, SplitStep, linked, visits
from explorer.engine.table.dataset import Dataset


@dataclass(repr=False, eq=False, kw_only=True)
class Tree(Sharpener[Trees]):
    def sharpen(self, rows: Samples, search: Search) -> Trees:
        """Ask each node its best question, then do the same on each side."""
        tree = Growing(self._growing_rows(rows), self.impurity)
        nodes, goal = tree.root, self.goal
        for depth in count():
            pure = goal.is_met(nodes)
            small = nodes.fewer_than(self.min_split)
            leaf = pure | small | (depth == self.deepest)
            if leaf.all():
                break
            nodes = nodes.where(~leaf)
            question = search.best_question(nodes, goal)
            gain = question.score
            useful = gain >= self.min_gain - goal.slack(nodes)  # for rounding
            nodes = tree.split(nodes, question, where=useful)
        return self._cut_back(tree.finished(), rows, search)

    form = "tree"
    any_order = takes_cuts = True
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
    max_leaves: int | None = setting(
        None,
        "Most leaves",
        "Only the most useful questions are kept, until the tree has so many leaves.",
        int,
        low=2,
        optional=True,
    )
    prune: Pruning | None = None

    @property
    def goal(self) -> Goal:
        return Gain(self.impurity, self.min_leaf)

    @property
    def deepest(self) -> int | None:
        """The depth limit. A tree of so many leaves can be no deeper than they allow."""
        limits = [self.depth, self.max_leaves and self.max_leaves - 1]
        return min((limit for limit in limits if limit is not None), default=None)

    def passes(self, full_depth: float, classes: int) -> float:
        depth = full_depth if self.deepest is None else min(self.deepest, full_depth)
        return depth * (self.prune.trees if self.prune else 1)

    @property
    def _rules(self) -> Rules:
        numbers = self.depth, self.min_split, self.min_leaf, self.min_gain, self.max_leaves
        return Rules(*numbers, self.goal.wants_purity, self.too_deep, self.searcher.gives_up)

    def _growing_rows(self, rows: Samples) -> Samples:
        return rows if self.prune is None else self.prune.growing_rows(rows)

    def _cut_back(self, tree: Trees, rows: Samples, search: Search) -> Trees:
        if self.max_leaves is not None:
            tree = tree.best_first(self.max_leaves)
        if self.prune is None:
            return tree
        return tree.pruned(self.prune.cuts(tree, rows, partial(self._regrown, search)))

    def _regrown(self, search: Search, members: Ints, rows: Samples) -> Iterator[tuple[Trees, Ask]]:
        """Grow these members again on other rows, unpruned: together, or else one by one."""
        tree = self.with_state(prune=None)
        if self.pivot.plain:
            yield tree.sharpen(rows, search.adapted(search.menu.take(members))), rows.ask
            return
        for i, weights in enumerate(rows.weights):  # each learns its own scales or edges
            tree.prepare(self.data, weights)
            own = replace(rows.take(np.array([i])), ask=partial(tree.pivot_.branch, tree.inputs_))
            menu = replace(tree.menu(own), watcher=search.menu.watcher)
            yield tree.sharpen(own, search.adapted(menu)), own.ask

    def given(
        self, data: Dataset, cuts: Mapping[str, GivenCut], values: Mapping[str, Any] | None = None
    ) -> Self:
        """Return a fitted tree with these cuts and leaves, each after its path. None is searched.

        A leaf with no value predicts what its rows do, or with no rows, what its parent does.
        """
        tree = self.unlearnt(data)
        tree.member_rows()
        stored = tree.count(given_tree(tree.menu_, cuts, values or {}))
        return tree.with_state(stored_=stored, given_="hand")

    def count(self, given: Trees) -> Trees:
        return counted(given, self.sample_, self.impurity, self.goal)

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

    # Looking at the fitted tree.

    @property
    def root(self) -> Node:
        """The tree as linked nodes."""
        return linked(self.stored, self.menu_, self.given_ or self._rules)[0]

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
        return pruning_path(self.stored)

    def alpha_search(self) -> AlphaSearch:
        """Return the cross-validated error of each α at which this tree could be pruned."""
        grow = partial(self._regrown, self.searcher.adapted(self.menu_))
        return cross_validated(self.stored.unpruned(), self.sample_, grow)[0]

    def leaves(self, matrix: Floats) -> Ints:
        return super().leaves(matrix) + 1

    def steps(self, order: str = "breadth") -> list[Step]:
        """Return a step for each node as grown, then one for each subtree pruned."""
        self.check_order(order)
        tree, rows, rules = self.stored, self._growing_rows(self.sample_), self._rules
        nodes = linked(tree.unpruned(), self.menu_, self.given_ or rules)
        about, audit_of, noun = (self.data, self.impurity), self.audits(self.goal), self.noun
        steps: list[Step] = []
        for i in visits(tree, order):
            node, audit = nodes[i], None
            if node.weight and np.isfinite(tree.score[i]):
                audit = audit_of(partial(rows.node, node.reached_by, tree.dice[i : i + 1]))
            kind = SplitStep if node.children else LeafStep
            method, searched = None if self.given_ else Tree.sharpen, bool(tree.question[i] >= 0)
            steps.append(kind(*about, node, audit, rules, searched, noun=noun, method=method))
        if self.prune is not None:
            steps += [PruneStep(*about, nodes[cut.node], cut, self.prune) for cut in tree.cuts]
        return steps

    def at(self, step: int, order: str = "breadth") -> Self:
        self.check_order(order)
        tree, opened = self.stored, visits(self.stored, order)
        check_step(step, len(opened) + len(tree.cuts))
        return self.with_state(stored_=tree.partway(opened[:step], max(0, step - len(opened))))

    # Trying other cuts of a node.

    def audit(self, node: Node) -> Audit:
        """Return a search of every cut of a node, by plain gain, whatever the tree itself tried."""
        goal, search = copy(self.goal), Exhaustive().adapted(replace(self.menu_, features="all"))
        goal.ratio = False
        rows = self._growing_rows(self.sample_)
        return Audit(search, goal, partial(rows.node, node.reached_by, rows.dice))

    def divided(self, node: Node, cut: HandCut) -> Node:
        """Return a node with a cut's question and children, or bare if the cut is idle."""
        one = self.audit(node).node()
        cuts = scored_cut(self.menu_, one, self.goal, cut)
        if np.isinf(cuts.score[0]):
            return replace(node, question=None, children=[])
        cuts.missing = cuts.missing.clip(0)
        answer = self.sample_.ask(cuts, one.rows, one.owner)
        family = Children(one, answer, cuts.branches, one.member)
        children = self.nodes(family.where(np.ones(len(family), dtype=bool)), [0] * len(family))
        return replace(node, question=self.menu_.question(cuts, 0, one.rows), children=children)

    def too_weak(self, node: Node) -> bool:
        """Return whether a node's question gains less than `min_gain`."""
        return bool(node.gain < self.min_gain - self.goal.slack(self.audit(node).node())[0])


@dataclass(repr=False, eq=False, kw_only=True)
class Null(Tree):
    """No arrangement at all: one question, and a leaf for each answer."""

    too_deep = "a null sharpener asks only one question"

    depth: int | None = setting(
        1, "Depth", "A null sharpener asks one question.", int, low=1, high=1
    )

    def idle(self, data: Dataset | None = None) -> dict[str, str]:
        return super().idle(data) | {"max_leaves": "max_leaves has no effect on one question."}

    def check(self) -> None:
        super().check()
        if self.prune is not None and not self.prune.cuts_root:
            raise InputError("Random pruning spares the root, which is all that a null one has.")
