"""The pieces from which each form writes itself as Python."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, first_largest
from explorer.engine.question import Question
from explorer.engine.table.dataset import Dataset
from explorer.export.subject import Subject

Ballots = list[tuple[float, str]]  # the weight of each vote, and the call that casts it

VOTE = '''
def vote(ballots):
    """Return the heaviest class, given (weight, class) pairs; the first, if tied."""
    totals = dict.fromkeys(CLASSES, 0.0)
    for weight, label in ballots:
        totals[label] += weight
    enough = max(totals.values()) - 1e-12 * sum(totals.values())
    return next(label for label in CLASSES if totals[label] >= enough)
'''


def literal(value: Any) -> str:
    """Return Python for a value. A label or a category such as a date is spelt as its text."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({str(value)!r})"
    return repr(value if type(value) in (bool, int, float) else str(value))


def function(name: str, body: list[str]) -> str:
    return "\n    ".join([f"def {name}(row):", *body])


def listing(opening: str, ballots: Ballots, closing: str) -> Iterator[str]:
    yield opening
    yield from (f"    ({weight!r}, {call})," for weight, call in ballots)
    yield closing


@dataclass
class PythonProgram:
    """Collects what the body of `predict` calls."""

    data: Dataset
    x: list[str]  # how it reads each feature
    definitions: list[str] = field(default_factory=list)
    helpers: dict[str, None] = field(default_factory=dict)  # the source of each, once

    def needs(self, helper: str) -> None:
        self.helpers[helper] = None

    def function(self, name: str, body: Iterator[str]) -> str:
        """Define a function of the row, and return a call of it."""
        self.definitions.append(function(name, list(body)))
        return f"{name}(row)"

    def call(self, name: str, part: Subject) -> str:
        """Define a member or a round as a function, and return a call of it."""
        return self.function(name, part.form.code(part, self, f"{name}_"))

    def table(self, name: str, entries: dict[str, str]) -> str:
        """Define a dict, and return its name."""
        lines = [f"    {key}: {value}," for key, value in entries.items()]
        self.definitions.append("\n".join([f"{name.upper()} = {{", *lines, "}"]))
        return name.upper()

    def answer(self, value: Floats) -> str:
        classes = self.data.classes
        return literal(value[0] if classes is None else classes[first_largest(value)])

    def elected(self, shares: str) -> str:
        """Return Python for the answer, given Python for each class's share."""
        self.needs(VOTE)
        return f"vote(zip({shares}, CLASSES))"

    def takes(self, question: Question, branch: int) -> str:
        """Return Python that is true of the rows that go down one branch."""
        response = question.pivot.expression(question.parameters, self.x)
        response = response if response in self.x else f"({response})"
        default = branch == question.missing
        if question.threshold is None:
            # The default branch takes whatever no other branch names.
            names = self.data.features[question.column or 0].categories or ()
            named = [names[c] for c, to in question.routes.items() if (to == branch) != default]
            return f"{response} {'not in' if default else 'in'} [{', '.join(map(literal, named))}]"
        if question.threshold == -math.inf:
            return f"{'not ' * branch}math.isnan({response})"
        cut = repr(question.threshold)
        if (feature := question.ordered) is not None:
            for name in (feature.categories or ())[max(math.ceil(question.threshold), 0) :][:1]:
                cut = f"place({feature.name!r}, {literal(name)})"
        if default:
            # NaN fails every comparison, so it passes the opposite one's negation.
            return f"not {response} {('>=', '<')[branch]} {cut}"
        return f"{response} {('<', '>=')[branch]} {cut}"

    def combined(self, ballots: Ballots, total: str) -> Iterator[str]:
        """Return a weighted vote or, for numbers, the weighted sum put in its place in `total`."""
        yield from listing("ballots = [", ballots, "]")
        if self.data.classes is None:
            yield "return " + total.format("sum(weight * value for weight, value in ballots)")
        else:
            self.needs(VOTE)
            yield "return vote(ballots)"
