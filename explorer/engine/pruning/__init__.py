"""Ways to cut a grown tree back, so that it keeps the pattern and loses the noise."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush
from typing import ClassVar

import numpy as np

from explorer.engine.arrays import Array, Floats, first_largest
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.tallies import TIE
from explorer.engine.configured import Configured
from explorer.engine.errors import InputError
from explorer.engine.options import setting
from explorer.engine.sharpeners.grove import Ask
from explorer.engine.sharpeners.tree_grove import Cut, Stop, TreeGrove
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number, percent


@dataclass(repr=False, eq=False)
class Pruning(Configured):
    by_chance: ClassVar[bool] = False

    def cuts(self, grove: TreeGrove, ask: Ask, samples: Samples) -> Iterator[Cut]:
        """Yield the nodes to turn into leaves, in order."""
        raise NotImplementedError

    def explain(self, cut: Cut, data: Dataset) -> str:
        raise NotImplementedError

    def check_data(self, data: Dataset) -> None:
        """Refuse a table whose trees it cannot prune."""

    def set_aside(self, samples: Samples) -> tuple[Samples, Array]:
        """Return the rows to grow on, and the weights of those kept back for validation."""
        return samples, 0 * samples.weights

    def apply(self, grove: TreeGrove, ask: Ask, samples: Samples) -> TreeGrove:
        cuts = list(self.cuts(grove, ask, samples))
        state = grove.stop.copy()
        state[[cut.node for cut in cuts]] = Stop.PRUNED
        return replace(grove, state=state, pruned=cuts)


def bottom_up(grove: TreeGrove, as_leaf: Floats, slack: Floats | float) -> Iterator[Cut]:
    """From the deepest level up, cut wherever a leaf costs no more than the subtree does."""
    cost, as_subtree = as_leaf.copy(), np.zeros(len(as_leaf))
    for level in reversed(grove.each_level()):
        nodes = level.start + grove.asks[level].nonzero()[0]
        doomed = as_leaf[nodes] <= as_subtree[nodes] * (1 + TIE) + slack
        yield from (Cut(int(i), as_leaf[i], as_subtree[i]) for i in nodes[doomed])
        cost[nodes[~doomed]] = as_subtree[nodes[~doomed]]
        np.add.at(as_subtree, grove.parent[level], cost[level])


@dataclass(repr=False, eq=False)
class Twigs(Pruning):
    """Cut each twig, a node with only leaves below it, that gains too little; and repeat."""

    gain: float = setting(0.05, "Twig gain", "Twigs that gain less are cut.", float, low=0)

    def cuts(self, grove: TreeGrove, ask: Ask, samples: Samples) -> Iterator[Cut]:
        gain, inner_children = grove.removed / grove.weight, grove.over_children(1.0 * grove.asks)
        for level in reversed(grove.each_level()):
            twig = grove.asks[level] & (inner_children[level] == 0)
            nodes = level.start + (twig & (gain[level] < self.gain * (1 - TIE))).nonzero()[0]
            yield from (Cut(int(i), max(gain[i], 0), self.gain) for i in nodes)
            np.subtract.at(inner_children, grove.parent[nodes], 1)

    def explain(self, cut: Cut, data: Dataset) -> str:
        return f"this twig gains only {number(round(cut.cost, 12))}, less than {number(cut.limit)}"


@dataclass(repr=False, eq=False)
class ReducedError(Pruning):
    """Keep a third of the training rows back, and cut whatever does not help on those."""

    by_chance = True

    def set_aside(self, samples: Samples) -> tuple[Samples, Array]:
        held = samples.lottery("validation", 1 / 3)
        return replace(samples, weights=samples.weights * ~held), samples.weights * held

    def cuts(self, grove: TreeGrove, ask: Ask, samples: Samples) -> Iterator[Cut]:
        held = self.set_aside(samples)[1]
        member, rows = held.nonzero()
        node = grove.leaves(ask, member, rows)
        weight, y = held[member, rows], samples.outcome[member, rows]
        verdict = first_largest(grove.value) if grove.classes else grove.value[:, 0]
        errors = np.zeros(len(verdict))
        while len(node):  # each row climbs from its leaf to the root
            loss = verdict[node] != y if grove.classes else (verdict[node] - y) ** 2
            np.add.at(errors, node, 1.0 * weight * loss)
            below_root = node >= grove.members
            node, weight, y = grove.parent[node[below_root]], weight[below_root], y[below_root]
        return bottom_up(grove, errors, 0)

    def explain(self, cut: Cut, data: Dataset) -> str:
        cost = amount(cut.cost, "mistake")
        if data.classes is None:
            cost = f"a squared error of {number(cut.cost)}"
        return f"on the validation rows a leaf makes {cost}, and its subtree {number(cut.limit)}"


@dataclass(repr=False, eq=False)
class CostComplexity(Pruning):
    """CART's weakest link: cut the subtree that removes the least impurity for each extra leaf."""

    alpha: float = setting(
        0.01, "Price of a leaf, α", "A leaf must remove more impurity than this.", float, low=0
    )

    def cuts(self, grove: TreeGrove, ask: Ask, samples: Samples) -> Iterator[Cut]:
        for node, alpha, _ in weakest_links(grove):
            if alpha > self.alpha * (1 + TIE):
                return
            yield Cut(node, alpha, self.alpha)

    def explain(self, cut: Cut, data: Dataset) -> str:
        worth, price = number(cut.cost), number(cut.limit)
        return (
            f"the weakest link, it removes {worth} of impurity per leaf, and a leaf costs {price}"
        )


def weakest_links(grove: TreeGrove) -> Iterator[tuple[int, float, int]]:
    """Yield the nodes in the order that a rising α cuts them, with that α and the leaves lost."""
    own = np.where(grove.removed > 1e-12 * grove.weight * grove.impurity, grove.removed, 0)
    sums = np.array([own / grove.weight[grove.member], np.maximum(grove.branches - 1, 0)]).T
    for level in reversed(grove.each_level()[1:]):
        np.add.at(sums, grove.parent[level], sums[level].copy())
    removed, extra_leaves = sums.T.tolist()
    parent = grove.parent.tolist()

    def worth(node: int) -> float:
        return max(removed[node], 0) / extra_leaves[node]

    heap = [(worth(node), node) for node in grove.branches.nonzero()[0].tolist()]
    heapify(heap)
    while heap:
        alpha, node = heappop(heap)
        line = [node]
        while parent[line[-1]] >= 0:
            line.append(parent[line[-1]])
        if not all(extra_leaves[i] for i in line):  # it fell with a subtree above it
            continue
        if worth(node) > alpha:  # a cut below has made the rest worth more
            heappush(heap, (worth(node), node))
            continue
        yield node, alpha, int(extra_leaves[node])
        for i in reversed(line):
            removed[i] -= removed[node]
            extra_leaves[i] -= extra_leaves[node]


@dataclass(repr=False, eq=False)
class RandomPruning(Pruning):
    """From the top down, cut subtrees by lot. It is the baseline that other methods must beat."""

    by_chance = True

    chance: float = setting(
        0.1, "Chance of a cut", "For each node below the root.", float, low=0, high=1
    )

    def cuts(self, grove: TreeGrove, ask: Ask, samples: Samples) -> Iterator[Cut]:
        lot = grove.dice.fork("prune").uniform()
        drawn = grove.asks & (lot < self.chance) & (grove.parent >= 0)
        for i in (drawn & grove.reached(grove.asks & ~drawn)).nonzero()[0]:
            yield Cut(int(i), lot[i], self.chance)

    def explain(self, cut: Cut, data: Dataset) -> str:
        return f"its lot came up, a chance of {percent(cut.limit)}"


@dataclass(repr=False, eq=False)
class Pessimistic(Pruning):
    """C4.5's way: assume that each leaf errs as often as its few training rows plausibly allow."""

    def check_data(self, data: Dataset) -> None:
        if data.classes is None:
            raise InputError(
                "Pessimistic pruning counts wrong classes, but the target is a number."
            )

    def cuts(self, grove: TreeGrove, ask: Ask, samples: Samples) -> Iterator[Cut]:
        n = grove.weight
        return bottom_up(grove, n * upper_error(n - grove.counts.max(axis=1), n), 0.1)

    def explain(self, cut: Cut, data: Dataset) -> str:
        leaf, subtree = amount(cut.cost, "mistake"), number(cut.limit)
        return f"at a pessimistic guess a leaf makes {leaf}, and its subtree {subtree}"


def upper_error(errors: Floats, n: Floats) -> Floats:
    """Return the error rate that, were it the true one, would look this good 25% of the time."""
    z, f = 0.6745, np.minimum((errors + 0.5) / n, 1)
    spread = z * np.sqrt(f * (1 - f) / n + z**2 / (4 * n**2))
    return np.where(errors > 0, (f + z**2 / (2 * n) + spread) / (1 + z**2 / n), 1 - 0.25 ** (1 / n))


PRUNINGS: dict[str, type[Pruning]] = {
    "twigs": Twigs,
    "reduced-error": ReducedError,
    "cost-complexity": CostComplexity,
    "random": RandomPruning,
    "pessimistic": Pessimistic,
}
