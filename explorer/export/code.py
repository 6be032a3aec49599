"""A model as a Python module that needs nothing but the standard library."""

import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, first_largest
from explorer.engine.node import Node
from explorer.engine.question import Question
from explorer.engine.sharpeners import Tree
from explorer.engine.sharpeners.fern_grove import prior
from explorer.engine.table import reading
from explorer.export.bayes import NAIVE_BAYES, leaf_model
from explorer.export.subject import Subject, visible

# No user's text goes in the first two lines, where Python would obey a "coding:" in a comment.
OPENING = '''"""A model from Forest Explorer.

Call predict(row) with a dict of features by name, or a list in the order of FEATURES.
Values are read as the training rows were, so they may be text, such as a csv.DictReader gives.
None, NaN and empty text count as missing, and so does a category that the model has not seen.
A missing number fails every comparison, so "not x < 3" reads "x is at least 3, or missing".
"""
'''

READ = '''
def read(row):
    """Return a row as a dict: numbers (NaN if missing), categories, and places in an order."""
    if not hasattr(row, "keys"):
        row = dict(zip(FEATURES, row, strict=True))
    values = {}
    for name, column in COLUMNS.items():
        keys = [name] if name in row else [k for k in row.keys() if bare_name(k) == bare_name(name)]
        if len(keys) != 1:
            raise KeyError(name)
        try:
            value = column.read(row[keys[0]])
        except (TypeError, ValueError) as error:
            raise ValueError(f"Cannot read {name!r}: {error}.") from None
        if not column.numeric:
            value = None if math.isnan(value) else column.categories[int(value)]
        values[name] = value
    return values


def place(name, category):
    """Return where a category stands in its feature's order, counting from 0."""
    return COLUMNS[name].codes[category]
'''

VOTE = '''
def vote(ballots):
    """Return the heaviest class, given (weight, class) pairs; the first, if tied."""
    totals = dict.fromkeys(CLASSES, 0.0)
    for weight, label in ballots:
        totals[label] += weight
    enough = max(totals.values()) - 1e-12 * sum(totals.values())
    return next(label for label in CLASSES if totals[label] >= enough)
'''


def code(subject: Subject) -> str:
    data, model, program = subject.data, subject.model, Program(subject)
    imports, reader = _reader()
    lines = [OPENING, imports, "", f"# {visible(subject.title)}", "FEATURES = {"]
    lines += [f"    {feature.name!r}: {feature.kind!r}," for feature in data.features]
    lines += ["}"]
    if data.classes is not None:
        lines += [f"CLASSES = [{', '.join(map(literal, data.classes.tolist()))}]"]
    body = program.forest(model) if hasattr(type(model), "votes") else program.body(model, "")
    whole = _function("predict", ["row = read(row)", *body])
    helpers = [READ, *[VOTE] * program.votes, *[NAIVE_BAYES] * program.by_bayes, reader]
    columns = [f"    {feature.name!r}: {_reading(feature)}," for feature in data.features]
    helpers.append("\n".join(["COLUMNS = {", *columns, "}"]))
    parts = ["\n".join(lines), whole, *program.definitions, *map(str.strip, helpers)]
    return "\n\n\n".join(parts) + "\n"


def _reader() -> tuple[str, str]:
    """Return the imports and the rest of the engine's own file that reads a cell."""
    source = inspect.getsource(reading).split('"""\n\n', 1)[1]
    imports, _, rest = source.partition("\n\n")
    return imports, f"# The rest reads a cell, whatever its spelling or its type.\n\n{rest}"


def _reading(feature: reading.Reading) -> str:
    values = ((field, getattr(feature, field.name)) for field in fields(reading.Reading))
    given = [f"{field.name}={literal(value)}" for field, value in values if value != field.default]
    return f"Reading({', '.join(given)})"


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


def _function(name: str, body: list[str]) -> str:
    return "\n    ".join([f"def {name}(row):", *body])


class Program:
    """Writes the body of a function for each sharpener, and collects what those bodies call."""

    def __init__(self, subject: Subject) -> None:
        each = getattr(subject.model, "sharpener", subject.model)
        self.data, self.progress, self.form = (
            subject.data,
            subject.progress,
            getattr(each, "form", "tree"),
        )
        self.by_bayes = getattr(each, "leaves", None) in ("bayes", "adaptive")
        self.x = [f"row[{name!r}]" for name in self.data.names]
        self.definitions: list[str] = []
        self.votes = False
        self.done = 0, 1  # members written, of so many

    def body(self, model: Any, name: str) -> list[str]:
        return list(getattr(self, self.form)(model, name))

    def defined(self, name: str, body: list[str]) -> str:
        self.definitions.append(_function(name, body))
        return f"{name}(row)"

    def answer(self, value: Floats) -> str:
        classes = self.data.classes
        return literal(value[0] if classes is None else classes[first_largest(value)])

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

    def tree(self, tree: Any, name: str) -> Iterator[str]:
        """Only the smaller branches are indented, so the deepest tree nests a few levels."""
        sizes: dict[Node, int] = {}
        root = tree.root
        for node in reversed(list(root.walk())):
            if len(sizes) % 1000 == 0:
                self.progress(*self.done)
            sizes[node] = 1 + sum(sizes[child] for child in node.children)
        return self._subtree(root, sizes, partial(self._leaf, tree, name))

    def _leaf(self, tree: Any, name: str, leaf: Node) -> str:
        if not (models := self.by_bayes and leaf_model(tree, leaf.number)):
            return self.answer(leaf.value)
        table = f"{name.upper()}LEAF_{leaf.number}"
        lines = [f"    {literal(tree.classes_[c])}: {literal(m)}," for c, m in models.items()]
        self.definitions.append("\n".join([f"{table} = {{", *lines, "}"]))
        return f"naive_bayes(row, {table})"

    def _subtree(
        self, node: Node, sizes: dict[Node, int], leaf: Callable[[Node], str], margin: str = ""
    ) -> Iterator[str]:
        while (question := node.question) is not None:
            # Between equals, the default branch is left to last, which spares it a condition.
            rank = {c: (sizes[c], b == question.missing) for b, c in enumerate(node.children)}
            largest = max(rank, key=rank.__getitem__)
            for branch, child in enumerate(node.children):
                if child is not largest:
                    yield f"{margin}if {self.takes(question, branch)}:"
                    yield from self._subtree(child, sizes, leaf, margin + "    ")
            node = largest
        yield f"{margin}return {leaf(node)}"

    def fern(self, fern: Any, name: str, evidence: bool = False) -> Iterator[str]:
        def entry(value: Floats) -> str:
            return repr(np.log(value / fern.empty).tolist()) if evidence else self.answer(value)

        questions, table = fern.questions, f"{name.upper()}CELLS"
        cells = [
            f"    {tuple(key >> i & 1 for i in range(len(questions)))}: {entry(node.value)},"
            for key, node in fern.cells.items()
        ]
        self.definitions.append("\n".join([f"{table} = {{", *cells, "}"]))
        yield "answers = ("
        yield from (f"    {self.takes(question, 1)}," for question in questions)
        yield ")"
        yield f"return {table}.get(answers, {entry(fern.empty)})"

    def trunk(self, trunk: Any, name: str) -> Iterator[str]:
        for rung in trunk.levels:
            yield f"claims = []  # level {rung.level}"
            for claim in rung.claims:
                yield f"if {self.takes(claim.question, claim.side)}:"
                yield f"    claims.append({self.answer(claim.claimed.value)})"
            yield "if len(claims) == 1:"
            yield "    return claims[0]"
        yield f"return {self.answer(trunk.rest.value)}"

    def boosting(self, chain: Any, name: str) -> Iterator[str]:
        ballots = [
            (r.vote, self.defined(f"{name}round_{r.number}", list(self.tree(r.tree, ""))))
            for r in chain.history
            if r.vote
        ]
        return self._combined(ballots, f"{chain.start!r} + {{}}")

    def forest(self, forest: Any) -> list[str]:
        votes, data = forest.votes.tolist(), self.data
        if not votes:
            return list(self.tree(Tree(depth=0).fit(data, sample_weight=forest.weights_), ""))
        bayes = self.form == "fern" and data.classes is not None
        ballots = []
        for i, vote in enumerate(votes):
            self.done = i, len(votes)
            self.progress(*self.done)
            member, name = forest.member(i), f"member_{i + 1}"
            body = self.fern(member, f"{name}_", True) if bayes else self.body(member, f"{name}_")
            ballots.append((vote, self.defined(name, list(body))))
        if not bayes:
            return list(self._combined(ballots, f"{{}} / {sum(votes)!r}"))
        self.votes, scale = True, len(votes) / sum(votes)
        counts = np.bincount(data.outcome, forest.weights_, len(forest.classes_))
        shares = prior(counts.astype(float))
        return [
            f"scores = {np.log(shares).tolist()!r}  # the logarithm of each class's prior",
            "for weight, evidence in [",
            *(f"    ({vote * scale!r}, {call})," for vote, call in ballots),
            "]:",
            "    scores = [score + weight * e for score, e in zip(scores, evidence)]",
            "return vote(zip([math.exp(score - max(scores)) for score in scores], CLASSES))",
        ]

    def _combined(self, ballots: list[tuple[float, str]], total: str) -> Iterator[str]:
        """Return a weighted vote or, for numbers, the weighted sum put in its place in `total`."""
        yield "ballots = ["
        yield from (f"    ({weight!r}, {call})," for weight, call in ballots)
        yield "]"
        if self.data.classes is None:
            yield "return " + total.format("sum(weight * value for weight, value in ballots)")
        else:
            self.votes = True
            yield "return vote(ballots)"
