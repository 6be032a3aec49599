"""Class weights as one line of text, for links and flags: "yes=9,no=1"."""

from typing import Any

from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset

_WEIGHT = Option(1, "Weight", "", float, low=0.001, high=1000)


def read_class_weights(text: str | None, train: Dataset | None) -> dict[Any, float] | str | None:
    """Return a model's `class_weight`. Given its rows, each label takes the type of its class."""
    if text is not None and train is not None and train.classes is None:
        raise InputError("Class weights need classes, but the target is a number.")
    if text in (None, "balanced"):
        return text
    classes = [] if train is None or train.classes is None else train.classes.tolist()
    labels = {str(c): c for c in classes} | {f"{c:g}": c for c in classes if type(c) is float}
    weights = {}
    for label, _, weight in (part.strip().rpartition("=") for part in text.split(",")):
        if not label or (labels and label not in labels):
            example = f"'{classes[0] if classes else 'yes'}=9'"
            raise InputError(f"class-weight must be balanced or like {example}, not {text!r:.60}.")
        weights[labels.get(label, label)] = _WEIGHT.parse(f"The weight of {label}", weight)
    return weights
