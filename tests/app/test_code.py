"""The Python tab, as a student uses it."""

import os
from pathlib import Path

import pytest

from tests.app.test_everyone import FAULTS
from tests.app.test_layout import LEGIBILITY, SIZES, resize
from tests.site.test_pad import DIAMOND, PIVOT

ON_SITE = pytest.mark.parametrize("host", ["site"], indirect=True)


def editor(app):
    return app.page.get_by_label("Python code").locator("visible=true").last


def output(app):
    return app.page.locator(".pad-output:visible").inner_text()


def run(app, code):
    editor(app).fill(code)
    editor(app).press("Control+Enter")
    return app.settle()


def coded(app):
    return app.page.get_by_text("shows your code's model").is_visible()


@pytest.mark.site
@ON_SITE
def test_a_student_writes_a_pivot_errs_loops_and_loses_nothing(app):
    app.open("data=moons&depth=4&tab=python")
    usual, plain = editor(app).input_value(), app.narration
    assert "ex.Tree(" in usual and "sklearn" not in usual
    assert float(output(app.press("Run"))) < 0.2 and coded(app)

    run(app, PIVOT).press("Reset").press("Step")
    assert "blocks from" in app.narration and coded(app)
    assert len(app.page.url) < 200 and "Diamond" not in app.page.url
    with app.page.expect_download() as saved:
        app.press("Save diamonds.svg")
    assert b"blocks from" in saved.value.path().read_bytes()
    assert "blocks from" in app.click("plane", 0.1, 0.1).panel("probe").text_content()
    assert b"blocks from" in app.download("Rules as text")[1]
    app.page.keyboard.press("Escape")

    run(app, "print('<b>so far</b>')\n\n1 / 0")
    assert output(app) == "<b>so far</b>\n\nLine 3 ZeroDivisionError: division by zero"
    assert app.page.locator(".faulty").text_content() == "1 / 0"
    assert "blocks from" in app.narration
    for size in SIZES.values():
        resize(app, size).page.evaluate("explorer.player.set('front', 'structure')")
        assert app.settle().page.evaluate(LEGIBILITY, 11) + app.page.evaluate(FAULTS) == []
        assert app.press("Theme").grave_findings() == []
        if pictures := os.environ.get("PICTURES"):
            app.page.screenshot(path=Path(pictures, f"code-{size[0]}.png"))
    resize(app, (1366, 768))

    endless = "print('going')\nwhile True:\n    pass"
    for end in ("Stop", "a control"):
        editor(app).fill(endless)
        editor(app).press("Control+Enter")
        app.page.locator(".pad-output", has_text="going").wait_for()
        app.page.get_by_text("Running…").wait_for()
        if end == "Stop":
            app.page.locator(".pad").get_by_role("button", name="Stop").click()
        else:
            app.choose("depth", 2)
        assert not coded(app.settle()) and "Stopped" in app.page.locator("[data-said]").inner_text()
        assert editor(app).input_value() == endless

    assert coded(run(app, PIVOT)) and not coded(app.choose("depth", 4))
    assert coded(app.press("Run"))
    app.reload()
    assert "holds no code" in app.notes[0] and not coded(app)
    assert editor(app).input_value() == PIVOT
    assert app.page.locator(".pad-output").text_content() == ""
    assert editor(app.press("Reset code")).input_value() == usual
    assert editor(app.press("Undo reset")).input_value() == PIVOT
    assert app.press("Reset").narration == plain


@pytest.mark.site
@ON_SITE
def test_the_keyboard_alone_and_the_other_workspaces(app):
    app.open("data=dozen&tab=python").page.get_by_role("button", name="Run").focus()
    keyboard = app.page.keyboard
    for key in ("Tab", "Control+a"):
        keyboard.press(key)
    keyboard.type("for i in 1, 2:\nprint(i)\n")
    keyboard.press("Shift+Tab")
    keyboard.type("print(3)")
    assert editor(app).input_value() == "for i in 1, 2:\n    print(i)\nprint(3)"
    for key in ("Escape", "Shift+Tab", "Shift+Tab", "Enter"):
        keyboard.press(key)
    assert output(app.settle()).split() == ["1", "2", "3"] and app.step == 0

    diamonds = DIAMOND + "train = ex.load('circles', rows=60)\nmodel = ex.Tree(Diamond(), depth=2)"
    run(app.open("view=compare&data=moons&right-tab=python"), f"{diamonds}.fit(train)")
    assert app.page.get_by_text("The right shows your code's model").is_visible()
    assert "Diamond" in app.page.locator("table.sides").inner_text()
    assert editor(app).evaluate("box => box === document.activeElement")
    assert "right-model" not in app.press("Back to the controls").link

    run(app.open("view=evaluate&data=moons&rows=40&python=true"), diamonds)
    assert coded(app) and "60 training rows" in app.press("Reset").narration

    app.open("view=stream&data=moons&rows=500&side=python")
    run(app, editor(app).input_value().replace("chunks(500)", "chunks(300)"))
    assert coded(app) and app.page.locator(".counter").inner_text() == "row 300"


@pytest.mark.served_only("It is the site that runs code.")
def test_the_served_app_runs_no_code_whatever_it_is_sent(app, tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')"
    app.open("data=dozen&tab=python&model=code-1")
    assert "holds no code" in app.notes[0] and "ex.Tree(" in app.panel("python").inner_text()
    assert app.page.locator("textarea").count() == 0
    assert app.page.evaluate("typeof Pad") == "undefined"
    app.page.evaluate("source => explorer.act('run-code', {source, prefix: ''})", source)
    assert "model" not in app.settle().link and not list(tmp_path.iterdir())
