"""Ways to cut a grown tree back, so that it keeps the pattern and loses the noise."""

from explorer.engine.pruning.cost_complexity import CostComplexity
from explorer.engine.pruning.pessimistic import Pessimistic
from explorer.engine.pruning.pruning import Pruning
from explorer.engine.pruning.random import RandomPruning
from explorer.engine.pruning.reduced_error import ReducedError
from explorer.engine.pruning.twigs import Twigs

PRUNINGS: dict[str, type[Pruning]] = {
    "twigs": Twigs,
    "reduced-error": ReducedError,
    "cost-complexity": CostComplexity,
    "random": RandomPruning,
    "pessimistic": Pessimistic,
}
