"""What a model says at each frame, and how wrong that is."""

from collections.abc import Iterator

import numpy as np

from explorer.engine.arrays import Array, Floats, as_verdicts
from explorer.engine.cached import cached_property
from explorer.engine.predictor import losses
from explorer.engine.wording import listed
from explorer.story.errors import error_name, no_better, rounding, spell_errors
from explorer.story.runs.frames import Frames

OUT = "out of bag"


class Judged(Frames):
    def stages(self, matrix: Floats) -> Iterator[Floats]:
        """Yield the model's outputs at each frame."""
        return (self.model.at(step, self.order).outputs(matrix) for step in self.marks)

    def predictions(self, matrix: Floats) -> Iterator[Array]:
        return (as_verdicts(each, self.data.classes is not None) for each in self.stages(matrix))

    @cached_property
    def weights(self) -> Array:
        """The weight with which it learnt from each row: none, if the row was kept back."""
        weights = self.model.weights_.copy()
        weights[self.model.validation_rows] = 0
        return weights

    def judged(self) -> dict[str, tuple[Floats, Array]]:
        """Return the rows, and their targets, on which its error is followed."""
        data, seen = self.data, self.weights > 0
        sets = {"training": (data.matrix[seen], data.outcome[seen])}
        if self.test:
            sets["test"] = data.encode(self.test), data.outcomes(self.test)
        if len(aside := self.model.validation_rows):
            sets["validation"] = data.matrix[aside], data.outcome[aside]
        return sets

    @cached_property
    def errors(self) -> dict[str, list[float]]:
        """The share of wrong classes, or the mean squared error, at each frame."""
        sets = self.judged()
        matrix, outcome = map(np.concatenate, zip(*sets.values(), strict=True))
        sizes = np.array([len(targets) for _, targets in sets.values()])
        totals = []
        for _, said in zip(self.each_frame(), self.predictions(matrix), strict=True):
            totals.append(np.add.reduceat(losses(said, outcome), sizes.cumsum() - sizes))
        means = np.array(totals) / sizes
        return dict(zip(sets, (means * (means > rounding(self.data))).T.tolist(), strict=True))

    def closing(self) -> str:
        """Return a sentence about the finished model."""
        last = {name: errors[-1] for name, errors in self.errors.items() if name != OUT}
        texts = spell_errors(last.values(), self.data)
        rows = [f"{text} on {name} rows" for name, text in zip(last, texts, strict=True)]
        if not rows:  # a forest with no test rows
            return "Finished." + no_better(self.errors[OUT][-1], self.data.outcome, self.data)
        poor = no_better([*last.values()][-1], [*self.judged().values()][-1][1], self.data)
        return f"Finished: the {error_name(self.data)} is {listed(rows)}.{poor}"
