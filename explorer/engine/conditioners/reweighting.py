"""The Bayesian bootstrap (Rubin, 1981): every member sees all rows, with weights of its own."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.wording import number


@dataclass(repr=False, eq=False)
class Reweighting(Conditioner):
    def vary(self, rows: Samples) -> Samples:
        """Give each row a random weight, Exponential(1)."""
        uniform = rows.dice.fork("weights").uniform(rows.weights.shape[1])
        return rows.times(-np.log1p(-uniform))

    def describe(self, sample: Samples) -> str:
        weights = sample.weights[sample.weights > 0]
        lightest, heaviest = number(weights.min(), 2), number(weights.max(), 2)
        return f"gives the rows random weights from {lightest} to {heaviest}"
