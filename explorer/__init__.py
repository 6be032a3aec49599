"""Forest Explorer: decision trees and their relatives, one decision at a time."""

from typing import Any

from explorer.adoption import adopt, is_foreign
from explorer.datasets import load
from explorer.datasets.kidney import cohort
from explorer.datasets.streams import Stream
from explorer.engine.bits.buckets import quantile_edges
from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.packing import pack, unpack
from explorer.engine.conditioners import Assessed, Bagging, Committee, Reweighting, Subspace
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.confusion import confusion, f_beta, precision, recall
from explorer.engine.errors import InputError
from explorer.engine.evaluation.curves import ValidationCurve, validation_curve
from explorer.engine.evaluation.dependence import Dependence, partial_dependence
from explorer.engine.evaluation.folds import cross_validate
from explorer.engine.evaluation.roc import Roc, roc
from explorer.engine.importance import labelled, permutation_importance, with_noise
from explorer.engine.measures import entropy, gini, information_gain
from explorer.engine.model import Model
from explorer.engine.pivots import Axis, Kernel, Multiway, Oblique, Pivot, Rotation
from explorer.engine.pivots.bit import Bit
from explorer.engine.predictor import Predictor
from explorer.engine.pruning import (
    CostComplexity,
    Pessimistic,
    RandomPruning,
    ReducedError,
    Twigs,
)
from explorer.engine.searches import BestOf, Disturbed, Exhaustive, Genetic, Random, Search
from explorer.engine.searches.by_hand import ByHand
from explorer.engine.sharpeners import (
    Boosting,
    Fern,
    GradientBoosting,
    Null,
    Sharpener,
    Tree,
    Trunk,
)
from explorer.engine.sharpeners.c45 import C45
from explorer.engine.streams import (
    Adwin,
    HoeffdingTree,
    OnlineBagging,
    hoeffding_bound,
    learning_curves,
    promise,
    rows_needed,
)
from explorer.engine.table.dataset import Dataset
from explorer.export import export, render
from explorer.forms import Form
from explorer.story.bits.curve import bits_curve
from explorer.story.evaluate.variance import bias_variance

__all__ = [
    "C45",
    "Adwin",
    "Assessed",
    "Axis",
    "Bagging",
    "BestOf",
    "Bit",
    "Boosting",
    "ByHand",
    "Committee",
    "Conditioner",
    "CostComplexity",
    "Dataset",
    "Disturbed",
    "Encoder",
    "Exhaustive",
    "Fern",
    "Form",
    "Genetic",
    "GradientBoosting",
    "HoeffdingTree",
    "InputError",
    "Kernel",
    "Multiway",
    "Null",
    "Oblique",
    "OnlineBagging",
    "Pessimistic",
    "Pivot",
    "Random",
    "RandomPruning",
    "ReducedError",
    "Reweighting",
    "Rotation",
    "Search",
    "Sharpener",
    "Stream",
    "Subspace",
    "Tree",
    "Trunk",
    "Twigs",
    "adopt",
    "bias_variance",
    "bits_curve",
    "cohort",
    "confusion",
    "cross_validate",
    "entropy",
    "export",
    "f_beta",
    "gini",
    "hoeffding_bound",
    "information_gain",
    "learning_curves",
    "load",
    "pack",
    "partial_dependence",
    "permutation_importance",
    "precision",
    "promise",
    "quantile_edges",
    "recall",
    "roc",
    "rows_needed",
    "show",
    "unpack",
    "validation_curve",
    "with_noise",
]


def show(thing: Any, *arguments: Any, **options: Any) -> Any:
    """Return a view that steps through a fitted model: a Panel component that needs no kernel.

    After the model may come some held-out rows, as a Dataset or as X and y. Another library's
    model is adopted first, on those rows.

    `x` and `y` name the plotted features, or `y` a numeric target. `order` is "breadth", "depth"
    or "best", `member` opens one member of a forest, and `step` is the step to start on.

    What `validation_curve`, `roc` or `partial_dependence` returns is shown as its chart.
    """
    from explorer.export.notebook import Picture
    from explorer.views.show import show  # here, to keep `import explorer` quick

    if isinstance(thing, ValidationCurve | Roc | Dependence):
        return Picture(render(thing, "svg", **options).decode())
    if is_foreign(thing):
        thing, arguments = adopt(thing, *arguments), ()
    elif len(arguments) == 2 and isinstance(thing, Model):
        arguments = (labelled(thing.data, *arguments),)
    if isinstance(thing, Model) and not len(thing.data):
        return thing  # with no rows to step through, it shows itself as a diagram
    return show(thing, *arguments, **options)


def _portrait(model: Any) -> str:
    from explorer.export.notebook import portrait  # only a notebook ever calls this

    return portrait(model)


Predictor.portrait = _portrait
