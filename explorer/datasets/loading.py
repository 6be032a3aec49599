"""One door for every source of data."""

from dataclasses import replace
from typing import Any

from explorer.datasets.catalogue import CATALOGUE, NOISE, ROWS, SEED
from explorer.engine.dataset import Dataset
from explorer.engine.errors import InputError


def load(
    source: Any,
    *,
    target: str | None = None,
    task: str | None = None,
    rows: int = ROWS.default,
    noise: float = NOISE.default,
    seed: int = SEED.default,
) -> Dataset:
    """Return a built-in data set."""
    if source not in CATALOGUE:
        raise InputError(f"There is no data set called {source!r}.")
    entry = CATALOGUE[source]
    data = entry.make(
        ROWS.check("rows", rows), NOISE.check("noise", noise), SEED.check("seed", seed)
    )
    return replace(data, name=entry.name, credit=entry.credit).for_task(task)
