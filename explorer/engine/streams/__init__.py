"""Trees that learn from a stream, seeing each row once. Start reading at `hoeffding`."""

from explorer.engine.streams.adwin import Adwin
from explorer.engine.streams.bagging import OnlineBagging
from explorer.engine.streams.evaluation import learning_curves
from explorer.engine.streams.hoeffding import hoeffding_bound, rows_needed
from explorer.engine.streams.hoeffding_tree import HoeffdingTree
from explorer.engine.streams.promise import promise

__all__ = [
    "Adwin",
    "HoeffdingTree",
    "OnlineBagging",
    "hoeffding_bound",
    "learning_curves",
    "promise",
    "rows_needed",
]
