"""A pruned tree in the style of Quinlan's C4.5: the yardstick for trees that learn from streams."""

from dataclasses import dataclass, field

import numpy as np

from explorer.engine.arrays import Bools
from explorer.engine.batch.runs import Runs
from explorer.engine.goals import Gain, Goal
from explorer.engine.options import declared
from explorer.engine.pivots import Multiway, Pivot
from explorer.engine.pruning import Pessimistic, Pruning
from explorer.engine.sharpeners.tree import Tree

_TREE = Tree.options()


@dataclass(repr=False, eq=False, kw_only=True)
class C45(Tree):
    pivot: Pivot = field(default_factory=Multiway, kw_only=False)
    measure: str = declared(_TREE["measure"].but(default="gain-ratio"))
    min_leaf: int = declared(_TREE["min_leaf"].but(default=2))
    min_gain: float = declared(_TREE["min_gain"].but(default=1e-8))
    prune: Pruning | None = field(default_factory=Pessimistic)

    @property
    def goal(self) -> Goal:
        return _TwoLargeBranches(self.impurity, self.min_leaf)


@dataclass
class _TwoLargeBranches(Gain):
    """One rare value must not rule out a question about its whole category."""

    def large_enough(self, large: Bools, branches: Runs) -> Bools:
        return branches.each(np.add, large.astype(int)) >= 2
