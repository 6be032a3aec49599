"""What is being exported: a model, narrowed to one member and one step, and the words for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from explorer.engine.arrays import Floats
from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.engine.node import Node
from explorer.engine.options import index_into
from explorer.engine.predictor import Predictor
from explorer.engine.streams.learner import Learner
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number
from explorer.export.options import Settings

NOUNS = {"tree": "tree", "fern": "fern", "trunk": "trunk", "boosting": "boosted chain"}


@dataclass
class Subject:
    model: Any  # a sharpener, a stream's tree or a forest
    whole: Any  # the model that was handed in
    settings: Settings
    progress: Progress = lambda done, total: None

    @classmethod
    def of(cls, whole: Any, settings: Settings) -> Self:
        if not isinstance(whole, Predictor):
            raise InputError(f"Export a fitted model such as a Tree, not {whole!r:.60}.")
        _ = whole.data  # refuses if it is not fitted
        model: Any = whole
        if settings.member is not None:
            if not _is_forest(model):
                raise InputError(f"member picks from a forest, and this is one {form(model)}.")
            model = model.member(settings.member)
        if settings.step is not None:
            if not hasattr(model, "at"):
                raise InputError(
                    "A stream's tree keeps no past steps. Export it inside a watch loop, learn "
                    "fewer rows (--rows), or choose the current step in the app's Export menu."
                )
            model = model.at(settings.step, settings.order)
        return cls(model, whole, settings)

    @property
    def data(self) -> Dataset:
        return self.model.data

    @property
    def classes(self) -> list[Any]:
        """The labels; none for a numeric target."""
        return [] if self.data.classes is None else list(self.data.classes)

    @property
    def forest(self) -> bool:
        return _is_forest(self.model)

    @property
    def streaming(self) -> bool:
        return isinstance(self.model, Learner)

    @property
    def by_bayes(self) -> bool:
        """Whether its leaves, being a stream's, may answer by naive Bayes."""
        return self.streaming and _each(self.model).leaves != "majority"

    @property
    def form(self) -> str:
        return form(self.model)

    def member(self, index: int) -> Self:
        return type(self)(self.model.member(index), self.whole, self.settings)

    @property
    def title(self) -> str:
        if self.settings.title is not None:
            return self.settings.title
        noun, member = "Hoeffding " * self.streaming + NOUNS[self.form], self.settings.member
        if self.forest:
            method = "Online bagging" if self.streaming else type(self.model).__name__
            noun = f"{method} of {amount(len(self.model.votes), noun)}"
        elif member is not None:
            noun = f"Member {member + 1} of {len(self.whole.votes):,}: a {noun}"
        step = "" if self.settings.step is None else f", after step {self.settings.step}"
        if self.streaming:
            step = f", after {amount(self.model.rows, 'row')}"
        source = "" if self.data.name == "data" else f" ({self.data.name})"
        return f"{noun[0].upper()}{noun[1:]} for {self.data.target}{source}{step}"

    @property
    def reading(self) -> str:
        """How the parts make one prediction, where the shape alone does not say."""
        classes = self.data.classes is not None
        if self.by_bayes:
            return "Each leaf shows its commonest class, which its naive Bayes model may overrule."
        if self.streaming and not self.forest:
            return "A leaf's counts include an estimated share of its parent's."
        if self.forest and not len(self.model.votes):
            return "No member has joined yet."
        if self.forest and not classes:
            return "The prediction is the mean of the members' predictions."
        if self.forest and self.form == "fern":
            return "The ferns' evidence for each class is added up, by Bayes' rule."
        if self.forest:
            return "Each member votes for one class, and the class with the most votes wins."
        if self.form == "boosting" and classes:
            return "Each round gives its say, α, to one class, and the largest sum wins."
        return {
            "boosting": "The prediction is the start plus a share of each round's correction.",
            "fern": "Every row is asked every question, and its answers pick a line of the table.",
            "trunk": "A row that exactly one class claims is decided. The others go on.",
        }.get(self.form, "")

    @property
    def footnotes(self) -> list[str]:
        """What a reader needs, besides the labels, to follow every question by hand."""
        if self.streaming or _each(self.model).pivot.plain:
            return []
        members = (
            map(self.model.member, range(len(self.model.votes))) if self.forest else [self.model]
        )
        notes = (note for m in members for question in m.questions for note in question.footnotes)
        return list(dict.fromkeys(notes))

    @cached_property
    def row(self) -> Floats | None:
        """The row to light, as a line of `Dataset.matrix`."""
        index, values = self.settings.row, self.settings.values
        if values is not None:
            return self.data.encode_row(values)
        if index is None:
            return None
        return self.data.matrix[index_into("row", index, len(self.data))]

    @cached_property
    def unit(self) -> str:
        """What a node's counts count."""
        if self.streaming:
            return "draw" if _is_forest(self.whole) else "row"
        return self.model.noun

    def size(self, node: Node) -> str:
        """Return "150 rows", "4 draws" or "weight 12.5"."""
        if self.unit == "weighted row":
            return f"weight {count(node.weight)}"
        return amount(node.weight, self.unit)

    def impurity(self, node: Node) -> str:
        return f"{self.model.impurity.symbol} = {number(node.impurity)}"


def _is_forest(model: Any) -> bool:
    return hasattr(model, "sharpener")


def _each(model: Any) -> Any:
    return getattr(model, "sharpener", model)


def form(model: Any) -> str:
    return getattr(_each(model), "form", "tree")


def count(weight: float) -> str:
    return amount(weight, "").split()[0]


def questions_under(node: Node) -> int:
    return sum(bool(below.children) for below in node.walk())


def visible(text: Any) -> str:
    """Return a user's text on one line, with anything that cannot be printed spelt out."""
    return "".join(c if c.isprintable() or c in _KEPT else ascii(c)[1:-1] for c in str(text))


_KEPT = "\u00a0\u202f\u3000\u200c\u200d"  # spaces and joiners that some scripts need
