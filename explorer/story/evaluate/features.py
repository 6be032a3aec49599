"""Which features? Impurity importance, and then one feature shuffled at each step."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.engine.evaluation.dependence import Dependence, partial_dependence
from explorer.engine.importance import REPEATS, permutation_importance, with_noise
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.wording import amount, number, operands, percent, quoted
from explorer.story.arithmetic import difference
from explorer.story.evaluate.case import Case, Judgement, columns, counted, positive_option
from explorer.story.plane import sample

DECOY = Option(
    False, "Add a column of noise", "Random numbers, which can tell nothing of the target.", bool
)
LISTED = 10  # features that get a step
AVERAGED, GRID = 200, 40  # rows and values of a partial dependence


def points(rise: float, places: int = 1) -> str:
    """Spell a change in an error that is itself a percentage."""
    return f"{'+' * (rise >= 0)}{number(100 * rise, places=places)} points"


class Features(Judgement):
    def __init__(self, case: Case, values: Mapping[str, Any]) -> None:
        self.case, self.seed = case, case.recipe["data-seed"]
        self.wanted = case.positive(values.get("positive"))
        self.train, test, self.decoy = case.train, case.test, None
        if values["decoy"]:
            self.train, test = with_noise(self.train, self.seed), with_noise(test, self.seed ^ 1)
            self.decoy = self.train.names[-1]
        self.rows, self.kind = case.judged_on(self.train, test)
        names = self.train.names
        asked = len(self.rows) * REPEATS.default * len(names) * (case.asks(case.model) + len(names))
        case.afford([(case.model, 1)], f"{amount(len(names), 'feature')} to shuffle", asked)
        self.model = case.fitted(self.train, case.stretch(0, 0.4))
        self.impurity = self.model.importance(kind="impurity")
        self.shuffles = permutation_importance(
            self.model, self.rows, seed=self.seed, progress=case.stretch(0.4, 0.9)
        )
        self.rises = self.shuffles.rises
        self.ranked = sorted(names, key=lambda name: (-self.impurity[name], name == self.decoy))
        self.listed = [
            name for i, name in enumerate(self.ranked) if i < LISTED or name == self.decoy
        ]
        self.top = max(self.listed, key=self.rises.__getitem__)
        self.sentences = [self._opening(), *map(self._step, self.listed), self._closing()]

    @classmethod
    def options(cls, case: Case | None = None) -> dict[str, Option]:
        return {"decoy": DECOY} | (positive_option(case) if case else {})

    @property
    def label(self) -> Any:
        classes = self.train.classes
        return None if classes is None else classes.tolist()[self.wanted]

    def dependence(self, name: str, progress: Progress) -> Dependence | None:
        """Return a feature's partial dependence; None if no row has a value for it."""
        rows = self.train.take(sample(len(self.train), AVERAGED))
        if np.isnan(rows.matrix[:, rows.column(name)]).all():
            return None
        how: dict[str, Any] = {"positive": self.label, "progress": progress}
        return partial_dependence(self.model, rows, name, GRID, **how)

    def rise(self, name: str) -> str:
        rise = self.rises[name]
        return points(rise) if self.case.classes else "+" * bool(rise >= 0) + number(rise)

    def _opening(self) -> str:
        first = self.ranked[0]
        if not self.impurity[first]:
            return "This model asks no question that gains anything, so no feature matters to it."
        return (
            "Impurity importance adds up weight × gain over the questions about each feature, on "
            f"the training rows. {quoted(first)} has {percent(self.impurity[first])} of it all. "
            "Press Step to check each feature by shuffling it."
        )

    def _step(self, name: str) -> str:
        before, rise = self.shuffles.error, self.rises[name]
        change = str(difference(before + rise, before, rise))
        if self.case.classes:
            ends = 100 * (before + rise), 100 * before
            texts = operands(lambda a, b: (a - b) / 100, *ends, spell=percent, result=rise)
            change = f"{texts[0]}% − {texts[1]}% = {percent(rise)}"
        return (
            f"Shuffle {quoted(name)} among the {counted(self.rows, self.kind)}, so that it tells "
            f"nothing. Averaged over {REPEATS.default} shuffles, the {self.case.error_name} "
            f"changes by {change}."
        )

    def _closing(self) -> str:
        change = f"{self.rise(self.top)} in {self.case.error_name}"
        text = f"Shuffling {quoted(self.top)} hurts most: {change}."
        if self.rises[self.top] <= 0:
            text = "No shuffle makes the model any worse."
        if self.decoy is None:
            return text + self.case.flattery
        share = self.impurity[self.decoy]
        if not share:
            return f"{text} This model never asks about the noise. A deeper one may be fooled."
        beaten = sum(other < share for other in self.impurity.values())
        more = f", more than {amount(beaten, 'real feature')}" * bool(beaten)
        return (
            f"{text} The column of noise tells nothing, yet impurity gives it {percent(share)} of "
            f"the credit{more}. Shuffling it gives {self.rise(self.decoy)}.{self.case.flattery}"
        )

    @property
    def code(self) -> str:
        rows = {"training": "train"}.get(self.kind, "test")
        noisy = f"ex.with_noise(train, {self.seed}), ex.with_noise(test, {self.seed ^ 1})"
        positive = f", positive={self.label!r}" * self.case.classes
        return self.case.program(
            *[f"train, test = {noisy}"] * bool(self.decoy),
            self.case.fitting,
            "print(model.importance(kind='impurity'))",
            f"print(ex.permutation_importance(model, {rows}, seed={self.seed}).rises)",
            f"curve = ex.partial_dependence(model, train, {self.top!r}{positive})",
            "print(curve.grid, curve.values)",
        )

    def report(self) -> list[str]:
        rows = [(name, percent(self.impurity[name]), self.rise(name)) for name in self.ranked]
        head = "feature", "impurity", f"{self.kind} {self.case.error_name} if shuffled"
        return [self.sentences[-1], "", *columns([head, *rows])]
