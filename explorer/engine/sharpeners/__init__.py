"""Sharpeners: the ways to arrange questions into an accurate model."""

from typing import Any

from explorer.engine.sharpeners.boosting import Boosting
from explorer.engine.sharpeners.fern import Fern
from explorer.engine.sharpeners.gradient_boosting import GradientBoosting
from explorer.engine.sharpeners.sharpener import Sharpener
from explorer.engine.sharpeners.tree import Null, Tree
from explorer.engine.sharpeners.trunk import Trunk

SHARPENERS: dict[str, type[Sharpener[Any]]] = {
    "tree": Tree,
    "fern": Fern,
    "trunk": Trunk,
    "boosting": Boosting,
    "gradient-boosting": GradientBoosting,
    "null": Null,
}
