"""Soft votes, a limit on leaves and a cross-validated α, wherever a model is shown or exported."""

import runpy
from urllib.parse import parse_qsl

import pytest

import explorer as ex
from explorer.app.replies import screen_of
from explorer.app.screen import Visit
from explorer.recipe import Recipe
from tests.grow.sums import checked, lines

GLASS = ex.load("glass")
MOONS, _ = ex.load("moons").split(0.25)


@pytest.mark.parametrize(
    "sharpener", [ex.Tree(depth=2), ex.Fern(), ex.Boosting(rounds=3, depth=2)], ids=repr
)
@pytest.mark.parametrize("conditioner", [ex.Bagging, ex.Assessed])
def test_the_exported_function_takes_a_soft_vote(conditioner, sharpener, tmp_path):
    soft = conditioner(sharpener, members=5, vote="soft").fit(GLASS)
    ex.export(soft, tmp_path / "model.py")
    predict = runpy.run_path(str(tmp_path / "model.py"))["predict"]
    said = [predict(row) for row in GLASS.X.tolist()]
    assert said == soft.predict(GLASS).tolist()
    assert said != conditioner(sharpener, members=5).fit(GLASS).predict(GLASS).tolist()
    ex.export(soft, tmp_path / "rules.txt")
    assert "class shares are averaged" in (tmp_path / "rules.txt").read_text(encoding="utf-8")


def grown(link):
    visit = Visit(dict(parse_qsl(link)), offline=True)
    recording = screen_of(visit).recording
    assert not visit.notes
    return recording


def test_a_probe_adds_up_a_soft_vote():
    recording = grown("conditioner=bagging&members=3&depth=1&vote=soft&probe=0,0.5")
    forest = ex.Bagging(ex.Tree(depth=1), members=3).fit(MOONS)
    total = sum(forest.member(i).predict_proba([[0, 0.5]])[0, 0] for i in range(3))
    assert "average their class shares" in recording.narration[0]
    said = [*lines(recording.panels["probe"])]
    assert any("members' shares for A" in line and f"{total / 3:.0%}" in line for line in said)
    assert checked(recording.panels["probe"])


def test_grow_names_the_limit_on_leaves_and_the_chosen_alpha():
    assert any("3 leaves" in sentence for sentence in grown("max-leaves=3").narration)
    search = ex.Tree().fit(MOONS).alpha_search()
    ending = grown("prune=cost-complexity&alpha=cv").narration[-1]
    assert f"Cross-validation chose α = {search.best:.3g}" in ending


def test_the_limit_on_work_counts_the_folds_of_a_cross_validated_alpha():
    fixed = Recipe({"prune": "cost-complexity"})
    assert fixed.but({"alpha": "cv"}).work(MOONS) == pytest.approx(5 * fixed.work(MOONS))


@pytest.mark.parametrize(
    ("link", "poor"),
    [
        ("data=unbalanced&noise=1&depth=1", True),
        ("data=unbalanced&noise=1&depth=0&test=0", True),
        ("data=unbalanced&noise=1&depth=0&test=0&conditioner=bagging&members=20", True),
        ("data=unbalanced&noise=0", False),
        ("data=hill&depth=0", False),
    ],
)
def test_grow_says_when_a_model_does_no_better_than_the_majority(link, poor):
    ending = grown(link).narration[-1]
    assert ("no better than always naming the majority, A" in ending) == poor
    assert checked(ending) or not poor
