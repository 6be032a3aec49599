"""A data set as CSV that a spreadsheet will not run, and that the reader reads back."""

import csv
import io

from explorer.datasets.column import Column
from explorer.datasets.reader.decimals import Decimals
from explorer.datasets.reader.kinds import CellReader
from explorer.datasets.reader.labels import FORMULA
from explorer.datasets.reader.text import Text, joined
from explorer.datasets.table import Table
from explorer.engine.table.dataset import Dataset


def to_csv(data: Dataset) -> str:
    """Return the rows, target last. Save it as "utf-8-sig", or Excel will garble accents."""
    *features, target = Table.from_dataset(data).columns
    columns = [_texts(column, False) for column in features] + [_texts(target, True)]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(guarded(column.name) for column in [*features, target])
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def _texts(column: Column, is_target: bool) -> list[str]:
    cells = column.cells().tolist()
    labels = column.feature.categories or ()
    if column.kind == "number" or (is_target and not any(isinstance(x, str) for x in labels)):
        return ["" if cell is None else str(cell) for cell in cells]
    typed = [None if cell is None else str(cell) for cell in cells]
    texts = [guarded(text or "") for text in typed]
    # Labels such as NA or 007 would come back changed, unless the whole column is marked as text.
    decimals = Decimals(None, ",", [texts], [])
    written = Text(column.name, joined(texts), range(len(texts)), "Row")
    back = CellReader(decimals, []).column(written)
    if back.doubt or decimals.shown or back.cells().tolist() != typed:
        return ["" if text is None else f"'{text}" for text in typed]
    return texts


def guarded(text: str) -> str:
    """Return text that a spreadsheet will show, and not run."""
    return f"'{text}" if FORMULA.match(text.lstrip()) else text
