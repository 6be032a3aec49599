"""Numbers as people write them: 1.5 and 1,5; 1,234.5 and 1 234,5; $12, 12 % and 12 mm."""

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.table.marks import MARKS
from explorer.engine.table.reading import MISSING, numeral, undress

_AS_NAN = dict.fromkeys(MISSING, "nan")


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


def is_number(cell: str) -> bool:
    parts = undress(cell)
    return parts is not None and any(not np.isnan(numeral(parts[0], d)) for d in MARKS)
