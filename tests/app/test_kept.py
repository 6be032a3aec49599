"""Own data outlives a reload, Back and the server, and a dead connection says so. In a browser."""

import json
import os
import signal

import psutil
import pytest

from tests.app.driver import App, free_port, serving
from tests.app.test_own import PLOTS, SAVED, downloaded_rows, painted, said, send, use

OTHER = "a,b,c,kind\n" + "".join(f"{i}.5,{i % 3}.5,{i % 4}.5,{'pq'[i > 4]}\n" for i in range(8))
HURRIED = "{ const every = setInterval; setInterval = (tick, ms) => every(tick, ms / 10); }"
UNIX = pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs signals, and fork.")


def reload(app):
    link = app.link
    app.page.reload()
    assert (app.settle().link, app.notes) == (link, [])
    return app


def back(app):
    app.page.evaluate("""() => new Promise(done => {
        addEventListener("popstate", () => setTimeout(done), {once: true});
        history.back();
    })""")
    return app.settle()


def chosen(app):
    return app.page.locator("select[name=data] :checked").inner_text()


def pick(app, data):
    app.page.locator("select[name=data]").select_option(data)
    return app.settle()


def state(app):
    return app.page.locator("html").get_attribute("data-state")


def test_an_upload_and_a_painting_outlive_a_reload_but_not_the_tab(app):
    use(app.open("view=grow")).press("Step")
    before = app.narration, downloaded_rows(app)
    assert (reload(app).narration, downloaded_rows(app)) == before
    app.press("Paint").press("Clear").click("easel-0", 1, 0).click("easel-0", 10, 2)
    assert painted(reload(app)) == 2
    assert painted(reload(app.click("easel-0", 5, 1))) == 3
    reload(app.press("Done"))
    pick(app, "own")
    assert downloaded_rows(app) == before[1]

    address = app.page.url
    app.page.close()
    app.page = app.context.new_page()
    app.page.goto(address)
    assert "the data is not in it" in app.settle().notes[0]
    kept = app.page.evaluate("async () => [{...localStorage}, await indexedDB.databases()]")
    assert "plots.csv" not in str(kept) + app.page.content() and not kept[1]


def test_a_paste_is_saved_while_the_server_is_down_and_outlives_its_restart(blank, app_browser):
    port = free_port()
    with serving(port=port) as (_, blank.url):
        blank.open("view=grow&theme=dark").press("Paste").page.get_by_label("Paste a").fill(OTHER)
        blank.press("Preview").press("Use this table")
        rows = downloaded_rows(blank)
    blank.page.get_by_text("The connection to the server is lost").wait_for()
    assert blank.press("Step").link["step"] == "1"
    before, last = (blank.narration, rows), blank.last
    assert blank.choose("sharpener", "fern").last == last
    _, content = blank.download("Save exploration")
    blank.page.keyboard.press("Escape")
    saved = json.loads(content)
    assert (saved["version"], saved["step"], "theme" in saved["settings"]) == (1, 1, False)
    with serving(port=port):
        with blank.page.expect_navigation():
            blank.page.get_by_role("button", name="Reload").click()
        assert (blank.settle().narration, downloaded_rows(blank)) == before
        assert (blank.step, blank.last, blank.notes) == (1, last, [])
        with App(app_browser, blank.url) as other:
            send(other.open("view=bits"), content, "saved.json", "own-open")
            assert (other.narration, downloaded_rows(other)) == before


def test_back_undoes_another_upload_and_an_opened_exploration(app):
    first = downloaded_rows(use(app.open("view=grow")))
    use(app, PLOTS.replace("clay", "sand"), "later.csv")  # the same link as before
    send(app, (SAVED / "table-v1.json").read_bytes(), action="own-open")
    assert len(downloaded_rows(app)) == 6
    assert chosen(back(app)) == "later.csv"
    assert chosen(reload(app)) == "later.csv"
    assert (downloaded_rows(back(app)), app.notes) == (first, [])


def test_back_undoes_an_exploration_that_was_opened_over_a_painting(app):
    app.open("view=grow&data=dozen").press("Paint").click("easel-0", 3, 3).press("Done")
    mine = downloaded_rows(app)
    send(app, (SAVED / "painting-v1.json").read_bytes(), action="own-open")
    assert len(downloaded_rows(app)) == 5
    assert downloaded_rows(back(app)) == mine


def test_a_table_too_large_to_keep_is_said_to_be_and_the_page_asks_before_it_is_left(app):
    asked = []
    app.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    use(app.open("view=grow&depth=1"))
    assert reload(app) and asked == []
    rows = (",".join([f"{i / 7:.15f}"] * 30) + f",{'ab'[i % 2]}\n" for i in range(12_000))
    use(app, "".join(rows), "large.csv")
    assert "no room to keep your data" in app.notes[0]
    assert len(json.loads(app.download("Save exploration")[1])["table"]["columns"]) == 31
    app.page.reload()
    assert asked == ["beforeunload"]
    assert "the data is not in it" in app.settle().notes[0]  # and not the earlier table


def test_pasted_text_outlives_a_mistake_cancel_and_a_reload_and_a_retry_clears_its_error(app):
    assert "Line 3" in send(app.open("view=grow&test=0"), "a,b\n1,2\n1,2,3\n").notes[0]
    assert "12 rows" in said(send(app, PLOTS)) and app.notes == []
    box = app.press("Cancel").press("Paste").page.get_by_label("Paste a table")
    box.fill(text := "x\ty\n1\ta\n2\ta\tb\n")
    assert "Line 3" in app.press("Preview").notes[0] and box.input_value() == text
    box.fill(text := "x\ty\n1\ta\n2\ta\n8\tb\n9\tb\n")
    assert app.press("Preview").notes == []
    app.press("Cancel").press("Paste")
    assert box.input_value() == text
    reload(app).press("Paste")
    assert box.input_value() == text
    assert "x ≥ 5" in app.press("Preview").press("Use this table").press("Step").narration


def test_an_upload_brings_its_columns_to_another_workspace(app):
    send(app.open("view=grow"), OTHER).choose("own-y", 2).press("Use this table")
    reload(app).press("Compare")
    pick(app, "own")
    assert app.link.items() >= {"columns": "all", "x": "a", "y": "c"}.items()


@pytest.mark.served_only("The site has no WebSocket.")
def test_a_connection_that_never_opens_says_so(app):
    app.page.add_init_script("window.WebSocket = class { close() {} }")
    app.page.add_init_script(HURRIED)
    app.page.goto(app.url)
    app.page.get_by_text("The connection to the server has not opened").wait_for()
    assert state(app) == "ready"


@UNIX
def test_a_worker_that_hangs_or_dies_is_reported(blank):
    with serving(processes=2) as (process, blank.url):
        blank.open("view=grow&data=moons")
        workers = psutil.Process(process.pid).children()
        silent = blank.page.get_by_text("The server does not answer")
        try:
            for worker in workers:
                worker.send_signal(signal.SIGSTOP)
            blank.page.locator("select[name=data]").select_option("iris")
            blank.page.evaluate("for (const second of '123456') explorer.wire.line.listen()")
            silent.wait_for()
            assert state(blank) == "ready"
        finally:
            for worker in workers:
                worker.send_signal(signal.SIGCONT)
        silent.wait_for(state="detached")
        assert (blank.settle().link["data"], blank.notes) == ("iris", [])

        for worker in workers:
            worker.kill()
        blank.page.get_by_text("The connection to the server is lost").wait_for()
        assert pick(blank, "wine") and state(blank) == "ready"
