"""A file's grid or a data frame into named columns, with notes on what that took."""

from dataclasses import replace
from types import NoneType
from typing import Any

import numpy as np

from explorer.datasets.column import Column
from explorer.datasets.limits import Limits
from explorer.datasets.reader.decimals import Decimals
from explorer.datasets.reader.grid import BATCH, Grid
from explorer.datasets.reader.kinds import CellReader
from explorer.datasets.reader.text import Text, joined
from explorer.engine.arrays import Array
from explorer.engine.errors import InputError
from explorer.engine.table.cells import Cells, holds_numbers
from explorer.engine.table.columns import Feature, is_time
from explorer.engine.table.distinct import Distinct
from explorer.engine.table.frames import declared
from explorer.engine.table.reading import clean, is_missing


def read_grid(grid: Grid, decimal: str | None) -> tuple[list[Column], list[str]]:
    top = BATCH // len(grid.names) + 1
    sample = (text.split("\0", top)[:top] for text in grid.columns)
    reader = CellReader(Decimals(decimal, grid.separator, sample, grid.notes), grid.notes)
    columns = []
    for j, name in enumerate(distinct_names(grid.names, grid.notes)):
        column = reader.column(Text(name, grid.columns[j], grid.lines))
        columns.append(replace(column, named=bool(grid.names[j]), written=grid.columns[j].encode()))
    if _ends_in_sums(columns):
        columns = [column.first(len(grid.lines) - 1) for column in columns]
        grid.notes.append(f"Skipped line {grid.lines[-1]}: it holds the sums of the columns.")
    return reader.finished(columns)


def _ends_in_sums(columns: list[Column]) -> bool:
    """A spreadsheet's AutoSum leaves a last row of totals with no word beside them."""
    filled = [column for column in columns if not np.isnan(column.values[-1])]
    if not filled or any(column.kind != "number" for column in filled):
        return False
    above = [np.nan_to_num(column.values[:-1]) for column in filled]
    sums, last = [terms.sum() for terms in above], [column.values[-1] for column in filled]
    many = any(np.count_nonzero(terms) >= 5 for terms in above)
    return many and any(last) and np.allclose(last, sums, rtol=1e-4, atol=0)


def read_frame(
    named: list[tuple[str, Any]], limits: Limits, decimal: str | None
) -> tuple[list[Column], list[str]]:
    """A DataFrame's own types stand. Only its text is read as a file's would be."""
    cells = Cells.of_columns([column for _, column in named])
    if not cells.block.size:
        raise InputError("The table has no rows of data.")
    limits.check_shape(*cells.block.shape)
    notes: list[str] = []
    reader = CellReader(Decimals(decimal, None, (), notes), notes)
    columns = []
    for j, name in enumerate(distinct_names([clean(name) for name, _ in named], notes)):
        column = _typed(reader, name, values := cells[j], declared(cells.given(j)))
        columns.append(replace(column, written=values.copy()))
    return reader.finished(columns)


def _typed(reader: CellReader, name: str, values: Array, order: tuple[Any, ...] | None) -> Column:
    """Read a frame's column. `order` is None unless it is declared to hold categories."""
    if order is None and holds_numbers(values):
        return Column(Feature(name), Feature(name).encode(values))
    cells = values.tolist()
    kinds = set(map(type, cells)) - {NoneType}
    if order or not kinds <= {str, bool}:
        cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]
        cells = [None if is_missing(cell) else cell for cell in cells]
        kinds = set(map(type, order or cells)) - {NoneType}
    plain = kinds == {bool} or (order is not None and kinds <= {str, int, float})
    if order or any(map(is_time, kinds)):
        feature = Feature.of(name, values, order or ())
        if feature.ordered:  # a table can be saved, so its labels are text or numbers
            labels = tuple(x if plain else str(x) for x in feature.codes)
            return Column(replace(feature, categories=labels), feature.encode(values))
    if plain:
        return Column.of_labels(Feature(name), Distinct.of(cells))
    if kinds != {str}:
        cells = [None if cell is None else str(cell) for cell in cells]
    text = Text(name, joined([cell or "" for cell in cells]), range(len(cells)), "Row")
    if order is None:
        return reader.column(text)
    return Column.of_labels(Feature(name), text.distinct())


def distinct_names(given: list[str], notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    taken = set(given)
    for j, name in enumerate(given, 1):
        if not name or name in names:
            new = f"{name} (column {j})" if name else f"column {j}"
            while new in taken:
                new += "'"
            if name:
                notes.append(f"Named a second {name!r} {new!r}.")
            name = new
        names[name] = None
    return list(names)
