"""What a tree says as it grows and is pruned."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.engine.audit import Audit
from explorer.engine.node import Node
from explorer.engine.sharpeners.tree_grove import Cut, Stop
from explorer.engine.steps.step import Step, in_brief, inseparable
from explorer.engine.wording import amount, number

if TYPE_CHECKING:
    from explorer.engine.sharpeners.tree import Tree


@dataclass(eq=False, repr=False)
class SplitStep(Step):
    kind = "split"

    node: Node
    audit: Audit | None

    def __str__(self) -> str:
        node = self.node
        assert self.audit is not None and node.question is not None
        opening = f"Node {node.number} holds {self.contents(node)}, {self.impurity(node.impurity)}"
        ratio = ", by gain ratio" * (self.measure.ratio and self.audit.count > 1)
        chosen = f"{in_brief(node.question)}, gain {number(node.gain)}"
        return f"{opening}. {self.audit.how}{ratio}: {chosen}."


@dataclass(eq=False, repr=False)
class LeafStep(Step):
    kind = "leaf"

    node: Node
    audit: Audit | None  # only if a question was found, and gained too little

    def __str__(self) -> str:
        node = self.node
        return (
            f"Node {node.number} holds {self.contents(node)}. "
            f"It becomes a leaf that predicts {node.verdict(self.data)}: {node.reason}."
        )


@dataclass(eq=False, repr=False)
class PruneStep(Step):
    kind = "prune"

    node: Node  # with its subtree as grown
    cut: Cut
    reason: str

    def __str__(self) -> str:
        verdict = self.node.verdict(self.data)
        return (
            f"Node {self.node.number} is pruned to a leaf that predicts {verdict}: {self.reason}."
        )


def why_leaf(tree: "Tree", stop: int, index: int, node: Node) -> str:
    grove = tree.grove
    match stop:
        case Stop.WAITING:
            return "it has not been opened yet"
        case Stop.PRUNED:
            return "its subtree was pruned"
        case Stop.DEEP:
            return tree.too_deep.format(depth=tree.depth)
        case Stop.SMALL:
            return f"a split needs at least {amount(tree.min_split, 'row')}"
        case Stop.LOW_GAIN:
            gain = number(max(0, grove.grown.score[grove.question[index]]))
            return f"its question would gain {gain}, less than the {number(tree.min_gain)} required"
        case Stop.NO_QUESTION if tree.searcher.gives_up:
            return tree.searcher.gives_up
        case Stop.NO_QUESTION if tree.min_leaf > 1:
            return f"no question tried leaves {amount(tree.min_leaf, 'row')} in every branch"
    return inseparable(node, tree.data, pure=stop == Stop.PURE)
