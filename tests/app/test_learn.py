"""The Learn workspace: moving through tours, practice, worksheets, and an instructor's course."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from explorer.app.learn_check import check
from explorer.app.replies import screen_of
from explorer.app.screen import Visit
from explorer.cli import main
from explorer.export import FORMATS
from explorer.recipe import OPTIONS
from explorer.teach import course
from explorer.teach.practice import offered
from explorer.teach.unit import ELSEWHERE
from explorer.teach.worksheet import worksheet
from tests.app.driver import running

UNITS = course.ours().units


def feedback(app):
    return app.page.locator(".feedback:visible").all_inner_texts()


def answer_rightly(app):
    app.page.locator(".choices .right").click()
    return app.settle()


def test_each_kind_of_page_of_ours_passes_the_checks_that_an_instructors_must():
    def kind(page):
        return page.values["view"], page.values.get("part"), *page.values.keys() - OPTIONS.keys()

    pages = {frozenset(kind(page)): page for unit in UNITS.values() for page in unit.pages.values()}
    check([replace(UNITS["entropy"], pages={page.title: page for page in pages.values()})])


def test_a_tour_keeps_its_answers_and_the_browser_what_is_done(app):
    first, second, *rest = UNITS["pivots"].pages.values()
    card = app.page.locator(".unit", has_text="Pivots").first
    app.open("view=learn&embed=false").page.evaluate("window.sameLoad = true")
    assert app.page.locator("h3").all_inner_texts()[:2] == [
        "The standard course",
        "Beyond the textbook",
    ]
    card.click()
    assert app.settle().page.locator(".tour h2").inner_text() == first.title and not feedback(app)
    for number, (answer, why) in enumerate(first.choices, 1):
        said = f"Right. {why}" if number == first.right else f"Not quite. {why} Try again."
        assert feedback(app.press(answer)) == [said]
    answer_rightly(app).page.keyboard.press("Space")
    app.page.wait_for_function("explorer.player.step > 0")

    assert not feedback(app.press("Next"))
    app.press(second.choices[0][0])
    assert feedback(app.press("Previous"))[0].startswith("Right.")
    assert feedback(app.press("Next"))[0].startswith("Not quite.")
    app.press("Learn")
    assert f"1 of {2 + len(rest)} done" in card.inner_text()

    card.click()
    assert not feedback(app.settle())  # from the contents, it asks afresh
    for _ in range(1 + len(rest)):
        answer_rightly(app.press("Next"))
    assert app.press("Next tour").link["tour"] == "ferns-and-trunks"
    assert app.page.evaluate("window.sameLoad") and app.link["embed"] == "false"
    app.open("view=learn")
    assert "Done" in card.inner_text()
    app.press("Forget what I have done").reload()
    assert not any(app.page.locator(".done").all_inner_texts())
    assert "pivots" not in app.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_tour_shows_the_workspaces_own_run_and_keeps_its_place(app):
    answer_rightly(app.open("view=learn&tour=pivots&embed=true")).press("Finish")
    stairs = app.last
    app.press("Slanted cuts")
    assert app.step == app.last < stairs
    assert app.link.items() >= {"tour": "pivots", "answer": "3", "pivot": "oblique"}.items()
    sentence = app.narration
    assert app.reload().narration == sentence and feedback(app)[0].startswith("Right.")
    app.press("Open in Grow").press("Finish")
    assert app.link["view"] == "grow" and app.narration == sentence
    app.press("Back to the tour")
    assert app.narration == sentence and feedback(app)[0].startswith("Right.")
    assert not app.page.locator("#way-back").count()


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
    app.open("view=learn&tour=design").page.keyboard.press("Tab")
    app.page.locator(".tour dfn", has_text="sharpener").first.focus()
    assert "arrange pivots" in app.page.get_by_role("tooltip").inner_text()


def test_a_saved_page_opens_unanswered_and_asks_only_for_what_it_has(app, tmp_path):
    saved = tmp_path / "tour.html"
    answer_rightly(app.open("view=learn&tour=pivots"))
    stairs = app.last
    slanted = app.press("Slanted cuts").last
    saved.write_bytes(app.download("Stand-alone page (HTML)")[1])
    assert not feedback(app.open(saved)) and (app.step, app.last) == (0, stairs)
    answer_rightly(app).press("Finish").press("Slanted cuts")
    assert app.step == app.last == slanted and feedback(app)[0].startswith("Right.")
    assert app.press("Axis cuts").step == stairs

    link = {"view": "learn", "tour": "entropy", "page": "2"}
    card = screen_of(Visit(link, offline=True)).recording.panels["tour"]
    assert ELSEWHERE in card and "Reveal" not in card


@pytest.mark.parametrize(
    "bad",
    [
        *("tour=<b>", "tour=bits&page=9", "tour=drift&answer=x", "tour=growing&data=gone"),
        *("practice=<b>", "practice=gini&numbers=-1", "part=x", "part=key&sheet=x"),
    ],
)
def test_a_bad_link_gets_a_note(bad):
    visit = Visit(dict(parse_qsl(f"view=learn&{bad}")))
    assert screen_of(visit).recording.stage and len(visit.notes) == 1


def marks(app, *typed):
    for field, text in zip(app.page.locator(".blank :is(input, select)").all(), typed, strict=True):
        choosing = field.evaluate("field => field.matches('select')")
        (field.select_option if choosing else field.fill)(text)
    app.page.get_by_role("button", name="Check").click()
    return app.page.locator(".mark").all_inner_texts()


def test_every_problem_is_marked_in_the_page(app):
    app.open("view=learn").page.locator("#practice a").first.click()
    for name, offer in offered().items():
        link = app.settle().link
        assert link["practice"] == name
        blanks = offer.draw(10**6 + int(link["numbers"])).blanks.values()
        slips = [blank.slips[0] if blank.slips else ("", "answer first") for blank in blanks]
        for mark, (_, hint) in zip(marks(app, *(slip for slip, _ in slips)), slips, strict=True):
            assert hint in mark
        assert set(marks(app, *(blank.answer for blank in blanks))) == {"Right."}
        app.page.locator(".blanks a").last.click()
    assert app.settle().link["numbers"] != link["numbers"]  # the last link is New numbers
    app.press("All tours and problems")
    assert app.page.locator("#practice .finished").count() == len(offered())


@pytest.mark.served_only("It listens to the WebSocket.")
def test_a_number_is_read_as_a_student_writes_it_and_is_sent_nowhere(app):
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    app.load("view=learn&practice=entropy&numbers=5")
    problem = offered()["entropy"].draw(10**6 + 5)
    [H] = (blank.answer for blank in problem.blanks.values())
    assert H not in app.page.locator(".practice").inner_text()
    before, hundredths = len(sent), round(100 * float(H))
    for text in (f" {H} ", H.replace(".", ","), f"{hundredths}/100", f"{hundredths} %"):
        assert marks(app, text) == ["Right."]
    assert marks(app, "77") == [f"Not yet. {problem.hint}"]
    assert "Keep more digits" in marks(app, f"{float(H):.1g}")[0]
    for text in ("<b>", "1.2.3", "1/0", "."):
        assert marks(app, text)[0].startswith("Type a number")
    assert len(sent) == before > 0 and app.link.keys() == {"view", "practice", "numbers"}
    app.page.get_by_text("The worked answer").click()
    assert H in app.page.locator(".worked").inner_text()


def test_a_worksheet_and_its_key_download_apart_and_print_on_two_sides(app):
    def downloaded(button):
        with app.page.expect_download() as pending:
            app.press(button)
        return pending.value.path().read_text("utf-8")

    app.open("view=learn").press("Make a worksheet").page.get_by_label("Sheet number").fill("12")
    assert downloaded("Download worksheet") == worksheet(12)[0]
    assert "key" not in app.page.locator("main").inner_text()
    app.press("Learn").press("the key to a worksheet")
    app.page.get_by_label("Gini impurity").check()
    app.page.get_by_label("A value in bits").uncheck()
    key = downloaded("Download key")
    assert key == worksheet(1, "entropy,best-split,gini,fern,trunk,hoeffding")[1]
    app.reload()
    assert downloaded("Download key") == key
    with app.page.context.new_page() as printed:
        for document in worksheet(12):
            printed.set_content(document)
            for paper in ("A4", "Letter"):
                assert len(re.findall(rb"/Type /Page\b", printed.pdf(format=paper))) == 2


def test_an_instructor_copies_a_screen_into_their_course(blank, tmp_path):
    main(["course", str(tmp_path)])
    unit, words = tmp_path / "commute.toml", "<img src=x onerror=alert(1)> {{ 7 * 7 }}"
    for file, old in ((unit, "Walk, cycle or bus?"), (tmp_path / "course.toml", "Commutes")):
        file.write_text(file.read_text("utf-8").replace(old, words), "utf-8")
    with running(f"from explorer.teach import course; course.use({str(tmp_path)!r})") as blank.url:
        app = blank.open("view=learn")
        assert app.page.locator(".unit").count() == 4
        app.page.locator(".unit").last.click()
        assert app.settle().page.locator(".tour h2").inner_text() == words
        assert "distance_km" in answer_rightly(app).press("Step").narration
        assert "rain_mm" in app.press("Step", 2).narration
        app.press("Grow").choose("data", "commute").choose("depth", 1).press("Finish")
        assert words in app.page.locator("#c-table").inner_text()
        app.press("Share").press("Copy as a tour page")
        copied = app.page.get_by_role("textbox", name="The page").input_value()
    pasted = unit.read_text("utf-8") + copied
    unit.write_text(pasted, "utf-8")
    with pytest.raises(course.InputError, match=r"commute.toml: page 'page-\w+': title is missing"):
        course.load(tmp_path)
    pasted = pasted.replace('"""\n"""', '""').replace("right = 0", "right = 1")
    unit.write_text(re.sub(r'(?<!")""(?!")', '"Words."', pasted), "utf-8")
    try:
        [own] = course.use(tmp_path).own
        check([own])
    finally:
        course.use(None)
    page = [*own.pages.values()][-1]
    assert page.values == {"view": "grow", "data": "commute", "depth": "1"}
    assert page.panels[0] == "plane"


def test_on_a_phone_the_instruction_step_and_the_picture_share_a_screen(app):
    app.page.set_viewport_size({"width": 390, "height": 844})
    answer_rightly(app.open("view=learn&tour=growing"))
    for part in (".then", "[data-part=step]", ".tour nav"):
        expect(app.page.locator(part)).to_be_in_viewport(ratio=1)
    expect(app.page.locator("[data-figure=plane]")).to_be_in_viewport(ratio=0.6)
