"""Many lines into columns at once, where nothing about them calls for judgement.

A Python string for each cell would take most of the time that reading a file takes.
"""

import csv
from itertools import pairwise

import numpy as np

from explorer.engine.batch.runs import Runs

SPACE, QUOTE, NOT_ASCII = ord(" "), ord('"'), 128


def plain_columns(block: str, separator: str, width: int) -> list[str] | None:
    """Return each column's cells with NULs between, if every line is a full row of bare cells."""
    text = (block.replace("\r\n", "\n") if "\r" in block else block).encode()
    if separator == " " or "\0" in block or "\xa0" in block or b"\r" in text or block[-1] != "\n":
        return None
    letters = np.frombuffer(text, np.uint8)
    ends = (letters == ord(separator)) | (breaks := letters == ord("\n"))
    cells = Runs(np.diff(ends.nonzero()[0], prepend=-1))  # each with the mark that ends it
    rows = np.count_nonzero(breaks)
    if len(cells) != rows * width or not breaks[cells.ends[width - 1 :: width] - 1].all():
        return None
    letters = letters * ~ends
    first, last = letters.take(cells.starts), letters.take(cells.ends - 2)
    quoted = (first == QUOTE) & (last == QUOTE) & (cells.sizes > 2)
    if quotes := '"' in block:
        first, last = letters.take(cells.starts + quoted), letters.take(cells.ends - 2 - quoted)
    visible = (first > QUOTE) & (first < NOT_ASCII)
    if (
        (quotes and block.count('"') != 2 * quoted.sum())
        or any(((edge > 0) & (edge <= SPACE)).any() for edge in (first, last))
        or not visible.reshape(rows, width)[:, 1:].any(axis=1).all()  # blank, or a title
        or cells.sizes.max() > csv.field_size_limit()
    ):
        return None
    places = np.arange(len(cells)).reshape(rows, width).T.ravel()
    by_column = letters.take(cells.items(places)).tobytes()
    stops = cells.sizes.take(places).cumsum()[rows - 1 :: rows].tolist()
    return [by_column[a : b - 1].decode().replace('"', "") for a, b in pairwise([0, *stops])]
