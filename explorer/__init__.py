"""Forest Explorer: decision trees and their relatives, one decision at a time."""

from explorer.datasets import load
from explorer.engine.bits.buckets import quantile_edges
from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.packing import pack, unpack
from explorer.engine.conditioners import Assessed, Bagging, Committee, Reweighting, Subspace
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.confusion import confusion, f_beta, precision, recall
from explorer.engine.dataset import Dataset
from explorer.engine.errors import InputError
from explorer.engine.measures import entropy, gini, information_gain
from explorer.engine.pivots import Axis, Kernel, Multiway, Oblique, Pivot, Rotation
from explorer.engine.pivots.bit import Bit
from explorer.engine.searches import BestOf, Disturbed, Exhaustive, Genetic, Random, Search
from explorer.engine.sharpeners import Boosting, Fern, Null, Sharpener, Tree, Trunk
from explorer.engine.sharpeners.c45 import C45
from explorer.engine.sharpeners.pruning import (
    CostComplexity,
    Pessimistic,
    RandomPruning,
    ReducedError,
    Twigs,
)
from explorer.export import export

__all__ = [
    "C45",
    "Assessed",
    "Axis",
    "Bagging",
    "BestOf",
    "Bit",
    "Boosting",
    "Committee",
    "Conditioner",
    "CostComplexity",
    "Dataset",
    "Disturbed",
    "Encoder",
    "Exhaustive",
    "Fern",
    "Genetic",
    "InputError",
    "Kernel",
    "Multiway",
    "Null",
    "Oblique",
    "Pessimistic",
    "Pivot",
    "Random",
    "RandomPruning",
    "ReducedError",
    "Reweighting",
    "Rotation",
    "Search",
    "Sharpener",
    "Subspace",
    "Tree",
    "Trunk",
    "Twigs",
    "confusion",
    "entropy",
    "f_beta",
    "export",
    "gini",
    "information_gain",
    "load",
    "pack",
    "precision",
    "quantile_edges",
    "recall",
    "unpack",
]
