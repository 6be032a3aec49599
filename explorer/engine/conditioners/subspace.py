"""Random subspaces (Ho, 1998): every member sees all the rows, but only some of the features."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.wording import listed


@dataclass(repr=False, eq=False)
class Subspace(Conditioner):
    def vary(self, samples: Samples) -> Samples:
        p = samples.columns.shape[1]
        place = samples.dice.fork("subspace").shuffle(samples.columns).argsort()
        return replace(samples, columns=place < np.ceil(p / 2))

    def describe(self, sample: Samples) -> str:
        names = [self.data.names[j] for j in sample.columns[0].nonzero()[0]]
        some = f"{len(names)} of the {len(self.data.names)} features"
        return f"sees only {listed(names) if len(names) <= 3 else some}"
