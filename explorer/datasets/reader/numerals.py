"""Numbers as people write them: 1.5 and 1,5; 1,234.5 and 1 234,5; $12, 12 % and 12 mm."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

import numpy as np

from explorer.datasets.reader.labels import MISSING
from explorer.engine.arrays import Floats

MARKS = {"point": ".", "comma": ","}

_AS_NAN = dict.fromkeys(MISSING, "nan")
_CURRENCY = "$€£¥₹"
_DRESSED = re.compile(
    rf"([-+]?)([{_CURRENCY}]?) ?([-+]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    rf"( ?(?:[%°{_CURRENCY}]|[^\W\d])[^\s\d]{{0,9}}[23]?)?"
)
_GROUPED = {
    decimal: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other} '])(\d{{2,3}}\2)*\d{{3}})([{mark}]\d*)?([eE].*)?"
    )
    for decimal, mark, other in (("point", ".", ","), ("comma", ",", "."))
}
_TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def plain(cells: list[str], decimal: str) -> Floats | None:
    """Return the numbers if every cell is a bare number or missing: the quick, usual case."""
    text = "\0".join(cells)
    if "_" in text or (decimal == "comma" and "." in text):  # Python reads 1_2 as 12
        return None
    bare = text.replace(",", ".").split("\0") if decimal == "comma" else cells
    try:
        return np.fromiter(map(float, map(_AS_NAN.get, bare, bare)), float, len(cells))
    except ValueError:
        return None


def undress(cell: str) -> tuple[str, str] | None:
    """Return the digits and the unit of something that looks like a number."""
    if cell[:1].isalpha():
        return None
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    if not (match := _DRESSED.fullmatch(text)):
        return None
    sign, currency, digits, unit = match.groups("")
    return sign + digits, currency + unit


def value(digits: str, decimal: str) -> float:
    """Return the number, or NaN if its marks are not where this decimal mark would put them."""
    if not _GROUPED[decimal].fullmatch(digits):
        return np.nan
    bare = digits.replace("," if decimal == "point" else ".", "").replace(",", ".")
    try:
        return float(bare.replace(" ", "").replace("'", ""))
    except ValueError:
        return np.nan


def is_number(cell: str) -> bool:
    parts = undress(cell)
    return parts is not None and any(not np.isnan(value(parts[0], d)) for d in MARKS)


def reads_two_ways(digits: str) -> bool:
    """1.234 is a little over one in London, and over a thousand in Berlin."""
    return _TWO_WAYS.fullmatch(digits) is not None


def decimal_shown(numerals: Iterable[str]) -> str | None:
    """Return the decimal mark of most of the first numerals that can be read in only one way."""
    marked = (x for x in numerals if ("." in x or "," in x) and not reads_two_ways(x))
    fits = ([decimal for decimal in MARKS if not np.isnan(value(x, decimal))] for x in marked)
    votes = list(islice((fit[0] for fit in fits if len(fit) == 1), 25))
    return max(votes, key=votes.count, default=None)
