"""Columns of text into numbers or categories, with notes on what that took."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse, islice
from typing import Any

import numpy as np

from explorer.datasets.column import Column
from explorer.datasets.limits import Limits
from explorer.datasets.reader import labels, numerals
from explorer.datasets.reader.grid import Grid
from explorer.datasets.reader.records import UnsettledError
from explorer.datasets.wording import counted, some
from explorer.engine.arrays import Array
from explorer.engine.errors import InputError
from explorer.engine.table.columns import LARGEST, Feature, as_columns, holds_numbers, is_missing

FEW = 10  # so few different numbers beside a word may well be categories: 2, 4, more
# Among numbers these mean "no value". Among words they may be real answers.
DASHES = frozenset({"-", "--", "---", "–", "—", ".", "..", "na", "nan", "n/a", "null"})
BLANK_WORDS = frozenset({"none", "missing", "unknown", "nil", "nd", "n.d."})
_TYPED = re.compile(r",|\.\d\d0$")
_PADDED, _SERIAL = re.compile(r"\0(0\d{3,})\0"), re.compile(r"\0(\d{16,})\0")
_INFINITE = re.compile(r"[-+−]?(inf|infinity|∞|[\d.]+e\+?\d{3,})", re.I)


def read_grid(grid: Grid, decimal: str | None) -> tuple[list[Column], list[str]]:
    sample = (column.split("\0") for column in grid.batches[0])
    reader = CellReader(grid.lines, "line", grid.separator, decimal, grid.notes, sample)
    names = _distinct_names(grid.names, grid.notes)
    columns = [
        reader.column(name, grid.column(j), named=bool(grid.names[j]))
        for j, name in enumerate(names)
    ]
    if _ends_in_sums(columns):
        columns = [column.take(slice(-1)) for column in columns]
        grid.notes.append(f"Skipped line {grid.lines[-1]}: it holds the sums of the columns.")
    return columns, reader.all_notes()


def _ends_in_sums(columns: list[Column]) -> bool:
    """A spreadsheet's AutoSum leaves a last row of totals with no word beside them."""
    filled = [column for column in columns if not np.isnan(column.values[-1])]
    if not filled or any(column.kind != "number" for column in filled):
        return False
    above = [np.nan_to_num(column.values[:-1]) for column in filled]
    sums, last = [terms.sum() for terms in above], [column.values[-1] for column in filled]
    many = any(np.count_nonzero(terms) >= 5 for terms in above)
    return many and any(last) and np.allclose(last, sums, rtol=1e-4, atol=0)


def read_frame(frame: Any, limits: Limits, decimal: str | None) -> tuple[list[Column], list[str]]:
    """A DataFrame's own types stand. Only its text is read as a file's would be."""
    given, arrays = as_columns(frame)
    if not given or not len(arrays[0]):
        raise InputError("The table has no rows of data.")
    limits.check_shape(len(arrays[0]), len(arrays))
    reader = CellReader(range(len(arrays[0])), "row", None, decimal, [])
    names = _distinct_names([labels.clean(name) for name in given], reader.notes)
    declared = [str(getattr(values, "dtype", "")) == "category" for _, values in frame.items()]
    return list(map(reader.typed_column, names, arrays, declared)), reader.all_notes()


def _distinct_names(given: list[str], notes: list[str]) -> list[str]:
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


def _points_by_custom(separator: str | None, digits: list[str]) -> bool:
    """Commas between cells go with decimal points, and semicolons with either mark."""
    if separator in (",", ";"):
        return separator == ","
    # Beside 950, a 1.250 may well be in the thousands. Beside 2, it hardly is.
    return not any("," in numeral or re.fullmatch(r"-?\d{3}", numeral) for numeral in digits)


@dataclass
class CellReader:
    """Reads one table's columns. They share a way of writing numbers, and the notes."""

    lines: Sequence[int]
    place: str  # what `lines` count: "line" or "row"
    separator: str | None
    decimal: str | None  # the user's word, which overrules what the file shows
    notes: list[str]
    sample: Iterable[list[str]] = ()  # the top of each column
    commas: bool = False
    gaps: Counter[str] = field(default_factory=Counter)

    @cached_property
    def shown(self) -> set[str]:
        """The decimal marks that the table's numbers use for certain."""
        marks = set()
        for cells in self.sample:
            parts = [numerals.undress(cell.strip()) for cell in list(dict.fromkeys(cells))[:50]]
            digits = [part[0] for part in parts if part]
            if 2 * len(digits) > len(parts) and (mark := numerals.decimal_shown(digits)):
                marks.add(mark)
        return marks

    def all_notes(self) -> list[str]:
        notes = self.notes + ["Read commas in numbers as decimal marks."] * self.commas
        if gaps := {mark: count for mark, count in self.gaps.items() if mark}:
            cells = counted(sum(gaps.values()), "cell")
            notes.append(f"Read {some(map(repr, gaps))} as missing, in {cells}.")
        return list(dict.fromkeys(notes))

    def typed_column(self, name: str, values: Array, category: bool) -> Column:
        if not category and holds_numbers(values):
            return Column(Feature(name), Feature(name).encode(values))
        cells = values.tolist()
        if not category and set(map(type, cells)) == {str} and "\0" not in "".join(cells):
            return self.column(name, cells)
        cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]
        kinds = {type(cell) for cell in cells if not is_missing(cell)}
        if kinds == {bool} or (category and kinds <= {str, int, float}):
            return Column.of_labels(name, cells)
        texts = ["" if is_missing(cell) else str(cell).replace("\0", "") for cell in cells]
        return Column.of_labels(name, texts) if category else self.column(name, texts)

    def column(self, name: str, cells: list[str], named: bool = True) -> Column:
        for decimal in numerals.MARKS:
            numbers = numerals.plain(cells, decimal)
            if numbers is None or (np.abs(numbers) > LARGEST).any():
                continue
            # All of these parse, so one numeral that reads only one way speaks for the column.
            mark = numerals.MARKS[decimal]
            marked = (x.strip() for x in cells if mark in x and x not in labels.MISSING)
            telling = list(islice(filterfalse(numerals.reads_two_ways, marked), 1))
            if mark not in "".join(cells) or decimal == self._decimal(
                name, telling or list(map(str.strip, cells)), cells
            ):
                self.gaps.update(cells[i].strip() for i in np.flatnonzero(np.isnan(numbers)))
                return self._unless_codes(Column(Feature(name), numbers, named), cells)
        return self._mixed_column(name, cells, named)

    def _unless_codes(self, column: Column, cells: list[str]) -> Column:
        """As numbers, a postcode would lose its first 0, and a long serial its last digits."""
        known = column.values[~np.isnan(column.values)]
        if not len(known) or (known % 1).any():
            return column
        long = known.max() >= 2**53 and _SERIAL.search("\0".join(["", *cells, ""]))
        if not (found := long or _PADDED.search("\0".join(["", *cells, ""]))):
            return column
        self.notes.append(f"Read {column.name!r} as categories: {found[1]:.30} looks like a code.")
        gaps = np.isnan(column.values).tolist()
        codes = [None if gap else cell.strip() for cell, gap in zip(cells, gaps, strict=True)]
        labelled = Column.of_labels(column.name, codes)
        return Column(labelled.feature, labelled.values, column.named, column.values)

    def _mixed_column(self, name: str, cells: list[str], named: bool) -> Column:
        """Each different cell is read once, however often it comes."""
        counts = Counter(cells)
        text = {cell: label for cell in counts if (label := labels.clean(cell)) != cell}
        cleaned = list(map(text.get, cells, cells)) if text else cells
        counts = Counter(cleaned) if text else counts
        self.gaps.update(
            {mark: counts.pop(mark) for mark in sorted(labels.MISSING & counts.keys())}
        )
        if not counts:
            return Column(Feature(name), np.full(len(cells), np.nan), named)

        numbers = self._numbers(name, counts, cleaned)
        as_numbers = np.array([numbers.get(cell, np.nan) for cell in cleaned]) if numbers else None
        many = len(set(numbers.values())) > FEW
        measured = many or any(number % 1 for number in numbers.values())
        blanks = DASHES | BLANK_WORDS if measured else DASHES
        strays = [x for x in counts if x not in numbers and x.casefold() not in blanks]
        if as_numbers is not None and not strays:
            self.gaps.update({x: count for x, count in counts.items() if x not in numbers})
            return Column(Feature(name), as_numbers, named)

        doubt = ""
        share = sum(counts[x] for x in numbers) / counts.total()
        if numbers and (
            (measured and share > 0.5 and len(strays) <= FEW)
            or (many and share > 0.9)
            or share > 0.98
            or all(map(_INFINITE.fullmatch, strays))
        ):
            doubt = (
                f"{self._where(name, cleaned, strays[0])} is not a number that can be used, though "
                "most of the column is. Correct or empty the cell, or set the column's kind."
            )
        spelt = self._spellings(name, counts)
        column = Column.of_labels(name, list(map(spelt.get, cleaned)))
        return Column(column.feature, column.values, named, as_numbers, doubt)

    def _numbers(self, name: str, counts: Counter[str], cells: list[str]) -> dict[str, float]:
        """Return the value of each cell that is a number, in the column's usual unit."""
        parts = {x: part for x in counts if (part := numerals.undress(x))}
        if not parts:
            return {}
        units = Counter(unit.strip() for _, unit in parts.values())
        unit = units.most_common(1)[0][0]
        # 12 mm and 12% are amounts; 2WD and 4WD are names, unless there are many such.
        glued = unit.isalpha() and not any(u.startswith(" ") for _, u in parts.values())
        if glued and len(parts) <= FEW:
            unit = ""
        digits = {x: d for x, (d, u) in parts.items() if u.strip() == unit}
        mostly = 2 * sum(counts[x] for x in digits) > counts.total()
        decimal = self._decimal(name, list(digits.values()), cells) if mostly else "point"
        if unit and mostly:
            self.notes.append(f"Read {name!r} as numbers, without the unit {unit!r}.")
        values = {x: numerals.value(d, decimal) for x, d in digits.items()}
        return {x: number for x, number in values.items() if abs(number) <= LARGEST}

    def _decimal(self, name: str, digits: list[str], cells: list[str]) -> str:
        """Return a column's decimal mark: the user's, its own, the table's, or the format's."""
        decimal = self.decimal or numerals.decimal_shown(digits)
        if decimal is None:
            unclear = next(filter(numerals.reads_two_ways, digits), None)
            # A workbook's own numbers come with a point, and never end in a 0 after it.
            stored = self.separator is None and not any(map(_TYPED.search, digits))
            if unclear is None or stored:
                return "point"
            # Between commas, a quoted "1,5" is as likely a list, so it settles nothing.
            if len(self.shown) == 1 and self.separator != ",":
                (decimal,) = self.shown
            elif self.shown != {"comma"} and _points_by_custom(self.separator, digits):
                decimal = "point"
            else:
                cell = next((cell for cell in cells if unclear in cell), cells[0])
                whole, part = unclear[:-4], unclear[-3:]
                raise UnsettledError(
                    f"{self._where(name, cells, cell)} may be {whole}{part}, or {whole} and "
                    f"{int(part)} thousandths. Say whether the decimal mark is a point or a comma, "
                    "or write one such number with a fourth decimal or without its thousands mark."
                )
            if numerals.MARKS[decimal] not in unclear:
                self.notes.append(f"In {name!r}, read {unclear} as {unclear[:-4]}{unclear[-3:]}.")
        self.commas |= decimal == "comma" and any("," in numeral for numeral in digits)
        return decimal

    def _spellings(self, name: str, counts: Counter[str]) -> dict[str, str]:
        if labels.all_guarded(list(counts)):
            return {label: label[1:] for label in counts}
        slips = labels.slips(counts)
        if slips:
            mended = some(f"{slip!r} as {label!r}" for slip, label in slips.items())
            self.notes.append(f"In {name!r}, read {mended}.")
        return {label: labels.unguard(slips.get(label, label)) for label in counts}

    def _where(self, name: str, cells: list[str], cell: str) -> str:
        line = self.lines[cells.index(cell)]
        return f"{self.place.capitalize()} {line}, column {name!r}: {cell!r:.40}"
