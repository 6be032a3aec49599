"""The Bayesian bootstrap (Rubin, 1981): every member sees all rows, with weights of its own."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.wording import number


@dataclass(repr=False, eq=False)
class Reweighting(Conditioner):
    def vary(self, samples: Samples) -> Samples:
        uniform = samples.dice.fork("weights").uniform(samples.weights.shape[1])
        return replace(samples, weights=samples.weights * -np.log1p(-uniform))  # Exponential(1)

    def describe(self, sample: Samples) -> str:
        weights = sample.weights[sample.weights > 0]
        lightest, heaviest = number(weights.min(), 2), number(weights.max(), 2)
        return f"gives the rows random weights from {lightest} to {heaviest}"
