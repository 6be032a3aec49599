"""What is being judged: a recipe and its table. And what every part has to tell of it."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from math import log2
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.cached import cached_property
from explorer.engine.errors import InputError
from explorer.engine.evaluation.dependence import class_index
from explorer.engine.evaluation.folds import to_learn
from explorer.engine.model import Model, Progress
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, number, operands, percent
from explorer.recipe import Recipe
from explorer.recipe.limits import APP_WORK, times, work_of
from explorer.story.arithmetic import MOST_TERMS, share_sum, worked
from explorer.story.errors import error_name, told_apart
from explorer.story.plane import Plane
from explorer.story.progress import stretch

BY_HAND = "Cuts by hand are made with all the training rows in view, so they cannot be judged here."
POSITIVE = Option(None, "Class to find", "All the other classes are negative.", optional=True)


@dataclass(eq=False)
class Case:
    recipe: Recipe
    train: Dataset
    test: Dataset
    model: Model  # unfitted, unless it is another library's
    plotted: tuple[str, str]
    built_in: str | None = None  # the table's name, if it is one of ours
    opening: str = ""  # Python that makes `train`, `test` and `model`
    progress: Progress = field(default=lambda done, total: None)

    def fitted(self, train: Dataset, progress: Progress) -> Model:
        """Return the model as it learns these rows. One that came fitted stays as it is."""
        if self.model.fitted and train is self.train:
            return self.model
        return copy(self.model).fit(to_learn(self.model, train), progress=progress)

    @property
    def classes(self) -> bool:
        return self.train.classes is not None

    @cached_property
    def plane(self) -> Plane:
        return Plane.of(self.train, *self.plotted, self.test)

    def stretch(self, start: float, end: float) -> Progress:
        return stretch(self.progress, start, end)

    def positive(self, label: str | None) -> int:
        return class_index(self.train, label)

    # How much work it is.

    def afford(self, fits: Iterable[tuple[Model, int]], what: str, questions: float = 0) -> None:
        """Refuse, in the app, to fit each of some models so many times and to ask so much."""
        bagged, work = self.recipe["conditioner"] == "bagging", questions / 4
        for model, count in fits:
            work += 0 if model.fitted else count * work_of(*_layers(model), self.train, bagged)
        if self.recipe.app and work > APP_WORK:
            raise InputError(
                f"With {what}, that is about {times(work, APP_WORK)} times the work that the app "
                "allows at once. Choose fewer of those, or fewer rows, features or members; or run "
                "it on the command line with forest-explorer evaluate."
            )

    def asks(self, model: Model) -> float:
        """Return about how many questions a model puts to one row, and what else that costs."""
        sharpener, members = _layers(model)
        classes = len(self.train.classes) if self.train.classes is not None else 0
        passes = sharpener.passes(1.5 * log2(len(self.train) + 1), classes)
        return members * (passes * sharpener.pivot.effort(self.train)[1] + 2) + 2

    # Words.

    @property
    def error_name(self) -> str:
        return error_name(self.train)

    def spell(self, *errors: float) -> list[str]:
        return told_apart(errors, self.classes)

    def working(self, error: float, rows: int) -> str:
        """Return "4/45 = 8.9%" or, for numbers, the sum of squares over the rows."""
        if self.classes:
            return str(share_sum(round(error * rows), rows))
        return str(share_sum(error * rows, rows, number, 3))

    def mean_of(self, errors: Sequence[float] | Floats) -> str:
        """Return "(8.9% + 4.4% + 6.7%) / 3 = 6.7%"; of many, just their sum over their count."""
        terms, count = [*errors] if len(errors) <= MOST_TERMS else [sum(errors)], len(errors)
        if not self.classes:
            template = f"({' + '.join(['{}'] * len(terms))}) / {count}"
            return str(worked(template, lambda *each: sum(each) / count, *terms))
        texts = operands(
            lambda *each: sum(each) / count / 100, *(100 * e for e in terms), spell=percent
        )
        return f"({'% + '.join(texts)}%) / {count} = {percent(float(np.mean(errors)))}"

    def program(self, *lines: str) -> str:
        """Return the opening lines, with the model left unfitted, and then these."""
        opening = self.opening.partition("\nmodel.fit(")[0].splitlines()
        return "\n".join([*opening, *filter(None, lines), ""])

    @property
    def fitting(self) -> str:
        return "" if self.model.fitted else "model.fit(train)"

    def judged_on(self, train: Dataset, test: Dataset) -> tuple[Dataset, str]:
        """Return the test rows and their name or, with none, the training rows."""
        return (test, "test") if len(test) else (train, "training")

    @property
    def flattery(self) -> str:
        if self.model.fitted:
            return " The model may have learnt from these rows, which would flatter it."
        words = " No rows are held out, so these are the training rows, which flatter the model."
        return "" if len(self.test) else words


class Judgement:
    """One question about a case. Its `options` are link keys, and flags."""

    sentences: list[str]  # one a step
    start = -1  # the step to open on
    notes: Sequence[str] = ()

    def __init__(self, case: Case, values: Mapping[str, Any]) -> None:
        self.case = case

    @classmethod
    def options(cls, case: Case | None = None) -> dict[str, Option]:
        """Return what can be chosen; given a case, with the choices that suit it."""
        return {}

    @property
    def code(self) -> str | dict[int, str]:
        """Python that gives the same numbers; by step, if it changes."""
        raise NotImplementedError

    def report(self) -> list[str]:
        """Return the lines to print on a terminal."""
        return self.sentences


def positive_option(case: Case | None) -> dict[str, Option]:
    return {"positive": POSITIVE} if case is None or case.classes else {}


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return a table as lines of text."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in rows]


def counted(rows: Dataset, kind: str) -> str:
    return amount(len(rows), f"{kind} row")


def _layers(model: Model) -> tuple[Any, int]:
    conditioner, sharpener = model.layers
    return sharpener, conditioner.members if conditioner else 1
