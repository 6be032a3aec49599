"""The link is the state: addresses, the browser's history, and what a control keeps."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.app.driver import App
from tests.app.walker import assert_link_holds_screen, assert_step_exports_screen

CUT_OFF = "explorer.wire.lose('The connection is lost.')"
TABLE = "a,b,c,size,kind\n" + "".join(
    f"{i},{i * 7 % 11},{i * 3 % 5},{i * 1.5},{'xy'[i > 14]}\n" for i in range(30)
)


def upload(app):
    return app.upload(app.page.locator('[data-upload="own-upload"]'), "table.csv", TABLE.encode())


def value(app, name):
    return app.page.locator(f"[name={name}]:is(:checked, :not([type=radio]))").last.input_value()


def row(app):
    return int(app.page.locator(".counter").inner_text().split()[1].replace(",", ""))


def test_a_link_that_differs_by_one_key_is_not_taken_for_a_control(app):
    app.open("view=compare&data=moons&depth=3&right-sharpener=fern").press("Open the left in Grow")
    assert app.step == app.last > 3
    app.back().seek(2).press("Open the right in Grow")
    assert (app.link["depth"], app.last, app.step) == ("3", 3, 2)
    assert "depth" not in app.choose("sharpener", "trunk").link


@pytest.mark.parametrize("view", ["compare", "bits"])
def test_step_0_holds_where_a_screen_opens_finished(app, view):
    assert app.open(f"view={view}").press("Reset").link["step"] == "0"
    assert app.reload().step == 0
    assert app.link["step"] == "0"
    assert app.press("Learn").back().step == 0


def test_a_probe_on_a_row_stays_that_row(app):
    app.open("data=penguins&columns=all&conditioner=bagging&members=20&step=last")
    said = app.click("plane", 52.7, 197).panel("probe").text_content()
    assert "Chinstrap" in said and "52.7" in said
    assert app.reload().panel("probe").text_content() == said
    assert "52.7" in app.choose("y", "body_mass_g").panel("probe").text_content()
    assert "probe" not in app.choose("test", 0.5).link


def test_a_tour_opens_its_workspace_at_this_step_and_its_tab_leads_out(app):
    app.open("view=learn&tour=hoeffding&page=1").seek(5)
    sentence = app.narration
    assert (app.press("Open in Stream").narration, app.link["view"]) == (sentence, "stream")
    assert app.press("Learn").link["tour"] == "hoeffding"
    assert app.press("Learn").link == {"view": "learn"}


def test_a_stream_keeps_its_row_when_a_control_moves(app):
    before = row(app.open("view=stream&step=40"))
    assert abs(row(app.choose("grace", 200)) - before) <= 200
    assert abs(row(app.choose("grace", 5)) - before) <= 200


@pytest.mark.parametrize(
    "link",
    [
        "view=stream&data=moons&data-seed=34&change=abrupt&drift=true&step=109",
        "data=xor&uncut=leaf&cuts=x>=0,R:y>=0.1&turn=L",
    ],
)
def test_this_step_exports_the_tree_on_the_screen(app, link):
    assert_step_exports_screen(app.open(link))


def test_rows_are_held_out_again_after_painting(app):
    app.open("data=moons&rows=40").press("Paint").press("Done")
    assert float(app.link["test"]) == 0
    assert "test" not in app.choose("data", "iris").link and "test rows" in app.narration


def test_bits_keeps_what_still_means_the_same(app):
    followed = value(app.open("view=bits"), "value")
    assert value(app.choose("bits", 3), "value") == followed
    app.choose("feature", "latest").choose("value", 250).choose("data", "iris")
    assert not app.notes and float(value(app, "value")) < 8
    app.press("Raw numbers against bits").choose("depth", 2).press("Kidney study (synthetic)")
    assert "depth" not in app.link


def test_each_entry_of_the_history_keeps_its_page_and_step(app):
    app.open("data=moons&step=3").press("Compare").seek(2)
    # The last step is taken too late for the address bar, and Back has no time for an answer.
    app.page.evaluate("""async () => {
        explorer.player.seek(1);
        for (const way of ["back", "forward"]) {
            history[way]();
            await new Promise((arrived) => addEventListener("popstate", arrived));
        }
    }""")
    assert (app.settle().link["view"], app.step) == ("compare", 1)
    app.press("Theme").press("Play").back()
    assert app.link == {"view": "grow", "data": "moons", "step": "3", "theme": "dark"}
    assert not app.page.evaluate("explorer.player.playing")
    assert app.reload().page.locator("html").get_attribute("data-theme") == "dark"


@pytest.mark.served_only("The site has no connection to lose.")
def test_back_with_no_server_overwrites_no_entry(app):
    app.open("data=moons&step=3").press("Compare")
    app.page.evaluate(CUT_OFF)
    assert app.back().press("Reset").link == {"view": "grow", "data": "moons", "step": "3"}
    assert "connection" in app.notes[0]


def test_back_from_a_member_leads_to_the_forest(app):
    app.open("data=moons&conditioner=bagging&members=3&step=last").press("Open member 2")
    assert app.link["member"] == "1"
    assert "member" not in app.back().link and app.step == 3


def test_share_shows_how_the_page_looks_and_can_undo_it(app):
    app.open("present=true&hide=controls,errors").press("Share")
    boxes = app.page.locator("[data-share]")
    assert [box.is_checked() for box in boxes.all()] == [True, True, False]
    boxes.nth(0).uncheck()
    boxes.nth(1).uncheck()
    shared = dict(parse_qsl(urlsplit(app.page.input_value("#share-link")).query))
    assert shared["hide"] == "errors" and "present" not in shared


def test_export_options_outlast_a_change_of_model(app):
    app.open("data=dozen").press("Export").choose("export-picture", "plane")
    app.page.keyboard.press("Escape")
    app.choose("sharpener", "fern").choose("conditioner", "bagging").press("Learn").press("Grow")
    assert value(app, "export-picture") == "plane"


def test_the_worksheets_number_holds_and_an_error_goes_when_a_retry_works(app):
    field = app.open("view=learn&part=worksheet").page.locator(".stage input[type=number]")
    name = field.get_attribute("name")
    assert "-1" in app.choose(name, -1).notes[0]
    assert not app.choose(name, 7).notes
    assert value(app.press("Grow").press("Learn"), name) == "7"


def test_an_upload_learns_from_the_same_columns_in_compare(app):
    upload(app.open()).choose("own-columns", "all").press("Use this table")
    assert value(app.press("Compare").choose("data", "own"), "columns") == "all"


def test_stream_opens_when_its_table_has_come_to_hold_numbers(app):
    upload(app.open("view=stream&grace=50")).press("Use this table").press("Grow")
    app.choose("data", "own").press("Columns").choose("own-target", "size")
    app.press("Use this table").press("Stream")
    assert (app.link["view"], app.link["grace"], len(app.notes)) == ("stream", "50", 1)


def test_a_link_that_fails_gives_way_to_its_workspaces_example(app):
    app.open().page.evaluate("explorer.open({view: 'stream', rows: '10000000', grace: '1'})")
    assert app.settle().link["view"] == "stream" and "work" in app.notes[0]


def test_an_experiment_goes_on_after_a_refused_change(app):
    app.open("view=stream&rows=500").page.evaluate("""async () => {
        document.querySelector("[data-action=promise]").click();
        await new Promise(requestAnimationFrame);
        explorer.change({rows: "10000000", grace: "1"});
    }""")
    assert "work" in app.settle().notes[0]
    assert "Running" not in app.panel("promise").text_content()


def test_an_experiment_that_is_cut_off_says_so(app):
    app.open("view=stream&rows=500").page.evaluate(CUT_OFF)
    assert "stopped" in app.press("Promise").panel("promise").text_content()


def test_a_change_after_the_last_row_gets_a_note(app):
    assert not app.open("view=stream&change=abrupt&at=2500").notes
    [note] = app.choose("rows", 2000).notes
    assert "2,500" in note and "2,000" in note


def test_a_switch_set_while_a_screen_is_on_its_way_holds(app, app_browser):
    app.open("data=dozen&step=2").page.evaluate("""() => {
        explorer.change({data: "xor"});
        explorer.player.set("held-out", "true");
    }""")
    assert app.settle().link["held-out"] == "true"
    with App(app_browser, app.url) as fresh:
        assert_link_holds_screen(app, fresh)
