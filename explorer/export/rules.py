"""A model as text that a person can follow."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.engine.node import Node
from explorer.engine.wording import amount, number, percent
from explorer.export.subject import Subject, count, questions_under, visible

INDENTED = 30  # levels; a deeper subtree starts again at the margin, under its node's number


def rules(subject: Subject) -> str:
    notes = subject.footnotes
    lines = [*heading(subject), *body(subject), *[""] * bool(notes), *notes]
    return "".join(f"{visible(line)}\n" for line in lines)


def heading(subject: Subject) -> list[str]:
    lines = [line for line in (subject.title, subject.reading) if line]
    return [*lines, ""] if lines else []


def body(subject: Subject) -> Iterator[str]:
    if not subject.forest:
        yield from _FORMS[subject.form](subject)
        return
    votes = subject.model.votes
    for i, vote in enumerate(votes):
        yield from [""] * (i > 0)
        yield f"Member {i + 1}" + f" (its vote weighs {number(vote)})" * bool((votes != 1).any())
        yield from _indented(body(subject.member(i)))


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (line and f"    {line}" for line in lines)


def _limit(subject: Subject) -> float:
    levels = subject.settings.levels
    return np.inf if isinstance(levels, str) else levels


def _contents(subject: Subject, node: Node) -> str:
    classes, size = subject.data.classes, subject.size(node)
    if classes is None or not node.weight:
        return size
    of = "of class " * any(not str(label)[:1].isalpha() for label in classes)  # "3 of class 0"
    present = [f"{count(node.counts[c])} {of}{classes[c]}" for c in node.counts.nonzero()[0]]
    return f"{size}: {', '.join(present)}"


def _outcome(subject: Subject, node: Node) -> str:
    return f"→ {node.verdict(subject.data)}  ({_contents(subject, node)})"


def _tree(subject: Subject) -> Iterator[str]:
    root, limit = subject.model.root, _limit(subject)
    starts = [root]
    for start in starts:
        yield from [""] * (start is not root)
        stack = [(start, "all rows" if start is root else f"node {start.number}", "", "")]
        while stack:
            node, condition, twig, margin = stack.pop()
            if node.question is None:
                yield f"{twig}{condition} {_outcome(subject, node)}"
            elif node.depth == limit:
                more = amount(questions_under(node), "more question")
                yield f"{twig}{condition} … {more}  ({_contents(subject, node)})"
            elif node.depth == start.depth + INDENTED:
                starts.append(node)
                yield f"{twig}{condition}: go on at node {node.number}"
            else:
                facts = f"{subject.size(node)}, {subject.impurity(node)}, gain {number(node.gain)}"
                yield f"{twig}{condition}  ({facts})"
                for b, child in reversed(list(enumerate(node.children))):
                    fork, stem = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
                    stack.append((child, node.question.condition(b), margin + fork, margin + stem))


def _fern(subject: Subject) -> Iterator[str]:
    fern = subject.model
    questions, cells = fern.questions, fern.cells
    for i, question in enumerate(questions):
        yield f"Q{i + 1} is 1 if {question.condition(1)}, and 0 if {question.condition(0)}"
    names = [f"Q{i + 1}" for i in range(len(questions))]
    yield from ["", " ".join(names)] * bool(names)
    for key, node in cells.items():
        digits = [f"{key >> i & 1:>{len(name)}}" for i, name in enumerate(names)]
        yield f"{' '.join(digits) or 'all rows'} {_outcome(subject, node)}"
    if len(cells) < 2 ** len(questions):
        yield f"any other answers {_outcome(subject, Node(0, np.zeros(1), fern.empty, 0))}"


def _trunk(subject: Subject) -> Iterator[str]:
    rungs = subject.model.levels
    for rung in rungs:
        if rung.level > _limit(subject):
            yield f"… {amount(len(rungs) - rung.level + 1, 'more level')}"
            return
        yield f"Level {rung.level}  ({_contents(subject, rung.node)})"
        for claim in rung.claims:
            decided = rung.decided[claim.label]
            yield (
                f"    {decided.verdict(subject.data)} claims {claim}  "
                f"(decides {_contents(subject, decided)})"
            )
    yield f"All that is left {_outcome(subject, subject.model.rest)}"


def _boosting(subject: Subject) -> Iterator[str]:
    numbers = subject.data.classes is None
    yield f"Start at the mean, {number(subject.model.start, 4)}" if numbers else "Start at 0 votes"
    for round in subject.model.history:
        if round.vote:
            if numbers:
                about = f"add {number(round.vote)} × this; then MSE {number(round.error, 4)}"
            else:
                about = f"α = {number(round.vote)}; weighted error {percent(round.error)}"
            yield from ["", f"Round {round.number}: {about}"]
            yield from _indented(_tree(replace(subject, model=round.tree)))


_FORMS = {"tree": _tree, "fern": _fern, "trunk": _trunk, "boosting": _boosting}
