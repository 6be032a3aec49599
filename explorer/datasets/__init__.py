"""Data to learn from: toy shapes, bundled tables and users' own files."""

from explorer.datasets.catalogue import CATALOGUE, NOISE, ROWS, SEED, Entry
from explorer.datasets.loading import load

__all__ = ["CATALOGUE", "NOISE", "ROWS", "SEED", "Entry", "load"]
