"""Forest Explorer: decision trees and their relatives, one decision at a time."""

from explorer.datasets import load

__all__ = ["load"]
