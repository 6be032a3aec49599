"""Bootstrap aggregating (Breiman, 1996): every member learns from its own draw of the rows.

The members then vote, or are averaged. A row that a member never drew is *out of its bag*.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.batch.samples import Samples
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.listing import Listing
from explorer.engine.options import setting
from explorer.engine.wording import amount

IN_BAG = 0.632  # 1 − 1/e: the share of the rows that a large bootstrap holds


@dataclass(repr=False, eq=False, kw_only=True)
class Bagging(Conditioner):
    def vary(self, rows: Samples) -> Samples:
        """Draw N rows with replacement. A row counts once for each draw."""
        if not self.replace:
            return rows.times(rows.lottery("bag", IN_BAG))
        N = int(np.count_nonzero(rows.weights[0]))
        drawn = (rows.dice.fork("bag").uniform(N) * N).astype(int)
        return rows.times(rows.times_drawn(drawn))

    replace: bool = setting(
        True,
        "Draw with replacement",
        "Draw N rows, some of them twice or more; or else 63% of the rows, each once.",
        bool,
    )

    def describe(self, sample: Samples) -> str:
        rows, seen = int(np.count_nonzero(self.weights_)), int(np.count_nonzero(sample.weights))
        drawn = f"{amount(rows, 'row')} with replacement" if self.replace else amount(seen, "row")
        return f"draws {drawn}, leaving {rows - seen:,} out of its bag"

    def code(self, sample: Samples) -> Listing:
        if not self.replace:
            return Listing(Bagging.vary, "lottery")
        return Listing(Bagging.vary, "drawn =", {"N": int(np.count_nonzero(self.weights_))})
