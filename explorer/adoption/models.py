"""Our forms, filled with another library's questions and numbers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from explorer.adoption.plan import OURS, Plan
from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.batch.chains import Chains, Round
from explorer.engine.batch.ferns import Ferns
from explorer.engine.batch.losses import predictions
from explorer.engine.batch.nodes import CELL_BITS
from explorer.engine.batch.outlines import Outline, as_trees, with_inner_values
from explorer.engine.batch.questions import Questions
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.stored import Stored, for_each
from explorer.engine.batch.sums import Sums
from explorer.engine.batch.trees import Trees
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.errors import InputError, NotFittedError
from explorer.engine.model import Model
from explorer.engine.pivots import Axis
from explorer.engine.question import Question
from explorer.engine.sharpeners import Boosting, GradientBoosting, Tree
from explorer.engine.table.dataset import Dataset
from explorer.engine.table.weights import as_counts, class_weights
from explorer.engine.wording import amount, number


class TheirQuestion(Question):
    def _short(self, threshold: float) -> bool:
        """In float32, 2.45 is 2.4500001. With no rows to hold it to, it keeps six digits."""
        short = math.isclose(float(number(threshold, 5)), threshold, rel_tol=2e-7)
        return short or not len(self.rows)

    def _meets_gaps(self, seen: Floats) -> bool:
        return getattr(self.pivot, "gaps", False) or super()._meets_gaps(seen)


class TheirAxis(Axis):
    question = TheirQuestion
    gaps = False  # whether to say where missing values go, though no row here has one


class Adopted(Model):
    """It was fitted elsewhere, so it has no settings of ours and cannot be fitted again."""

    def unlearnt(self, X: Any, y: Any = None, sample_weight: Any = None) -> NoReturn:
        raise InputError(
            f"This model was fitted by {self.given_}, and cannot be fitted again here. Fit the "
            "original, and adopt that."
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def set_params(self, **params: Any) -> NoReturn:
        self.unlearnt(None)

    def __sklearn_clone__(self) -> NoReturn:
        self.unlearnt(None)

    def predict(self, X: Any) -> Array:
        if self.classes_ is None or self.given_ == OURS:
            return super().predict(X)
        # Like the libraries, it lets the last digit settle what we would call a tie.
        return self.classes_[self.outputs(self.data.encode(X)).argmax(axis=1)]

    def python(self, prefix: str = "") -> str:
        return f"<Adopted from {self.given_}: {amount(self.size, 'question')}>"


class AdoptedTree(Adopted, Tree):
    pass


class AdoptedSum(Adopted, GradientBoosting):
    def importance(
        self, test: Any = None, y: Any = None, *, kind: str | None = None
    ) -> dict[str, float]:
        if test is None and not len(self.data):
            raise NotFittedError("Its gains are counted on rows: adopt(model, X, y).")
        return super().importance(test, y, kind=kind)

    @property
    def feature_importances_(self) -> Floats:
        return np.array(list(self.importance(kind="impurity").values()))


class AdoptedChain(Adopted, Boosting):
    errors_: Floats  # of each round, on the rows that it was fitted on

    def _rounds(self, rows: Samples, grow: Callable[[Samples], Trees]) -> Iterator[Round]:
        for say, error in zip(self.stored.says[:, 0], self.errors_, strict=False):
            tree = grow(rows)
            if len(self.data):
                wrong = tree.predict(rows) != rows.outcome
                error, rows = rows.weighted_mean(wrong), rows.reweighed(np.exp(say * wrong))
            yield tree, error, say, rows

    def _probabilities(self, X: Any) -> Floats:
        """scikit-learn puts the shares of the vote through a softmax."""
        shares = super()._probabilities(X)
        K = shares.shape[1]
        return predictions(shares * K / max(K - 1, 1) ** 2, classes=max(K, 3))


class Forest(Adopted, Conditioner):
    bag_: Callable[[int], Ints] | None  # None unless these are the rows that it was fitted on

    @property
    def targets(self) -> Array:
        return self.data.outcome if len(self.data) else self.sharpener_.targets

    def _drawn(self, index: int) -> Ints | int:
        return 1 if self.bag_ is None else np.bincount(self.bag_(index), minlength=len(self.data))

    def sample(self, index: int) -> Samples:
        return self.whole_table(range(index, index + 1)).times(np.asarray(self._drawn(index)))

    def out_of_bag(self) -> Iterator[Bools]:
        return ((self._drawn(i) == 0) & (self.weights_ > 0) for i in range(len(self.votes)))

    def describe(self, sample: Samples) -> str:
        unseen = int(np.count_nonzero(self.weights_) - np.count_nonzero(sample.weights))
        bag = f" from a draw that left {amount(unseen, 'row')} out of its bag" * bool(unseen)
        return f"was grown by {self.given_}{bag}"


class AdaBoost(Forest):
    """For numbers, AdaBoost.R2 (Drucker, 1997) takes the weighted median of its trees."""

    by_median = True

    def outputs(self, matrix: Floats) -> Floats:
        if not len(self.votes):
            return super().outputs(matrix)
        return _median(np.hstack(list(self.ballots(matrix))), self.votes)

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        said = np.hstack([np.zeros((len(matrix), 0)), *self.ballots(matrix)])
        return (_median(said[:, :k], self.votes) for k in range(1, len(self.votes) + 1))

    def rectangles(self, diagonal: Floats, up: int | None) -> None:
        """Those are for adding up."""


def _median(said: Floats, votes: Floats) -> Floats:
    order = said.argsort(axis=1)
    so_far = votes[order].cumsum(axis=1)
    middle = (so_far >= so_far[:, -1:] / 2).argmax(axis=1, keepdims=True)
    return np.take_along_axis(said, np.take_along_axis(order, middle, 1), 1)


@dataclass
class Filling:
    """A plan's questions and numbers in our terms, and the rows to count."""

    plan: Plan
    data: Dataset
    questions: Questions
    outlines: list[Outline]
    sample_weight: Array

    def __post_init__(self) -> None:
        self.ends = np.cumsum([0, *(len(part.cuts.column) for part in self.plan.parts)])
        self.classes = 0 if self.data.classes is None else len(self.data.classes)

    def model(self) -> Model:
        return {"tree": self._tree, "forest": self._forest, "chain": self._chain, "sum": self._sum}[
            self.plan.shape
        ]()

    def _asked(self, first: int, count: int) -> Questions:
        return self.questions.take(np.arange(self.ends[first], self.ends[first + count]))

    def _trees(self, first: int, count: int = 1, classes: int = 0) -> Trees:
        return as_trees(self.outlines[first : first + count], self._asked(first, count), classes)

    def _each_tree(self) -> list[Any]:
        return [self._trees(i, classes=self.classes) for i in range(len(self.outlines))]

    def _filled(self, model: Any, stored: Stored | None, by_class: bool = True) -> Any:
        weights, given = self.sample_weight, self.plan.class_weight
        if by_class and self.classes and len(self.data) and given != "balanced_subsample":
            weights = weights * class_weights(given, self.data)
        model.sample_weight_, model.weights_ = self.sample_weight, as_counts(weights)
        model.data_ = self.data
        model.member_rows()
        model.stored_, model.given_, model.given_noun = stored, self.plan.library, self.plan.noun
        if (weights != self.sample_weight).any():
            model.class_weight = given
        return model

    def _tree(self) -> Model:
        return self._filled(AdoptedTree(TheirAxis(), measure=self.plan.measure), *self._each_tree())

    def _chain(self) -> Model:
        trees = self._each_tree()
        chain = Chains(1, self.classes, trees[0].value[:1], trees, self.plan.says[:, None])
        model = AdoptedChain(TheirAxis(), measure=self.plan.measure)
        return self._filled(model, chain).with_state(errors_=self.plan.errors)

    def _sum(self) -> Model:
        plan, lines = self.plan, len(self.plan.start)
        ferns = any(part.fern for part in plan.parts)
        rounds: list[Stored] = [
            self._ferns(first, lines) if ferns else with_inner_values(self._trees(first, lines))
            for first in range(0, len(plan.parts), lines)
        ]
        count = np.array([len(rounds)])
        sums = Sums(1, self.classes, plan.start[None], rounds, plan.rate, count, count)
        shape = "fern" if ferns else "tree"
        pivot = TheirAxis()
        pivot.gaps = plan.routes_gaps and not len(self.data)
        model = AdoptedSum(pivot, rounds=len(rounds), l2=plan.l2, shape=shape)
        return self._filled(model, sums).with_state(rate=plan.rate)

    def _ferns(self, first: int, count: int) -> Ferns:
        asked, outlines = self._asked(first, count), self.outlines[first : first + count]
        levels = [asked.take(at) for at in np.arange(len(asked)).reshape(count, -1).T]
        keys = (np.arange(count)[:, None] << CELL_BITS | np.arange(2 ** len(levels))).ravel()
        table = np.concatenate([outline.value for outline in outlines])
        weights = np.concatenate([outline.counts[:, 0] for outline in outlines])
        held = (weights > 0) | (table[:, 0] != 0) | (keys % 2**CELL_BITS == 0)
        empty = np.zeros((count, 1))
        return Ferns(count, 0, levels, keys[held], table[held], empty, True, weights[held])

    def _forest(self) -> Model:
        trees = self._each_tree()
        for tree in trees:
            tree.soft = self.plan.vote == "soft"
        each = AdoptedTree(TheirAxis(), measure=self.plan.measure)
        kind, votes = (
            (AdaBoost, self.plan.says) if len(self.plan.says) else (Forest, np.ones(len(trees)))
        )
        forest = kind(each, members=len(trees), vote=self.plan.vote if self.classes else "majority")
        each = self._filled(each, trees[0])
        state = {"data_": self.data, "sharpener_": each, "given_": each.given_, "bag_": None}
        state |= {"weights_": each.weights_, "sample_weight_": each.sample_weight_}
        forest = forest.with_state(stored_=trees, votes_=votes, **state)
        return self._with_bags(forest, trees[0]) if len(self.data) and self.plan.bag else forest

    def _with_bags(self, forest: Forest, first: Trees) -> Forest:
        """Give the members their own draws, if those fill the first one's leaves as it says."""
        assert self.plan.bag is not None
        drawn, ask = self.plan.bag(0), forest.sharpener_.asking(self.data.matrix)
        leaves = next(for_each(first.leaves, ask, 1, len(self.data)))
        # Since scikit-learn 1.8 the weights decide the draw; before, they multiplied it.
        for weights in (forest.weights_, np.ones(len(leaves), dtype=int)):
            if drawn.max() < len(leaves):
                held = np.bincount(leaves[drawn], weights[drawn], len(first.asks))[~first.asks]
                theirs = first.weight[~first.asks]
                if np.allclose(held * theirs.sum(), theirs * held.sum()):
                    return forest.with_state(bag_=self.plan.bag, weights_=weights)
        note = (
            "These are not the rows and weights that the forest drew from, so every member counts "
            "them all, and none is out of bag."
        )
        return forest.with_state(data_=replace(self.data, notes=(*self.data.notes, note)))
