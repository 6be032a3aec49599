"""One question as a person reads it: its words, and the label of each branch."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.batch.questions import Questions
from explorer.engine.wording import listed, number

if TYPE_CHECKING:
    from explorer.engine.pivots.pivot import Pivot

EXACT = 17  # significant digits that spell any float
_BLURRED = re.compile(r"[,“”]|(^|\s)or(\s|$)|^\s|\s$|^(missing|known|any other|)$")


def quoted(category: Any) -> str:
    """Return a category's name for a list, in quotation marks if its ends would not be plain."""
    return f"“{category}”" if _BLURRED.search(str(category)) else str(category)


@dataclass(eq=False, repr=False)
class Question:
    """Row `index` of a table of questions. With two branches, 0 is "no" and 1 is "yes".

    Its printed numbers are as short as they can be while a reader who follows them still sends
    each of the training rows that reach it, `inputs[rows]`, the way that the model does.
    """

    pivot: "Pivot"
    table: Questions
    index: int
    inputs: Array
    rows: Ints

    @property
    def parameters(self) -> Array:
        return self.table.parameters[self.index]

    @property
    def score(self) -> float:
        return float(self.table.score[self.index])

    @property
    def threshold(self) -> float | None:
        """None for categories. −∞ asks only whether the value is known."""
        threshold = float(self.table.threshold[self.index])
        return None if np.isnan(threshold) else threshold

    @property
    def missing(self) -> int:
        """The branch of missing values, and of categories that have no route."""
        return int(self.table.missing[self.index])

    @property
    def branches(self) -> int:
        return int(self.table.branches[self.index])

    @cached_property
    def routes(self) -> dict[int, int]:
        """The branch of each category code that was seen here."""
        if self.threshold is not None or self.table.routes is None:
            return {}
        routes = self.table.routes.take(np.array([self.index]))
        return dict(zip(routes.codes.tolist(), routes.branch.tolist(), strict=True))

    @property
    def column(self) -> int | None:
        """The feature that it reads, if it cuts along a single one."""
        return self.pivot.column(self.parameters)

    @property
    def breaks(self) -> list[float]:
        """The values of a numeric `column` at which the answer can change."""
        return [t for t in [self.threshold] if t is not None and np.isfinite(t)]

    def responses(self, matrix: Floats) -> Floats:
        inputs = self.pivot.inputs(matrix)
        return self._responses(inputs, np.arange(len(inputs)), self.parameters)

    def branch(self, matrix: Floats) -> Ints:
        """Return the branch of each row of a matrix like `Dataset.matrix`."""
        return self._branch(self.responses(matrix))

    @cached_property
    def seen(self) -> Floats:
        """The responses of the training rows that reach it."""
        return self._responses(self.inputs, self.rows, self.parameters)

    def divide(self) -> list[Ints]:
        """Return the training rows that go down each branch."""
        branch = self._branch(self.seen)
        return [self.rows[branch == b] for b in range(self.branches)]

    def _responses(self, inputs: Array, rows: Ints, parameters: Array) -> Floats:
        return self.pivot.responses(inputs, rows, parameters[None], np.zeros(len(rows), dtype=int))

    def _branch(self, responses: Floats) -> Ints:
        return self.table.branch(np.full(len(responses), self.index), responses)

    @cached_property
    def _printed(self) -> tuple[Array, str]:
        """The parameters and the threshold, rounded no further than is safe."""
        threshold = self.threshold
        if threshold is None or np.isinf(threshold):
            return self.pivot.rounded(self.parameters, 3), ""
        short = float(number(threshold, 6)) == threshold  # a midpoint such as 2.45 or 0.3125
        for digits in range(3, EXACT):
            parameters = self.pivot.rounded(self.parameters, digits)
            text = number(threshold, max(digits, 6) if short else digits)
            as_read = self._responses(self.inputs, self.rows, parameters) >= float(text)
            if (as_read == (self.seen >= threshold)).all():
                return parameters, text
        return self.parameters, repr(threshold)

    @property
    def subject(self) -> str:
        """What it is about: "petal_length", or "0.7·x − 0.3·y"."""
        return self.pivot.describe(self._printed[0], self.pivot.data.names)

    @property
    def footnotes(self) -> list[str]:
        """What a reader must know, besides its labels, to follow it by hand."""
        return self.pivot.footnotes(self.parameters, self.pivot.data.names)

    def categories(self, branch: int) -> list[str]:
        """Return the names of the categories with a route to `branch`."""
        names = self.pivot.data.features[self.column or 0].categories or ()
        return [str(names[code]) for code, to in self.routes.items() if to == branch]

    @cached_property
    def labels(self) -> list[str]:
        """What goes down each branch: ["< 2.45", "≥ 2.45 or missing"], ["clay or sand", "loam"]."""
        if self.threshold == -np.inf:
            return ["missing", "known"]
        if self.threshold is None:
            cases = [list(map(quoted, self.categories(b))) for b in range(self.branches)]
            if set(self.seen[~np.isnan(self.seen)].tolist()) - set(self.routes):
                cases[self.missing].append("any other")
        else:
            cases = [[f"{sign} {self._printed[1]}"] for sign in "<≥"]
        if np.isnan(self.seen).any() or not cases[self.missing]:
            cases[self.missing].append("missing")
        return [listed(case, "or") for case in cases]

    def condition(self, branch: int) -> str:
        """Return what holds down one branch: "petal_length < 2.45", "soil is loam"."""
        label = self.labels[branch]
        return f"{self.subject} {label}" if self.breaks else f"{self.subject} is {label}"

    def __str__(self) -> str:
        if self.branches > 2:
            return f"{self.subject} is {listed(self.labels, 'or')}"
        return self.condition(1)

    def __repr__(self) -> str:
        return f"<Question: {self}>"
