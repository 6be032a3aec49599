"""Gradient boosting on the screen: its sums, its plane, its probe, and a round once opened."""

import re

import numpy as np
import pytest

import explorer as ex
from explorer.engine.steps import gradient
from explorer.recipe.limits import APP_WORK, work_of
from explorer.story import surface
from explorer.views import sums
from explorer.views.growth import Growth
from explorer.views.probe import probe
from tests.grow.sums import checked, lines
from tests.grow.test_sums import printed, probed

SEVEN = ex.Dataset.of(np.arange(1, 8)[:, None], [0, 0, 0, 1, 1, 0, 1])
GROW = "view=grow&sharpener=gradient-boosting&rows=80&rounds=4&probe=3&"


def words(*panels):
    return " ".join(line for panel in panels for line in lines(panel))


def test_a_round_works_out_its_gain_and_a_leaf():
    run = Growth.of(ex.GradientBoosting(rounds=2, depth=1, rate=0.5).fit(SEVEN)).run
    assert "ln(3 / 4) = -0.288" in words(sums.working(run, 0))
    first = sums.working(run, 1)
    assert checked(first) == 3
    assert all(f"= {result}" in words(first) for result in ("0.894", "0.649", "0.325"))
    assert run.log_losses["training"][:2] == pytest.approx([0.6829, 0.5697], abs=1e-4)


def test_a_probe_adds_the_rounds_up_to_a_probability():
    model = ex.GradientBoosting(rounds=2, depth=1, rate=0.5).fit(SEVEN)
    said = probed(model, 7, 0)[-1]
    assert "(56.9%)" in said and "0.6495" in said and "0.4816" in said
    chart = probe(Growth.of(model).run, 7, 0).panels["waterfall"]
    assert chart.count('class="bar"') == 2 and "p = 50.9%" in chart


@pytest.mark.parametrize(
    "link",
    [
        "data=moons",
        "data=hill&subsample=0.5",
        "data=sine&patience=1",
        "data=iris&patience=2&class-weight=setosa:0.37",
        "data=glass&shape=fern",
        "data=moons&pivot=kernel",
        "data=moons&shape=fern&min-gain=1000",
        "data=moons&min-gain=1000&patience=1",
        "data=weather&columns=all&pivot=multiway",
        "data=moons&conditioner=bagging&members=2",
        "data=iris&conditioner=reweighting&members=2&member=1",
        "data=iris&l2=0&rate=1&rounds=50&depth=6",
        "data=moons&l2=0&rate=1&rounds=50&shape=fern&depth=7",
    ],
)
@pytest.mark.filterwarnings("error")
def test_every_sum_holds_and_nothing_is_nan(link):
    whole, opened = printed(GROW + link), printed(f"{GROW}{link}&round=1")
    assert checked(*whole) >= 1 and checked(*opened) >= 1
    assert not re.search(r"\b(nan|inf)\b", words(*whole, *opened), re.IGNORECASE)


@pytest.mark.parametrize("shape", ["tree", "fern"])
@pytest.mark.parametrize("data", ["moons", "three-classes", "hill", "penguins"])
def test_the_painted_rectangles_are_what_it_predicts(data, shape):
    model = ex.GradientBoosting(rounds=30, rate=1, patience=2, shape=shape)
    run = Growth.of(model.fit(ex.load(data, rows=150, noise=0.4))).run
    assert run.tiled and model.kept < len(model.history)
    asked = surface.pixels(run.plane, model.outputs(run.plane.grid(45)))
    assert np.abs(run.predicted(45).astype(int) - asked).max() <= 1


def test_the_test_loss_is_that_of_each_stage():
    train, test = ex.load("iris").split(0.3, 0)
    model = ex.GradientBoosting(rounds=3).fit(train)
    right = [model.at(k).predict_proba(test)[range(len(test)), test.outcome] for k in range(4)]
    losses = Growth.of(model, test).run.log_losses["test"]
    assert losses == pytest.approx(-np.log(right).mean(axis=1))


def test_a_run_that_keeps_few_scores_gives_the_same_rounds(monkeypatch):
    model = ex.GradientBoosting(rounds=9, subsample=0.5).fit(ex.load("iris"))
    every = model.history
    monkeypatch.setattr(gradient, "MOST_SCORES", 1200)
    for one, other in zip(every, model.history, strict=True):
        assert one.before.outcome == pytest.approx(other.before.outcome)
        assert [*map(str, one.tree.steps())] == [*map(str, other.tree.steps())]
    assert [tree.root.sums for tree in model.trees(4)] == [t.root.sums for t in every[4].trees]


def test_the_limit_on_size_counts_every_round_and_class():
    model, data = ex.GradientBoosting(rounds=500, depth=8, features=1), ex.load("iris")
    nodes = 2 * 150 * 500 * 3 * 20
    assert work_of(model, 20, data, bagged=False) >= nodes / 5e6 * APP_WORK > APP_WORK


def test_the_limit_counts_the_rows_that_each_round_keeps_for_its_step():
    data = ex.load("moons", rows=150_000)
    short, long = (ex.GradientBoosting(rounds=rounds, depth=1) for rounds in (100, 160))
    assert work_of(short, 1, data, False) < APP_WORK < work_of(long, 1, data, False)
