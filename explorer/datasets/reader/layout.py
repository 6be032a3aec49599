"""Find the table among a file's records: its header, and the rows that are not data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice, pairwise

import numpy as np

from explorer.datasets.limits import Limits
from explorer.datasets.reader.labels import MISSING, clean, unguard
from explorer.datasets.reader.numerals import is_number
from explorer.datasets.reader.records import Record, Source
from explorer.datasets.wording import some
from explorer.engine.arrays import Array, Ints
from explorer.engine.errors import InputError

HEAD = 60  # the header is sought among this many records
BATCH = 20_000  # cells held as Python strings at once

_REMARK = re.compile(r"#|```|(sources?|notes?)\s*:", re.I)
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?", re.I)
_RULE = re.compile(r":?-{3,}:?|={3,}")


@dataclass
class Grid:
    """The cells of the data rows, as text."""

    names: list[str]  # empty where the header gives none
    cells: Array  # rows × columns
    lines: Ints  # where each row is in the file
    separator: str | None
    notes: list[str]


def lay_out(source: Source, limits: Limits, header: bool | None) -> Grid:
    head = list(islice((r for r in source.records if any(map(clean, r[1]))), HEAD))
    if not head:
        raise InputError("The file is empty.")
    limits.check_shape(columns=max(_reach(cells) for _, cells in head))
    rows = [[clean(cell) for cell in cells] for _, cells in head]
    if max(map(_filled, rows)) < 2:
        raise InputError(
            "Only one column was found, and a model needs a feature and a target. "
            "Put a comma, a semicolon or a tab between the columns."
        )
    top, first = _find_header(rows, header)
    names = rows[top] if first > top else []
    width = max(_reach(names), _usual_length(rows[first:] or rows))
    if _lacks_corner(names, rows[first:], width):
        names = ["", *names]
    elif names and len(names) < width:
        width = len(names)  # what lies beyond the header must be empty

    notes = list(source.notes)
    if top:
        notes.append(f"Skipped {_lines([line for line, _ in head[:top]])}, above the table.")
    if not names:
        notes.append("Found no header, so the columns are named by their places.")
    while names and first < len(rows) and _is_subheader(rows[first], rows[first + 1 :]):
        notes.append(f"Skipped line {head[first][0]}, a second row of headings.")
        first += 1

    headings = {tuple(row[: _reach(row)]) for row in rows[top:first]}
    body = chain(head[first:], source.records)
    cells, lines, skipped = _gather(body, width, _reach(names) or width, headings, limits)
    aside = _asides(cells)
    if skipped := sorted(skipped + lines[aside].tolist()):
        notes.append(f"Skipped {_lines(skipped)}: headings, remarks or totals, not data.")
    if aside:
        cells, lines = np.delete(cells, aside, axis=0), np.delete(lines, aside)
    if not len(lines):
        raise InputError("The file has a header, but no rows of data under it.")
    limits.check_shape(rows=len(lines))
    names = [unguard(" ".join(name.split())) for name in _padded(names, width)]
    return Grid(names, cells, lines, source.separator, notes)


def _find_header(rows: list[list[str]], header: bool | None) -> tuple[int, int]:
    """Return where the table starts and where its data start: the same, if it has no header."""
    fullest = np.median([_filled(row) for row in rows if _filled(row) > 1])
    top = 0
    while top + 1 < len(rows) and _is_preamble(rows[top], rows[top + 1 :], fullest):
        top += 1
    if header is None:
        header = _is_header(rows[top], rows[top + 1 :])
    return top, top + header


def _is_preamble(row: list[str], below: list[list[str]], fullest: float) -> bool:
    """A title, a line of export details, or the names of groups of columns."""
    if _filled(row) == 1 and not (len(row) > 1 and is_number("".join(row))):
        return True
    distinct = len(set(row) - {""})
    if distinct >= fullest:
        return False
    if _REMARK.match(row[0]) and distinct <= fullest / 2:
        return True
    # A thin row may be a header with gaps, or data with gaps, unless a better header follows.
    for i, later in enumerate(below[:15]):
        if len(set(later) - {""}) >= fullest - (later[0] == ""):
            return _is_header(later, below[i + 1 :], sure=True) and not _is_data(
                row, below[i + 1 :]
            )
    return False


def _evidence(row: list[str], below: list[list[str]]) -> Counter[str]:
    """Count the cells of a row by how they compare with the cells under them."""
    found: Counter[str] = Counter()
    others = [other for other in below if other != row]
    for j, cell in enumerate(row[:100]):
        column = [other[j] for other in others if j < len(other) and other[j] not in MISSING]
        if cell in MISSING or not column:
            continue
        if 2 * sum(map(is_number, column[-9:])) > len(column[-9:]):
            found["number" if is_number(cell) else "text over numbers"] += 1
        elif cell in column:
            found["known label"] += 1
        else:
            found["new label" if 2 * len(set(column)) <= len(column) else "unknown"] += 1
    return found


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    found = _evidence(row, below)
    return 2 * (found["number"] + found["known label"]) > found.total()


def _is_header(row: list[str], below: list[list[str]], sure: bool = False) -> bool:
    found = _evidence(row, below)
    if found["text over numbers"] and (not found["known label"] or not found["number"]):
        return True
    if not found["number"] and (found.total() or not any(map(is_number, row))):
        if sure:
            return not found["known label"] and 2 * found["new label"] > found.total()
        return 2 * found["known label"] < max(found.total(), 1)
    # Numbers can be names: 0, 1, 2 from pandas, or years, or wavelengths. Then they climb evenly.
    numbers = [float(cell) for cell in row if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {round(b - a, 6) for a, b in pairwise(numbers)}
    if found["known label"] or len(steps) != 1 or min(steps) <= 0 or len(below) < 5:
        return False
    counts_up = len(numbers) > 2 and numbers[0] == 0 and steps == {1}
    years = 1900 <= numbers[0] < numbers[-1] <= 2100
    return bool(found["new label"]) or counts_up or years


def _is_subheader(row: list[str], below: list[list[str]]) -> bool:
    """A row of units, a survey tool's row of "Response", or a ruled line."""
    cells = [cell for cell in row if cell]
    if all(map(_RULE.fullmatch, cells)):
        return True
    found = _evidence(row, below)
    if found["number"] or found["known label"]:
        return False
    words = found["text over numbers"]
    one_word = len(set(cells)) == 1 and found["new label"] > 2
    return words > 1 or words == found.total() == 1 or one_word


def _lacks_corner(names: list[str], rows: list[list[str]], width: int) -> bool:
    """R writes the row numbers 1, 2, 3... without a heading over them."""
    numbered = all(row[0] == str(i) for i, row in enumerate(rows, 1))
    return numbered and len(rows) > 2 and _reach(names) == width - 1 == len(names) < _reach(rows[0])


def _gather(
    body: "chain[Record]", width: int, least: int, headings: set[tuple[str, ...]], limits: Limits
) -> tuple[Array, Ints, list[int]]:
    """Return the cells, their lines, and the lines that were skipped."""
    openers = {heading[0] for heading in headings}
    blocks: list[Array] = [np.empty((0, width), np.dtypes.StringDType())]
    lines: list[int] = []
    skipped: list[int] = []
    while batch := list(islice(body, BATCH // width + 1)):
        rows = []
        for line, cells in batch:
            opener = cells[0].strip()
            if len(cells) != width or not opener or opener in openers:
                row = [cell.strip() for cell in cells]
                if not any(row):
                    continue
                remark = len(row) == 1 or (len(row) != width and _REMARK.match(opener))
                if remark or tuple(row[: _reach(row)]) in headings:
                    skipped.append(line)
                    continue
                _check_length(line, row, least, width)
                cells = _padded(row, width)
            rows += cells
            lines.append(line)
        limits.check_shape(rows=len(lines) + len(skipped) - HEAD)
        blocks.append(np.array(rows, blocks[0].dtype).reshape(-1, width))
    return np.concatenate(blocks), np.array(lines, dtype=np.int64), skipped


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


def _asides(cells: Array) -> list[int]:
    """Return the rows that are section titles, footnotes or closing totals."""
    rows = []
    if cells.shape[1] > 2:
        alone = np.flatnonzero(cells[:, 1] == "")
        alone = alone[(cells[alone, 2:] == "").all(axis=1)]
        counts = Counter(cells[:, 0].tolist() if len(alone) else [])
        rows = [
            i for i in alone.tolist() if counts[cells[i, 0]] == 1 and not is_number(cells[i, 0])
        ]
    for i in range(len(cells) - 1, 1, -1):
        if i in rows:
            continue
        j = int(np.argmax(cells[i] != ""))
        # In the last column, or seen before, "average" is a label.
        if j == cells.shape[1] - 1 or not _SUMMARY.fullmatch(clean(cells[i, j])):
            break
        if (cells[:i, j] == cells[i, j]).any() or not any(map(is_number, cells[i].tolist())):
            break
        rows.append(i)
    return rows


def _usual_length(rows: list[list[str]]) -> int:
    """The commonest number of cells, not counting a last stretch that is always empty."""
    lengths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    return lengths[0][0] if lengths else 0


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _reach(row: list[str]) -> int:
    """The place of the last cell that is not empty, counting from 1."""
    return next((j for j in range(len(row), 0, -1) if row[j - 1]), 0)


def _padded(row: list[str], width: int) -> list[str]:
    return row[:width] + [""] * (width - len(row))


def _lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {some(map(str, lines))}"
