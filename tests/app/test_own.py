"""A visitor's own data, in a browser: upload, paste, the preview, painting, save and open."""

import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from tests.app.driver import App

SAVED = Path(__file__).parent / "saved"
PLOTS = "Field trial\n\nid;rain;soil;zone;grew\n" + "".join(
    f"{i + 1};{i},5;{['clay', 'loam'][i % 2]};{i % 3};{'yes' if i > 7 else 'no'}\n"
    for i in range(12)
)
NAMES = ["R&D <b>", "<5", "in\\", 'pipe 3"', "$x$", "{a|b}"]
LABELS = ["=1+1", "<img src=x onerror=document.title='ran'>"]


def send(app, content, name="plots.csv", action="own-upload"):
    content = content.encode() if isinstance(content, str) else content
    return app.upload(app.page.locator(f'[data-upload="{action}"]'), name, content)


def use(app, content=PLOTS, name="plots.csv"):
    return send(app, content, name).press("Use this table")


def said(app):
    return app.page.locator("#dialog").inner_text()


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def downloaded_rows(app, button="Data as CSV"):
    if button == "Data as CSV":
        _, content = app.download(button)
        app.page.keyboard.press("Escape")
    else:
        with app.page.expect_download() as pending:
            app.press(button)
        content = pending.value.path().read_bytes()
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def painted(app):
    return len(app.rows("easel-0.points")["x"])


def test_the_preview_tells_what_was_done_and_takes_every_choice(app):
    send(app.open("view=grow&test=0"), PLOTS)
    for words in ("12 rows, 5 columns", "Skipped line 1", "Left out: row numbers", "3 features"):
        assert words in said(app)
    app.choose("own-use-0", True).choose("own-kind-3", "category").choose("own-target", 1)
    assert "12 rows, 4 features, a number to predict" in said(app)
    app.choose("own-task", "classification").choose("own-x", 3).choose("own-y", 2)
    assert "12 classes" in said(app)
    app.choose("own-task", "regression").press("Use this table")

    assert not app.page.locator("#dialog").is_visible()
    assert app.link.items() >= {"data": "own", "x": "zone", "y": "soil"}.items()
    assert len(app.rows("plane.points")["x"]) == 12
    assert "slice through" in app.panel("caption").inner_text()
    assert downloaded_rows(app)[:2] == [
        ["id", "soil", "zone", "grew", "rain"],
        ["1", "clay", "'0", "no", "0.5"],
    ]
    app.press("Columns")
    assert app.page.get_by_label("Kind of zone").input_value() == "category"


def test_the_preview_asks_for_what_the_reader_cannot_know(app):
    send(app.open("view=grow"), "mass;kind\n1.250;a\n2.500;b\n")
    assert "Say whether the decimal mark" in said(app)
    assert app.page.get_by_role("button", name="Use this table").is_disabled()
    assert "1250" in said(app.choose("own-decimal", "comma"))
    assert "3 rows, 2 columns" in said(app.choose("own-header", False))
    app.press("Cancel")

    send(app, "気温,天気\n20,晴れ\n10,雨\n".encode("cp932"))
    assert "set the encoding" in said(app)
    assert "晴れ" in said(app.choose("own-encoding", "cp932"))
    app.press("Cancel")

    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, count in (("Spring", 3), ("Autumn", 5)):
        sheet = book.create_sheet(name)
        for row in [["x", "y"], *([i / 2, "ab"[i % 2]] for i in range(count))]:
            sheet.append(row)
    book.save(file := io.BytesIO())
    assert "3 rows" in said(send(app, file.getvalue(), "seasons.xlsx"))
    assert "has no table" in said(app.choose("own-sheet", 0))
    assert "5 rows" in said(app.choose("own-sheet", 2))


def test_a_failed_upload_leaves_the_data_and_the_model(app):
    use(app.open("view=grow")).press("Finish")
    before = app.link, app.narration, downloaded_rows(app)
    for content, name, cause in (
        ("a,b\n1,2\n1,2,3\n", "ragged.csv", "Line 3"),
        ("@relation x\n", "x.arff", "ARFF"),
        ("x,y\n" + "1,a\n" * 200_001, "long.csv", "200,000 rows"),
        (as_csv([range(501)] * 3), "wide.csv", "limit of 500"),
        (b"0" * 25_100_000, "big.csv", "25 MB"),
    ):
        assert cause in send(app, content, name).notes[0]
    send(app, as_csv([["x", "y"], *([i % 7, f"c{i % 51}"] for i in range(510))]))
    assert "limit of 50" in said(app)
    app.press("Cancel")
    assert (app.link, app.narration, downloaded_rows(app)) == before


def test_a_table_that_the_workspace_refuses_stays_in_the_preview(app):
    use(app.open("view=stream&rows=200"))
    before = downloaded_rows(app)
    send(app, PLOTS).choose("own-target", 1).press("Use this table")
    assert "class" in app.page.locator("#dialog-notes").inner_text()
    app.press("Cancel")
    assert downloaded_rows(app) == before


@pytest.mark.parametrize("view", ["grow", "compare", "evaluate&part=features", "stream", "bits"])
def test_every_workspace_takes_an_upload_and_a_painting(app, view):
    use(app.open(f"view={view}"))
    assert (app.link["data"], app.notes) == ("own", [])
    assert app.page.locator("select[name=data] :checked").inner_text() == "plots.csv"
    assert "rain" in app.page.locator("#player").text_content()

    app.press("Paint").press("Clear").click("easel-0", 1, 0).press("Paint yes")
    app.click("easel-0", 10, 2)
    assert app.narration.startswith("2 points.")
    # A stream sees each point once, and two are too few for its bound.
    assert ("1 wrong" if view == "stream" else "every point right") in app.narration
    app.press("Done")
    assert (app.link["data"], "paint" in app.link, app.notes) == ("painted", False, [])
    app.page.locator("select[name=data]").select_option("own")
    assert len(downloaded_rows(app.settle())) == 13


def test_painting_erasing_and_undoing_with_the_model_following(app):
    app.open("view=grow&paint=true&data=hill")
    assert (painted(app), app.rows("easel-0.boxes")["left"]) == (0, [])
    app.click("easel-0", -0.5, 0).press("Paint C").click("easel-0", 0.7, 0)
    assert app.rows("easel-0.points")["x"] == pytest.approx([-0.5, 0.7], abs=0.01)
    assert max(app.rows("easel-0.boxes")["left"]) == pytest.approx(0.1, abs=0.01)

    sprayed = painted(app.drag("easel-0", (0.2, 0.8), (1, 0.8)))
    assert sprayed > 12
    app.press("Erase").click("easel-0", -0.5, 0)
    assert (painted(app), len(app.rows("easel-0.boxes")["left"])) == (sprayed - 1, 1)
    assert painted(app.press("Undo")) == sprayed
    app.page.keyboard.press("Control+z")
    assert painted(app.settle()) == 2  # the whole stroke

    header, *rows = downloaded_rows(app, "Download CSV")
    assert (header, [row[2] for row in rows]) == (["x", "y", "class"], ["A", "C"])
    app.press("New class").click("easel-0", 0, -1)
    assert downloaded_rows(app, "Download CSV")[-1][2] == "D"


def test_painting_starts_from_the_data_on_screen_and_keeps_earlier_work(app):
    app.open("view=grow&data=moons&rows=50").press("Paint").click("easel-0", 0, 0)
    assert painted(app) == 51
    app.press("Done").choose("data", "dozen").press("Paint")
    assert painted(app) == 51
    assert painted(app.press("Start from dozen")) == 12
    assert painted(app.press("Undo")) == 51


def test_own_data_is_in_no_link_and_reaches_no_other_visitor(app, app_browser):
    warning = app.page.locator(".own-warning")
    assert not app.open("view=grow").press("Share").page.locator(".own-warning").is_visible()
    app.page.keyboard.press("Escape")
    use(app).press("Share")
    assert warning.is_visible()
    query = app.page.get_by_label("Link", exact=True).input_value().split("?")[1]
    with App(app_browser, app.url) as other:
        other.open(query)
        (note,) = other.notes
        assert "the data is not in it" in note
        assert other.link.get("data") != "own"
        assert "plots.csv" not in other.page.content()


def test_a_saved_exploration_opens_for_someone_else_as_it_was(app, app_browser):
    send(app.open("view=grow&sharpener=fern&depth=2"), PLOTS).choose("own-use-0", True)
    app.press("Use this table").press("Step")
    _, content = app.download("Save exploration")
    assert json.loads(content)["version"] == 1
    with App(app_browser, app.url) as other:
        send(other.open("view=bits&bits=3"), content, "saved.json", "own-open")
        assert (other.link, other.narration, other.notes) == (app.link, app.narration, [])
        assert downloaded_rows(other) == downloaded_rows(app)
        assert "Skipped line 1" in said(other.press("Columns"))


def test_files_of_version_1_open(app):
    send(app.open("view=stream"), (SAVED / "table-v1.json").read_bytes(), action="own-open")
    assert (app.link["view"], app.step, app.notes) == ("grow", 1, [])
    assert "rain ≥ 5" in app.narration
    send(app, "{}", action="own-open")
    assert "not a saved exploration" in app.notes[0]
    assert "rain ≥ 5" in app.narration

    send(app, (SAVED / "painting-v1.json").read_bytes(), action="own-open")
    assert (app.link["view"], app.link["right-sharpener"]) == ("compare", "fern")
    assert downloaded_rows(app)[-1] == ["0.7", "-0.4", "C"]


def test_names_are_shown_as_typed_and_never_run(app):
    rows = [[i / 2, i % 5, i % 3, i % 4, i % 2, LABELS[i > 9]] for i in range(20)]
    send(app.open("view=grow"), as_csv([NAMES, *rows]), "<i>mine.csv")
    assert app.page.locator(".preview tbody th").all_inner_texts() == NAMES
    assert "<i>mine.csv" in said(app)
    app.press("Use this table").press("Finish")
    assert app.link["x"] == NAMES[0]
    assert {row[-1] for row in downloaded_rows(app)[1:]} == {"'=1+1", f"{LABELS[1]}"}
    app.press("Paint").press(f"Paint {LABELS[1]}")
    assert NAMES[0] in app.panel("model").text_content()
    assert app.page.locator("img[src=x]").count() == 0
    assert app.page.title() != "ran"


def test_41_classes_and_long_names_fit_and_are_accessible(app):
    names = [f"mean_soil_moisture_in_the_northern_field_at_depth_{d}cm" for d in (10, 50)]
    rows = [[i % 7 + 0.5, i % 41 / 2, f"a long name for class {i % 41}"] for i in range(410)]
    send(app.open("view=grow"), as_csv([[*names, "kind"], *rows]))
    assert "41 classes" in said(app)

    def check(selector):
        box = app.page.locator(selector).bounding_box()
        assert box["x"] + box["width"] <= 1366 and box["y"] + box["height"] <= 768
        assert app.grave_findings() == []

    check(".preview footer")
    app.press("Use this table").press("Paint")
    check("[data-figure=easel-0]")
    points = app.rows("easel-0.points")
    assert len(set(zip(points["colour"], points["marker"], strict=True))) == 41
    assert app.page.locator("[data-figure=easel-0]").bounding_box()["height"] > 380


def test_a_long_name_fits_along_a_small_plane(app):
    name = "MEAN_SOIL_MOISTURE_AT_DEPTH_10CM_MEASURED_WEEKLY_BY_THE_NORTH_GATE"
    use(app.open("view=compare"), f"x,{name},class\n" + "1,2,a\n2,1,b\n3,3,a\n" * 4)
    label, wide, high = app.page.evaluate("""() => {
        const figure = explorer.player.stage.figures.get("left-plane"), [plot] = figure.plots();
        const {text} = figure.models.get("y_axis").axis_label;
        const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), {font: "12px Arial"});
        return [text, pen.measureText(text).width, plot.frame.bbox.height];
    }""")
    assert label.startswith("MEAN_SOIL") and label.endswith("NORTH_GATE") and wide < high
