"""Boosting in the browser: a round, its own tree, and a probe's waterfall."""

import numpy as np

import explorer as ex

IRIS = "data=iris&columns=all&sharpener=gradient-boosting&rounds=6"


def test_a_round_opens_for_one_class_and_leads_back(app):
    model = ex.GradientBoosting(rounds=6).fit(ex.load("iris").split(0.25, 0)[0])
    app.open(IRIS).press("Step", 4)
    assert app.narration == str(model.steps()[3])
    app.press("versicolor")
    assert app.narration.startswith("Round 4, for versicolor. The gradients of 113 rows")
    app.press("Step")
    assert app.narration == str(model.trees(3)[1].steps()[0])
    assert (app.link["round"], app.link["tree"]) == ("4", "2")
    app.press("Back to the rounds")
    assert app.step == 4 and not app.link.keys() & {"round", "tree"}


def test_points_are_as_large_as_their_gradients(app):
    train = ex.load("moons").split(0.25, 0)[0]
    p = ex.GradientBoosting(rounds=5, rate=0.5).fit(train).predict_proba(train)[:, 1]
    app.open("data=moons&sharpener=gradient-boosting&rounds=5&rate=0.5&step=last")
    areas = np.array(app.rows("plane.points")["size"]) ** 2
    assert np.corrcoef(areas, np.abs(p - train.outcome))[0, 1] > 0.95


def test_a_probes_waterfall_gains_a_bar_at_each_step(app):
    app.open("data=moons&sharpener=gradient-boosting&rounds=5&probe=0.1,-0.2").press("Step", 3)
    assert app.panel("waterfall").locator(".bar:not(.absent)").count() == 3
    assert not app.press("Remove").panel("waterfall").is_visible()


def test_adaboosts_rounds_open_too_and_a_round_that_is_not_there_is_named(app):
    app.open("data=moons&sharpener=boosting&rounds=3&step=2&tab=round").press("Step through it")
    assert app.narration.startswith("Round 2. The root holds")
    app.open(f"{IRIS}&round=7")
    assert "round must be" in app.notes[0] and "round" not in app.link


def test_a_ferns_shape_and_the_python_tab_are_both_in_the_link(app):
    app.open(f"{IRIS}&shape=fern").press("Python")
    assert "shape='fern'" in app.panel("python").inner_text()
    assert (app.link["shape"], app.link["tab"]) == ("fern", "python")
