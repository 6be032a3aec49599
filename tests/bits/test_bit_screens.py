"""Every part of the workspace on awkward tables and links, with no browser."""

import numpy as np
import pytest

import explorer as ex
from explorer.app.bits import PARTS
from explorer.app.replies import screen_of
from explorer.app.screen import Visit
from explorer.story.bits.journey import Journey, histogram
from explorer.views.packing import dumps, pack

NASTY = "<img src=x>"
AWKWARD = {
    NASTY: [0.0] * 16 + [1, 2, 3, 1e9],
    "close": 1e15 + np.arange(20) / 8,
    "tiny": np.arange(20) * 1e-200,
    "gaps": [np.nan, 1, 2, 2] * 5,
    "empty": [np.nan] * 20,
    "constant": [3] * 20,
    "soil": [NASTY, "clay", None, "loam"] * 5,
}


def drawn(**link):
    visit = Visit({"view": "bits"} | {key: str(value) for key, value in link.items()})
    screen = screen_of(visit)
    dumps(pack(screen.recording))
    return screen.recording, visit


@pytest.mark.parametrize("code", ["binary", "thermometer"])
@pytest.mark.parametrize("data", ["dozen", "penguins", "auto_mpg"])
@pytest.mark.parametrize("part", ["follow", "stripes", "trees"])
def test_tables_of_every_kind(part, data, code):
    recording, visit = drawn(part=part, data=data, code=code, bits=8, depth=3)
    assert len(recording.narration) > 2 and not visit.notes


@pytest.mark.parametrize("part", PARTS)
def test_bad_values_fall_back_with_a_note(part):
    recording, visit = drawn(part=part, data="dozen", code="morse", members=1)
    assert recording.narration and "code" not in visit.link
    assert visit.notes == ["code must be binary, gray or thermometer, not 'morse'. Using binary."]


def test_a_table_of_categories_has_no_value_to_follow():
    assert "a row takes 12 bits" in drawn(data="car")[0].narration[0]  # six of 3 or 4 values
    assert "a set of them" in drawn(part="stripes", data="car")[0].narration[1]


@pytest.mark.parametrize("feature", list(AWKWARD))
def test_notebook_views_of_awkward_columns(feature):
    encoder = ex.Encoder(3).fit(AWKWARD)
    views = [ex.show(encoder, x=feature, y="soil")]
    if feature in ("empty", "constant", "soil"):
        with pytest.raises(ex.InputError, match="category or a constant"):
            ex.show(encoder, feature)
    else:
        views += [ex.show(encoder, feature), ex.show(encoder, feature, -1e100)]
        cuts, _ = histogram(encoder[feature])
        assert (np.diff(cuts) > 0).all() and set(encoder[feature].edges) <= set(cuts[1:-1])
    for view in views:
        packed = pack(view.recording)
        assert NASTY not in dumps([packed["stage"], packed["panels"], packed["narration"]])


def test_printed_comparisons_are_true_of_the_value():
    encoder = ex.Encoder(1).fit({"x": [0, 0.5, 0.7345678, 1]})  # the edge is 0.6172839
    for value in (0.617, 0.6172, 0.6173):
        (comparison,) = Journey.of(encoder, "x", value).comparisons
        assert comparison.above == (value >= float(comparison.edge)) == (value > 0.6172839)


def test_a_point_of_the_curve_by_hand():
    data, reports = ex.load("moons", rows=100), []
    curve = ex.bits_curve(data, "gray", progress=lambda done, total: reports.append(done / total))
    order = np.random.default_rng(4).permutation(100)
    tree = ex.Tree(ex.Bit(3, "gray")).fit(data.take(order[:50]))
    assert curve.sizes == [10, 50]
    assert curve.bits[1, 2, 4] == tree.score(data.take(order[50:]))
    assert reports == sorted(reports) and reports[-1] == 1
    assert ex.show(curve).recording.narration == [str(curve)]


def test_the_packed_row_is_the_one_nearest_the_value():
    data = ex.Dataset.of([[1, 10], [float("nan"), 0], [5, 50], [9, 90]], list("abab"))
    journey = Journey.of(ex.Encoder(bits=2).fit(data), value=5.5)
    assert journey.row.tolist() == [[5.5, 50]]
