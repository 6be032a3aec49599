"""How much a link may ask of the app."""

from math import log2
from typing import Any

from explorer.engine.conditioners.bagging import IN_BAG
from explorer.engine.errors import InputError
from explorer.engine.sharpeners import Sharpener
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart

# A link can come from anywhere, so in the app every number has a ceiling.
APP_CEILINGS = {
    "rows": 200_000,
    "depth": 100,
    "features": 500,
    "members": 1000,
    "rounds": 500,
    "tries": 100,
    "population": 50,
    "generations": 30,
    "min-split": 1000,
    "min-leaf": 500,
    "min-gain": 1e9,
    "gain": 1e9,
    "alpha": 1e9,
    "l2": 1e9,
    "max-leaves": 1000,
    "patience": 500,
}
APP_WORK = 300_000_000  # see `work_of`
APP_NODES = 5_000_000  # a forest of so many keeps about 900 MB
APP_SHOWN = 16_000_000  # and so do the steps of boosting, for so many rows × rounds
SHOWN_ROUNDS = 160  # of more, only some are shown


def work_of(sharpener: Sharpener[Any], members: int, train: Dataset, bagged: bool) -> float:
    """Return roughly how many times fitting handles one row under one response.

    A model that is quick to fit but large to keep counts by its size instead, on the same scale.
    """
    classes = 0 if train.classes is None else len(train.classes)
    passes = sharpener.passes(2 * log2(len(train) + 1), classes)
    # However few its rows, a member costs as much as 100 of them, and a pass as much as 2,000.
    rows = members * (len(train) * max(1, classes / 4) + 100) + 2000
    # Numbers are cut down to single rows. Classes come apart sooner, the fewer they are.
    trees, parted = sharpener.grown(classes)
    most = len(train) * (IN_BAG if bagged else 1) * min(1, parted / 6 or 1)
    depth = sharpener.in_force(classes > 0).get("depth", sharpener.depth or 64)
    nodes = 2 * min(most, 2 ** min(depth, 64)) * trees * members
    work = max(passes * sharpener.effort(train) * rows, nodes / APP_NODES * APP_WORK)
    shown = len(train) * min(trees, SHOWN_ROUNDS) / APP_SHOWN
    return max(work, shown * APP_WORK) if shown > 1 else work


def check_work(work: float) -> None:
    if work > APP_WORK:
        raise InputError(
            f"That is about {times(work, APP_WORK)} times the work that the app allows at once. "
            "Choose fewer rows, features or members, or run it on the command line with "
            "forest-explorer fit."
        )


def times(work: float, limit: float) -> str:
    """Spell how many times a limit something is, with digits enough for the excess to show."""
    return apart([work / limit, 1], 2)[work / limit]
