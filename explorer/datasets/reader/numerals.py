"""Numbers as people write them: 1.5 and 1,5; 1,234.5 and 1 234,5; $12, 12 % and 12 mm."""

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.table.marks import MARKS
from explorer.engine.table.reading import MISSING, numeral, undress

_IN_GAPS = set("".join(MISSING))


def plain(text: str, decimal: str) -> Floats | None:
    """Return the numbers if every cell, between NULs, is a bare number or missing."""
    wordy = text[:1].isalpha() and text[:9].partition("\0")[0] not in MISSING
    if wordy or "\n" in text or "\r" in text or (decimal == "comma" and "." in text):
        return None
    text = "\0" + (text.replace(",", ".") if decimal == "comma" else text) + "\0"
    # A search for one letter is much quicker than one for a cell.
    letters = {letter for letter in _IN_GAPS if letter in text}
    for cell in [f"\0{gap}\0" for gap in MISSING - {"nan"} if letters.issuperset(gap)]:
        if (filled := text.replace(cell, "\0nan\0")) != text:
            text = filled.replace(cell, "\0nan\0")  # again, as neighbours share a NUL
    try:
        return np.loadtxt([text[1:-1]], delimiter="\0", comments=None, ndmin=1)
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    parts = undress(cell)
    return parts is not None and any(not np.isnan(numeral(parts[0], d)) for d in MARKS)
