"""The bookkeeping of cost-complexity pruning: what each subtree is worth, as others are cut."""

from collections.abc import Iterator
from heapq import heapify, heappop, heapreplace

import numpy as np

from explorer.engine.batch.tallies import TIE
from explorer.engine.batch.trees import Trees


class Subtrees:
    """How much impurity each subtree removes, as a share of all rows, and with how many leaves."""

    def __init__(self, tree: Trees) -> None:
        own = np.where(tree.removed > 1e-12 * tree.weight * tree.impurity, tree.removed, 0)
        removed, extra_leaves = own / tree.weight[tree.member], (tree.branches - 1.0).clip(0)
        for nodes in tree.bottom_up():
            removed[nodes] += tree.over_children(removed, nodes)
            extra_leaves[nodes] += tree.over_children(extra_leaves, nodes)
        self.removed, self.extra_leaves = removed.tolist(), extra_leaves.astype(int).tolist()
        self.parent, self.inner = tree.parent.tolist(), tree.branches.nonzero()[0].tolist()

    def worth(self, node: int) -> float:
        return max(self.removed[node], 0) / self.extra_leaves[node]

    def cut(self, node: int) -> None:
        for i in reversed(self._up_from(node)):
            self.removed[i] -= self.removed[node]
            self.extra_leaves[i] -= self.extra_leaves[node]

    def weakest_first(self) -> Iterator[int]:
        heap = [(self.worth(node), node) for node in self.inner]
        heapify(heap)
        while heap:
            worth, node = heap[0]
            if not all(self.extra_leaves[i] for i in self._up_from(node)):
                heappop(heap)  # it fell with a subtree above it
            elif self.worth(node) > worth:  # a cut below has made the rest worth more
                heapreplace(heap, (self.worth(node), node))
            else:
                yield heappop(heap)[1]

    def _up_from(self, node: int) -> list[int]:
        line = [node]
        while self.parent[line[-1]] >= 0:
            line.append(self.parent[line[-1]])
        return line


def pruning_path(tree: Trees) -> list[tuple[float, int]]:
    """Return each α at which a single tree is cut, and the leaves that are left."""
    subtrees = Subtrees(tree)
    path = [(0.0, subtrees.extra_leaves[0] + 1)]
    for node in subtrees.weakest_first():
        alpha = subtrees.worth(node)
        subtrees.cut(node)
        if alpha <= path[-1][0] * (1 + TIE):
            alpha = path.pop()[0]
        path.append((alpha, subtrees.extra_leaves[0] + 1))
    return path
