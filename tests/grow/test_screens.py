"""The Grow screen, built without a browser."""

import itertools
import re
import zlib
from html import unescape
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.app.grow import screen
from explorer.app.screen import Act, Visit
from explorer.recipe import OPTIONS, Recipe
from explorer.story.layout import tidy
from explorer.story.outline import outline
from explorer.views.growth import Growth
from explorer.views.packing import dumps, pack
from explorer.views.probe import probe
from explorer.views.tree import TreePicture
from tests.covering import covering, in_turn
from tests.grow.test_regions import Diamond


def visit(link, **details):
    asked = Visit(dict(parse_qsl(link)), **details)
    return asked, screen(asked)


def words(markup):
    return unescape(re.sub(r"<[^>]*>", " ", markup))


LAYERS = [OPTIONS[layer].choices for layer in ("pivot", "sharpener", "search", "conditioner")]
TABLES = ["moons", "weather", "hill", "three-classes", "dozen"]


@pytest.mark.parametrize(
    ("pivot", "sharpener", "search", "conditioner", "data"),
    [(*layers, data) for layers, data in zip(covering(*LAYERS), itertools.cycle(TABLES))],
)
def test_every_combination_draws_or_says_why_not(pivot, sharpener, search, conditioner, data):
    small = {"rows": "24", "depth": "2", "members": "2", "rounds": "2", "generations": "2"}
    small |= {"population": "4", "pivot": pivot, "sharpener": sharpener}
    if sharpener == "null":
        del small["depth"]
    data = OPTIONS["data"].default if (search, conditioner) == ("exhaustive", "none") else data
    link = small | {"search": search, "conditioner": conditioner, "data": data}
    recipe, _ = Recipe.from_link(link)
    link = {key: value for key, value in link.items() if not recipe.idle(key)}
    reason = recipe.refusal(recipe.split(recipe.table())[0])
    asked = Visit(link)
    built = screen(asked)
    assert len(built.recording.narration) >= 2
    assert dumps(pack(built.recording))
    assert asked.notes[0].startswith(reason) if reason else not asked.notes
    assert dumps(pack(built.actions["extras"](Act()).recording))


@pytest.mark.parametrize("prune", OPTIONS["prune"].choices[1:])
def test_pruning_follows_growth(prune):
    recording = visit(f"prune={prune}&noise=0.6&gain=0.7&chance=0.3&alpha=0.02", offline=True)[
        1
    ].recording
    [grown] = recording.stops["Skip to pruning"]
    assert all("is pruned" in sentence for sentence in recording.narration[grown + 1 :])
    assert not any("is pruned" in sentence for sentence in recording.narration[: grown + 1])
    assert 'class=\\"fallen' in dumps(pack(recording)["panels"]["structure"])
    working = recording.panels["working"].values[grown + 1]
    assert ("price of a leaf" in working) == (prune == "cost-complexity")


DEGENERATE = {
    "one class": ([[1, 2], [3, 4], [5, 0]], "aaa", "every row is a"),
    "one row": ([[1, 2]], "a", "one row cannot be split"),
    "constant columns": ([[7, 0]] * 4, "abab", "no question tells them apart"),
    "twins": ([[1, 1], [1, 1], [2, 2]], "abb", "no question tells them apart"),
    "all missing": ([[np.nan, 1], [np.nan, 1]], "ab", "no question tells them apart"),
    "one feature": ([[1], [2], [3]], "abb", "every row is b"),
    "only gaps differ": ([[np.nan, 1], [2, 1]], "ab", "one row cannot be split"),
    "constant target": ([[1, 2], [3, 4]], [2.5, 2.5], "every row has the value 2.5"),
    "huge": ([[1e150, -1e-300], [-1e150, 1e-300]], "ab", "one row cannot be split"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_data_draws_and_says_why(case):
    X, y, why = DEGENERATE[case]
    assert why in " ".join(ex.show(ex.Tree().fit(X, list(y))).recording.narration)
    kinds = [ex.Tree, ex.Fern, ex.Boosting, *[ex.Trunk] * isinstance(y, str)]
    pivots = [ex.Axis(), ex.Oblique(), ex.Kernel(), ex.Bit()]
    for turn, (kind, pivot) in enumerate(itertools.product(kinds, pivots), len(case)):
        alone = kind(pivot, depth=2)
        for model in in_turn([alone, ex.Bagging(alone, members=2)], turn + turn // 4):
            growth = Growth.of(model.fit(X, list(y)))
            assert (
                dumps(pack(growth.recording())) and ElementTree.fromstring(growth.poster())[0].tag
            )
            middle = [sum(ruler.span) / 2 for ruler in growth.run.plane.rulers]
            assert "predicts" in probe(growth.run, *middle).panels["probe"].values[1]


@pytest.mark.parametrize("kind", [ex.Tree, ex.Fern, ex.Trunk, ex.Boosting, ex.Null])
def test_a_students_own_pivot_draws(kind):
    recording = ex.show(kind(Diamond()).fit(ex.load("circles", rows=60))).recording
    assert "blocks from the centre" in recording.narration[1]
    assert np.isfinite(recording.tables["plane.cut"]["x"]).sum() >= 2
    assert any("along blocks from the centre" in t for t in recording.tables["plane.words"]["text"])


def test_the_gain_curve_is_the_gain_of_every_cut():
    data = ex.load("dozen")
    growth = Growth.of(ex.Tree().fit(data))
    gains, (x, y), label = growth.recording().tables["plane.gains"], data.matrix.T, data.outcome
    by_hand = []
    for values in (x, y):
        cuts = np.convolve(np.unique(values), [0.5, 0.5], "valid")
        sides = [
            [np.bincount(label[(values >= t) == s], minlength=2) for s in (0, 1)] for t in cuts
        ]
        by_hand.append((cuts, np.array([ex.information_gain(*pair) for pair in sides])))
    top, right = (i for i, born in enumerate(gains["born"]) if born == 1)
    drawn = (gains["xs"][top], gains["ys"][top]), (gains["ys"][right], gains["xs"][right])
    units = []
    for (cuts, gain), (along, out), other in zip(
        by_hand, drawn, growth.run.plane.rulers[::-1], strict=True
    ):
        assert along[1:-1] == pytest.approx(cuts)
        height = (out[1:-1] - out[0]) / other.length
        units.append(height.max() / gain.max())
        assert height == pytest.approx(gain * units[-1])
    assert units[0] == pytest.approx(units[1])  # both margins share a scale


def test_the_weather_sums_are_the_textbooks():
    recording = ex.show(ex.Tree(ex.Multiway()).fit(ex.load("weather"))).recording
    text = " ".join(words(recording.panels["working"].values[1]).split())
    assert "H = −5/14·log₂(5/14) − 9/14·log₂(9/14) = 0.94" in text
    assert "gain = 0.9403 − (4/14 × 0 + 5/14 × 0.971 + 5/14 × 0.971) = 0.247" in text
    ranked = re.findall(r"0\.\d+", words(recording.panels["search"].values[1]))
    assert ranked[-4:] == ["0.247", "0.152", "0.0481", "0.0292"]


def test_a_random_search_says_how_far_it_is_from_the_best():
    recording = ex.show(ex.Null(search="random", seed=1).fit(ex.load("iris"))).recording
    assert re.search(
        r"on offer: 0.9183?, for petal_length ≥ 2.45", recording.panels["search"].values[1]
    )


def drawing(X, y, **fit):
    tree = ex.Tree().fit(X, y, **fit)
    return ex.show(tree).recording, words(TreePicture(outline(tree.root), tree.data).svg)


def test_missing_values_have_a_labelled_side_and_a_place_on_the_plane():
    recording, text = drawing({"x": [1, 2, 8, 9, None]}, list("aabbb"))
    assert re.findall(r"(\d) rows", text) == ["5", "2", "3"]
    assert "≥ 5 or missing" in text
    assert "missing" in recording.props["plane.x_axis"]["ticks"].values()
    assert np.isfinite(recording.tables["plane.points"]["x"]).all()


def test_a_category_is_named():
    recording, text = drawing({"soil": ["clay", "loam", "sand"]}, [0, 1, 0])
    assert "loam" in text and "clay or sand" in text
    assert list(recording.props["plane.x_axis"]["ticks"].values()) == ["clay", "loam", "sand"]


def test_a_bootstrap_shows_its_draws():
    recording, _ = drawing([[0], [1], [2], [3]], list("aabb"), sample_weight=[3, 0, 0, 1])
    assert "4 draws: 3 a, 1 b" in recording.panels["structure"]


def test_close_values_get_enough_digits():
    assert "≥ 1.0002" in drawing([[1.0001], [1.0003]], list("ab"))[1]


def test_a_chain_of_thousands_of_nodes_is_cut_off_and_marked():
    x = np.arange(3000)
    recording = ex.show(ex.Tree().fit(x[:, None], x % 2)).recording
    assert recording.counter[-1] == "5,999 / 5,999" and len(recording.narration) <= 161
    assert "+ 5,950 nodes" in recording.panels["structure"].default
    assert len(zlib.compress(dumps(pack(recording)).encode())) < 400_000  # as it travels


@pytest.mark.parametrize("order", ["breadth", "depth", "best"])
def test_a_wide_tree_follows_the_step_at_a_readable_size(order):
    growth = Growth.of(ex.Tree().fit(ex.load("hill")), order=order)
    pictures = growth.recording().panels["structure"].values[True].values
    for frame in range(1, len(growth.run.marks) - 1):
        picture, node = (
            pictures[max(k for k in pictures if k <= frame)],
            growth.run.step(frame).node,
        )
        assert all(f'"Node {shown.number}\n' in picture for shown in (node, *node.children))
        width, height = map(int, re.search(r'viewBox="0 0 (\d+) (\d+)"', picture).groups())
        assert min(540 / width, 310 / height) > 0.75


def test_a_cut_branch_counts_only_the_nodes_that_pruning_keeps():
    tree = ex.Tree(prune=ex.CostComplexity(0.01)).fit(ex.load("hill"))
    run = Growth.of(tree).run
    assert run.entries[0].kept == len(list(tree.root.walk())) - 1 < len(run.entries) - 1
    assert run.entries[0].settled == len(run.marks) - 1


@settings(max_examples=25)
@given(st.integers(0, 1000), st.sampled_from([ex.Axis(), ex.Multiway()]))
def test_nodes_never_overlap(seed, pivot):
    rng = np.random.default_rng(seed)
    X = {"n": rng.random(40), "c": rng.choice(list("pqrst"), 40)}
    entries = outline(ex.Tree(pivot).fit(X, rng.choice(list("ab"), 40)).root)
    widths = dict(zip(entries, rng.uniform(10, 90, len(entries)), strict=True))
    x = tidy({entry: entry.children for entry in entries}, widths)
    for depth in {entry.node.depth for entry in entries}:
        level = [entry for entry in entries if entry.node.depth == depth]
        for a, b in itertools.pairwise(level):
            assert x[a] + widths[a] / 2 <= x[b] - widths[b] / 2 + 1e-9
    assert min(x[entry] - widths[entry] / 2 for entry in entries) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "link",
    ["rows=20000&noise=1", "conditioner=bagging&members=1000", "sharpener=fern&depth=16&pivot=bit"],
)
def test_long_runs_stay_small_and_report_progress(link):
    reports = []
    built = visit(link, progress=lambda done, total: reports.append(done / total))[1]
    assert len(built.recording.narration) <= 161
    assert len(dumps(pack(built.recording))) < 5_000_000
    assert len(reports) > 20 and reports[-1] > 0.9


def test_bad_values_fall_back_and_the_others_hold():
    asked, built = visit("data=iris&depth=-1&conditioner=bagging&members=3&member=9&probe=x")
    assert [note.split()[0] for note in asked.notes] == ["depth", "member", "probe"]
    assert asked.link == {"data": "iris", "conditioner": "bagging", "members": "3"}
    assert len(built.recording.narration) == 4


def test_one_changed_control_drops_what_it_makes_stale_but_a_new_link_does_not():
    link = "sharpener=boosting&depth=4&seed=1"
    assert "depth" not in visit(link, changed=frozenset({"sharpener", "held-out"}))[0].link
    assert "depth" in visit(link)[0].link


def test_the_python_tab_builds_the_model_on_the_screen(capsys):
    recording = visit("data=penguins&conditioner=bagging&members=5&pivot=oblique&member=2&seed=4")[
        1
    ].recording
    names = {}
    exec(recording.panels["python"], names)
    sentences = list(map(str, names["member"].steps()))
    assert recording.narration[1:-1] == sentences[:-1]


def test_show_refuses_what_it_cannot_show():
    tree = ex.Tree().fit(ex.load("iris"))
    with pytest.raises(ex.InputError, match="fit it first"):
        ex.show(ex.Tree())
    for options, cause in [
        ({"x": "height"}, "no feature 'height'"),
        ({"order": "up"}, "order must be"),
        ({"member": 0}, "picks from a forest"),
        ({"step": 99}, "step must be"),
        ({"test": [[1, 2]]}, "held-out rows"),
    ]:
        with pytest.raises(ex.InputError, match=cause):
            ex.show(tree, **options)


def test_a_models_earlier_self_can_be_shown():
    data = ex.load("moons", rows=60)
    for model in (ex.Tree(), ex.Fern(), ex.Trunk(), ex.Boosting(rounds=4), ex.Bagging(members=4)):
        for step in (0, 2):
            assert "<svg" in Growth.of(model.fit(data).at(step)).poster()
