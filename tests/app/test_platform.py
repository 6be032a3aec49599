"""The page, the wire and the player, driven through a sample workspace."""

import numpy as np
import pytest

from explorer.views.recording import Recording
from explorer.views.saved import cell, document
from tests.app.driver import App
from tests.app.sample import recording_of

AWKWARD = "R&D <b>$$x$$</b></script>"


@pytest.fixture(scope="module")
def server(host):
    with host(sample=True) as url:
        yield url


def test_the_transport_steps_with_no_request(app):
    app.open()
    asked = app.page.evaluate("explorer.wire.count")
    app.press("Step", 3).press("Back")
    assert app.rows("plane.points")["x"] == [1, 2]
    assert (app.narration, app.panel("sum").inner_text()) == ("Row 2 of width arrives.", "3")
    assert app.press("Next even").step == 4
    app.page.keyboard.press("ArrowRight")
    assert app.link["step"] == "5"
    assert app.press("Finish").step == 6
    assert app.press("Reset").rows("plane.points")["x"] == []
    assert app.seek(3).step == 3
    app.page.get_by_label("Speed").select_option("16")
    app.press("Play").page.wait_for_selector('[data-at="end"] [aria-pressed="false"]')
    assert app.page.evaluate("explorer.wire.count") == asked


def test_a_bad_link_value_falls_back_and_the_others_hold(app):
    app.open("rows=99&side=right&step=2&theme=pink")
    assert len(app.notes) == 2
    assert "rows must be a whole number from 1 to 40" in app.notes[1]
    assert app.link == {"side": "right", "step": "2", "view": "grow"}
    assert app.open("step=99").notes == ["step must be from 0 to 6, not 99. Using 6."]


def test_a_control_redraws_and_keeps_focus_folds_and_figures(app):
    app.open("step=last")
    app.page.evaluate("window.before = explorer.player.stage.figures.get('plane')")
    app.choose("named", True).choose("rows", 9)
    assert app.link == {"view": "grow", "named": "true", "rows": "9", "step": "9"}
    assert app.page.evaluate("document.activeElement.name") == "rows"
    assert app.page.get_by_role("switch").is_visible()
    assert app.page.evaluate("before === explorer.player.stage.figures.get('plane')")
    assert app.seek(2).choose("side", "right").step == 2
    assert app.page.get_by_role("radio", name="Up").is_disabled()


@pytest.mark.parametrize(("mood", "words"), [("cross", "<b>mood</b>"), ("broken", "went wrong")])
def test_a_failure_keeps_the_page_as_it_was(app, mood, words):
    app.open("rows=3&step=2").choose("mood", mood)
    assert words in app.notes[0]
    assert app.link == {"view": "grow", "rows": "3", "step": "2"}
    assert app.page.locator("[name=mood]").input_value() == "quick"
    assert app.press("Step").rows("plane.points")["x"] == [1, 2, 3]
    assert words in app.open(f"mood={mood}").notes[0]
    assert app.last == 6


def test_long_work_shows_progress_and_a_newer_choice_wins(app):
    app.open().page.locator("[name=mood]").select_option("slow")
    app.page.wait_for_selector('#progress[style*="--done"]')
    assert app.choose("mood", "quick").link["mood"] == "quick"
    assert app.page.evaluate("explorer.wire.waiting.size") == 0


def test_an_export_outlives_a_newer_choice(app):
    app.open("rows=3").press("Export")
    with app.page.expect_download() as pending:
        app.page.get_by_role("button", name="Rows, slowly").click()
        app.page.wait_for_selector('#progress[style*="--done"]')
        app.choose("rows", 9)
    assert (pending.value.path().read_text(), app.last) == ("3", 9)


def test_hovering_links_rows_and_elements_within_a_group(app):
    app.open("step=4&tab=list")
    assert app.rows("plane.points:lit")["x"] == [4]
    app.hover("plane", 2, 1)
    assert app.page.locator(".lit").all_inner_texts() == ["All", "Row 2"]
    assert app.page.get_by_role("tooltip").inner_text() == "width 2"
    app.page.get_by_role("button", name="All").hover()
    assert app.rows("plane.points:lit")["x"] == [1, 2, 3, 4]
    assert app.rows("copy.points:lit")["x"] == []


def test_switches_and_folds_need_no_server(app):
    app.open("step=4").press("List")
    rows = app.panel("list").locator("p:visible")
    assert (rows.count(), app.link["tab"]) == (4, "list")
    assert app.press("All") and rows.count() == 0
    assert app.press("All") and rows.count() == 4
    rows.nth(1).click()
    assert app.step == 2
    app.page.get_by_label("Shade").check()
    assert len(app.rows("plane.shade")["image"]) == 1


def test_actions_patch_the_recording_and_the_link(app):
    app.open("step=2")
    assert app.panel("slow").inner_text() == "Filled in."
    assert app.click("plane", 5, 4).panel("answer").inner_text() == "5 at step 2"
    assert app.drag("copy", (2, 2), (7, 7)).panel("answer").inner_text() == "start to end at 7"
    app.press("Finish")
    app.press("Ask").choose("who", "height").press("Go")
    assert app.narration == "Row 6 of height arrives."
    assert app.download("Step as text") == ("step.txt", "晴れ 6".encode())


def test_repeated_numbers_and_rows_arrive_whole(blank, tmp_path):
    looks = np.repeat([1, 3, 1, 0], [4000, 1, 700, 299])
    image = np.repeat([[0] * 39 + [7], [5] * 40, [9] + [0] * 39], [20, 1, 29], axis=0)
    recording = Recording(tables={"a.b": {"look": looks, "image": [image]}})
    (tmp_path / "page.html").write_text(document(recording), encoding="utf-8")
    table = blank.open(tmp_path / "page.html").page.evaluate("""() => {
        const {look, image} = explorer.player.recording.tables["a.b"];
        return [Array.from(look), Array.from(image[0]), image[0].shape];
    }""")
    assert table == [looks.tolist(), image.ravel().tolist(), [50, 40]]


def test_an_upload_arrives_whole_and_stays_with_its_visitor(app, app_browser):
    def upload(size):
        app.upload(app.page.get_by_label("Upload"), "big.csv", b"7" * size)
        return app.panel("answer").inner_text()

    app.open()
    assert upload(25_000_000) == upload(25_000_001) == "big.csv: 25000000 bytes"
    assert "the limit is 25 MB" in app.notes[0]
    with App(app_browser, app.url) as other:
        assert other.open().panel("answer").inner_text() == ""


def test_users_text_stays_text(app):
    app.open("step=1&named=true").choose("label", AWKWARD)
    assert app.narration == f"Row 1 of {AWKWARD} arrives."
    assert app.hover("plane", 1, 0.5).page.get_by_role("tooltip").inner_text() == f"{AWKWARD} 1"
    assert app.page.locator("main b").count() == 0


def test_the_theme_changes_the_figures_and_goes_in_the_link(app):
    assert app.open("step=1").rows("copy.points")["colour"] == ["#1c2733"]
    assert app.press("Theme").rows("copy.points")["colour"] == ["#e8edf3"]
    assert app.link["theme"] == "dark"


def test_the_header_and_the_back_button_return_to_where_one_was(app):
    app.open("rows=3&step=2&theme=dark").press("Bits")
    assert app.link == {"view": "bits", "theme": "dark"}
    assert (app.press("Grow").last, app.step) == (3, 2)
    app.page.go_back()
    assert (app.settle().last, app.link["view"]) == (6, "bits")


def test_an_instructor_can_hide_controls_and_the_header(app):
    app.open("hide=rows,side&embed=true&present=true")
    visible = app.page.locator(".field:visible, header.bar:visible")
    assert [field.get_attribute("data-control") for field in visible.all()] == ["mood"]


def test_on_a_projector_the_side_bar_waits_at_the_edge(app):
    bar = app.open("present=true").page.locator("#controls")
    app.page.mouse.move(700, 10)
    assert bar.bounding_box()["width"] < 40
    app.page.mouse.move(5, 300)
    assert bar.bounding_box()["width"] > 250


def test_a_saved_page_steps_offline(app, tmp_path):
    app.open("step=2&rows=5").choose("label", AWKWARD)
    name, content = app.download("Stand-alone page (HTML)")
    (tmp_path / name).write_bytes(content)
    app.context.set_offline(True)
    app.open(tmp_path / name).press("Finish")
    assert app.rows("plane.points")["x"] == [1, 2, 3, 4, 5]
    assert app.narration == f"Row 5 of {AWKWARD} arrives."
    assert len(content) < 700_000


def test_a_figure_can_be_clicked_from_the_keyboard(app):
    app.open("step=2").page.get_by_label("Shade").focus()
    for key in ["Tab", *["ArrowRight"] * 7, "Enter"]:
        app.page.keyboard.press(key)
    # From the middle, seven strides of 4% each reach 78% of the way from 0 to 7.
    assert app.settle().panel("answer").inner_text() == "5 at step 2"


@pytest.mark.parametrize("scripts", [True, False])
def test_a_notebook_view_steps_or_else_shows_a_picture(app_browser, tmp_path, scripts):
    recording = recording_of(4)
    recording.poster = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"/>'
    (tmp_path / "cell.html").write_text(cell(recording, 640), encoding="utf-8")
    with App(app_browser, size=(800, 700), java_script_enabled=scripts) as app:
        app.page.goto((tmp_path / "cell.html").as_uri())
        if scripts:
            frame = app.page.frame_locator("iframe")
            frame.locator('html[data-state="ready"]').wait_for()
            frame.get_by_role("button", name="Step").press("Enter")
            assert frame.get_by_role("status").inner_text() == "Row 1 of width arrives."
            assert app.page.locator("iframe").bounding_box()["width"] == pytest.approx(784, abs=1)
        assert app.page.get_by_alt_text("Sample").is_visible() != scripts


def test_a_newcomer_is_offered_a_tour_until_they_say_no(app):
    offer = app.open().page.get_by_role("link", name="Take the first tour")
    assert offer.is_visible()
    app.press("Dismiss the offer of a tour").open()
    assert not offer.is_visible()
