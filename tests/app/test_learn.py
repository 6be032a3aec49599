"""The Learn workspace, and worksheets as they print."""

import re
from urllib.parse import parse_qsl

import pytest

from explorer.app.replies import screen_of
from explorer.app.screen import Visit
from explorer.export import FORMATS
from explorer.teach.course import units
from explorer.teach.worksheet import worksheet

UNITS = list(units().values())
every_unit = pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.stem)


def feedback(app):
    return app.page.locator(".feedback:visible").all_inner_texts()


@every_unit
def test_walking_a_tour(app, unit):
    app.open("view=learn")
    app.page.get_by_role("link", name=unit.title).click()
    app.settle()
    for page in unit.pages.values():
        assert app.page.locator(".tour h2").inner_text() == page.title
        assert not feedback(app) and not app.notes
        assert app.step < app.last or app.last == 0
        wrong = [choice for i, choice in enumerate(page.choices, 1) if i != page.right]
        for answer, why in wrong:
            assert feedback(app.press(answer)) == [f"Not quite. {why} Try again."]
        answer, why = page.choices[page.right - 1]
        assert feedback(app.press(answer)) == [f"Right. {why}"]
        assert app.page.locator(".reading").evaluate("e => e.scrollHeight <= e.clientHeight")
        for button in re.findall(
            r"[Pp]ress ([A-Z]\w+(?: split| drift| to pruning| my cut)?)", page.then
        ):
            assert app.page.get_by_role("button", name=button, exact=True).is_visible()
        app.page.locator(".tour nav .primary").click()
        app.settle()
    assert app.link.get("tour") == next((u.name for u in UNITS[unit.number :]), None)


@every_unit
def test_every_variation_is_accepted_and_differs(unit):
    for number, page in enumerate(unit.pages.values(), 1):
        stories = set()
        for changes in page.tries.values():
            link = {"view": "learn", "tour": unit.name, "page": str(number)}
            visit = Visit(link | dict(parse_qsl(changes)))
            wanted = dict(visit.link)
            stories.add(tuple(screen_of(visit).reel.narration))
            assert visit.link.items() >= wanted.items() and not visit.notes
        assert len(stories) == len(page.tries)


def test_a_tour_shows_the_workspaces_own_run_and_keeps_its_place(app):
    app.open("view=learn&tour=pivots").press("Ten or more").press("Finish")
    stairs = app.last
    app.press("Slanted cuts")
    assert app.step == app.last < stairs
    assert app.link.items() >= {"tour": "pivots", "answer": "3", "pivot": "oblique"}.items()
    sentence = app.narration
    app.page.reload()
    assert app.settle().narration == sentence and feedback(app)[0].startswith("Right.")
    app.press("Open in Grow").press("Finish")
    assert app.link["view"] == "grow" and app.narration == sentence


def test_the_workspaces_actions_work_inside_a_tour(app):
    app.open("view=learn&tour=growing&step=last").click("plane", 0, 0.5)
    assert "probe" in app.link and app.link["view"] == "learn"
    name, picture = app.download(FORMATS["svg"])
    assert name.endswith(".svg") and b"<svg" in picture


def test_three_cuts_by_hand_and_then_out_of_the_turn(app):
    app.open("view=learn&tour=growing&page=4").press("Straight through the middle")
    for feature in "xyy":
        app.choose("feature", "xy".index(feature)).choose("exact", 0).press("Keep my cut")
    assert app.link["cuts"].count(">=0") == 3
    app.press("Back to Grow")
    assert app.link["view"] == "learn" and "turn" not in app.link
    assert app.step == app.last == 7 and feedback(app)[0].startswith("Right.")


def test_terms_explain_themselves(app):
    app.open("view=learn&tour=design")
    app.page.locator(".tour dfn", has_text="sharpener").first.focus()
    assert "arrange pivots" in app.page.get_by_role("tooltip").inner_text()


def test_a_page_of_a_tour_works_with_no_server(app, tmp_path):
    saved = tmp_path / "tour.html"
    saved.write_bytes(app.open("view=learn&tour=boosting").download("Stand-alone page (HTML)")[1])
    app.open(saved).press("A half").press("Step")
    assert feedback(app)[0].startswith("Right.") and "Round 1" in app.narration


@pytest.mark.parametrize("bad", ["tour=<b>", "tour=bits&page=9", "tour=drift&answer=x"])
def test_a_bad_link_gets_a_note(bad):
    visit = Visit(dict(parse_qsl(f"view=learn&{bad}")))
    assert screen_of(visit).reel.stage and len(visit.notes) == 1


def test_a_worksheet_and_its_key_download_and_print_on_two_sides(app):
    app.open("view=learn").page.get_by_label("Sheet number").fill("12")
    for button, wanted in zip(("Download worksheet", "Download key"), worksheet(12), strict=True):
        with app.page.expect_download() as pending:
            app.press(button)
        assert pending.value.path().read_text("utf-8") == wanted
    for document in (*worksheet(12), *worksheet(13)):
        app.page.set_content(document)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", app.page.pdf(format=paper))) == 2
