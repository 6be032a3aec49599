"""Which mistakes? Step k sets the threshold at k%, and counts who is taken for what."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints, first_largest
from explorer.engine.confusion import Confusion
from explorer.engine.evaluation.roc import Roc
from explorer.engine.options import Option
from explorer.engine.wording import amount, number, percent, quoted
from explorer.story.arithmetic import share_sum, worked
from explorer.story.errors import no_better
from explorer.story.evaluate.case import Case, Judgement, counted, positive_option

THRESHOLD = Option(
    50,
    "Threshold",
    "The probability, in percent, above which a row is called positive.",
    int,
    0,
    100,
)
THRESHOLDS = range(101)


def cleared(scores: Floats) -> Ints:
    """Return the first threshold, in percent, that each score is not above."""
    return np.ceil(100 * scores - 1e-9).astype(int)


class Mistakes(Judgement):
    def __init__(self, case: Case, values: Mapping[str, Any]) -> None:
        self.case = case
        self.wanted = case.positive(values.get("positive"))
        self.model = case.fitted(case.train, case.stretch(0, 0.8))
        self.rows, self.kind = case.judged_on(case.train, case.test)
        outputs = self.model.outputs(self.rows.matrix)
        self.scores = outputs[:, self.wanted]
        if case.train.classes is None:
            self.sentences = [self._for_numbers()]
            return
        self.classes = case.train.classes.tolist()
        self.label, self.start = quoted(self.classes[self.wanted]), values.get("threshold", 50)
        self.positive = self.rows.outcome == self.wanted
        self.whole = Confusion.count(self.rows.outcome, first_largest(outputs), self.classes, None)
        both = self.positive.any() and not self.positive.all()
        self.roc = Roc.of(self.positive, self.scores.round(12)) if both else None
        said = cleared(self.scores)
        self.counts = [
            Confusion.count(1 * self.positive, 1 * (said > k), [False, True], True)
            for k in THRESHOLDS
        ]
        self.sentences = list(map(self._step, THRESHOLDS))

    @classmethod
    def options(cls, case: Case | None = None) -> dict[str, Option]:
        as_flag = case is None or (case.classes and not case.recipe.app)  # the app has its steps
        return positive_option(case) | ({"threshold": THRESHOLD} if as_flag else {})

    @property
    def other(self) -> str:
        """What to call the negative rows."""
        two = len(self.classes) == 2
        return quoted(self.classes[1 - self.wanted]) if two else f"not {self.label}"

    @property
    def no_curve(self) -> str:
        which = "every one" if self.positive.any() else "none"
        return (
            f"A curve compares two classes, and of the {counted(self.rows, self.kind)} {which} is "
            f"{self.label}."
        )

    @property
    def aside(self) -> str:
        certain = np.isin(self.scores, (0, 1)).all()
        words = "This model gives only 0% or 100%, so the threshold changes nothing."
        error = 1 - self.whole.accuracy
        poor = no_better(error, self.rows.outcome, self.case.train)
        poor = poor and f" Naming the likeliest class, its error is {percent(error)}.{poor}"
        return (words * bool(certain) + poor + self.case.flattery).strip()

    def rates(self, k: int) -> dict[str, str]:
        """Return each rate with its working, or the reason that there is none."""
        c = self.counts[k]

        def share(part: int, whole: int, lack: str) -> str:
            return str(share_sum(part, whole)) if whole else f"none: {lack}"

        return {
            "Recall": share(c.tp, c.tp + c.fn, f"no row is {self.label}"),
            "Precision": share(c.tp, c.tp + c.fp, "there is no alarm"),
            "False alarm rate": share(c.fp, c.fp + c.tn, f"every row is {self.label}"),
            "Accuracy": share(c.tp + c.tn, len(self.rows), ""),
        }

    def _step(self, k: int) -> str:
        c, rates = self.counts[k], self.rates(k)
        lead = f"Call a row {self.label} if its probability is above {k}%."
        if not c.tp + c.fp:
            return f"{lead} None is: no false alarm, and {c.fn:,} missed."
        recall = f"Recall is {rates['Recall']}, and precision" if c.tp + c.fn else "Precision"
        return (
            f"{lead} Of the {counted(self.rows, self.kind)}, that finds {c.tp:,} and misses "
            f"{c.fn:,}, with {amount(c.fp, 'false alarm')}. {recall} is {rates['Precision']}."
        )

    def _for_numbers(self) -> str:
        error, score = self.model.error(self.rows), self.model.score(self.rows)
        spread = float(self.rows.outcome.var())
        text = (
            "A number is never just right or wrong, so there is no threshold to move. On the "
            f"{counted(self.rows, self.kind)}, the mean squared error is {number(error)}"
        )
        if spread > 0 and np.ptp(self.rows.outcome):
            r2 = worked("1 − {}/{}", lambda a, b: 1 - a / b, error, spread, result=score)
            text += f". Their variance is {number(spread)}, so R² = {r2}"
        return f"{text}.{self.case.flattery}"

    @property
    def code(self) -> dict[int, str]:
        rows = {"training": "train"}.get(self.kind, "test")
        if not self.case.classes:
            scores = f"print(model.error({rows}), model.score({rows}))"
            return {0: self.case.program(self.case.fitting, scores)}
        label = self.classes[self.wanted]
        lines = [
            self.case.fitting,
            f"truly = {rows}.y == {label!r}",
            f"scores = model.predict_proba({rows})[:, {self.wanted}].round(12)",
        ]
        curve = ["curve = ex.roc(truly, scores)", "print(curve.auc, curve.average_precision)"]
        counts = "counts = ex.confusion(truly, scores > {}, positive=True)"
        ending = ["print(counts, counts.recall, counts.precision, sep='\\n')"]
        ending += curve * bool(self.roc)
        return {k: self.case.program(*lines, counts.format(k / 100), *ending) for k in THRESHOLDS}

    def report(self) -> list[str]:
        if not self.case.classes:
            return self.sentences
        areas = self.no_curve
        if self.roc:
            areas = (
                f"The area under the ROC curve is {number(self.roc.auc)}, and the average "
                f"precision {number(self.roc.average_precision)}."
            )
        lines = [self.sentences[self.start], *[self.aside] * bool(self.aside), areas, ""]
        return [*lines, "Naming the likeliest class:", *repr(self.whole).splitlines()]
