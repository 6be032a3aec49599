"""A column of text into numbers or categories, with notes on what that took."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import compress, filterfalse, islice, repeat

import numpy as np

from explorer.datasets.column import Column
from explorer.datasets.reader import labels, numerals
from explorer.datasets.reader.decimals import Decimals
from explorer.datasets.reader.text import Text
from explorer.engine.table.columns import LARGEST, Feature
from explorer.engine.table.distinct import Distinct
from explorer.engine.table.marks import MARKS, reads_two_ways
from explorer.engine.table.reading import BLANKS, DASHES, MISSING, clean, numeral, singular, undress
from explorer.engine.wording import amount, listed

FEW = 10  # so few different numbers beside a word may well be categories: 2, 4, more
_PADDED, _SERIAL = re.compile(r"\0(0\d{3,})\0"), re.compile(r"\0(\d{16,})\0")
_CELL = re.compile("[^\0]+")
_NOT_WORD = re.compile("\0([^\0A-Za-z][^\0]*)")
_INFINITE = re.compile(r"[-+−]?(inf|infinity|∞|[\d.]+e\+?\d{3,})", re.I)


@dataclass
class CellReader:
    """Reads one table's columns. They share a way of writing numbers, and the notes."""

    decimals: Decimals
    notes: list[str]
    gaps: Counter[str] = field(default_factory=Counter)

    def column(self, text: Text) -> Column:
        column = self._plain_column(text) or self._mixed_column(text)
        mark = self.decimals.given or self.decimals.sure.get(text.name)
        return column.reading(decimal=mark, mended=True)

    def finished(self, columns: list[Column]) -> tuple[list[Column], list[str]]:
        """Return the columns and the notes. Whole numbers take the decimal mark of the rest."""
        notes = list(self.notes)
        if self.decimals.commas:
            columns = [c if c.feature.decimal else c.reading(decimal="comma") for c in columns]
            notes.append("Read commas in numbers as decimal marks.")
        if gaps := {mark: n for mark, n in self.gaps.items() if mark}:
            cells = amount(sum(gaps.values()), "cell")
            notes.append(f"Read {listed(map(repr, gaps), most=6)} as missing, in {cells}.")
        return columns, list(dict.fromkeys(notes))

    def _plain_column(self, text: Text) -> Column | None:
        for decimal, mark in MARKS.items():
            numbers = numerals.plain(text.whole, decimal)
            if numbers is None or (np.abs(numbers) > LARGEST).any():
                continue
            if mark in text.whole:
                # All of these parse, so one numeral that reads only one way speaks for the column.
                cells = (cell[0] for cell in _CELL.finditer(text.whole))
                marked = (x.strip() for x in cells if mark in x and x not in MISSING)
                telling = list(islice(filterfalse(reads_two_ways, marked), 1))
                if decimal != self.decimals.of(text, telling or list(map(str.strip, text.cells()))):
                    continue
            if any(letter in text.whole for letter in "nN?#"):  # as every spelt gap has
                self.gaps.update(map(str.strip, compress(text.cells(), np.isnan(numbers).tolist())))
            return self._unless_codes(Column(Feature(text.name), numbers), text)
        return None

    def _unless_codes(self, column: Column, text: Text) -> Column:
        """As numbers, a postcode would lose its first 0, and a long serial its last digits."""
        if not (column.known and column.whole):
            return column
        long = np.nanmax(column.values) >= 2**53 and _SERIAL.search(f"\0{text.whole}\0")
        if not (found := long or _PADDED.search(f"\0{text.whole}\0")):
            return column
        self.notes.append(f"Read {column.name!r} as categories: {found[1]:.30} looks like a code.")
        cells = zip(text.cells(), np.isnan(column.values).tolist(), strict=True)
        codes = Distinct.of([None if gap else cell.strip() for cell, gap in cells])
        return replace(Column.of_labels(column.feature, codes), numbers=column.values)

    def _mixed_column(self, text: Text) -> Column:
        cells = text.distinct()
        cells = cells.respelt(map(str.strip if text.whole.isascii() else clean, cells.places))
        gaps = {mark: cells.rows(mark) for mark in sorted(MISSING) if mark in cells.places}
        self.gaps.update(gaps)
        filled = len(cells.which) - sum(gaps.values())
        if not filled:
            return Column(Feature(text.name), np.full(len(cells.which), np.nan))

        known = list(filterfalse(gaps.__contains__, cells.places) if gaps else cells.places)
        numbers, unit = self._numbers(text, cells, known, filled)
        feature, as_numbers, doubt = Feature(text.name, unit=unit), None, ""
        if numbers:
            as_numbers = cells.by_row(map(numbers.get, cells.places, repeat(np.nan)))
            many = len(set(numbers.values())) > FEW
            measured = many or any(number % 1 for number in numbers.values())
            words = [x for x in known if x not in numbers]
            strays = [x for x in words if x.casefold() not in (BLANKS if measured else DASHES)]
            if not strays:
                self.gaps.update({x: cells.rows(x) for x in words})
                column = Column(feature, as_numbers)
                self.notes += column.unit_notes
                return column
            share = sum(map(cells.rows, numbers)) / filled
            if (
                (measured and share > 0.5 and len(strays) <= FEW)
                or (many and share > 0.9)
                or share > 0.98
                or all(map(_INFINITE.fullmatch, strays))
            ):
                doubt = (
                    f"{text.where(strays[0])} is not a number that can be used, though most of "
                    "the column is. Correct or empty the cell, or set the column's kind."
                )
        if spelt := self._spellings(text, cells, known) | dict.fromkeys(gaps):
            cells = cells.respelt(map(spelt.get, cells.places, cells.places))
        return replace(Column.of_labels(feature, cells), numbers=as_numbers, doubt=doubt)

    def _numbers(
        self, text: Text, cells: Distinct, known: list[str], filled: int
    ) -> tuple[dict[str, float], str]:
        """Return the value of each cell that is a number in the usual unit, and that unit."""
        maybe = _NOT_WORD.findall("\0".join(["", *known]))
        parts = {x: part for x in maybe if (part := undress(x))}
        if not parts:
            return {}, ""
        units = Counter(unit.strip() for _, unit in parts.values())
        unit = units.most_common(1)[0][0]
        # 12 mm and 12% are amounts; 2WD and 4WD are names, unless there are many such.
        glued = unit.isalpha() and not any(u.startswith(" ") for _, u in parts.values())
        if glued and len(parts) <= FEW:
            unit = ""
        digits = {x: d for x, (d, u) in parts.items() if singular(u) == singular(unit)}
        mostly = 2 * sum(map(cells.rows, digits)) > filled
        decimal = self.decimals.of(text, list(digits.values())) if mostly else "point"
        values = {x: numeral(d, decimal) for x, d in digits.items()}
        return {x: number for x, number in values.items() if abs(number) <= LARGEST}, unit

    def _spellings(self, text: Text, cells: Distinct, known: list[str]) -> dict[str, str]:
        """Return what each label stands for, if not for itself."""
        if labels.all_guarded(known):
            return {label: label[1:] for label in known}
        slips = labels.slips(known, cells.rows)
        if slips:
            mended = listed((f"{slip!r} as {label!r}" for slip, label in slips.items()), most=6)
            self.notes.append(f"In {text.name!r}, read {mended}.")
        changed = known if "'" in text.whole else slips
        return {label: labels.unguard(slips.get(label, label)) for label in changed}
