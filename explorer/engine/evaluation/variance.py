"""Bias and variance: fit a model to sample after sample, and take its error apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.refits import refit
from explorer.engine.evaluation.folds import to_learn
from explorer.engine.model import Model, Progress
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import number


@dataclass(frozen=True, eq=False, repr=False)
class Spread:
    """expected squared error = bias² + variance + noise, as a mean over some test rows."""

    predictions: Floats  # samples × rows: numbers, or the probability of one class
    targets: Floats | None = None  # samples × rows, with fresh noise for each; or just rows
    truth: Floats | None = None  # f at each row, if it is known
    noise: float | None = None  # the variance of a target around f

    @property
    def mean(self) -> Floats:
        return self.predictions.mean(axis=0)

    @property
    def bias2(self) -> float | None:
        """How far the mean prediction is from the truth, squared."""
        return None if self.truth is None else float(np.mean((self.mean - self.truth) ** 2))

    @property
    def variance(self) -> float:
        """How far one sample's model is from the mean prediction, squared."""
        return float(np.mean((self.predictions - self.mean) ** 2))

    @property
    def error(self) -> float | None:
        """The mean squared error, as measured."""
        if self.targets is None:
            return None
        return float(np.mean((self.predictions - self.targets) ** 2))

    def first(self, samples: int) -> "Spread":
        """Return it as it stood after so many samples."""
        targets = self.targets
        if targets is not None and targets.ndim == 2:
            targets = targets[:samples]
        return replace(self, predictions=self.predictions[:samples], targets=targets)

    def __repr__(self) -> str:
        parts = {"bias²": self.bias2, "variance": self.variance, "noise": self.noise}
        known = {name: v for name, v in (parts | {"error": self.error}).items() if v is not None}
        return f"<{', '.join(f'{name} {number(value)}' for name, value in known.items())}>"


def fit_each(model: Model, samples: Sequence[Dataset], progress: Progress) -> list[Any]:
    """Return a model for each of some tables that have the same columns and classes."""
    matrix = np.concatenate([sample.matrix for sample in samples])
    outcome = np.concatenate([sample.outcome for sample in samples])
    table = to_learn(model, replace(samples[0], matrix=matrix, outcome=outcome))
    ends = np.cumsum(list(map(len, samples)))
    rows = np.split(np.arange(len(table)), ends[:-1])
    return list(refit(model, table, rows, len(rows), progress))
