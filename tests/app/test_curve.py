"""The curve in a browser: choosing it, pointing at it, cutting it and painting it."""

import pytest

import explorer as ex
from tests.app.test_own import send


def test_a_table_is_plotted_against_its_target_and_back(app):
    app.open("data=auto_mpg&depth=1&step=last").choose("y", "mpg").choose("x", "horsepower")
    assert (app.link["y"], app.notes) == ("mpg", [])
    app.reload().press("Finish")
    train = ex.load("auto_mpg").split(0.25, 0)[0]
    assert app.rows("plane.points")["y"] == pytest.approx(train.y.tolist())
    assert len(set(app.rows("plane.staircase")["y"])) == 2
    app.press("Export").choose("export-picture", "plane")
    assert b">residual<" in app.download("SVG picture")[1]
    app.page.keyboard.press("Escape")
    app.choose("y", "weight")
    assert app.rows("plane.points")["y"] == train.select("weight").matrix[:, 0].tolist()


def test_hovering_a_step_lights_its_rows_and_a_probe_lands_on_it(app):
    app.open("data=jump&noise=0&depth=1&step=last").hover("plane", 0.6, 4)
    assert set(app.rows("plane.points:lit")["y"]) == {8}
    app.click("plane", 1.2, 4)
    assert app.rows("plane.probe")["y"] == [8]
    assert "predicts 8" in app.reload().panel("probe").inner_text()


def test_your_turn_moves_the_staircase_with_the_cut(app):
    app.open("data=line&noise=0&rows=500&test=0&turn=root").drag("plane", (0.5, 5), (-0.5, 5))
    line = app.rows("plane.staircase")
    # The means of 5 + 5x from −1 to −0.5, and from there to 1.
    assert line["y"] == pytest.approx([1.25, 1.25, 6.25, 6.25], abs=0.3)
    assert line["x"][1] == pytest.approx(-0.5, abs=0.02)


def test_a_painted_curve_is_followed_kept_and_undone(app):
    app.open("data=hill&paint=true").press("Paint a curve")
    app.click("easel-0", -0.5, 2).click("easel-0", 0.5, 8)
    assert app.narration == "2 points. With 1 question, its mean squared error is 0."
    assert app.reload().rows("easel-0.staircase")["y"] == pytest.approx([2, 2, 8, 8], abs=0.05)
    app.press("Paint classes").click("easel-0", 0, 0)
    assert "every point right" in app.narration
    app.press("Undo", 2).press("Done")
    assert app.rows("plane.points")["y"] == pytest.approx([2, 8], abs=0.05)
    assert (app.link["data"], app.notes) == ("painted", [])


@pytest.mark.parametrize("view", ["compare", "stream", "bits"])
def test_every_workspace_answers_a_painted_curve(app, view):
    app.open(f"view={view}&paint=true").press("Paint a curve")
    app.click("easel-0", -0.5, 2).click("easel-0", 0.5, 8)
    assert app.narration.startswith("2 points.")
    assert not any("our side" in note for note in app.notes + app.press("Done").notes)


def test_a_saved_page_steps_with_no_server(blank, tmp_path):
    data = ex.load("sine", rows=40)
    ex.export(ex.Boosting(rounds=3).fit(data), path := tmp_path / "sine.html")
    assert blank.open(path).rows("plane.staircase")["y"] == pytest.approx([data.y.mean()] * 2)
    before = blank.rows("plane.residuals")["y"]
    after = blank.press("Finish").rows("plane.residuals")["y"]
    assert max(after) - min(after) < max(before) - min(before)


def test_an_upload_is_plotted_against_its_target_from_the_preview(app):
    rows = [f"{i * i % 17}.5,{i % 3},{i * 7 % 23}.25" for i in range(30)]
    send(app.open("view=grow"), "\n".join(["area,floor,rent", *rows]))
    app.page.locator('select[name="own-y"]').select_option(label="rent (target)")
    assert (app.settle().press("Use this table").link["y"], app.notes) == ("rent", [])
    assert app.rows("plane.staircase")["x"]
