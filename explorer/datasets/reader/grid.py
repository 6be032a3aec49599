"""A file's records into a rectangle of cells, without the lines that are not data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, dropwhile, islice

from explorer.datasets.limits import Limits
from explorer.datasets.reader.blocks import plain_columns
from explorer.datasets.reader.header import REMARK, Row, filled, find_top, is_header, is_subheader
from explorer.datasets.reader.labels import unguard
from explorer.datasets.reader.numerals import is_number
from explorer.datasets.reader.opened import Opened, Record
from explorer.datasets.reader.separators import SEPARATORS
from explorer.datasets.reader.text import joined
from explorer.engine.errors import InputError
from explorer.engine.table.reading import bare_name, clean
from explorer.engine.wording import listed

HEAD = 60  # the header is sought among this many records
SPARE = 20  # nameless columns kept beyond the last that those records use
OFFERED = 30  # lines that are offered as the header row
BATCH = 50_000  # cells held as separate strings at once

_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?", re.I)


@dataclass
class Grid:
    """The cells of the data rows, as text."""

    names: list[str]  # empty where the header gives none
    separator: str | None
    notes: list[str]
    lines: list[int] = field(default_factory=list)  # where each row is in the file
    columns: list[str] = field(default_factory=list)  # each `joined`
    outset: dict[int, str] = field(default_factory=dict)  # how the first lines start

    def cells(self, j: int) -> list[str]:
        return self.columns[j].split("\0")

    def remove(self, rows: set[int]) -> None:
        kept = [i not in rows for i in range(len(self.lines))]
        self.lines = list(compress(self.lines, kept))
        self.columns = ["\0".join(compress(text.split("\0"), kept)) for text in self.columns]


def lay_out(
    source: Opened,
    limits: Limits,
    header: bool | None,
    header_row: int | None = None,
    wanted: Sequence[str] = (),
) -> Grid:
    """`wanted` names the columns that a model needs. Then every row is kept, however empty."""
    notes = list(source.notes)
    outset = list(_opening(source.records))
    records = _from_line(header_row, header, chain(outset, source.records), notes)
    opening = list(_opening(records))
    head = [record for record in opening if any(map(clean, record[1]))]
    if not head:
        raise InputError("The file is empty.")
    limits.check_shape(columns=max(_reach(cells) for _, cells in head))
    lines = [line for line, _ in head]
    rows = [[clean(cell) for cell in cells] for _, cells in head]
    if max(map(filled, rows)) < 2 and len(wanted) != 1:
        raise InputError(
            "Only one column was found, and a model needs a feature and a target. "
            "Put a comma, a semicolon or a tab between the columns."
        )

    needed = set(map(bare_name, wanted))
    named = [i for i, row in enumerate(rows) if needed and needed <= set(map(bare_name, row))]
    if header_row or (named and header is not False):
        top, header = 0 if header_row else named[0], True
    else:
        top = find_top(rows, lines)
    if top:
        notes.append(f"Skipped {_lines(lines[:top])}, above the table.")
    if header is None and not (header := is_header(rows[top], rows[top + 1 :])):
        notes.append("Found no header, so the columns are named by their places.")
    first = top + 1 if header else top
    while header and first < len(rows) and is_subheader(rows[first], rows[first + 1 :]):
        notes.append(f"Skipped line {lines[first]}, a second row of headings.")
        first += 1

    names = _names(rows[top] if header else [], rows[first:])
    limits.check_shape(columns=_reach(names))
    grid = Grid([unguard(" ".join(name.split())) for name in names], source.separator, notes)
    shown = ((line, ", ".join(filter(None, map(clean, cells[:9])))) for line, cells in outset)
    grid.outset = dict(islice(((line, text[:200]) for line, text in shown if text), OFFERED))
    headings = {tuple(row[: _reach(row)]) for row in rows[top:first]}
    start = lines[first - 1] + 1 if header else lines[first]
    rest = chain((record for record in opening if record[0] >= start), records)
    if skipped := _fill(grid, source, rest, headings, limits, every_row=bool(wanted)):
        notes.append(f"Skipped {_lines(skipped)}: headings, remarks or totals, not data.")
    if not grid.lines:
        raise InputError("The file has a header, but no rows of data under it.")
    limits.check_shape(rows=len(grid.lines))
    return grid


def _from_line(
    line: int | None, header: bool | None, records: Iterator[Record], notes: list[str]
) -> Iterator[Record]:
    """Return the records from the line that is said to name the columns."""
    if line is None:
        return records
    if header is False:
        raise InputError("A header row has no effect on a table with no header.")
    records = dropwhile(lambda record: record[0] < line, records)
    number, cells = next(records, (0, []))
    if not any(cells) or number - sum(cell.count("\n") for cell in cells) > line:
        raise InputError(f"Line {line:,} is empty, so it cannot be the header row.")
    notes += [f"Skipped all above line {line:,}, the header row."] * (line > 1)
    return chain([(number, cells)], records)


def _opening(records: Iterator[Record]) -> Iterator[Record]:
    """Yield the first records, until there are enough that are not blank to judge a file by."""
    seen = 0
    for record in records:
        blank = not any(map(clean, record[1]))
        yield (record[0], record[1][:2]) if blank else record
        if (seen := seen + (not blank)) == HEAD:
            return


def _names(header: Row, rows: list[Row]) -> Row:
    """Return one name for each column, or "" if it has none."""
    lengths = Counter(len(row) for row in rows if len(row) > 1) or Counter(map(len, rows))
    usual = max(lengths, key=lengths.__getitem__, default=0)
    # R writes the row numbers 1, 2, 3... without a heading over them.
    numbered = len(rows) > 2 and all(row[0] == str(i) for i, row in enumerate(rows, 1))
    if numbered and _reach(header) == len(header) == usual - 1 < _reach(rows[0]):
        return ["", *header]
    names = header or [""] * usual
    reach = max(map(_reach, [header, *rows]))
    return names[: reach + SPARE]


def _fill(
    grid: Grid,
    source: Opened,
    records: Iterator[Record],
    headings: set[tuple[str, ...]],
    limits: Limits,
    every_row: bool,
) -> list[int]:
    """Add the rows of data to the grid, and return the lines that are something else."""
    width = len(grid.names)
    least = _reach(grid.names) or width
    openers = {"", *(heading[0] for heading in headings)}
    skipped: list[int] = []
    lone: list[int] = []  # rows with nothing after their first cell
    blanks: list[int] = []
    batches: list[list[str]] = []  # of rows, a text for each column
    waiting: list[str] = []  # the cells of rows that are not yet in a batch

    def settle() -> None:
        limits.check_shape(rows=len(grid.lines) + len(skipped) - HEAD)
        if waiting:
            batches.append([joined(waiting[j::width]) for j in range(width)])
        waiting.clear()

    def take(above: int, block: str) -> int:
        columns = plain_columns(block, grid.separator or "", width)
        if not columns or blanks or any(_holds(columns, heading) for heading in headings):
            return 0
        count = columns[0].count("\0") + 1
        grid.lines += range(above + 1, above + 1 + count)
        settle()
        batches.append(columns)
        return count

    source.takes = take
    for seen, (line, row) in enumerate(records, 1):
        if seen % (BATCH // width + 1) == 0:
            settle()
        if len(row) != width or width < 2 or not row[1] or row[0].strip() in openers:
            row = [cell.strip() for cell in row]
            if not any(row):
                if every_row and (len(row) > 1 or width == 1):
                    blanks.append(line)  # it is a row only if more rows follow
                continue
            if tuple(row[: _reach(row)]) in headings or (width > 1 and _is_remark(row, width)):
                skipped.append(line)
                continue
            _check_length(line, row, least, width)
            if width > 2 and _reach(row) == 1 and not every_row:
                lone.append(len(grid.lines))
            row = row[:width] + [""] * (width - len(row))
        if blanks:
            waiting += [""] * width * len(blanks)
            grid.lines += blanks
            blanks = []
        waiting += row
        grid.lines.append(line)
    settle()
    grid.columns = list(map("\0".join, zip(*batches, strict=True)))
    batches.clear()  # `source` outlives this call, and holds them through `take`
    if asides := _asides(grid, lone):
        skipped += [grid.lines[i] for i in asides]
        grid.remove(asides)
    return sorted(skipped)


def _holds(columns: list[str], heading: tuple[str, ...]) -> bool:
    """Whether one of these rows may be a heading."""
    return all(name in column for name, column in zip(heading, columns, strict=False))


def _is_remark(row: Row, width: int) -> bool:
    """A line of prose. A number alone, or a row with the wrong separator, is damaged data."""
    if len(row) > 1:
        return len(row) != width and bool(REMARK.match(row[0]))
    damaged = is_number(row[0]) or any(row[0].count(mark) == width - 1 for mark in SEPARATORS)
    return bool(REMARK.match(row[0])) or not damaged


def _check_length(line: int, row: list[str], least: int, width: int) -> None:
    if _reach(row) > width:
        raise InputError(
            f"Line {line} has {_reach(row)} cells, but the table has {width} columns: column "
            f"{_reach(row)} holds {row[_reach(row) - 1]!r:.40}. If a cell contains the separator, "
            "put it in quotation marks."
        )
    if len(row) < least:
        raise InputError(
            f"Line {line} stops at column {len(row)} ({row[-1]!r:.40}), but the table has {least} "
            "columns. Write every cell, even an empty one, with its separator."
        )


def _asides(grid: Grid, lone: list[int]) -> set[int]:
    """Return the rows that are section titles, footnotes or closing totals."""
    first = grid.cells(0) if lone else []
    counts = Counter(first)
    asides = {i for i in lone if counts[first[i]] == 1 and not is_number(first[i])}
    last = zip(*(text.rsplit("\0", 10)[::-1][:10] for text in grid.columns), strict=True)
    for i, row in zip(range(len(grid.lines) - 1, 1, -1), last, strict=False):
        if i in asides:
            continue
        j = next((j for j, cell in enumerate(row) if cell), 0)
        if not _SUMMARY.fullmatch(clean(row[j])) or not any(map(is_number, row[j:])):
            break
        if grid.cells(j).count(row[j]) > 1:  # then "average" is a label
            break
        asides.add(i)
    return asides


def _reach(row: list[str]) -> int:
    """The place of the last cell that is not empty, counting from 1."""
    return next((j for j in range(len(row), 0, -1) if row[j - 1]), 0)


def _lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed(lines, most=6)}"
