"""Where a table starts, and whether it has a header, judged from a file's first rows."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from explorer.datasets.reader.numerals import is_number
from explorer.engine.table.reading import BLANKS, MISSING, seconds

Row = list[str]

LONGEST_PREAMBLE = 30
REMARK = re.compile(r"#|```|(sources?|notes?)\s*:", re.I)
# A unit is short, or has a sign or a bracket in it, or is one of the few long ones.
_UNIT = re.compile(
    r"(?i).{0,2}|.*[][()%°/$€£¥²³^#].*|[kmµn]?(mol|m|g|l|pa|hz|wh|cal)|mmhg|bpm|pp[mb]|usd|eur|gbp"
    r"|(sec|min|hr|yr|lb|deg|second|minute|hour|day|week|month|year|degree|unit|count|percent"
    r"|(kilo|centi|milli)?(gram|met(er|re)|lit(er|re)))s?|inch(es)?|text|number|class|label"
)
_DATED = re.compile(r"\b(19|20)\d\d$|^(19|20)\d\d-\d\d")
_RULE = re.compile(r":?-{3,}:?|={3,}")


def find_top(rows: list[Row], lines: list[int]) -> int:
    """Return the first row of the table itself, below any title."""
    top = 0
    for i in range(1, min(len(rows), LONGEST_PREAMBLE)):
        if _is_data(rows[i - 1], rows[i:]):
            break
        # However wide the lines above a blank one are, a plain header below it starts the table.
        if lines[i] > lines[i - 1] + 1 and _is_plainly_header(rows[i], rows[i + 1 :]):
            top = i
            break
    usual = median([filled(row) for row in rows if filled(row) > 1] or [0])
    while top + 1 < len(rows) and _is_preamble(rows[top], rows[top + 1 :], usual):
        top += 1
    while top + 2 < len(rows) and _is_title(rows[top], rows[top + 1], rows[top + 2 :]):
        top += 1
    return top


def is_header(row: Row, below: list[Row]) -> bool:
    found = _evidence(row, below)
    if found["word over numbers"] and not (found["known label"] and found["number"]):
        return True
    if not found["number"] and (found or not any(map(is_number, row))):
        # All words. Data repeat further down; names do not.
        return found["known label"] <= 3 * (found["new label"] + found["unsure"])
    # Numbers can be names: 0, 1, 2 from pandas, or years, or wavelengths. Then they climb evenly.
    numbers = [float(cell) for cell in row if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {round(b - a, 6) for a, b in pairwise(numbers)}
    if found["known label"] or len(steps) != 1 or min(steps) <= 0 or len(below) < 5:
        return False
    counts_up = len(numbers) > 2 and numbers[0] == 0 and steps == {1}
    years = 1900 <= numbers[0] < numbers[-1] <= 2100
    return bool(found["new label"]) or counts_up or years


def is_subheader(row: Row, below: list[Row]) -> bool:
    """A row of units, a survey tool's row of "Response", or a ruled line."""
    cells = [cell for cell in row if cell]
    if all(map(_RULE.fullmatch, cells)):
        return True
    row = ["" if cell.casefold() in BLANKS else cell for cell in row]
    found = _evidence(row, below)
    if found["number"] or found["known label"]:
        return False
    if any(set(cells) & set(other) - BLANKS - MISSING for other in below if other != row):
        return False  # headings do not turn up among the data
    words = found["word over numbers"]
    # Ann, absent, absent: a name, and the reason why it has no numbers.
    named = found["unsure"] + found["one name among many"] and len(set(cells)) < len(cells)
    if named and not any(map(_UNIT.fullmatch, filter(None, row[1:]))):
        return False
    one_word = len(set(cells)) == 1 and found["new label"] > 2
    return words > 1 or words == found.total() == 1 or one_word


def filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_preamble(row: Row, below: list[Row], usual: float) -> bool:
    """A title, a line of export details, or the names of groups of columns."""
    if filled(row) == 1 and not (len(row) > 1 and is_number("".join(row))):
        return True
    distinct = len(set(row) - {""})
    if distinct >= usual:
        return False
    if REMARK.match(row[0]) and distinct <= usual / 2:
        return True
    # A thin row may be a header with gaps, or data with gaps, unless a better header follows.
    for i, later in enumerate(below[:LONGEST_PREAMBLE], 1):
        if len(set(later) - {""}) >= usual - (later[0] == ""):
            return _is_plainly_header(later, below[i:]) and not _is_data(row, below[i:])
    return False


def _is_title(row: Row, following: Row, below: list[Row]) -> bool:
    """A title as wide as the table is wordier than the names under it, and those are no units."""
    names = set(following) - {""}
    found = _evidence(following, below)
    if len(names) < max(map(filled, below)) or found["number"] or found["known label"]:
        return False
    # In a short table of words nothing tells names from data, but a date tells a title.
    if not (_is_plainly_header(following, below) or sum(seconds(c) is not None for c in row) == 1):
        return False
    if any(name.casefold() in BLANKS for name in names) or _is_data(row, below):
        return False
    units = sum(bool(_UNIT.fullmatch(name)) for name in names)
    if any(map(_DATED.search, row)):
        return 2 * units < len(names) or all(len(name) == 1 for name in names)
    return not units and len(" ".join(row).split()) > len(" ".join(names).split())


def _is_plainly_header(row: Row, below: list[Row]) -> bool:
    found = _evidence(row, below)
    if found["number"] or found["known label"] or filled(row) < 2:
        return False
    return found["word over numbers"] > 0 or 2 * found["new label"] > found.total()


def _is_data(row: Row, below: list[Row]) -> bool:
    found = _evidence(row, below)
    return 2 * (found["number"] + found["known label"]) > found.total()


def _evidence(row: Row, below: list[Row]) -> Counter[str]:
    """Count the cells of a row by how they compare with the cells under them."""
    found: Counter[str] = Counter()
    # A header may come again further down, but not on the very next line.
    others = below[:1] + [other for other in below[1:] if other != row]
    for j, cell in enumerate(row[:100]):
        column = [other[j] for other in others if j < len(other) and other[j] not in MISSING]
        if cell in MISSING or not column:
            continue
        if 2 * sum(map(is_number, column[-9:])) > len(column[-9:]):
            dash = not cell.strip("-–—.")  # stands for a number, and names nothing
            found["number" if dash or is_number(cell) else "word over numbers"] += 1
        elif cell in column:
            found["known label"] += 1
        elif 2 * len(set(column)) <= len(column):
            found["new label"] += 1
        else:
            found["unsure" if len(column) < 8 else "one name among many"] += 1
    return found
