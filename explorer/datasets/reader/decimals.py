"""Whether a table's 1.250 is a little over one, or over a thousand."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from explorer.datasets.reader.records import UnsettledError
from explorer.datasets.reader.text import Text
from explorer.engine.cached import cached_property
from explorer.engine.table.marks import MARKS, decimal_shown, reads_two_ways
from explorer.engine.table.reading import clean, undress

_TYPED = re.compile(r",|\.\d\d0$")


@dataclass
class Decimals:
    given: str | None  # the user's word, which overrules what the file shows
    separator: str | None
    sample: Iterable[list[str]]  # the top of each column
    notes: list[str]
    commas: bool = False  # whether any comma was read as a decimal mark
    sure: dict[str, str | None] = field(default_factory=dict)  # each column's, if it is sure

    def of(self, text: Text, digits: list[str]) -> str:
        """Return a column's decimal mark: the user's, its own, the table's, or the format's."""
        decimal = self.sure[text.name] = self.given or decimal_shown(digits)
        if decimal is None:
            unclear = next(filter(reads_two_ways, digits), None)
            # A workbook's own numbers come with a point, and never end in a 0 after it.
            stored = self.separator is None and not any(map(_TYPED.search, digits))
            if unclear is None or stored:
                self.sure[text.name] = unclear and "point"
                return "point"
            # Between commas, a quoted "1,5" is as likely a list, so it settles nothing.
            if len(self.shown) == 1 and self.separator != ",":
                decimal = self.sure[text.name] = min(self.shown)
            elif self.shown != {"comma"} and self._points_by_custom(digits):
                decimal = "point"
                self.sure[text.name] = "point" if self.separator == "," else None
            else:
                raise _unsettled(text, unclear)
            if MARKS[decimal] not in unclear:
                whole = unclear[:-4] + unclear[-3:]
                self.notes.append(f"In {text.name!r}, read {unclear} as {whole}.")
        self.commas |= decimal == "comma" and any("," in x for x in digits)
        return decimal

    @cached_property
    def shown(self) -> set[str]:
        """The decimal marks that the table's numbers use for certain."""
        marks = set()
        for cells in self.sample:
            parts = [undress(cell.strip()) for cell in list(dict.fromkeys(cells))[:50]]
            digits = [part[0] for part in parts if part]
            if 2 * len(digits) > len(parts) and (mark := decimal_shown(digits)):
                marks.add(mark)
        return marks

    def _points_by_custom(self, digits: list[str]) -> bool:
        """Commas between cells go with decimal points, and semicolons with either mark."""
        if self.separator in (",", ";"):
            return self.separator == ","
        # Beside 950, a 1.250 may well be in the thousands. Beside 2, it hardly is.
        return not any("," in x or re.fullmatch(r"-?\d{3}", x) for x in digits)


def _unsettled(text: Text, unclear: str) -> UnsettledError:
    cells = list(map(clean, text.cells()))
    cell = next((cell for cell in cells if unclear in cell), cells[0])
    whole, part = unclear[:-4], unclear[-3:]
    return UnsettledError(
        f"{text.where(cell)} may be {whole}{part}, or {whole} and {int(part)} thousandths. "
        "Say whether the decimal mark is a point or a comma, or write one such number with a "
        "fourth decimal or without its thousands mark."
    )
