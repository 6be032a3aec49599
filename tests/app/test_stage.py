"""Tabs, filling the stage, the camera on a large drawing, and a phone's taps."""

import pytest

from tests.app.driver import App
from tests.app.test_layout import SIZES, calm, resize


def shown(app):
    cards = calm(app).page.locator("[data-card]:visible")
    return cards.evaluate_all("cards => cards.map(card => card.dataset.card)")


def test_what_does_not_fit_goes_behind_tabs_and_the_link_keeps_the_chosen_one(app):
    assert shown(app.open("step=2")) == ["plane", "structure", "sums", "errors", "code"]
    assert shown(resize(app, SIZES["laptop"]))[:2] == ["plane", "structure"]
    assert "errors" not in shown(app)
    chosen = shown(app.press("Errors"))
    assert chosen[:2] == ["plane", "errors"] and app.link["front"] == "errors"
    app.page.reload()
    assert shown(app.settle()) == chosen


def test_a_panel_fills_the_stage_by_a_click_a_key_or_a_link(app):
    every = shown(app.open("step=2"))
    assert shown(app.press("Enlarge: Tree")) == ["structure"] and app.link["fill"] == "structure"
    box = app.page.locator("[data-card=structure]").bounding_box()
    assert box == pytest.approx(app.page.locator(".cards").bounding_box(), abs=1)
    app.page.keyboard.press("Escape")
    assert shown(app) == every and "fill" not in app.link
    app.page.keyboard.press("1")
    assert shown(app) == ["plane"]
    assert shown(app.open("step=2&fill=errors")) == ["errors"]
    assert shown(app.press("Show the other panels")) == every


def test_a_hidden_panel_leaves_its_room_to_the_others(app):
    assert shown(app.open("step=2&hide=structure,sums,errors,code&fill=none")) == ["plane"]
    widths = [app.page.locator(s).bounding_box()["width"] for s in ("[data-card=plane]", ".cards")]
    assert widths[0] == pytest.approx(widths[1], abs=1)


def test_a_tour_page_shows_only_its_panels(app):
    assert shown(app.open("view=learn&tour=pruning")) == ["plane", "errors"]


def test_the_camera_keeps_the_open_node_in_view_and_fit_shows_the_whole_tree(app):
    def within(inner, outer):
        return all(
            outer[at] - 1 <= inner[at] and inner[at] + inner[size] <= outer[at] + outer[size] + 1
            for at, size in (("x", "width"), ("y", "height"))
        )

    app.page.emulate_media(reduced_motion="reduce")
    window = resize(app.open("data=moons"), SIZES["phone"]).panel("structure")
    drawing = window.locator("> svg").first
    assert not within(drawing.bounding_box(), window.bounding_box())
    for step in range(1, app.last, 3):
        app.page.evaluate("step => explorer.player.seek(step)", step)
        ring = drawing.locator(".ring:not(.absent)")
        assert within(ring.bounding_box(), window.bounding_box()), step
    width = drawing.bounding_box()["width"]
    assert app.press("Zoom in") and drawing.bounding_box()["width"] == pytest.approx(
        1.6 * width, 0.01
    )
    assert app.press("Fit") and within(drawing.bounding_box(), window.bounding_box())


def test_on_a_phone_a_term_answers_a_tap_and_a_new_page_opens_at_its_top(app_browser, server):
    with App(app_browser, server, SIZES["phone"], has_touch=True, is_mobile=True) as app:
        app.open("view=learn&tour=entropy").page.locator(".tour dfn").first.tap()
        assert "How mixed the classes are" in calm(app).page.locator("#tip:visible").inner_text()
        app.page.evaluate("scrollTo(0, 400)")
        assert app.press("Next").page.evaluate("scrollY") == 0


def test_the_first_screen_explains_itself(app):
    side = app.open().page.locator("#controls")
    headings = [" ".join(text.split()) for text in side.locator(".layer > h2").all_text_contents()]
    assert headings == ["Conditioner the ensemble", "Sharpener the model", "Pivot the question"]
    assert "225 to learn from + 75 to test on" in side.inner_text() and "225" in app.narration
    method = side.locator('[name="preset"] :checked')
    assert method.inner_text() == "A plain tree"
    assert app.choose("pivot", "kernel") and method.inner_text() == "Your own mix"


def test_a_link_to_the_source_brings_its_panel_to_the_front_where_it_stays(app):
    app.page.set_viewport_size({"width": 390, "height": 844})
    assert app.open("view=stream&rows=500&step=2&side=source").panel("source").is_visible()
    assert app.open("step=2&algorithm=source").panel("source").is_visible()
    assert app.press("In words").panel("code").is_visible()
    assert app.reload().panel("code").is_visible()
    assert app.open("step=2&algorithm=source&front=structure").panel("source").is_hidden()
