"""What a student sees is in view, in plain units, and never an empty panel."""

import re

import numpy as np
import pytest

import explorer as ex
from explorer.app.screen import Visit
from explorer.app.visitor import screen_of
from explorer.story import palette
from explorer.story.margins import Margins
from explorer.story.text import wrap
from explorer.views import inside, search, sums
from explorer.views.growth import Growth
from explorer.views.probe import probe
from explorer.views.tree import TreePicture
from tests.grow.test_screens import words
from tests.views.test_palette import contrast


def run_on(model, name, **shape):
    train, test = ex.load(name, **shape).split(0.25, 0)
    return Growth.of(model.fit(train), test).run


@pytest.mark.parametrize("frame", range(1, 8))
def test_following_the_step_keeps_a_young_tree_whole(frame):
    run = run_on(ex.Tree(), "moons")
    picture = TreePicture(run.entries, run.data)
    move = picture.close_up(run.entry[run.step(frame).node], frame)
    dx, dy, zoom = map(float, re.findall(r"-?[\d.]+", move))
    width, height = picture._canvas
    assert zoom > 1
    for entry in (entry for entry in run.entries if entry.born <= frame):
        x = picture.x[entry] + (width - picture.width) / 2
        # The canvas is fitted to its panel, which may show more of it one way.
        spare = max(height * picture.room[0] / picture.room[1] - width, 0) / 2
        assert abs(dx + zoom * x - width / 2) + zoom * picture.wide[entry] / 2 <= width / 2 + spare
        assert dy + zoom * picture.top(entry) >= 0


@pytest.mark.parametrize("seed", range(5))
def test_no_curve_strikes_through_the_winners_score(seed):
    run = run_on(ex.Tree(ex.Oblique(), search=ex.BestOf(3), depth=1, seed=seed), "moons")
    drawn = Margins(run.plane).draw(run.scenes[1].choices, run.scenes[1].area)
    [(x, y, _, _, align, *_)] = [word for word in drawn.words if word[3] == palette.ACCENT]
    [(xs, ys, _)] = drawn.hills
    under = x + np.linspace(0, 0.1, 20) * run.plane.across.length * (1 if align == "left" else -1)
    assert y > np.interp(under, xs, ys).max()


@pytest.mark.parametrize("frame", [1, 2, 3])
def test_a_disturbed_winner_stays_in_the_margin_and_its_rivals_scores_say_what_they_are(frame):
    run = run_on(ex.Tree(ex.Bit(bits=4), search=ex.Disturbed(), depth=2), "moons")
    scene = run.scenes[frame]
    drawn = Margins(run.plane).draw(scene.choices, scene.area)
    assert drawn.top >= scene.choices[0].question.score
    assert "as disturbed" in search.panel(run, frame)


def test_a_label_never_breaks_between_a_sign_and_its_number():
    assert wrap("-0.37 to 0.049 or ≥ 0.454", 21) == ["-0.37 to 0.049 or", "≥ 0.454"]
    assert wrap("bill_length_mm (bit 1)", 21) == ["bill_length_mm", "(bit 1)"]


def test_a_trunk_that_decides_every_row_ends_with_a_tally():
    data = ex.Dataset.of([[0], [1], [2], [3]], list("aabb"))
    run = Growth.of(ex.Trunk().fit(data)).run
    assert words(sums.working(run, len(run.marks) - 1)).split()[-3:] == ["Level", "1", "4"]


def test_the_target_is_not_called_y_beside_a_feature_of_that_name():
    for model in (ex.Tree(depth=1), ex.Boosting(rounds=1)):
        assert re.search(r"(mean of \(|residual = )target", sums.working(run_on(model, "hill"), 1))


def test_importance_is_in_points_of_error():
    run = run_on(ex.Bagging(members=10), "moons")
    assert f"+{100 * run.model.importance()['y']:.1f} points" in inside.importance(run)


def test_distant_rows_are_not_ringed_as_neighbours():
    run = run_on(ex.Bagging(ex.Tree(features=1), members=50), "penguins")
    near = run.model.proximity(0)
    ringed = probe(run, 0, 0, row=0).tables["plane.near"]
    assert len(ringed["x"]) == np.count_nonzero(near > 0.5) < np.count_nonzero(near > 0.02)


def test_points_have_a_bright_rim_on_the_dark_theme():
    dark = {palette.LIGHT[name]: colour for name, colour in palette.DARK.items()}
    assert all(contrast(dark[edge], palette.DARK["paper"]) > 7 for edge in palette.EDGES[:2])


def test_a_streams_points_have_the_same_rims():
    reel = screen_of(Visit({"view": "stream", "rows": "200"})).reel
    assert set(reel.tables["plane.points"]["edge"]) == set(palette.EDGES[:2])
