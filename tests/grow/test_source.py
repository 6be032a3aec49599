"""The source tab shows the code that ran, with each step's values."""

import inspect
import math

import pytest

import explorer as ex
from explorer.engine.sharpeners.boosting import adaboost
from explorer.engine.wording import number
from tests.grow.sums import lines


def listings(model, data):
    return ex.show(model.fit(data)).recording.panels["source"].values


def test_a_round_of_boosting_has_its_error_and_alpha_beside_their_lines():
    data = ex.Dataset.of([[0], [1], [2]], list("aba"))
    start, first, *_ = listings(ex.Boosting(rounds=3), data).values()
    real = [line.strip() for line in inspect.getsource(adaboost).splitlines()]
    assert [*filter(None, lines(start))][1:] == real and '"now"' not in start
    shown = {line.split()[0]: line for line in lines(first) if line}
    assert shown["error"].endswith("error = 0.333")
    assert f"alpha = {number(math.log(2))}" in shown["alpha"]
    assert ">alpha = " in first.split('class="now"')[1].split("</div>")[0]


@pytest.mark.parametrize(
    "model",
    [
        ex.Tree(prune=ex.CostComplexity(0.03)),
        ex.Fern(),
        ex.Trunk(),
        ex.Boosting(rounds=50),
        ex.Bagging(members=3),
    ],
    ids=repr,
)
def test_every_step_lights_a_line(model):
    _, *steps = listings(model, ex.load("moons", rows=80, noise=0.5)).values()
    assert all('class="now"' in step for step in steps)


def test_users_names_stay_text():
    first = listings(ex.Tree(), ex.Dataset.of({"<i>": [0, 1]}, list("ab")))[1]
    assert "question = &lt;i&gt; ≥ 0.5" in first


def test_a_method_typed_at_a_prompt_still_shows():
    class Same(ex.Conditioner):
        vary = eval("lambda self, rows: rows")

    assert "kept no source" in listings(Same(members=2), ex.load("dozen"))[1]
