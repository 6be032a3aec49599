"""How one cell is read: as a number, a time or a category, whatever its spelling or its type.

The file reader, `predict` and the exported function all read cells here. An exported file holds
a copy of this one, so it uses the standard library alone.
"""

import bisect
import datetime
import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NULL", "null"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# Among numbers these mean "no value". Among words they may be real answers.
DASHES = frozenset({"-", "--", "---", "–", "—", ".", "..", "na", "nan", "n/a", "null"})
BLANKS = DASHES | {"none", "missing", "unknown", "nil", "nd", "n.d."}
TRUTHS = {"true": 1.0, "false": 0.0}
ZERO = 1.0000000180025095e-35  # LightGBM reads a number no larger than this as 0

_DRESSED = re.compile(
    r"([-+]?)([$€£¥₹]?) ?([-+]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r"( ?(?:[%°$€£¥₹]|[^\W\d])[^\s\d]{0,9}[23]?)?"
)
_GROUPED = {
    decimal: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other} '])(\d{{2,3}}\2)*\d{{3}})([{mark}]\d*)?([eE].*)?"
    )
    for decimal, mark, other in (("point", ".", ","), ("comma", ",", "."))
}
_DURATION = re.compile(r"(?:(-?\d{1,9}) days?,? \+?)?(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_MOMENT = re.compile(
    r"(?:(\d{1,4}|[A-Za-z]{3,9})([-/. ])(\w{1,9})(?:[-/., ]+(\d{1,4}))?)?"
    r"(?:(?:^|[ T])(\d\d?)(:\d\d[-+:.\dZ]*) ?([AaPp][Mm])?)?"
)
_SPAN = re.compile(r"(\d{4})[- ]?Q([1-4])|(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d")
_YEAR = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: i for i, name in enumerate(_YEAR.split(), 1) for n in (3, 4, 9)}


def is_missing(cell: Any) -> bool:
    return cell is None or type(cell).__name__ == "NAType" or cell != cell  # pandas' NA, and NaN


def clean(text: str) -> str:
    """Drop what nobody can see: outer spaces, NULs, and how an accent happens to be stored."""
    return unicodedata.normalize("NFC", text.replace("\0", "").replace("\ufeff", "")).strip()


def bare_name(name: Any) -> str:
    """Return a column's name without what differs between programs: spaces, case and guards.

    LightGBM writes a space as an underscore.
    """
    return " ".join(clean(str(name)).removeprefix("'").casefold().replace("_", " ").split())


def word(label: str) -> str:
    """Return what MALE, Male and male. have in common."""
    bare = unicodedata.normalize("NFKC", label).removesuffix(".")
    low = bare.lower()
    # In short or mixed codes, case is the meaning: genotypes AA and Aa; MBps and Mbps.
    usual = bare in (low, low.upper(), low.capitalize(), low.title())
    return low if usual and (len(low) > 2 or low == "no") else label


def undress(text: str) -> tuple[str, str] | None:
    """Return the digits and the unit of something that looks like a number."""
    if text[:1].isalpha():
        return None
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    if not (match := _DRESSED.fullmatch(text)):
        return None
    sign, currency, digits, unit = match.groups("")
    return sign + digits, currency + unit


def numeral(digits: str, decimal: str) -> float:
    """Return the number, or NaN if its marks are not where this decimal mark would put them."""
    if not _GROUPED[decimal].fullmatch(digits):
        return math.nan
    bare = digits.replace("," if decimal == "point" else ".", "").replace(",", ".")
    try:
        return float(bare.replace(" ", "").replace("'", ""))
    except ValueError:
        return math.nan


def singular(unit: str) -> str:
    """Return what "year" and "years" have in common. "m" and "ms" are different units."""
    unit = unit.strip()
    return unit.removesuffix("s") if len(unit) > 3 or unit in ("lbs", "hrs", "yrs") else unit


def seconds(text: str, month_first: bool = False) -> float | None:
    """Return a duration, a time of day or a date (counted from 1970) in seconds."""
    if match := _DURATION.fullmatch(text):
        days, hours, minutes, last = map(float, match.groups("0"))
        return ((days * 24 + hours) * 60 + minutes) * 60 + last
    if match := _SPAN.fullmatch(text):  # a quarter, or a week from day to day: take its start
        text = match[3] or f"{match[1]}-{3 * int(match[2]) - 2:02}"
    text = re.sub(r"(?<=:\d\d) (?:UTC|GMT|([-+]\d\d:?\d\d))$", lambda zone: zone[1] or "Z", text)
    if not (text and (match := _MOMENT.fullmatch(text))):
        return None
    a, mark, b, c, hour, rest, half = match.groups("")
    try:
        year, month, day = _date(a, b, c, mark, month_first) if a else (1970, 1, 1)
        hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour or 0)
        moment = datetime.datetime.fromisoformat(f"{year:04}-{month:02}-{day:02} {hours:02}{rest}")
    except (ValueError, KeyError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()


def _date(a: str, b: str, c: str, mark: str, month_first: bool) -> tuple[int, int, int]:
    """Return the year, month and day that a date's two or three parts spell."""
    if len(a) == 4 and a.isdigit() and (c or (mark == "-" and len(b) == 2)):
        year, month, day = a, b, c or "1"
    elif a.isalpha():
        year, month, day = (c, a, b) if c else (b, a, "1")
    else:
        year, month, day = (c, a, b) if month_first and mark != "." and b.isdigit() else (c, b, a)
    short = len(c) == 2 and (mark != "." or len(a + b) == 4)  # 1.2.10 is more likely a version
    if len(year) != 4 and not short:
        raise ValueError(year)
    century = 0 if len(year) == 4 else 1900 if int(year) > 68 else 2000
    return century + int(year), int(month) if month.isdigit() else _MONTHS[month.lower()], int(day)


@dataclass(frozen=True)
class Reading:
    """What training showed of one column. Code i stands for `categories[i]`."""

    name: str
    categories: tuple[Any, ...] | None = None  # None if it holds numbers
    ordered: bool = False  # whether the categories run from least to greatest
    absent: float | None = None  # a number, such as −999, that is written for "missing"
    open_ended: bool = False  # whether the last category stands for every new one
    exact: bool = False  # whether text must be a category to the letter, as other libraries want
    # The rest is spelling: two columns that differ only in it have the same codes.
    unit: str = field(default="", compare=False)  # dropped from its numbers
    decimal: str | None = field(default=None, compare=False)  # "point" or "comma", if it showed
    wordy: bool = field(default=False, compare=False)  # whether words among numbers are missing
    month_first: bool | None = field(default=False, compare=False)  # as in 12/31; None if unsure

    @property
    def numeric(self) -> bool:
        """Whether a threshold can cut it: it holds numbers, or categories in an order."""
        return self.categories is None or self.ordered

    def read(self, cell: Any) -> float:
        """Return a cell's number or code; NaN if it is missing, or is a new category."""
        if is_missing(cell):
            return math.nan
        if self.categories is not None:
            return self._code(cell)
        text = isinstance(cell, str)
        number = self.number(clean(cell)) if text else float(cell)
        if text and not self.wordy:  # True is 1 among numbers, so its text is too
            number = TRUTHS.get(word(clean(cell)), number)
        if self.absent is not None and abs(number - self.absent) <= ZERO:
            return math.nan
        if text and math.isnan(number) and not (self.wordy or self.blank(cell)):
            unit = f" of {self.unit!r}" * bool(self.unit)
            raise ValueError(f"{cell!r:.40} is not a number{unit}")
        return number

    def blank(self, cell: Any) -> bool:
        """Whether a cell is a way of writing "no value"."""
        text = clean(str(cell))
        return is_missing(cell) or text in MISSING or text.casefold() in BLANKS

    def number(self, text: str) -> float:
        """Return the number that some text spells, bare or in this column's unit; or NaN."""
        if self.decimal != "comma" and "_" not in text:  # Python reads 1_2 as 12
            with suppress(ValueError):
                return float(text)
        digits, unit = undress(text) or ("", "")
        if singular(unit) not in ("", singular(self.unit)):
            return math.nan
        usual, other = ("comma", "point") if self.decimal == "comma" else ("point", "comma")
        number = numeral(digits, usual)
        return numeral(digits, other) if math.isnan(number) else number

    def time(self, cell: Any) -> float | None:
        text = clean(str(cell))
        text += "-01" * bool(re.fullmatch(r"(19|20)\d\d", text))  # among times, 2024 is a year
        return None if self.month_first is None else seconds(text, self.month_first)

    def _code(self, cell: Any) -> float:
        if cell in self.codes:
            return self.codes[cell]
        exact = self.exact and isinstance(cell, str)
        for likeness in [] if exact else self._likenesses(cell):
            if likeness in self._lookalikes:
                return self._lookalikes[likeness]
        if self.times and (time := self.time(cell)) is not None:
            return float(bisect.bisect_right(self._halfway, time))  # the nearest known time
        if self.open_ended and not (cell in MISSING if exact else self.blank(cell)):
            return len(self.codes) - 1.0
        return math.nan

    def _likenesses(self, cell: Any) -> list[tuple[str, Any]]:
        """Return what other spellings of a cell would share with it, the closest first."""
        text = clean(str(cell))
        if text in MISSING:  # nan is no slip for Nan
            return [("text", text)]
        bare = text.removeprefix("'")  # a spreadsheet's guard
        # A float would lose the last digits of a long serial.
        number = int(bare) if re.fullmatch(r"\d{1,99}", bare) else self.number(bare)
        number = TRUTHS.get(word(bare), number)
        found = [("text", text), ("text", bare), ("word", word(bare))]
        return found + [("number", number)] * (not math.isnan(number))

    @cached_property
    def codes(self) -> dict[Any, float]:
        return {category: float(code) for code, category in enumerate(self.categories or ())}

    @cached_property
    def _lookalikes(self) -> dict[tuple[str, Any], float]:
        """The code for each likeness. One that two categories share tells nothing."""
        found: dict[tuple[str, Any], float] = {}
        for category, code in self.codes.items():
            for likeness in self._likenesses(category):
                found[likeness] = code if found.get(likeness, code) == code else math.nan
        return found

    @cached_property
    def times(self) -> list[float]:
        """The categories in seconds, if they are times in order."""
        times = [self.time(category) for category in self.codes] if self.ordered else []
        known = [time for time in times if time is not None]
        return known if times == sorted(known) else []

    @cached_property
    def _halfway(self) -> list[float]:
        return [(a + b) / 2 for a, b in zip(self.times, self.times[1:], strict=False)]
