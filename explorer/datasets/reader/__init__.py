"""A user's file into a `Table`: bytes -> records -> a grid under its header -> typed columns."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from explorer.datasets.limits import LIMITS, Limits
from explorer.datasets.reader.columns import read_frame, read_grid
from explorer.datasets.reader.grid import lay_out
from explorer.datasets.reader.opened import Opened
from explorer.datasets.reader.records import CODE_PAGES, open_bytes, open_text
from explorer.datasets.table import Table
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.frames import named_columns

HEADER = Option(None, "Header", "Whether the first row names the columns.", bool, optional=True)
HEADER_ROW = Option(
    None,
    "Header row",
    "The line of the file, or the row of the sheet, that names the columns, counting from 1.",
    int,
    low=1,
    optional=True,
)
DECIMAL = Option(
    None,
    "Decimal mark",
    "Whether one and a half is 1.5 or 1,5.",
    choices=("point", "comma"),
    optional=True,
)
ENCODING = Option(
    None,
    "Encoding",
    "The code page of a text file that is neither Unicode nor Western European.",
    choices=tuple(CODE_PAGES),
    optional=True,
)
SHEET = Option(None, "Sheet", "Which sheet of a workbook to read.", optional=True)


def read(
    source: Any,
    *,
    name: str | None = None,
    limits: Limits = LIMITS,
    header: bool | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a path, a file's bytes, or a DataFrame. Bytes never touch the disk."""
    if isinstance(source, str | PathLike):
        name = name or Path(source).name
        source = file_bytes(Path(source), limits)
    name = name or "data"
    if isinstance(source, bytes | bytearray):
        given = SHEET.check("sheet", sheet), ENCODING.check("encoding", encoding)
        opened = open_bytes(bytes(source), name, limits, *given)
        return _table(opened, name, limits, header, header_row, decimal)
    if (named := named_columns(source)) is None:
        raise InputError(
            "Data must be a built-in name, a path, a file's bytes or a DataFrame, "
            f"not {type(source).__name__}."
        )
    return Table.of(name, *read_frame(named, limits, DECIMAL.check("decimal", decimal)))


def read_text(
    text: str,
    *,
    name: str = "pasted data",
    limits: Limits = LIMITS,
    header: bool | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a table that was pasted or typed."""
    data = text.encode(errors="replace")
    limits.check_size(len(data), "The text is")
    return _table(open_text(data, "utf-8-sig"), name, limits, header, header_row, decimal)


def _table(
    source: Opened,
    name: str,
    limits: Limits,
    header: bool | None,
    header_row: int | None,
    decimal: str | None,
) -> Table:
    grid = lay_out(
        source, limits, HEADER.check("header", header), HEADER_ROW.check("header_row", header_row)
    )
    table = Table.of(name, *read_grid(grid, DECIMAL.check("decimal", decimal)))
    return replace(table, outset=grid.outset)


def file_bytes(path: Path, limits: Limits) -> bytes:
    try:
        limits.check_size(path.expanduser().stat().st_size)
        with path.expanduser().open("rb") as file:
            return file.read(limits.size + 1)  # a pipe has no size until it is read
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r:.200}: {error.strerror}.") from None
