"""One door for every source of data."""

import difflib
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from explorer.datasets.catalogue import CATALOGUE, NOISE, ROWS, SEED
from explorer.datasets.limits import LIMITS, Limits
from explorer.datasets.reader import read
from explorer.datasets.table import Table
from explorer.engine.errors import InputError
from explorer.engine.table.dataset import Dataset


def load(
    source: Any,
    *,
    target: str | None = None,
    task: str | None = None,
    rows: int = ROWS.default,
    noise: float = NOISE.default,
    seed: int = SEED.default,
    kinds: Mapping[str, str] | None = None,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    header: bool | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    limits: Limits = LIMITS,
) -> Dataset:
    """Return a built-in data set by name, or read a path, a file's bytes or a DataFrame.

    The target is the last column unless it is named. `rows`, `noise` and `seed` apply to
    generated data; `header`, `header_row`, `decimal`, `sheet` and `encoding` settle what a file
    leaves open. `kinds` maps columns to "number" or "category", `keep` puts back columns that
    were left out, and `drop` leaves out more.
    """
    credit = ""
    if isinstance(source, str) and source in CATALOGUE:
        entry = CATALOGUE[source]
        credit = entry.credit
        made = entry.make(
            ROWS.check("rows", rows), NOISE.check("noise", noise), SEED.check("seed", seed)
        )
        data = replace(made, name=entry.name, credit=credit)
        same_target = target in (None, data.target)
        if same_target and not kinds and not drop and task in (None, data.task):
            return data
        table, keep = Table.from_dataset(data), data.names
        task = task or (data.task if same_target and data.target not in (kinds or {}) else None)
    else:
        if isinstance(source, str) and not os.path.exists(os.path.expanduser(source)):
            raise InputError(_not_found(source))
        table = read(
            source,
            limits=limits,
            header=header,
            header_row=header_row,
            decimal=decimal,
            sheet=sheet,
            encoding=encoding,
        )
    data = table.dataset(target=target, task=task, kinds=kinds, keep=keep, drop=drop, limits=limits)
    return replace(data, credit=credit).from_cells(data.written)


def _not_found(name: str) -> str:
    close = difflib.get_close_matches(name.lower()[:100], CATALOGUE, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Built in: {', '.join(CATALOGUE)}."
    return f"There is no file or built-in data set called {name!r:.200}. {hint}"
