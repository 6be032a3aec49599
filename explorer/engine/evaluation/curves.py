"""How complex should a model be? Cross-validate it at each value of one setting."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.dice import Dice
from explorer.engine.batch.refits import refit
from explorer.engine.batch.tallies import TIE
from explorer.engine.errors import InputError
from explorer.engine.evaluation.folds import FOLDS, CrossValidation, deal, judge, others, to_learn
from explorer.engine.model import Model, Progress
from explorer.engine.options import Option
from explorer.engine.pruning import CostComplexity
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import listed, number

SPELLINGS = {"leaves": "max_leaves", "α": "alpha", "max_depth": "depth"}
RESTRAINTS = ("alpha", "gain", "min_split", "min_leaf", "min_gain", "l2")  # more is simpler


def validation_curve(
    model: Model,
    data: Dataset,
    setting: str,
    values: Iterable[Any],
    folds: int = FOLDS.default,
    *,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
) -> "ValidationCurve":
    """Cross-validate a model at each value of a setting, always on the same folds.

    The setting is any of the model's or of its layers', or "rows": how many each fold learns from.
    """
    return Trials(model, data, setting, values, folds, seed).curve(progress)


@dataclass(frozen=True, eq=False, repr=False)
class ValidationCurve:
    setting: str
    values: list[Any]
    trials: list[CrossValidation]  # one a value

    @property
    def training(self) -> Floats:
        return np.array([trial.training.mean() for trial in self.trials])

    @property
    def validation(self) -> Floats:
        return np.array([trial.mean for trial in self.trials])

    @property
    def best(self) -> Any:
        """The value with the least validation error; the simpler, on a tie."""
        return self._simplest_within(0)

    @property
    def simplest(self) -> Any:
        """The simplest value within one standard error of the best."""
        return self._simplest_within(self.trials[self.values.index(self.best)].standard_error)

    def _simplest_within(self, margin: float) -> Any:
        good = np.flatnonzero(self.validation <= self.validation.min() * (1 + TIE) + margin)
        values = [self.values[i] for i in good]
        if not all(isinstance(value, int | float | None) for value in values):
            return values[0]
        simplest = max if self.setting.rpartition("__")[2] in RESTRAINTS else min
        return simplest(values, key=lambda value: inf if value is None else value)

    def __repr__(self) -> str:
        rows = [(self.setting, "training", "validation")]
        for value, *errors in zip(self.values, self.training, self.validation, strict=True):
            rows.append((str(value), number(errors[0]), number(errors[1])))
        width = max(len(cell) for row in rows for cell in row)
        return "\n".join("  ".join(cell.rjust(width) for cell in row) for row in rows)


class Trials:
    """The models behind a curve: one for each value and fold."""

    def __init__(
        self, model: Model, data: Dataset, setting: str, values: Any, folds: int, seed: int
    ) -> None:
        self.model, self.data, self.seed = model, to_learn(model, data), seed
        self.setting = SPELLINGS.get(setting, str(setting).replace("-", "_"))
        many = isinstance(values, Iterable) and not isinstance(values, str)
        self.values = [v.item() if isinstance(v, np.generic) else v for v in values] if many else []
        if not self.values:
            raise InputError(f"Give a list of values to try for {setting}, such as [1, 2, 3].")
        self.fold = deal(self.data, folds, seed)
        self.others = list(others(self.fold))
        for value in self.values:  # refuse a bad one before any work is done
            self.model_at(value).check_data(self.data)

    def model_at(self, value: Any) -> Model:
        """Return the unfitted model for one value."""
        if self.setting != "rows":
            return varied(self.model, self.setting, value)
        most = min(map(len, self.others))
        Option(1, "", "", int, 1, most).check("rows, of those outside a fold,", value)
        return self.model

    def rows_at(self, value: Any, rows: Ints) -> Ints:
        """Return those of some rows that are learnt from. More rows always take in the fewer."""
        if self.setting != "rows":
            return rows
        lots = Dice.seeded(self.seed).fork("rows").uniform(len(self.data))[0]
        return np.sort(rows[lots[rows].argsort()[:value]])

    def fitted(self, subsets: list[Ints], progress: Progress) -> Iterator[list[Any]]:
        """Yield, for each value, a model for each set of rows."""
        if self.setting == "members":  # a smaller forest is the first members of a larger one
            largest = self.model_at(max(self.values))
            forests = list(refit(largest, self.data, subsets, len(subsets), progress))
            yield from ([forest.at(value) for forest in forests] for value in self.values)
            return
        for i, value in enumerate(self.values):

            def report(done: float, total: float, before: int = i) -> None:
                progress(before + done / total, len(self.values))

            rows = [self.rows_at(value, own) for own in subsets]
            yield list(refit(self.model_at(value), self.data, rows, len(rows), report))

    def judged(self, value: Any, fits: list[Any]) -> CrossValidation:
        learnt = [self.rows_at(value, rows) for rows in self.others]
        return judge(fits[: len(learnt)], learnt, self.data, self.fold)

    def curve(self, progress: Progress) -> ValidationCurve:
        trials = map(self.judged, self.values, self.fitted(self.others, progress))
        return ValidationCurve(self.setting, self.values, list(trials))


def varied(model: Model, setting: str, value: Any) -> Model:
    """Return an unfitted copy with one setting changed, in the outermost layer that has it."""
    known = model.get_params()
    key, value = ("prune", CostComplexity(value)) if setting == "alpha" else (setting, value)
    paths = [path for path in known if key in (path, path.rpartition("__")[2])]
    if not paths:
        names = sorted({path.rpartition("__")[2] for path in known} | {"rows"})
        raise InputError(f"{model!r} has no setting called {setting!r}. It has {listed(names)}.")
    twin = type(model)(**model.get_params(deep=False))
    return twin.set_params(**{min(paths, key=len): value})
