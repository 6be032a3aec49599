"""Many lines into columns at once, where nothing about them calls for judgement.

A Python string for each cell would take most of the time that reading a file takes.
"""

import csv
from itertools import pairwise

import numpy as np

from explorer.engine.arrays import Array, Bools
from explorer.engine.batch.runs import Runs

NEWLINE, SPACE, QUOTE, NOT_ASCII = ord("\n"), ord(" "), ord('"'), 128


def plain_columns(block: str, separator: str, width: int) -> list[str] | None:
    """Return each column's cells with NULs between, if every line is a full row of tidy cells."""
    text = (block.replace("\r\n", "\n") if "\r" in block else block).encode()
    if separator == " " or "\0" in block or "\xa0" in block or b"\r" in text or block[-1] != "\n":
        return None
    letters = np.frombuffer(text, np.uint8)
    ends = (letters == ord(separator)) | (letters == NEWLINE)
    if '"' in block:
        if not (unquoted := _unquoted(letters, ends)):
            return None
        letters, ends = unquoted
    cells = Runs(np.diff(ends.nonzero()[0], prepend=-1))  # each with the mark that ends it
    rows = np.count_nonzero(letters == NEWLINE)
    if len(cells) != rows * width or (letters[cells.ends[width - 1 :: width] - 1] != NEWLINE).any():
        return None
    letters = letters * ~ends
    first = letters.take(cells.starts)
    visible = (first > SPACE) & (first < NOT_ASCII)
    if (
        ((first > 0) & (first <= SPACE)).any()
        or not visible.reshape(rows, width)[:, 1:].any(axis=1).all()  # blank, or a title
        or cells.sizes.max() > csv.field_size_limit()
    ):
        return None
    places = np.arange(len(cells)).reshape(rows, width).T.ravel()
    by_column = letters.take(cells.items(places)).tobytes()
    stops = cells.sizes.reshape(rows, width).sum(axis=0).cumsum().tolist()
    return [by_column[a : b - 1].decode() for a, b in pairwise([0, *stops])]


def _unquoted(letters: Array, ends: Bools) -> tuple[Array, Bools] | None:
    """Take the quotation marks off, if each opens a cell, closes it, or is doubled within it."""
    quotes = letters == QUOTE
    opening, closing = (quotes.nonzero()[0][start::2] for start in (0, 1))
    borders = ends | quotes
    if len(opening) != len(closing) or not (borders[opening - 1] & borders[closing + 1]).all():
        return None
    inside = np.logical_xor.accumulate(quotes)
    kept = ~quotes
    kept[opening] = quotes[opening - 1]
    return letters[kept], (ends & ~inside)[kept]
