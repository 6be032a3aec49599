"""Folds and curves, against a plain loop of separate fits."""

from pathlib import Path

import numpy as np
import pytest

import explorer as ex
from explorer.engine.batch import refits

PENGUINS = ex.load("penguins").take(slice(0, None, 3))
HILL = ex.load("hill", rows=60)
HITTERS = [*(Path(__file__).parents[3] / "shared" / "data" / "as_saved").glob("**/*[Hh]itters*")]

TOGETHER = [
    ex.Tree(),
    ex.Tree(ex.Multiway(), max_leaves=4, prune=ex.CostComplexity(0.01)),
    ex.Tree(search="random", seed=3),
    ex.Tree(search=ex.Genetic(population=4, generations=2), depth=2),
    ex.Fern(),
    ex.Boosting(rounds=4),
    ex.GradientBoosting(rounds=3),
    ex.Bagging(ex.Tree(features=1), members=4),
    ex.Bagging(ex.Fern(), members=3, replace=False),
    ex.Assessed(ex.Tree(depth=2), members=4),
    ex.Subspace(members=3),
    ex.Reweighting(ex.Boosting(rounds=2), members=2),
]
APART = [
    ex.Tree(ex.Oblique(), depth=2),
    ex.Tree(ex.Bit(bits=2)),
    ex.Tree(prune=ex.ReducedError()),
    ex.Tree(prune=ex.CostComplexity("cv")),
    ex.GradientBoosting(rounds=3, subsample=0.5),
]
FOR_CLASSES = [
    ex.Trunk(),
    ex.Tree(class_weight="balanced", depth=2),
    ex.Bagging(ex.Tree(depth=1), members=3, vote="soft"),
]


@pytest.mark.parametrize("model", TOGETHER + APART + FOR_CLASSES, ids=repr)
def test_each_fold_is_what_a_fit_of_its_own_gives(model):
    for data in [PENGUINS, HILL][: 1 if model in FOR_CLASSES else 2]:
        result = ex.cross_validate(model, data, folds=3)
        for k in range(3):
            rest, held = data.take(result.fold != k), data.take(result.fold == k)
            own = type(model)(**model.get_params(deep=False)).fit(rest)
            assert result.outputs[result.fold == k] == pytest.approx(own.outputs(held.matrix))
            assert result.errors[k] == pytest.approx(own.error(held))
            assert result.training[k] == pytest.approx(own.error(rest))
    assert not model.fitted
    assert refits._alike(model) == (model not in APART)


def test_folds_share_every_class_evenly_and_follow_the_seed():
    iris = ex.load("iris")
    first, again, other = (ex.cross_validate(ex.Null(), iris, seed=s).fold for s in (0, 0, 1))
    assert np.bincount(first * 3 + iris.outcome).tolist() == [10] * 15
    assert (first == again).all()
    assert (first != other).any()


def test_a_class_too_rare_for_the_folds_is_named_and_counted_as_missed():
    data = ex.Dataset.of(np.arange(21)[:, None] ** 3, [*"a" * 20, "b"])
    result = ex.cross_validate(ex.Tree(), data, folds=3)
    assert sorted(result.errors) == [0, 0, 1 / 7]
    assert "Class b has 1 row for 3 folds" in result.notes[0]


@pytest.mark.parametrize(
    ("model", "setting", "values", "made"),
    [
        (ex.Tree(), "depth", [1, 3, None], lambda v: ex.Tree(depth=v)),
        (ex.Tree(), "leaves", [2, 5], lambda v: ex.Tree(max_leaves=v)),
        (ex.Tree(), "alpha", [0, 0.3], lambda v: ex.Tree(prune=ex.CostComplexity(v))),
        (ex.Boosting(), "rounds", range(1, 3), lambda v: ex.Boosting(rounds=v)),
        (ex.Assessed(), "members", np.array([1, 4]), lambda v: ex.Assessed(members=v)),
        (ex.Subspace(members=2), "depth", [1], lambda v: ex.Subspace(ex.Tree(depth=v), members=2)),
        (ex.Tree(ex.Bit()), "bits", [1, 2], lambda v: ex.Tree(ex.Bit(bits=v))),
    ],
)
def test_a_curve_is_a_cross_validation_for_each_value(model, setting, values, made):
    curve = ex.validation_curve(model, HILL, setting, values, folds=3)
    each = [ex.cross_validate(made(value), HILL, folds=3) for value in values]
    assert curve.validation == pytest.approx([one.mean for one in each])
    assert curve.training == pytest.approx([one.training.mean() for one in each])
    assert curve.best == list(values)[np.argmin([one.mean for one in each])]


def test_a_learning_curve_learns_from_so_many_rows():
    curve = ex.validation_curve(ex.Tree(), HILL, "rows", [1, 48])
    assert curve.validation[1] == pytest.approx(ex.cross_validate(ex.Tree(), HILL).mean)
    assert all(len(set(curve.trials[0].outputs[curve.trials[0].fold == k, 0])) == 1 for k in (0, 4))


def test_a_tie_goes_to_the_simpler_model():
    clean = ex.Dataset.of(np.r_[0:10, 20:30][:, None], [*"a" * 10, *"b" * 10])
    assert ex.validation_curve(ex.Tree(), clean, "depth", [None, 3, 1, 0]).best == 1
    assert ex.validation_curve(ex.Tree(), clean, "alpha", [0, 0.1, 5]).best == 0.1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ex.cross_validate(ex.Tree(), HILL, folds=61), "60 rows cannot fill 61 folds"),
        (lambda: ex.cross_validate(ex.Tree(), HILL, folds=1), "folds must be"),
        (lambda: ex.cross_validate(ex.Tree(), HILL.X), "Dataset.of"),
        (lambda: ex.cross_validate(ex.HoeffdingTree(), PENGUINS), "learns from a table"),
        (lambda: ex.cross_validate(ex.Tree().given(HILL, {"": ("x", 0)}), HILL), "made by hand"),
        (lambda: ex.validation_curve(ex.Tree(), HILL, "rounds", [1]), "no setting called 'rounds'"),
        (lambda: ex.validation_curve(ex.Fern(), HILL, "alpha", [1]), "no setting called 'alpha'"),
        (lambda: ex.validation_curve(ex.Tree(), HILL, "depth", []), "list of values"),
        (lambda: ex.validation_curve(ex.Tree(), HILL, "depth", [1, -1]), "depth must be"),
        (lambda: ex.validation_curve(ex.Tree(), HILL, "rows", [49]), "from 1 to 48"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ex.InputError, match=words):
        call()


@pytest.mark.parametrize("pivot", [ex.Axis(), ex.Bit(bits=2)], ids=repr)
def test_the_folds_of_a_cross_validated_alpha_learn_their_own_edges(pivot):
    tree = ex.Tree(pivot, depth=3).fit(HILL)
    search, fold = tree.alpha_search(), tree.sample_.folds(5)[0]
    for k in range(5):
        pruned = (ex.Tree(pivot, depth=3, prune=ex.CostComplexity(a)) for a in search.alphas)
        errors = [own.fit(HILL.take(fold != k)).error(HILL.take(fold == k)) for own in pruned]
        assert search.errors[k] == pytest.approx(errors)


@pytest.mark.parametrize("unit", [1e-95, 1e95])
def test_the_unit_of_the_target_changes_no_choice(unit):
    scaled = ex.Dataset.of(HILL.X, HILL.y * unit)
    usual, found = (ex.Tree().fit(data).alpha_search() for data in (HILL, scaled))
    assert found.best / unit**2 == pytest.approx(usual.best)
    assert found.simplest / unit**2 == pytest.approx(usual.simplest)
    errors = ex.cross_validate(ex.Tree(), HILL).errors
    spread = ex.cross_validate(ex.Tree(), scaled).standard_error / unit**2
    assert spread == pytest.approx(errors.std(ddof=1) / 5**0.5)


def test_progress_rises_and_can_cancel():
    seen = []
    ex.validation_curve(ex.Tree(), HILL, "depth", [2, 3], progress=lambda a, b: seen.append(a / b))
    assert seen == sorted(seen)
    assert 0.5 < seen[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        ex.cross_validate(ex.Bagging(), HILL, progress=lambda done, total: 1 / 0)


@pytest.mark.skipif(not HITTERS, reason="needs ../shared")
def test_the_hitters_tree_of_islr():
    """Figures 8.1 and 8.2: log salary from years and hits, in three leaves."""
    table = ex.load(HITTERS[0], target="Salary").select("Years", "Hits")
    data = ex.Dataset.of(table.X, np.log(table.y), names=table.names)
    assert len(data) == 263
    root = ex.Tree(max_leaves=3).fit(data).root
    asked = [
        (data.names[n.question.column], n.question.threshold) for n in root.walk() if n.children
    ]
    assert asked == [("Years", 4.5), ("Hits", 117.5)]
    assert [round(n.value[0], 2) for n in root.walk() if not n.children] == [5.11, 6.0, 6.74]
    curve = ex.validation_curve(ex.Tree(), data, "leaves", [2, 3, 100], folds=6)
    assert curve.best == 3
