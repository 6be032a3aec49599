"""How much a link may ask of the app."""

from math import log2
from typing import Any

from explorer.engine.errors import InputError
from explorer.engine.sharpeners import Sharpener
from explorer.engine.table.dataset import Dataset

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
}
APP_WORK = 300_000_000  # see `work_of`


def work_of(sharpener: Sharpener[Any], members: int, train: Dataset) -> float:
    """Return roughly how many times fitting handles one row under one response."""
    classes = 0 if train.classes is None else len(train.classes)
    passes = sharpener.passes(2 * log2(len(train) + 1), classes) * sharpener.effort(train)
    return passes * (members * len(train) * max(1, classes / 4) + 2000)


def check_work(work: float) -> None:
    if work > APP_WORK:
        raise InputError(
            f"That is about {work / APP_WORK:.1f} times the work that the app allows at once. "
            "Choose fewer rows, features or members, or run it on the command line with "
            "forest-explorer fit."
        )
