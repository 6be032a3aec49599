"""The Evaluate workspace, in a browser."""

import re

import numpy as np

import explorer as ex

SLOW = "data=moons&noise=0.7&rows=2000&folds=10&conditioner=bagging&members=200"


def test_the_folds_come_one_by_one_and_the_test_rows_last(app):
    app.open("view=evaluate&data=moons&noise=0.6&step=0")
    train, test = ex.load("moons", noise=0.6).split(0.25)
    curve = ex.validation_curve(ex.Tree(), train, "depth", [1, 2, 3, 4, 5, 6, 8, 10, 12])
    app.press("Step", 2)
    assert "Hold out fold 2" in app.narration
    solid = np.array(app.rows("plane.points")["look"]) == 3
    assert (solid == (curve.trials[0].fold == 1)).all()
    app.press("Step", 4)
    assert f"least with depth {curve.best}" in app.narration
    assert not app.rows("plane.test")["x"]
    assert app.panel("curve").locator(".series.test").is_hidden()
    app.press("Step")
    assert f"{round(75 * ex.Tree(depth=curve.best).fit(train).error(test))}/75" in app.narration
    assert len(app.rows("plane.test")["x"]) == 75
    app.choose("folds", 3)
    assert "Over all the folds" in app.narration  # a change locks them away again


def test_a_click_on_a_point_shows_that_model_also_in_a_saved_page(app, tmp_path):
    app.open("view=evaluate&data=moons").press("Show depth 1")
    assert len(set(np.ravel(app.rows("plane.surface")["image"]))) == 2
    assert app.link["at"] == "1"
    assert app.reload().panel("chosen").first.inner_text() == "depth 1"
    (tmp_path / "page.html").write_bytes(app.download("Stand-alone page (HTML)")[1])
    app.open(tmp_path / "page.html").press("Show depth 2")
    assert 2 < len(set(np.ravel(app.rows("plane.surface")["image"]))) <= 4


def test_samples_build_up(app):
    app.open("view=evaluate&part=variance&step=3")
    assert app.panel("models1").locator(".one-of-many:not(.absent)").count() == 3
    app.press("Finish")
    assert app.panel("models1").locator(".one-of-many:not(.absent)").count() == 20
    app.page.get_by_label("Python", exact=True).check()
    assert "ex.bias_variance" in app.panel("python").inner_text()


def test_dragging_the_threshold_moves_the_border_and_the_counts(app):
    app.open("view=evaluate&part=mistakes&data=unbalanced&noise=0.6&depth=3")
    train, test = ex.load("unbalanced", noise=0.6).split(0.25)
    scores = ex.Tree(depth=3).fit(train).predict_proba(test)[:, 1]
    start, end = (app.page.locator(f'[data-scrub] [data-seek="{k}"]') for k in (50, 3))
    start.hover(position={"x": 1, "y": 20})
    app.page.mouse.down()
    end.hover(position={"x": 1, "y": 20})
    assert app.settle().step == 3  # before the button is let go
    app.page.mouse.up()
    counts = ex.confusion(test.y == "B", scores > 0.03)
    shown = re.findall(r"(\d+)\s+(?:found|missed|false alarms)", app.panel("counts").inner_text())
    assert [*map(int, shown)] == [counts.tp, counts.fn, counts.fp]
    assert len(app.rows("plane.near")["x"]) == counts.fn + counts.fp
    inks = "explorer.player.stage.figures.get('plane').models.get('inks')"
    assert app.page.evaluate(f"({inks}.low + {inks}.high) / 2") == 3.5
    assert app.link["step"] == "3"


def test_the_noise_switch_and_a_click_on_a_feature(app):
    app.open("view=evaluate&part=features").choose("decoy", True)
    assert "column of noise tells nothing" in app.narration
    app.panel("impurity").locator('[data-seek="2"]').click()
    assert f"Shuffle {app.settle().panel('feature').inner_text()} among" in app.narration
    assert app.panel("dependence").locator(".single").count() == 40


def test_each_part_has_its_example_until_something_is_chosen(app):
    app.open("view=evaluate").press("Bias and variance")
    assert "sine" in app.page.title()
    app.choose("data", "jump").press("Which features?")
    assert "jump" in app.page.title()
    assert "Bias and variance on jump" in app.back().page.title()


def test_long_work_can_be_stopped(app):
    app.open(f"view=evaluate&part=mistakes&{SLOW}")
    app.page.get_by_role("button", name="How complex?").click()
    app.press("Stop")
    assert app.link["part"] == "mistakes"
    assert "Call a row B" in app.narration


def test_the_model_in_grow_is_taken_along(app):
    recipe = {"data": "iris", "sharpener": "fern", "depth": "3"}
    app.page.set_viewport_size({"width": 1366, "height": 625})
    app.open("&".join(map("=".join, recipe.items()))).press("Evaluate this model")
    assert app.page.locator("aside.controls").evaluate("bar => bar.scrollTop") == 0
    assert app.link.items() >= (recipe | {"view": "evaluate"}).items() and not app.notes
