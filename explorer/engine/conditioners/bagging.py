"""Bootstrap aggregating (Breiman, 1996): every member learns from its own draw of the rows."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.options import setting
from explorer.engine.wording import amount

IN_BAG = 0.632  # 1 − 1/e: the share of the rows that a large bootstrap holds


@dataclass(repr=False, eq=False, kw_only=True)
class Bagging(Conditioner):
    replace: bool = setting(
        True,
        "Draw with replacement",
        "Draw N rows, some of them twice or more; or else 63% of the rows, each once.",
        bool,
    )

    def vary(self, samples: Samples) -> Samples:
        if not self.replace:
            return replace(samples, weights=samples.weights * samples.lottery("bag", IN_BAG))
        members, rows = samples.weights.shape
        pool = samples.weights[0].nonzero()[0]
        drawn = pool.take((samples.dice.fork("bag").uniform(len(pool)) * len(pool)).astype(int))
        drawn += rows * np.arange(members)[:, None]
        times = np.bincount(drawn.ravel(), minlength=members * rows).reshape(members, rows)
        return replace(samples, weights=samples.weights * times)

    def describe(self, sample: Samples) -> str:
        rows, seen = int(np.count_nonzero(self.weights_)), int(np.count_nonzero(sample.weights))
        drawn = f"{amount(rows, 'row')} with replacement" if self.replace else amount(seen, "row")
        return f"draws {drawn}, leaving {rows - seen:,} out of its bag"
