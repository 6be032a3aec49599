"""What the plane shades is what the model predicts."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.story import surface
from explorer.story.plane import Plane, round_ticks
from explorer.story.runs import run_of
from explorer.story.runs.frames import thinned


class Diamond(ex.Pivot):
    """A student's own pivot."""

    def draw(self, nodes):
        return nodes.random_row()

    def respond(self, X, centre):
        return np.nansum(np.abs(X - centre), axis=1)

    def describe(self, centre, names):
        return "blocks from the centre"


def planes():
    penguins = ex.load("penguins")
    yield Plane.of(ex.load("moons", rows=80))
    yield Plane.of(penguins, "island", "bill_length_mm")  # a category, gaps, and a slice
    yield Plane.of(penguins.select("sex", "body_mass_g"), "body_mass_g", "sex")


def holds(area, x, y):
    """Count how often the area's borders cross a ray from each point: odd means inside."""
    inside = np.zeros(len(x), dtype=bool)
    for ring in area.rings:
        for (x0, y0), (x1, y1) in pairwise(ring):
            if y0 != y1:
                inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def agreement(run, frame):
    """Return the share of random places that lie in one region, which names the right class."""
    rng, plane = np.random.default_rng(0), run.plane
    x, y = (rng.uniform(*ruler.span, 1500) for ruler in plane.rulers)
    predicted = run.model.at(run.marks[frame]).outputs(plane.rows(x, y))
    covers, right = np.zeros(len(x)), np.zeros(len(x), dtype=bool)
    for region in run.regions:
        if region.born <= frame < region.gone:
            inside = holds(region.area, x, y)
            covers += inside
            if region.value is None:
                right |= inside
            elif run.form.name == "trunk":
                right |= inside & (predicted.argmax(axis=1) == region.value.argmax())
            else:
                right |= inside & np.isclose(predicted, region.value).all(axis=1)
    return np.mean(right & (covers == 1))


@pytest.mark.parametrize("sharpener", [ex.Tree, ex.Fern, ex.Trunk])
@pytest.mark.parametrize("pivot", [ex.Axis(), ex.Bit(3), ex.Bit(3, "gray")], ids=repr)
def test_rectangles_are_exact_at_every_step(sharpener, pivot):
    for plane in planes():
        run = run_of(sharpener(pivot, depth=4).fit(plane.data), plane)
        assert all(region.area.boxes for region in run.regions)
        assert [agreement(run, frame) for frame in run.marks] == [1] * len(run.marks)


@pytest.mark.parametrize("model", [ex.Tree(ex.Multiway()), ex.Tree(prune=ex.Twigs(0.6))], ids=repr)
def test_many_branches_and_pruning_are_exact(model):
    for plane in planes():
        run = run_of(model.fit(plane.data), plane)
        assert {agreement(run, frame) for frame in range(0, len(run.marks), 4)} == {1}
        assert agreement(run, len(run.marks) - 1) == 1


@pytest.mark.parametrize("sharpener", [ex.Tree, ex.Fern, ex.Trunk])
@pytest.mark.parametrize("pivot", [ex.Oblique(), ex.Rotation(), ex.Kernel(), Diamond()], ids=repr)
def test_curved_regions_are_right_but_for_a_hair(sharpener, pivot):
    plane = next(planes())
    run = run_of(sharpener(pivot, depth=4).fit(plane.data), plane)
    assert agreement(run, 1) > 0.995
    assert agreement(run, len(run.marks) - 1) > 0.99


VOTERS = [
    ex.Bagging(members=7),
    ex.Assessed(ex.Tree(ex.Multiway()), members=5),
    ex.Subspace(ex.Tree(ex.Bit(3)), members=5),
    ex.Bagging(ex.Tree(prune=ex.Twigs(0.5)), members=4),
    ex.Bagging(ex.Fern(), members=5),
    ex.Bagging(ex.Tree(ex.Kernel(), depth=2), members=3),
    ex.Boosting(rounds=6, depth=2),
    ex.Boosting(ex.Oblique(), rounds=4),
]


@pytest.mark.parametrize("model", VOTERS, ids=repr)
def test_a_votes_surface_is_its_prediction_at_every_step(model):
    for plane in [*planes(), Plane.of(ex.load("hill", rows=60))]:
        run = run_of(model.fit(plane.data), plane)
        images = run.surfaces(patience=0.01)
        for frame in {1, len(run.marks) - 1}:
            places = plane.grid(len(images[frame]))
            expected = surface.pixels(plane, model.at(frame).outputs(places))
            # Sums in another order may round to the next shade.
            assert np.abs(images[frame].astype(int) - expected).max() <= 1


def test_a_members_thumbnail_is_its_own_vote():
    plane = next(planes())
    forest = ex.Bagging(members=4).fit(plane.data)
    run = run_of(forest, plane)
    for i, pixels in enumerate(run.thumbnails(run.joining)):
        inks = np.array(surface.inks(2))[pixels.ravel()]
        votes = forest.member(i).predict(plane.grid(len(pixels)))
        assert [ink.startswith("#2468d0") for ink in inks] == (votes == "A").tolist()


@pytest.mark.parametrize(
    "model",
    [ex.Tree(prune=ex.CostComplexity(0.03)), ex.Fern(), ex.Trunk(), ex.Boosting(rounds=8)],
    ids=repr,
)
@pytest.mark.parametrize("order", ["breadth", "depth", "best"])
def test_errors_by_step_are_those_of_the_model_at_that_step(model, order):
    train, test = ex.load("moons", rows=120, noise=0.5).split()
    run = run_of(model.fit(train), Plane.of(train), test=test, order=order)
    for name, rows in (("training", train), ("test", test)):
        assert run.errors[name] == pytest.approx(
            [model.at(k, run.order).error(rows) for k in run.marks]
        )


def test_leaf_entropy_falls_by_each_splits_weighted_gain():
    weather = ex.load("weather")
    run = run_of(ex.Tree(ex.Multiway()).fit(weather), Plane.of(weather))
    assert run.impurities[:2] == pytest.approx([0.940286, 0.940286 - 0.246750], abs=1e-6)
    assert run.impurities[-1] == 0


def test_a_tree_too_large_to_outline_gets_pixels():
    data = ex.load("checkerboard", rows=6000, noise=1)
    tree, plane = ex.Tree().fit(data), Plane.of(data)
    run = run_of(tree, plane)
    last = len(run.marks) - 1
    assert len(run.steps) > 2000 and last <= 160
    pixels = run.surfaces()[last]
    assert (pixels == surface.pixels(plane, tree.outputs(plane.grid(len(pixels))))).all()
    assert all(region.gone <= last for region in run.regions)
    assert plane.caption == "Showing 5,000 of 6,000 rows."


@given(st.integers(0, 10**7))
def test_thinning_keeps_both_ends_and_stays_short(steps):
    marks = thinned(steps)
    assert (marks[0], marks[-1]) == (0, steps)
    assert marks == sorted(set(marks)) and len(marks) <= 161


@settings(max_examples=60)
@given(st.lists(st.floats(-1e150, 1e150) | st.just(np.nan), min_size=1, max_size=5))
def test_any_column_gets_an_axis_that_holds_its_rows(values):
    plane = Plane.of(ex.Dataset.of({"v": values}, ["a"] * len(values)))
    x, _ = plane.places(plane.data.matrix)
    assert ((plane.across.low < x) & (x < plane.across.high)).all()
    assert np.array_equal(plane.rows(x, 0)[:, 0], values, equal_nan=True)
    assert 1 <= len(plane.across.ticks) <= 9


def test_ticks_are_round():
    assert list(round_ticks(-0.31, 0.55).values()) == ["-0.2", "0", "0.2", "0.4"]
    assert list(round_ticks(1.00009, 1.00031).values())[:2] == ["1.0001", "1.00015"]


def test_the_plane_says_where_it_slices():
    plane = Plane.of(ex.load("iris"), "petal_length", "petal_width")
    assert plane.caption == "The shading is a slice through sepal_length = 5.8 and sepal_width = 3."
