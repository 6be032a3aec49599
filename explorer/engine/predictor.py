"""What every model can do once it has learnt, whether from a table or from a stream."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from types import MethodType
from typing import Any, ClassVar, Self

import numpy as np

from explorer.engine.arrays import Array, Floats, as_verdicts
from explorer.engine.configured import Configured
from explorer.engine.errors import InputError, NoClassesError, NotFittedError
from explorer.engine.importance import importance, impurity_importance
from explorer.engine.measures import variance
from explorer.engine.table.cells import as_column, holds_numbers
from explorer.engine.table.dataset import Dataset
from explorer.engine.table.frames import declared
from explorer.engine.table.target import are_codes, guess_task
from explorer.engine.table.weights import sample_weights


def losses(said: Array, truth: Array) -> Floats:
    """Return 1 for each wrong class, or each squared error."""
    if truth.dtype.kind != "f":
        return 1.0 * (said != truth)
    misses = np.abs(said - truth)
    # The mean of equal numbers may be off by rounding: that is no error.
    return np.where(misses <= 1e-14 * np.abs(truth), 0.0, misses**2)


def output_losses(outputs: Floats, truth: Array) -> Floats:
    """Return the `losses` of class probabilities, or of one column of numbers."""
    return losses(as_verdicts(outputs, truth.dtype.kind != "f"), truth)


@dataclass(repr=False, eq=False)
class Predictor(Configured):
    """As in scikit-learn, what has been learnt is kept under names that end in an underscore."""

    # Draws a model for a notebook. The engine draws nothing, so the package sets this.
    portrait: ClassVar[Callable[[Any], str] | None] = None
    given_ = ""  # who chose its questions, if no search of ours did: "XGBoost"

    def outputs(self, matrix: Floats) -> Floats:
        """Return class probabilities, or one column of numbers, for rows like `Dataset.matrix`."""
        raise NotImplementedError

    def verdicts(self, matrix: Floats) -> Array:
        """Return each row's number, or the index of its class."""
        return as_verdicts(self.outputs(matrix), self.classes_ is not None)

    @property
    def fitted(self) -> bool:
        return "data_" in vars(self)

    @property
    def data(self) -> Dataset:
        """The table that it learnt from."""
        if not self.fitted:
            raise NotFittedError(f"This {type(self).__name__} has seen no rows yet: fit it first.")
        return vars(self)["data_"]

    @property
    def classes_(self) -> Array | None:
        return self.data.classes

    @property
    def targets(self) -> Array:
        """What it learnt to predict for each row."""
        return self.data.outcome

    @property
    def oob_error(self) -> float | None:
        """The error on rows that were left out of training by chance; None if none were."""
        return None

    @property
    def n_features_in_(self) -> int:
        return len(self.data.features)

    @property
    def feature_names_in_(self) -> Array:
        if not self.data.named:
            raise AttributeError("It learnt from columns with no names.")
        return np.array(self.data.names, dtype=object)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of all weight × gain."""
        _ = self.data  # refuses if it is not fitted
        return impurity_importance(self)

    def predict(self, X: Any) -> Array:
        """Return a label, as it was given in training, or a number for each row."""
        classes, verdicts = self.data.classes, self.verdicts(self.data.encode(X))
        return verdicts if classes is None else classes.take(verdicts)

    @property
    def predict_proba(self) -> Callable[[Any], Floats]:
        """Call it with rows for each one's probability of each class, in the order of `classes_`.

        A model of numbers does not have it, which is how scikit-learn tells.
        """
        if self.regressor:
            name = f" {self.data.target!r}" if self.fitted else ""
            raise NoClassesError(
                f"The target{name} was read as a number, so it has no class "
                'probabilities. To read it as classes, pass task="classification".'
            )

        def predict_proba(model: Predictor, X: Any) -> Floats:  # scikit-learn goes by its name
            return model._probabilities(X)

        return MethodType(predict_proba, self)

    def _probabilities(self, X: Any) -> Floats:
        return self.outputs(self.data.encode(X))

    def error(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the share of rows predicted wrongly or, for numbers, the mean squared error."""
        return self._judged(X, y, sample_weight)[0]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy or, for numbers, R²."""
        error, truth, weights = self._judged(X, y, sample_weight)
        if self.classes_ is not None:
            return 1 - error
        spread = variance(truth, weights)
        return 1 - error / spread if spread else float(error == 0)

    def importance(
        self, test: Any = None, y: Any = None, *, kind: str | None = None
    ) -> dict[str, float]:
        """Return how much it leans on each feature.

        "impurity" is the feature's share of all weight × gain. "permutation", the usual kind if
        rows are given, is how the error on them rises when the feature is shuffled.
        """
        return importance(self, test, y, kind)

    def _judged(self, X: Any, y: Any, sample_weight: Any) -> tuple[float, Array, Array]:
        """Return the error, with the true outcomes and the weights that it was measured on."""
        said = self.verdicts(self.data.encode(X))
        if y is None and not isinstance(X, Dataset):
            raise InputError("Scoring needs the true targets: pass (X, y), or a Dataset.")
        truth = self.data.outcomes(X if y is None else y)
        if len(truth) != len(said) or not len(truth):
            raise InputError(f"Scoring needs one y for each row, not {len(truth)} for {len(said)}.")
        weights = sample_weights(sample_weight, len(truth))
        return float(np.average(losses(said, truth), weights=weights)), truth, weights

    def set_params(self, **params: Any) -> Self:
        """Change settings, and forget what was learnt under the old ones."""
        super().set_params(**params)
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        return self

    @property
    def regressor(self) -> bool:
        """Whether it is known, before or after fitting, to predict numbers."""
        return self.fitted and self.classes_ is None

    def promised_task(self, y: Any) -> str | None:
        """Return the task for a target, if scikit-learn made this copy to fit as a classifier."""
        if y is None or "_cloned" not in vars(self) or declared(y) is not None:
            return None
        y = as_column(y).ravel()
        if not (len(y) and holds_numbers(y)) or guess_task(y) == "classification":
            return None
        if (np.modf(y.astype(float))[0] != 0).any():  # scikit-learn takes these for numbers too
            return None
        if are_codes(y):
            return "classification"
        warnings.warn(
            "scikit-learn took this model for a classifier, but the target's whole numbers look "
            'like amounts, so it predicts a number. Say task="regression" or "classification".',
            stacklevel=3,
        )
        return None

    def __sklearn_clone__(self) -> Self:
        from sklearn import clone  # only scikit-learn itself ever calls this

        settings = self.get_params(deep=False)
        twin = type(self)(**{name: clone(value, safe=False) for name, value in settings.items()})
        vars(twin)["_cloned"] = True
        return twin

    def _repr_svg_(self) -> str | None:
        draw = Predictor.portrait
        return draw(self) if draw and self.fitted else None

    def __sklearn_is_fitted__(self) -> bool:
        return self.fitted

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn itself ever calls this

        return utils.Tags(
            estimator_type="regressor" if self.regressor else "classifier",
            target_tags=utils.TargetTags(required=True),
            input_tags=utils.InputTags(allow_nan=True, categorical=True, string=True),
            classifier_tags=None if self.regressor else utils.ClassifierTags(),
            regressor_tags=utils.RegressorTags() if self.regressor else None,
        )
