"""A stream scores only what is unseen, prints what can be checked, and ignores no setting."""

import ast
import inspect
import math
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

import explorer as ex
from explorer.app.screen import Visit
from explorer.app.stream import screen
from explorer.engine.options import Option
from explorer.recipe.stream import APP_WORK, OPTIONS, StreamRecipe
from explorer.story.stream.run import StreamRun
from explorer.views.stream import curves, race
from explorer.views.stream.experiments import evaluation

QUICK = {"delta": 0.01, "tau": 0.2, "grace": 25}
RNG = np.random.default_rng(0)
COINS = ex.Dataset.of(RNG.random((60, 2)), RNG.choice(["heads", "tails"], 60))


def test_a_table_is_one_lap_unless_more_are_asked_for():
    assert ex.Stream(COINS).length == 60
    assert ex.show(ex.HoeffdingTree(), ex.Stream(COINS)).recording.counter[-1] == "row 60"
    assert screen(Visit({"data": "iris"})).recording.counter[-1] == "row 150"
    assert screen(Visit({"data": "iris", "rows": "450"})).recording.counter[-1] == "row 450"
    assert max(point.rows for point in ex.learning_curves(ex.Stream(COINS))) == 45
    *_, panel = evaluation(ex.Stream(COINS), ex.HoeffdingTree(), lambda done, total: None)
    assert max(map(int, re.findall(r"after (\d+) rows", panel))) == 45


@pytest.mark.parametrize("forest", [False, True])
def test_a_repeated_row_is_learnt_but_never_scored(forest):
    def model():
        tree = ex.HoeffdingTree(**QUICK)
        return ex.OnlineBagging(tree, members=2) if forest else tree

    stream = ex.Stream(COINS, length=3000)
    once, whole, parts = model().learn(stream.rows(0, 60)), model(), model()
    whole.learn(stream.rows(0, 3000))
    parts.learn(stream.take(50)).learn(stream.take(50)).learn(stream.take(2900).take(slice(None)))
    for often in (whole, parts):
        assert (often.rows, often.tested) == (3000, 60)
        assert often.accuracy == often.recent_accuracy == once.accuracy
        assert often.nodes > once.nodes
    frames = StreamRun.of(model(), stream).frames
    assert "of the first 60. The others were repeats" in frames[-1].sentence
    assert max(frame.row for frame in frames if frame.accuracy) == 60


def test_repeats_stay_marked_when_they_are_replayed_and_do_not_trouble_a_batch_model():
    rows = ex.Stream(COINS).take(5000)
    assert ex.HoeffdingTree().learn(ex.Stream(rows, shuffle=False).take(5000)).tested == 60
    assert ex.Tree(prune=ex.ReducedError()).fit(rows).score(COINS) == 1


def test_the_promise_takes_one_lap_of_a_table_at_a_time():
    found = ex.promise(ex.Stream(COINS), ex.HoeffdingTree(**QUICK), [0.5], streams=10)
    assert found.truth.n == 60
    assert not found.outcomes[0].rows > 60
    assert "fresh" not in curves.promise(found) + repr(found)


def test_no_pick_between_level_features_is_wrong():
    tree = ex.HoeffdingTree(tau=0.15, grace=20)
    found = ex.promise(ex.Stream("sea"), tree, [0.5], streams=30, patience=200)
    assert found.best == ["x0", "x1"]  # the rule is x0 + x1 ≤ 8
    assert found.outcomes[0].by_bound > 0
    assert "broken" not in curves.promise(found)


def test_the_printed_numbers_give_the_printed_bound():
    checks = list(ex.HoeffdingTree(delta=1e-4, grace=20).watch(ex.Stream("iris").take(150)))
    assert checks[0].R == math.log2(3)  # noqa: SIM300
    for check in checks:
        text = race.formula(check, check.n, check.gap).striptags()
        found = re.fullmatch(r"= √\((.+)²·ln\(1/(.+)\) / \(2·(.+)\)\) = (.+)", text).groups()
        R, delta, n, epsilon = map(float, found)
        places = len(found[-1].split(".")[1])
        assert round(math.sqrt(R**2 * math.log(1 / delta) / (2 * n)), places) == epsilon


def test_a_change_that_never_comes_gets_a_note():
    visit = Visit(dict(parse_qsl("change=abrupt&at=2500&rows=2000")))
    screen(visit)
    assert ["never comes" in note for note in visit.notes] == [True]


def test_every_step_points_at_a_line_of_the_engine_and_names_its_values():
    stream = ex.Stream("moons", change="abrupt", at=1000)
    tree = ex.HoeffdingTree(**QUICK, drift=True, max_active=4, start=100, rescan=700)
    steps = list(tree.watch(stream.take(2000)))
    assert {step.kind for step in steps} >= {"check", "alarm", "swap", "budget", "start", "rescan"}
    for code in (step.code for step in steps):
        assert code.line in code.lines[code.current]
        parts = ast.walk(ast.parse(inspect.getsource(code.function)))
        assert set(code.values) <= {getattr(p, "id", getattr(p, "arg", "")) for p in parts}


# Another value for every key, and what else must be so for it to act.
LED = ex.Stream("led").take(50)
BASE = QUICK | {"data": "sea", "rows": 1200}
CHANGES = {
    "data": ("moons", {}),
    "noise": (0.3, {}),
    "data-seed": (1, {}),
    "rows": (700, {}),
    "change": ("abrupt", {}),
    "at": (100, {"change": "abrupt"}),
    "width": (600, {"change": "gradual"}),
    "region": ("half", {"change": "abrupt"}),
    "shuffle": (False, {"data": "iris"}),
    "delta": (0.3, {}),
    "tau": (0.1, {}),
    "grace": (60, {}),
    "measure": ("gini", {}),
    "numeric": ("histogram", {}),
    "leaves": ("bayes", {}),
    "purity": (0.6, {"tau": 0.2}),
    "max-active": (1, {}),
    "max-memory": (9000, {}),
    "drop-poor": (True, {"data": "random-tree"}),
    "start": (200, {}),
    "rescan": (300, {}),
    "drift": (True, {"change": "abrupt"}),
    "conditioner": ("bagging", {}),
    "members": (2, {"conditioner": "bagging"}),
    "seed": (1, {"conditioner": "bagging"}),
}


def spelt(values):
    return {key: Option.spell(value) for key, value in values.items()}


def outcome(recipe):
    model = recipe.learnt()
    return model.hits.tolist(), model.nodes, model.memory


@pytest.mark.parametrize("key", OPTIONS)
def test_every_setting_acts_alike_in_flags_a_link_and_python(key):
    value, needs = CHANGES[key]
    flags = spelt(BASE | needs | {key: value})
    recipe, program = StreamRecipe.from_flags(flags), {"print": id}
    assert outcome(recipe) != outcome(StreamRecipe.from_flags(spelt(BASE | needs)))
    assert StreamRecipe.from_link(flags)[0].code() == recipe.code()
    exec(recipe.code(), program)
    assert program["model"].hits.tolist() == outcome(recipe)[0]


@pytest.mark.parametrize(
    ("key", "others", "python"),
    [
        ("noise", {"data": "iris"}, lambda: ex.Stream("iris", noise=0.3)),
        ("shuffle", {}, lambda: ex.Stream("sea", shuffle=False)),
        ("at", {}, lambda: ex.Stream(at=100)),
        ("region", {}, lambda: ex.Stream(region="half")),
        ("width", {"change": "abrupt"}, lambda: ex.Stream(change="abrupt", width=600)),
        ("purity", {"tau": 0}, lambda: ex.HoeffdingTree(tau=0, purity=0.6)),
        ("numeric", {"data": "led"}, lambda: ex.HoeffdingTree(numeric="histogram").fit(LED)),
        ("members", {}, None),
        ("seed", {}, None),
    ],
)
def test_a_setting_that_cannot_act_is_refused_everywhere_in_the_same_words(key, others, python):
    values = spelt({"rows": 50, key: CHANGES[key][0]} | others)
    with pytest.raises(ex.InputError, match=f"^{key} has no effect unless") as refusal:
        StreamRecipe.from_flags(values)
    screen(visit := Visit(dict(values)))
    assert visit.notes == [str(refusal.value)]
    if python:
        with pytest.raises(ex.InputError, match=str(refusal.value)):
            python()


@pytest.mark.parametrize("setting", [{"numeric": "histogram"}, {"drop_poor": True}])
@pytest.mark.parametrize("wrap", [lambda tree: tree, ex.OnlineBagging])
def test_a_setting_that_is_idle_on_these_columns_is_refused_and_nothing_is_lost(setting, wrap):
    model, words = wrap(ex.HoeffdingTree(**setting)), ({"sky": ["sun", "rain"]}, ["out", "in"])
    table = ex.Dataset.of(*words)
    for door in (model.learn, model.watch, lambda *_: ex.show(model, table)):
        with pytest.raises(ex.InputError, match=f"^{next(iter(setting))} has no effect unless"):
            door(*words)
    with pytest.raises(ex.InputError, match="has no effect unless"):
        flags = spelt({name.replace("_", "-"): value for name, value in setting.items()})
        StreamRecipe.from_flags(flags, own=table)
    assert model.learn(ex.Stream("sea").take(10)).rows == 10


def test_a_stream_just_past_the_apps_limit_is_told_the_excess():
    link = {"data": "sea", "grace": "1", "rows": "1"}
    rows = math.floor(APP_WORK / StreamRecipe.from_link(link)[0].work()) + 1
    with pytest.raises(ex.InputError, match=r"about 1\.0+[1-9]\d* times the work"):
        screen(Visit(link | {"rows": str(rows)}))


def test_the_apps_limit_counts_the_leaves_that_a_run_will_grow():
    def work(tau):
        return StreamRecipe({"data": "sea", "rows": 2_000_000, "tau": tau}, app=True).work()

    assert work(0) < work(0.15) < APP_WORK < work(1)  # at τ = 1, every check splits


def test_a_streams_settings_act_when_they_are_set_later():
    changed = ex.Stream("sea").set_params(noise=0.4).take(500)
    assert np.array_equal(changed.y, ex.Stream("sea", noise=0.4).take(500).y)
