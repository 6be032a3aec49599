"""Every sum on a screen gives its printed result from its printed operands."""

from importlib import import_module
from urllib.parse import parse_qsl

import numpy as np
import pytest

import explorer as ex
from explorer.app.screen import Act, Visit
from explorer.story.arithmetic import against
from explorer.teach.problems import problems
from explorer.views import search, sums
from explorer.views.growth import Growth
from explorer.views.probe import probe
from tests.grow.sums import checked, lines


def printed(link):
    """Return all the text of a workspace's screen, its slow panels included."""
    values = dict(parse_qsl(link))
    screen = import_module(f"explorer.app.{values.pop('view')}").screen(Visit(values))
    later = [screen.actions[name](Act(link=values)).recording for name in screen.later]
    recordings = filter(None, [screen.recording, *later])
    return [text for r in recordings for text in (r.stage, *r.narration, *r.panels.values())]


def probed(model, x=0.1, y=0.2):
    """Return the probe's lines at each step."""
    panel = probe(Growth.of(model).run, x, y).panels["probe"]
    return [" ".join(filter(None, lines(text))) for text in panel.values.values()]


@pytest.mark.parametrize(
    "line",
    [
        "ε = √(1.58²·ln(1/1e-7) / (2·35)) = 0.761",
        "gain = 0.918 − (1/3 × 0.5 + 2/3 × 1) = 0.0850",
        "Here 1/3 = 33% were.",
        "<p>α = ln((1 − 0.2) / 0.2) <span>= <b>1.38</b></span></p>",
    ],
)
def test_a_wrong_sum_would_be_caught(line):
    with pytest.raises(AssertionError):
        checked(line)


@pytest.mark.parametrize("measure", ["entropy", "gini", "gain-ratio"])
@pytest.mark.parametrize("sharpener", ["tree", "null", "fern", "trunk", "boosting"])
@pytest.mark.parametrize("data", ["moons&rows=120", "iris&class-weight=setosa:0.37,virginica:2.1"])
def test_grow(data, sharpener, measure):
    assert checked(*printed(f"view=grow&data={data}&sharpener={sharpener}&measure={measure}")) >= 2


@pytest.mark.parametrize(
    "link",
    [
        "view=grow&data=hill&rows=80",
        "view=grow&data=parabola&rows=40",
        "view=grow&data=hill&rows=80&sharpener=fern",
        "view=grow&data=glass&columns=all&prune=cost-complexity",
        "view=grow&data=weather&columns=all&pivot=multiway",
        "view=grow&data=three-classes&sharpener=boosting&rate=0.3&rounds=12",
        "view=grow&data=three-classes&measure=gini&class-weight=balanced&search=random&seed=3",
        "view=grow&conditioner=bagging&members=4",
        "view=grow&conditioner=bagging&members=4&member=1&sharpener=trunk",
        "view=grow&conditioner=reweighting&members=4&member=1&sharpener=trunk",
        "view=grow&conditioner=reweighting&members=4&member=1&measure=gini",
        "view=grow&turn=root",
        "view=grow&turn=root&data=hill&reveal=true",
        "view=grow&turn=root&data=iris&measure=gini&reveal=true",
        "view=stream&data=iris",
        "view=stream&data=sea&rows=3000",
        "view=stream&data=glass&measure=gini",
        "view=bits&part=study&rows=400",
    ],
)
def test_every_workspace(link):
    assert checked(*printed(link)) >= 1


def test_a_result_halfway_between_two_roundings_gets_another_digit():
    assert against(1 / 36, 4 / 9) == ("0.02778", "0.4444", "6.25%")
    assert against(0.49999, 0.5)[2] == "99.998%"


def test_compares_errors_are_those_of_its_test_rows():
    said = printed("view=compare&data=hill&rows=60&left-preset=extra-trees&members=5")
    cells = [line for text in said for line in lines(text) if line]
    assert cells[len(cells) - cells[::-1].index("Training MSE") :][:2] == ["0", "0"]


def test_the_keys_of_worksheets():
    for seed in range(25):
        working = [part for problem in problems(seed) for part in problem.working]
        cells = [str(c) for part in working if not isinstance(part, str) for r in part for c in r]
        assert checked(*working, *cells) >= 7


@pytest.mark.parametrize("data", ["moons", "three-classes", "hill", "glass"])
@pytest.mark.parametrize(
    "model",
    [
        ex.Fern(),
        ex.Boosting(rounds=20),
        ex.Bagging(ex.Tree(), members=9),
        ex.Bagging(ex.Fern(), members=9),
        ex.Reweighting(ex.Tree(depth=2), members=9),
    ],
    ids=repr,
)
def test_a_probes_last_sum_is_its_prediction(model, data):
    data = ex.load(data, rows=90)
    run = Growth.of(model.fit(data)).run
    for x, y in zip(*run.plane.places(data.matrix[::23]), strict=True):
        panel = probe(run, x, y).panels["probe"]
        checked(panel)
        for text in list(panel.values.values())[1:]:
            _, _, said, *reasons = filter(None, lines(text))
            results = [r.split(" = ")[-1] for r in reasons if " = " in r and "Σα" not in r]
            assert reasons and all(said.rstrip(")").endswith(last) for last in results[:1])


def test_a_probe_on_a_fern_shows_the_smoothing():
    fern = ex.Fern(depth=1, search=ex.Exhaustive()).fit([[0], [0], [0], [1]], list("aaab"))
    said = probed(fern, 0, 0)[-1]
    assert "(3 + 1) / (4 + 2) = 66.7%" in said and "(3 + 2 × 0.667) / (3 + 2) = 86.7%" in said


def test_a_probe_on_boosting_shows_the_sums_of_alpha():
    # The stumps err on 1/3, 1/4 and 1/6 of the weight, so α is ln 2, ln 3 and ln 5.
    chain = ex.Boosting(rounds=3).fit([[0], [1], [2]], list("aba"))
    start, *_, said = probed(chain, 0, 0)
    assert "predicts a (66.7%)" in start
    assert all(alpha in said for alpha in ("Σα for a", "0.693", "1.1", "1.6"))


def test_a_probe_in_a_trunks_undecided_band_says_why():
    trunk = ex.Trunk().fit([[0], [1], [2], [3], [4]], list("aabbb"))
    start = probed(trunk, 0, 0)[0]
    assert "predicts b" in start and "still undecided, 5 rows: 2 a, 3 b" in start


def test_boosting_starts_from_the_majoritys_error():
    train, test = ex.load("circles").split(0.25, 0)
    run = Growth.of(ex.Boosting(rounds=2).fit(train), test).run
    counts = np.bincount(train.outcome)
    assert run.errors["training"][0] == pytest.approx(counts.min() / counts.sum())


@pytest.mark.parametrize("sharpener", ["tree", "fern", "trunk", "boosting"])
def test_a_bagged_member_opens_on_its_draws(sharpener):
    said = printed(f"view=grow&sharpener={sharpener}&conditioner=bagging&members=2&member=1")
    assert "225 draws" in said[1] and "225 rows" not in said[2]


def test_close_values_and_long_names_are_told_apart_in_the_panels():
    names = [
        f"length_of_the_outermost_{side}_feather_of_the_wing_in_mm" for side in ("left", "right")
    ]
    X = dict(zip(names, ([0, 0, 1, 1], [0, 0, 1, 1]), strict=True))
    run = Growth.of(ex.Tree().fit(X, [51.501, 51.501, 51.503, 51.503])).run
    working, listed = (" ".join(lines(panel(run, 1))) for panel in (sums.working, search.panel))
    assert all(mean in working for mean in ("mean 51.501", "mean 51.503", "target − 51.502"))
    leaf = " ".join(lines(sums.working(run, 2)))
    assert "mean 51.501" in leaf and "(target − 51.501)² = 0" in leaf
    assert "left" in listed and "right" in listed
