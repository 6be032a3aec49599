"""Cross-validation: every row is judged once, by a model that never saw it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.refits import predictions, refit
from explorer.engine.errors import InputError
from explorer.engine.model import Model, Progress
from explorer.engine.options import SEED, Option
from explorer.engine.predictor import output_losses
from explorer.engine.pruning.validation import standard_error
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, quoted

FOLDS = Option(5, "Folds", "Into how many parts the rows are dealt.", int, low=2)


def cross_validate(
    model: Model,
    data: Dataset,
    folds: int = FOLDS.default,
    *,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
) -> "CrossValidation":
    """Hold out each fold in turn, and fit the model anew on the others."""
    data = to_learn(model, data)
    fold = deal(data, folds, seed)
    fits = refit(model, data, others(fold), folds, progress)
    return judge(fits, others(fold), data, fold)


def others(fold: Ints) -> Iterator[Ints]:
    """Yield the rows outside each fold. All of them at once might not fit in memory."""
    return (np.flatnonzero(fold != k) for k in range(fold.max() + 1))


def judge(
    fits: Iterable[Any], learnt: Iterable[Ints], data: Dataset, fold: Ints
) -> "CrossValidation":
    """Measure each fold's model on the rows that it learnt from, and on its fold."""
    width = 1 if data.classes is None else len(data.classes)
    training, errors, unseen = [], [], np.zeros((len(data), width))
    for k, (rows, outputs) in enumerate(zip(learnt, predictions(fits, data.matrix), strict=False)):
        loss = output_losses(outputs, data.outcome)
        training.append(loss[rows].mean())
        errors.append(loss[fold == k].mean())
        unseen[fold == k] = outputs[fold == k]
    about = data.classes is not None, thin_classes(data, fold)
    return CrossValidation(np.array(errors), np.array(training), fold, unseen, *about)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    errors: Floats  # on each fold: the share that is wrong, or the mean squared error
    training: Floats  # of each fold's model, on the rows that it learnt from
    fold: Ints  # of each row, from 0
    outputs: Floats  # for each row, from the model that never saw it
    classes: bool  # whether the errors are shares
    notes: list[str]

    @property
    def mean(self) -> float:
        return float(self.errors.mean())

    @property
    def standard_error(self) -> float:
        return standard_error(self.errors)

    def __repr__(self) -> str:
        spread = f"{self.mean:.3g} ± {self.standard_error:.2g}"
        return f"<Cross-validated error {spread} over {len(self.errors)} folds>"


def deal(data: Dataset, folds: int, seed: int) -> Ints:
    """Shuffle the rows, sort them by class, and deal them out like cards."""
    if FOLDS.check("folds", folds) > len(data):
        raise InputError(f"{amount(len(data), 'row')} cannot fill {folds:,} folds.")
    lots = Dice.seeded(SEED.check("seed", seed)).fork("folds").uniform(len(data))[0]
    return np.lexsort((lots, data.outcome * (data.classes is not None))).argsort() % folds


def thin_classes(data: Dataset, fold: Ints) -> list[str]:
    """Return a note on the rarest class, if it has too few rows for one in every fold."""
    if data.classes is None:
        return []
    present, counts = np.unique(data.outcome, return_counts=True)
    rows, label, folds = counts.min(), data.classes[present[counts.argmin()]], fold.max() + 1
    lack = "the model that is judged on it has never seen one" if rows == 1 else "some lack it"
    note = f"Class {quoted(label)} has {amount(rows, 'row')} for {folds:,} folds, so {lack}."
    return [note] * bool(rows < folds)


def to_learn(model: Model, data: Dataset) -> Dataset:
    """Return a table as a model would read it. Refuse what cannot be fitted again and again."""
    if not isinstance(model, Model):
        raise InputError(
            f"Give a model that learns from a table, such as Tree(), not {model!r:.60}."
        )
    if not isinstance(data, Dataset):
        raise InputError("Give the rows and their targets as one table: Dataset.of(X, y).")
    if maker := model.given_:
        raise InputError(f"This model was made by {maker}, so it cannot be fitted to other rows.")
    return model.unlearnt(data).data
