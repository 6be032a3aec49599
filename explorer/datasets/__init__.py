"""Data to learn from: toy shapes, bundled tables and users' own files."""

from explorer.datasets.catalogue import CATALOGUE, NOISE, ROWS, SEED, BuiltIn, truth_of
from explorer.datasets.column import KIND, Column
from explorer.datasets.limits import APP_LIMITS, LIMITS, Limits
from explorer.datasets.loading import load
from explorer.datasets.reader import DECIMAL, ENCODING, HEADER, HEADER_ROW, SHEET, read, read_text
from explorer.datasets.table import Table
from explorer.datasets.writing import to_csv

__all__ = [
    "APP_LIMITS",
    "CATALOGUE",
    "DECIMAL",
    "ENCODING",
    "HEADER",
    "HEADER_ROW",
    "KIND",
    "LIMITS",
    "NOISE",
    "ROWS",
    "SEED",
    "SHEET",
    "BuiltIn",
    "Column",
    "Limits",
    "Table",
    "load",
    "read",
    "read_text",
    "to_csv",
    "truth_of",
]
