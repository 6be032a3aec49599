"""What a student sees is in view, in plain units, and never an empty panel."""

import re
import zlib
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from explorer.engine.wording import brief
from explorer.story import palette
from explorer.story.margins import Margins
from explorer.story.plane import Plane
from explorer.story.text import wrap
from explorer.views import errors, inside, search, sums
from explorer.views.growth import Growth
from explorer.views.packing import dumps, pack
from explorer.views.probe import probe
from explorer.views.recording import Recording
from explorer.views.tree import visible
from tests.grow.test_screens import words
from tests.views.test_palette import contrast


def run_on(model, name, **shape):
    train, test = ex.load(name, **shape).split(0.25, 0)
    return Growth.of(model.fit(train), test).run


@pytest.mark.parametrize("seed", range(5))
def test_no_curve_strikes_through_the_winners_score(seed):
    run = run_on(ex.Tree(ex.Oblique(), search=ex.BestOf(3), depth=1, seed=seed), "moons")
    drawn = Margins(run.plane).draw(run.scene_at(1).choices, run.scene_at(1).area)
    [(x, y, _, _, align, *_)] = [word for word in drawn.words if word[3] == palette.ACCENT]
    [(xs, ys, _)] = drawn.hills
    under = x + np.linspace(0, 0.1, 20) * run.plane.across.length * (1 if align == "left" else -1)
    assert y > np.interp(under, xs, ys).max()


@pytest.mark.parametrize("frame", [1, 2, 3])
def test_a_disturbed_winner_stays_in_the_margin_and_its_rivals_scores_say_what_they_are(frame):
    run = run_on(ex.Tree(ex.Bit(bits=4), search=ex.Disturbed(), depth=2), "moons")
    scene = run.scene_at(frame)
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
    recording = screen_of(Visit({"view": "stream", "rows": "200"})).recording
    assert set(recording.tables["plane.points"]["edge"]) == set(palette.EDGES[:2])


@pytest.mark.parametrize("seed", range(3))
def test_a_disturbed_searchs_margins_show_true_gains_only(seed):
    tree = ex.Tree(search=ex.Disturbed(1), depth=1, seed=seed).fit(ex.load("weather"))
    growth = Growth.of(tree, x="humidity", y="windy")
    scene = growth.run.scene_at(1)
    tips = {dot[4] for dot in Margins(growth.run.plane).draw(scene.choices, scene.area).dots}
    assert {tip.split()[-1] for tip in tips} == {"0.152", "0.0481"}  # Quinlan's figures
    assert "the true gain" in growth.parts().panels["caption"]


def plots(count):
    return {"plot": [f"p{i:04}" for i in range(count)] * 2}, ["a", "b"] * count


@pytest.mark.parametrize("pivot", [ex.Axis(), ex.Bit()])
@pytest.mark.parametrize("kind", [ex.Tree, ex.Fern, ex.Trunk, ex.Boosting])
def test_a_thousand_categories_are_counted_and_not_listed(kind, pivot):
    model = kind(pivot, depth=1, search="exhaustive").fit(*plots(1000))
    assert re.search(
        r"plot is one of 500 values \(p000\d, p000\d, p000\d, …\)", str(model.steps()[0])
    )
    growth = Growth.of(model)
    sent = dumps([pack(growth.recording())["panels"], pack(probe(growth.run, 3, 0))])
    assert not re.search(r"(p\d{4}, ){9}", sent)


def test_ten_thousand_categories_make_no_more_stripes_than_can_be_seen():
    tree = ex.Tree().fit(*plots(10_000))
    assert 100 < len(Growth.of(tree).parts().tables["plane.boxes"]["left"]) <= 501


def test_counted_categories_keep_their_missing_values_and_a_few_are_all_named():
    X, y = plots(40)
    tree = ex.Tree().fit({"plot": [*X["plot"], None]}, [*y, "b"])
    conditions = [entry.condition for entry in Growth.of(tree).run.entries[1:]]
    assert "plot is one of 20 values (p0001, p0003, p0005, …) or missing" in conditions
    assert "plot, with 40 branches, gain 1." in str(ex.Tree(ex.Multiway()).fit(X, y).steps()[0])
    assert re.search(r"is p000\d, p000\d or p000\d,", str(ex.Tree().fit(*plots(6)).steps()[0]))


@pytest.mark.parametrize("pivot", [ex.Axis(), ex.Oblique()])
def test_a_cut_that_misses_the_slice_says_so(pivot):
    # The class follows z alone, and the slice lies far below the gap in z.
    rng = np.random.default_rng(0)
    X = {"x": rng.random(40), "y": rng.random(40), "z": [0] * 30 + [100] * 10}
    tree = ex.Tree(pivot).fit(X, ["a"] * 30 + ["b"] * 10)
    said = Growth.of(tree, x="x", y="y").parts().panels["aside"].values
    assert said[0] is None and "misses this slice" in said[1]
    assert not any(Growth.of(tree, x="x", y="z").parts().panels["aside"].values.values())


@pytest.mark.parametrize("link", [{"view": "compare"}, {"view": "bits", "part": "trees"}])
def test_a_finished_tree_of_thirty_nodes_is_all_there_and_readable(link):
    recording = screen_of(Visit(link)).recording
    name, room = ("left-structure", 380) if "part" not in link else ("raw-structure", 400)
    picture = next(
        one for one in drawings(recording.panels[name]) if "overview" in one.get("class")
    )
    assert float(picture.get("viewBox").split()[2]) <= room
    data = ex.load("moons") if "part" in link else ex.load("diagonal", noise=0.05)
    tree = ex.Tree().fit(data.split(0.25, 0)[0])
    assert len(picture.findall("g[@class='node']")) == 2 * tree.size + 1 > 25
    assert {str(question) for question in tree.questions[:7]} <= set(picture.itertext())
    boxes = [[float(r.get(k)) for k in ("x", "y", "width", "height")] for r in picture.iter("rect")]
    for (x, y, wide, tall), (u, v, broad, high) in combinations(boxes, 2):
        assert x + wide <= u or u + broad <= x or y + tall <= v or v + high <= y


def test_the_pseudo_code_tells_the_orders_and_the_prunings_apart():
    tree = ex.Tree(prune=ex.RandomPruning()).fit(ex.load("dozen"))
    codes = [Growth.of(tree, order=order).run.code for order in ("breadth", "depth", "best")]
    assert len({code[1] for code in codes}) == 3 and "by lot" in codes[0][-1]


def test_a_reweighted_member_shows_its_weights():
    run = run_on(ex.Reweighting(members=2), "moons")
    weights = run.model.member(0).weights_
    text = " ".join(words(sums.working(run, 1)).split())
    assert f"under ¼ {(weights < 0.25).sum()} " in text
    assert f"2 or more {(weights >= 2).sum()} " in text


@pytest.mark.parametrize(
    ("link", "most"),
    [
        ({"sharpener": "boosting"}, 300_000),
        ({"rows": "5000", "test": "0"}, 450_000),
        ({"view": "bits", "part": "trees", "bits": "8"}, 400_000),
    ],
)
def test_the_first_message_is_small_and_the_second_leaves_nothing_waiting(link, most):
    screen = screen_of(Visit(link))
    message = dumps(pack(screen.recording) | {"pictures": None}).encode()
    assert len(zlib.compress(message, 1)) < most  # as the WebSocket sends it
    panels = screen.recording.panels | screen.actions["extras"](Act()).recording.panels
    assert "Working it out" not in dumps(pack(Recording(panels=panels)))


def drawings(panel):
    """Return the drawings that follow the step, in order."""
    parts = [panel] if isinstance(panel, str) else panel.values[True].values.values()
    return ElementTree.fromstring(f"<div>{''.join(parts)}</div>").findall("svg")


def followed(tree):
    return drawings(Growth.of(tree).recording().panels["structure"])


def test_two_names_that_differ_only_in_the_middle_are_told_apart():
    stem = "mean daily concentration of {} measured at the station nearest to the home of the child"
    one, other = stem.format("ozone in the air"), stem.format("ozone in the sea")
    X = {one: [0, 0, 1, 1, 1, 1], other: [0, 1, 0, 0, 1, 1]}
    tree = ex.Tree().fit(X, list("aaaabb"))
    asked = {"".join(text.itertext()) for text in followed(tree)[0].iterfind(".//*[@class='ask']")}
    assert len(asked) == 2
    props = Growth.of(tree).parts().props
    assert props["plane.x_axis"]["axis_label"] != props["plane.y_axis"]["axis_label"]


@pytest.mark.parametrize("count", [100, 300])
def test_a_node_with_too_many_branches_shows_the_fullest_at_a_readable_size(count):
    X, y = plots(count)
    tree = ex.Tree(ex.Multiway()).fit({"plot": X["plot"] + ["p0070"] * 5}, y + ["a"] * 5)
    first, *_, last = followed(tree)
    for picture in (first, last):
        assert float(picture.get("viewBox").split()[2]) < 540 / 0.75
        assert {"p0070", f"the fullest 8 of {count} branches"} <= set(picture.itertext())


def test_a_tree_in_brief_shortens_a_long_name_and_keeps_what_is_asked():
    rng = np.random.default_rng(0)
    x, town = np.arange(120), rng.permutation([f"town {i}" for i in range(20)] * 6)
    X = {"Среднемесячный доход после налогов": x, "town": town}
    y = np.where(x < 60, "low", np.where(rng.random(120) < 0.5, "mid", "high"))
    y[:60:4] = "lower"
    said = [words for one in followed(ex.Tree().fit(X, y)) for words in one.itertext()]
    assert "yes goes right" in said and "Среднеме… налогов ≥ 59.5" in said
    assert any(re.fullmatch(r"town is one of \d+", words) for words in said)


@pytest.mark.parametrize("unit", [1e-4, 1, 1e3, 1e5, 1e9])
def test_an_error_axis_has_short_labels_whatever_the_targets_unit(unit):
    tree = ex.Tree().fit([[0], [1]], [0.1 + 0.25 * unit, 0.1 + 3.25 * unit])
    texts = ElementTree.fromstring(errors.chart(Growth.of(tree).run)).iter("text")
    ticks = [text.text for text in texts if text.get("class", "").startswith("count end")]
    assert max(map(len, ticks)) <= 6
    top = float(ticks[-1].replace("M", "e6").replace("k", "e3"))
    assert top == pytest.approx(2 * unit**2)  # the variance is 2.25 units squared


def test_round_numbers_in_brief():
    said = {0: "0", 2e-5: "2e-5", 0.25: "0.25", 2000: "2,000", -5e4: "-50k", 1.5e10: "1.5e10"}
    assert {value: brief(value) for value in said} == said


def test_a_long_name_leaves_a_margin_room_for_every_digit_of_its_score():
    X = {"occupation as given on the form": list("aabb"), "x": [0, 1, 0, 1]}
    tree = ex.Tree().fit(X, [0.5, 0.5, 20_000.5, 20_000.5])
    run = Growth.of(tree, x="x", y="occupation as given on the form").run
    drawn = Margins(run.plane).draw(run.scene_at(1).choices, run.scene_at(1).area)
    [title] = [word[2].strip() for word in drawn.words if "best question" in word[2]]
    assert title.replace(",", "").endswith(f": {10_000**2}") and len(title) <= 40


def test_the_label_of_the_missing_strip_is_as_far_from_the_next_as_any():
    X, y = plots(60)
    data = ex.Dataset.of({"plot": [*X["plot"], None]}, [*y, "a"])
    assert set(np.diff(list(Plane.of(data).across.ticks))) == {3}


def test_a_tree_in_brief_asks_for_a_bit_and_does_not_count_its_buckets():
    said = list(followed(ex.Tree(ex.Bit()).fit(ex.load("spiral")))[-1].itertext())
    assert "yes goes right" in said and not any("one of" in words for words in said)
    assert any(re.fullmatch(r"[xy] \(bit [234]\) is 1", words) for words in said)


def test_a_node_with_very_many_branches_is_laid_out_only_in_part(monkeypatch):
    rng, sizes = np.random.default_rng(0), []
    X = {"plot": [f"p{i // 4}" for i in range(1200)], "x": rng.normal(size=1200)}
    tree = ex.Tree(ex.Multiway(), depth=2).fit(pd.DataFrame(X), rng.choice(["a", "b"], 1200))
    monkeypatch.setattr("explorer.views.tree.visible", lambda e: sizes.append(len(e)) or visible(e))
    Growth.of(tree).parts()
    assert len(tree.root.children) == 300 and max(sizes) < 30
