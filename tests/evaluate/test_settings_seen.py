"""Soft votes, a limit on leaves and a cross-validated α, wherever a model is shown or exported."""

import runpy

import pytest

import explorer as ex

GLASS = ex.load("glass")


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
