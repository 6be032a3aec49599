"""What is being exported: a model, narrowed to one member and one step, and the words for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from explorer.engine.arrays import Floats
from explorer.engine.cached import cached_property
from explorer.engine.model import Progress
from explorer.engine.node import Node
from explorer.engine.options import index_into
from explorer.engine.question import Question
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import NOISE, amount, apart, number, quoted
from explorer.export.options import Settings
from explorer.forms import Form, form_of

DIGITS = 4  # of a mean, unless it takes more to tell it from another


@dataclass
class Subject:
    model: Any
    whole: Any  # the model that was handed in
    settings: Settings
    progress: Progress
    # What a reader needs, besides the labels, to follow by hand each question that has been shown.
    footnotes: dict[str, None] = field(default_factory=dict)
    means: dict[float, str] = field(default_factory=dict)  # as `tell_apart` has spelt them

    @property
    def form(self) -> Form:
        return form_of(self.model)

    @property
    def finished(self) -> Any:
        """The model, or the chosen member, after all of its steps."""
        member = self.settings.member
        return self.whole if member is None else self.whole.member(member)

    @property
    def name(self) -> str:
        """What it is: "fern", or "Bagging of 3 ferns"."""
        return self.form.called(self) if self.form.called else self.form.name

    @property
    def reading(self) -> str:
        """How it makes a prediction, if its shape does not say."""
        return self.form.reading(self) if self.form.reading else ""

    @property
    def data(self) -> Dataset:
        return self.model.data

    @property
    def classes(self) -> list[Any]:
        """The labels; none for a numeric target."""
        return [] if self.data.classes is None else list(self.data.classes)

    def part(self, model: Any, index: int = 0, among: int = 1) -> Self:
        """Return a member or a round, with its share of the progress."""

        def progress(done: float, total: float) -> None:
            self.progress(index + done / (total or 1), among)

        progress(0, 1)
        return replace(self, model=model, progress=progress, means={})

    @property
    def title(self) -> str:
        return self.titled(self.form.moment(self))

    def titled(self, moment: str) -> str:
        if self.settings.title is not None:
            return self.settings.title
        name = self.name
        if (member := self.settings.member) is not None:
            name = f"Member {member + 1} of {len(self.whole.votes):,}: a {name}"
        source = "" if self.data.name == "data" else f" ({self.data.name})"
        maker = self.whole.given_
        facts = [f"{name[0].upper()}{name[1:]} for {self.data.target}{source}"]
        facts += [f"fitted by {maker}" * (maker not in ("", "hand")), moment]
        return ", ".join(filter(None, facts))

    @cached_property
    def row(self) -> Floats | None:
        """The row to light, as a line of `Dataset.matrix`."""
        index, values = self.settings.row, self.settings.values
        if values is not None:
            return self.data.encode_row(values)
        if index is None:
            return None
        return self.data.matrix[index_into("row", index, len(self.data))]

    def shows(self, question: Question) -> Question:
        """Take note that a question is on the page."""
        self.footnotes |= dict.fromkeys(question.footnotes)
        return question

    # The words for a node.

    def tell_apart(self, nodes: Iterable[Node]) -> None:
        """Give the means of the nodes on the page as many digits as it takes."""
        if self.data.classes is None:
            self.means = apart(map(_mean, nodes), DIGITS)

    def verdict(self, node: Node) -> str:
        return self.means.get(_mean(node)) or node.verdict(self.data)

    @cached_property
    def unit(self) -> str:
        return self.form.unit(self)

    def size(self, node: Node) -> str:
        """Return "150 rows", "4 draws" or "weight 12.5"."""
        if self.unit == "weighted row":
            return f"weight {count(node.weight)}"
        return amount(node.weight, self.unit)

    def impurity(self, node: Node) -> str:
        if node.sums is not None:
            return f"G = {number(node.sums[0])}, H = {number(node.sums[1])}"
        return f"{self.model.impurity.symbol} = {number(node.impurity)}"

    def contents(self, node: Node) -> str:
        """Return "54 rows: 49 versicolor, 5 virginica"."""
        classes, size = self.data.classes, self.size(node)
        if classes is None or not node.weight:
            return size
        pairs = zip(node.counts.tolist(), self._counted, strict=True)
        each = [f"{count(weight)} {name}" for weight, name in pairs if weight]
        return f"{size}: {', '.join(each)}"

    @cached_property
    def _counted(self) -> list[str]:
        """What follows each class's count. Two numbers are kept apart, as in "3 of class 0"."""
        of = "of class " * any(not str(label)[:1].isalpha() for label in self.classes)
        return [of + quoted(label) for label in self.classes]

    def outcome(self, node: Node) -> str:
        return f"→ {self.verdict(node)}  ({self.contents(node)})"


def after_step(subject: Subject) -> str:
    return "" if subject.settings.moment is None else f"after step {subject.settings.step}"


def counted_in(subject: Subject) -> str:
    return subject.model.noun


def _mean(node: Node) -> float:
    """Return a node's mean. That of residuals is often 0 but for rounding, as in 2e-16."""
    mean = float(node.value[0])
    return 0.0 if abs(mean) < NOISE * max(node.impurity, 0) ** 0.5 else mean


def count(weight: float) -> str:
    return amount(weight, "").split()[0]
