"""Bagging, with a louder vote for members that do well on the rows they never saw."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.conditioners.bagging import Bagging
from explorer.engine.sharpeners.grove import for_each

# Next to any real vote this is nothing; if all members are useless, it makes them equals.
WHISPER = 1e-30


@dataclass(repr=False, eq=False, kw_only=True)
class Assessed(Bagging):
    """A vote weighs its out-of-bag accuracy less 1/K or, for numbers, its out-of-bag R²."""

    def weigh_votes(self) -> Floats:
        data, votes = self.data, []
        ask = self.sharpener_.asking(data.matrix)
        each = (for_each(g.outputs, ask, range(g.members), len(data)) for g in self.groves_)
        for outputs, unseen in zip(
            (o for team in each for o in team), self.out_of_bag(), strict=True
        ):
            if not unseen.any():
                votes.append(0.0)
                continue
            losses = self.losses(outputs[unseen], data.outcome[unseen])
            error = np.average(losses, weights=self.sample_weight_[unseen])
            if data.classes is None:
                votes.append(1 - error / (np.var(data.outcome[unseen]) or np.inf))
            else:
                votes.append(1 - error - 1 / len(data.classes))
        return np.where(np.array(votes) > 1e-12, votes, WHISPER)
