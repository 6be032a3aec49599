"""The model to beat: one that asks nothing, and always names the majority."""

import numpy as np

from explorer.engine.arrays import Ints
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import quoted
from explorer.story.arithmetic import share_sum


def no_better(error: float, outcome: Ints, train: Dataset) -> str:
    """Return a sentence to add, if an error on some rows is no lower than the majority's."""
    if train.classes is None or not np.ptp(train.outcome):
        return ""
    majority = np.bincount(train.outcome).argmax()
    wrong = int(np.count_nonzero(outcome != majority))
    if not error >= wrong / len(outcome) - 1e-12:
        return ""
    return (
        f" That is no better than always naming the majority, {quoted(train.classes[majority])}, "
        f"whose error is {share_sum(wrong, len(outcome))}."
    )
