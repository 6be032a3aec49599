"""Bagging, with a louder vote for members that do well on the rows they never saw."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.stored import for_each
from explorer.engine.conditioners.bagging import Bagging
from explorer.engine.measures import variance
from explorer.engine.predictor import output_losses

# Next to any real vote this is nothing; if all members are useless, it makes them equals.
WHISPER = 1e-30


@dataclass(repr=False, eq=False, kw_only=True)
class Assessed(Bagging):
    """A vote weighs its out-of-bag accuracy less 1/K or, for numbers, its out-of-bag R²."""

    def weigh_votes(self) -> Floats:
        data, votes = self.data, []
        ask = self.sharpener_.asking(data.matrix)
        each = chain.from_iterable(
            for_each(team.outputs, ask, team.members, len(data)) for team in self.stored_
        )
        for outputs, unseen in zip(each, self.out_of_bag(), strict=True):
            if not unseen.any():
                votes.append(0.0)
                continue
            truth, weights = data.outcome[unseen], self.sample_weight_[unseen]
            error = np.average(output_losses(outputs[unseen], truth), weights=weights)
            if data.classes is None:
                spread = variance(truth, weights)
                votes.append(1 - error / spread if spread else float(error == 0))
            else:
                votes.append(1 - error - 1 / len(data.classes))
        return np.where(np.array(votes) > 1e-12, votes, WHISPER)
