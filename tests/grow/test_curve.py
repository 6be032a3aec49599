"""A regression on one feature: what is drawn is what the model says."""

from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.app.replies import screen_of
from explorer.app.screen import Visit
from explorer.engine.conditioners import CONDITIONERS
from explorer.engine.pivots import PIVOTS
from explorer.engine.sharpeners import SHARPENERS
from explorer.recipe import Recipe
from explorer.story.plane import SPARE, Plane
from explorer.story.predicted import predicted
from explorer.views import plane_svg
from explorer.views.growth import Growth
from explorer.views.packing import dumps, pack
from explorer.views.probe import probe
from explorer.views.recording import Steps

FOUR = ex.Dataset.of({"x": [0, 1, 2, 3]}, [1, 3, 10, 14], task="regression", target="price")


def at(table, step):
    """Return a table as the player shows it at a step."""
    if isinstance(table, Steps):
        return at(table.values[max(k for k in table.values if k <= step)], step)
    return {k: at(v, step) for k, v in table.items()} if isinstance(table, dict) else table


def height(line, x):
    return np.asarray(line["y"])[np.searchsorted(line["x"], x, side="right")]


def test_a_stump_is_two_means_that_stay_flat_beyond_the_data():
    tables = Growth.of(ex.Tree(depth=1).fit(FOUR)).parts().tables
    assert at(tables["plane.points"], 0)["y"].tolist() == [1, 3, 10, 14]
    assert at(tables["plane.staircase"], 0)["y"].tolist() == [7, 7]
    line, sticks = at(tables["plane.staircase"], 1), at(tables["plane.sticks"], 1)
    assert line["y"].tolist() == [2, 2, 12, 12]
    assert line["x"] == pytest.approx([-0.42, 1.5, 1.5, 3.42])
    assert (sticks["y"] - sticks["said"]).tolist() == [-1, 1, -2, 2]
    beyond = tables["plane.beyond"]
    assert (beyond["right"][0], beyond["left"][1]) == (0, 3)
    assert not len(tables["plane.truth"]["x"])


def test_the_margin_holds_the_gain_of_each_cut():
    tables = Growth.of(ex.Tree(depth=1).fit(FOUR)).parts().tables
    xs, ys = (tables["plane.gains"][name][0] for name in ("xs", "ys"))
    assert xs[1:-1].tolist() == [0.5, 1.5, 2.5]
    # A cut gains (left share) × (right share) × (the gap between the means)².
    gains = np.array([3 / 16 * 8**2, 1 / 4 * 10**2, 3 / 16 * (28 / 3) ** 2])
    assert (ys[1:-1] - ys[0]) / (ys[2] - ys[0]) == pytest.approx(gains / 25)


@pytest.mark.parametrize(
    "model",
    [
        ex.Boosting(rounds=2, rate=0.5, depth=1),
        ex.GradientBoosting(rounds=2, rate=0.5, depth=1, l2=0),
    ],
    ids=str,
)
def test_boosting_shows_its_sum_above_the_residuals_that_the_next_tree_fits(model):
    recording = Growth.of(model.fit(FOUR)).parts()
    ticks = recording.props["plane.y_axis"]["ticks"]
    place = {text: y for y, text in ticks.items() if y < 0}

    def residuals(name, step):
        return (at(recording.tables[name], step)["y"] - place["0"]) * 5 / (place["+5"] - place["0"])

    assert residuals("plane.residuals", 0) == pytest.approx([-6, -4, 3, 7])
    assert residuals("plane.correction", 0) == pytest.approx([-5, -5, 5, 5])
    assert at(recording.tables["plane.staircase"], 1)["y"] == pytest.approx([4.5, 4.5, 9.5, 9.5])
    assert residuals("plane.residuals", 1) == pytest.approx([-3.5, -1.5, 0.5, 4.5])
    assert residuals("plane.correction", 1) == pytest.approx([-1.5, -1.5, 4.5, 4.5])
    assert "round 2's" in at(recording.tables["plane.heading"], 1)["text"]
    assert not len(residuals("plane.correction", 2))


def test_a_forests_line_is_the_mean_of_its_faint_members():
    data = ex.load("sine", rows=60)
    forest = ex.Bagging(ex.Tree(depth=2), members=5).fit(data)
    tables, x = Growth.of(forest).parts().tables, data.matrix[:, 0]
    members = at(tables["plane.members"], 3)
    each = [height({"x": a, "y": b}, x) for a, b in zip(members["xs"], members["ys"], strict=True)]
    assert each[4] == pytest.approx(forest.member(4).predict(data))
    assert height(at(tables["plane.staircase"], 3), x) == pytest.approx(np.mean(each[:3], axis=0))
    assert members["born"].tolist() == [1, 2, 3, 4, 5] and members["alpha"].argmax() == 2


def test_a_toys_true_function_is_drawn_where_it_is_on_the_plane():
    growth = Growth.of(ex.Tree(depth=1).fit(ex.load("parabola")))
    truth = growth.parts().tables["plane.truth"]
    drawn = ~np.isnan(truth["y"])
    assert truth["y"][drawn] == pytest.approx(10 * truth["x"][drawn] ** 2)
    assert 0.7 < drawn.mean() < 1 and truth["y"][drawn].max() <= growth.run.plane.up.high


def test_a_probe_rides_the_line():
    run = Growth.of(ex.Tree(depth=1).fit(FOUR)).run
    marker = probe(run, 3.3, 1).tables["plane.probe"]
    assert [list(at(marker, step)["y"]) for step in (0, 1)] == [[7], [12]]


LAYERS = {"pivot": PIVOTS, "sharpener": SHARPENERS, "conditioner": CONDITIONERS}


@pytest.mark.parametrize(
    ("key", "name"), [(k, name) for k in LAYERS for name in LAYERS[k] if name != "trunk"]
)
def test_every_layer_ends_on_a_line_through_its_predictions(key, name):
    data = ex.load("sine", rows=40)
    recipe = Recipe({key: name} | ({"search": "best-of"} if name == "committee" else {}))
    model = recipe.model(data).fit(data)
    growth = Growth.of(model)
    recording = growth.recording()
    line = at(recording.tables["plane.staircase"], len(growth.run.marks) - 1)
    assert height(line, data.matrix[:, 0]) == pytest.approx(model.predict(data))
    assert "plane.surface" not in recording.tables and dumps(pack(recording))


cells = st.one_of(st.none(), st.sampled_from([0, 1, 1e-9, -3.5, 1e12]))
columns = st.one_of(
    st.lists(cells, min_size=6, max_size=6),
    st.lists(st.sampled_from("abc"), min_size=6, max_size=6),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    columns,
    st.lists(st.sampled_from([0, 2.5, -1e9, 1e-7]), min_size=6, max_size=6),
    st.integers(1, 6),
    st.sampled_from([ex.Tree(), ex.Fern(depth=2), ex.Boosting(rounds=2)]),
)
def test_sticks_end_at_the_predictions_whatever_the_column(x, y, rows, model):
    data = ex.Dataset.of({"x": x[:rows]}, y[:rows], task="regression")
    growth = Growth.of(model.fit(data))
    recording = growth.recording()
    sticks = at(recording.tables["plane.sticks"], len(growth.run.marks) - 1)
    assert sticks["said"] == pytest.approx(model.predict(data), abs=1e-6)
    assert dumps(pack(recording)) and "nan" not in growth.poster()


def test_any_feature_goes_against_a_numeric_target_and_classes_never_do():
    cars = ex.load("auto_mpg")
    plane = Plane.of(cars, "horsepower", "mpg")
    assert plane.curve and [r.feature.name for r in plane.rulers] == ["horsepower", "mpg"]
    assert not Plane.of(cars).curve and not Plane.of(ex.load("hill")).curve
    assert Plane.of(ex.load("iris").select(0)).up == SPARE
    with pytest.raises(ex.InputError, match="no feature 'species'"):
        Plane.of(ex.load("iris"), y="species")


def test_a_feature_keeps_a_name_that_the_target_shares():
    data = ex.Dataset.of({"x": [0, 1], "y": [1, 0]}, [0.5, 2.5])
    assert data.target == "y" and Plane.of(data, "x", "y").up.column == 1


def test_a_slice_has_no_sticks_and_says_where_it_lies():
    model = ex.Tree(depth=3).fit(ex.load("hill"))
    recording = Growth.of(model, x="x", y="height").parts()
    assert recording.tables["plane.sticks"] is None
    assert "The line is a slice through y = " in recording.panels["caption"]


@pytest.mark.parametrize(
    ("link", "features", "up"),
    [
        ({"y": "mpg"}, ["weight"], "mpg"),
        ({"x": "origin", "y": "mpg"}, ["origin"], "mpg"),
        ({"x": "weight", "y": "weight"}, ["weight", "model_year"], "model_year"),
    ],
)
def test_a_link_puts_the_target_upwards_only_by_naming_it(link, features, up):
    visit = Visit({"data": "auto_mpg", "depth": "1"} | link)
    recording = screen_of(visit).recording
    assert not visit.notes and recording.props["plane.y_axis"]["axis_label"] == up
    assert f".select({str(features)[1:-1]})" in recording.panels["python"]


def test_the_exported_curve_has_its_lines_and_their_legend(tmp_path):
    model = ex.Tree(depth=1).fit(FOUR)
    ex.export(model, path := tmp_path / "curve.svg", picture="plane")
    root = ElementTree.parse(path).getroot()
    assert {"price", "x", "model", "residual"} <= set(root.itertext())
    [line, _] = [one.get("d") for one in root.iter() if one.get("stroke-width") == "2.4"]
    # The plane is 440 wide for x from −0.42 to 3.42, and as tall for prices from 0.35 to 14.65.
    assert line == "M0.0,389.2 220.0,389.2 220.0,81.5 440.0,81.5"


def test_a_forest_of_a_thousand_draws_a_bounded_number_of_members():
    data = ex.load("sine", rows=30)
    forest = ex.Bagging(ex.Tree(depth=1), members=1000).fit(data)
    assert 100 <= len(predicted(forest, Plane.of(data), 64).members) <= 160
    assert len(plane_svg.thumbnail(Plane.of(data), forest)) < 10_000
