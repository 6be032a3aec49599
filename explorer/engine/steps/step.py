"""One decision in the making of a model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar

from explorer.engine.listing import Listing
from explorer.engine.measures import Measure
from explorer.engine.node import Node
from explorer.engine.question import Question, quoted
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, counted, listed, number

NAMED = 4  # classes that a sentence counts one by one
LISTED = 8  # and categories that it lists
LETTERS = 80  # in all those categories together


@dataclass(eq=False, repr=False)
class Step:
    """Prints as a sentence. Each kind of step also carries the numbers behind its sentence."""

    kind: ClassVar[str]

    data: Dataset
    measure: Measure
    noun: str = field(default="row", kw_only=True)  # what its counts count
    method: Callable[..., Any] | None = field(default=None, kw_only=True)  # the loop that took it

    @property
    def code(self) -> Listing | None:
        """Where it stands in that loop, and what the loop's names stand for."""
        return self.method and Listing(self.method)

    def __repr__(self) -> str:
        return f"<Step: {self}>"

    def __str__(self) -> str:
        raise NotImplementedError

    def contents(self, node: Node) -> str:
        """Return "14 rows (5 no, 9 yes)", or "14 rows (mean 23.5)"."""
        rows = amount(node.weight, self.noun)
        if not node.weight:
            return rows
        if self.data.classes is None:
            return f"{rows} ({node.figure} {node.verdict(self.data)})"
        present = [(n, c) for n, c in zip(node.counts, self.data.classes, strict=True) if n]
        if len(present) > NAMED:
            return f"{rows} of {len(present)} classes"
        return f"{rows} ({', '.join(counted(n, c) for n, c in present)})"

    def impurity(self, value: float) -> str:
        """Return "H = 0.94 bits"."""
        unit = self.measure.unit.removesuffix("s" * (number(value) == "1"))
        return f"{self.measure.symbol} = {number(value)} {unit}".strip()


_quoted = lru_cache(2**15)(quoted)  # every node of a tree may list the same thousands of names


def in_brief(question: Question, branch: int | None = None) -> str:
    """Return a question, or what holds down one branch, with many categories only counted."""
    if branch is None and question.branches > LISTED:
        return f"{question.subject}, with {question.branches:,} branches"
    text = str(question) if branch is None else question.condition(branch)
    if question.column is None or question.pivot.data.numeric[question.column]:
        return text
    side = 1 if branch is None else branch
    names = list(map(_quoted, question.categories(side)))
    if len(names) <= 3 or (len(names) <= LISTED and sum(map(len, names)) <= LETTERS):
        return text
    # The last name follows "or", unless "missing" or "any other" comes after it.
    run = ", ".join(names)
    few = f"one of {len(names):,} values ({', '.join(names[:3])}, …)"
    return text.replace(run if run in text else listed(names, "or"), few, 1)


def inseparable(node: Node, data: Dataset, pure: bool) -> str:
    """Return why there is nothing to ask about these rows."""
    if not pure:
        return "its rows differ in the target, but no question tells them apart"
    if node.weight == 1:
        return "one row cannot be split"
    return f"every row {'has the value' if data.classes is None else 'is'} {node.verdict(data)}"
