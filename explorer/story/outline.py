"""A tree of `Node`s in time: when each one appears, is decided, and goes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from explorer.engine.node import Node
from explorer.engine.steps.step import in_brief
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, counted, number

NEVER = 2**30  # a step that does not come
COUNTED = 8  # classes that a tooltip lists


@dataclass(eq=False)
class Entry:
    """One node's life. It shows from `born` until `gone`, and is split from `opened` to `cut`."""

    node: Node
    parent: "Entry | None"
    branch: int  # of its parent's question
    key: int  # its place in a depth-first walk
    last: int  # that of its last descendant
    born: int
    opened: int  # when it gets its question, or is declared a leaf
    cut: int  # when it is pruned
    gone: int
    children: list["Entry"] = field(default_factory=list)
    settled: int = 0  # when the last node below it comes or goes
    kept: int = 0  # how many nodes are then below it

    @property
    def label(self) -> str:
        """What comes down the edge to it."""
        question = self.parent and self.parent.node.question
        return question.labels[self.branch] if question else ""

    @property
    def condition(self) -> str:
        question = self.parent and self.parent.node.question
        return in_brief(question, self.branch) if question else ""

    @property
    def as_leaf(self) -> list[tuple[int, int]]:
        """The stretches of steps during which it makes predictions."""
        if not self.children:
            return [(self.born, self.gone)] * (self.born < self.gone)
        stretches = (self.born, min(self.opened, self.gone)), (self.cut, self.gone)
        return [(start, end) for start, end in stretches if start < end]


def outline(
    root: Node,
    opened: Mapping[Node, int] | None = None,
    cut: Mapping[Node, int] | None = None,
    lives: Mapping[Node, tuple[int, int, int]] | None = None,
    first_key: int = 0,
) -> list[Entry]:
    """Return the nodes depth first. By default each one is there, and decided, from step 0.

    A node that does not come and go with its parent's split has its branch, birth and end in
    `lives`, as a stream's alternates do.
    """
    entries: list[Entry] = []
    stack: list[tuple[Node, Entry | None, int]] = [(root, None, 0)]
    while stack:
        node, parent, branch = stack.pop()
        born, gone = (parent.opened, min(parent.cut, parent.gone)) if parent else (0, NEVER)
        branch, born, gone = (lives or {}).get(node, (branch, born, gone))
        life = born, (opened or {}).get(node, born), (cut or {}).get(node, NEVER), gone
        key = first_key + len(entries)
        entries.append(entry := Entry(node, parent, branch, key, key, *life))
        if parent:
            parent.children.append(entry)
        stack += reversed([(child, entry, i) for i, child in enumerate(node.children)])
    _sum_up(entries)
    return entries


def _sum_up(entries: Sequence[Entry]) -> None:
    """Work out what each of some depth-first entries knows about those below it."""
    for entry in reversed(entries):
        if entry.children:
            entry.last = entry.children[-1].last
        if (parent := entry.parent) is not None:
            changed = entry.born if entry.gone == NEVER else entry.gone
            parent.settled = max(parent.settled, entry.settled, changed)
            parent.kept += entry.kept + (entry.gone == NEVER)


def contents(node: Node, data: Dataset, noun: str = "row") -> str:
    """Return "14 rows: 5 no, 9 yes", or "14 rows, mean 23.5"."""
    rows = amount(node.weight, noun)
    if data.classes is None:
        sums = "; G = {}, H = {}".format(*map(number, node.sums)) if node.sums else ""
        return f"{rows}, {node.figure} {node.verdict(data)}{sums}"
    present = [counted(n, c) for n, c in zip(node.counts, data.classes, strict=True) if n]
    present[COUNTED:] = ["…"] * (len(present) > COUNTED)
    return f"{rows}: {', '.join(present)}" if present else rows
