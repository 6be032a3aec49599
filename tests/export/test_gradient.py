"""Gradient boosting's diagram, rules and Python."""

import runpy

import numpy as np
import pytest

import explorer as ex

SEVEN = ex.Dataset.of(np.arange(1, 8)[:, None], [0, 0, 0, 1, 1, 0, 1])


def exported(model, path, **options):
    ex.export(model, path, **options)
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("data", ["penguins", "house_votes", "auto_mpg"])
@pytest.mark.parametrize(
    "model",
    [
        ex.GradientBoosting(rounds=6, rate=0.7),
        ex.GradientBoosting(rounds=6, rate=1, l2=0, shape="fern", subsample=0.6),
        ex.GradientBoosting(ex.Multiway(), rounds=12, rate=1, patience=1),
        ex.GradientBoosting(rounds=2, min_gain=1e9),
        ex.Bagging(ex.GradientBoosting(rounds=2, rate=0.5), members=3),
    ],
    ids=repr,
)
def test_its_python_predicts_as_it_does(model, data, tmp_path):
    predicts_alike(model, ex.load(data), tmp_path)


@pytest.mark.parametrize("data", ["moons", "three-classes"])
def test_so_does_a_soft_vote_of_oblique_ones(data, tmp_path):
    model = ex.Bagging(ex.GradientBoosting(ex.Oblique(), rounds=2), members=3, vote="soft")
    predicts_alike(model, ex.load(data, noise=0.5), tmp_path)


def predicts_alike(model, data, folder):
    exported(model.fit(data), folder / "model.py")
    predict = runpy.run_path(folder / "model.py")["predict"]
    rows = [
        [f.categories[int(v)] if f.categories and v == v else v for f, v in zip(data.features, row)]  # noqa: B905
        for row in data.matrix.tolist()
    ]
    expected = model.predict(data).tolist()
    assert [*map(predict, rows)] == (pytest.approx(expected) if data.classes is None else expected)


def test_the_rules_hold_the_numbers_of_the_worked_example(tmp_path):
    model = ex.GradientBoosting(rounds=2, depth=1, rate=0.5).fit(SEVEN)
    rules = exported(model, tmp_path / "rules.txt")
    for part in ("Start at -0.2877", "add 0.5 × this; then log loss 0.5697", "gain 0.894"):
        assert part in rules
    assert all(f"→ {leaf}" in rules for leaf in ("-0.7412", "0.6495", "-0.6112", "0.4816"))


def test_a_diagram_has_a_tree_for_each_class_and_only_the_rounds_that_count(tmp_path):
    model = ex.GradientBoosting(rate=1, depth=1, patience=2).fit(ex.load("iris"))
    drawn = exported(model, tmp_path / "model.dot", levels="all")
    assert drawn.count(", for setosa") == drawn.count(", for virginica") == model.kept
    assert model.kept == len(model.history) - 2
    assert "No round counts yet" in exported(model, tmp_path / "start.svg", step=0)
