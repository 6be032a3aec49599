"""The Python tab's Run, without a browser: what a program shows, and how its errors are told."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import explorer as ex
from explorer.app.coded import ABSENT
from explorer.app.own.data import OwnData
from explorer.app.own.upload import PASTED, Choices, Upload
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from explorer.site import pad
from explorer.views.recording import Steps

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"
PIVOT = re.search(r"## Your own pivot.*?```python\n(.*?)```", MANUAL.read_text(), re.S)[1]
DIAMOND = PIVOT.partition("circles = ")[0]


class Tab:
    def __init__(self, own=None, **link):
        self.own, self.link = own or {}, {"view": "grow"} | link
        self.change()

    def change(self, **changes):
        link = {key: value for key, value in (self.link | changes).items() if value}
        visit = Visit(link, self.own, changed=frozenset(changes))
        screen_of(visit)
        self.screen = screen_of(Visit(dict(visit.link), self.own))  # with all its steps
        self.link, self.notes, self.recording = visit.link, visit.notes, self.screen.recording

    def code(self, prefix=""):
        code = self.recording.panels[f"{prefix}python"]
        code = code.values[50] if isinstance(code, Steps) and len(code.values) > 1 else code
        return code.partition("# The same recipe in")[0]

    def run(self, source, prefix=""):
        news = []
        act = Act({"source": source, "prefix": prefix}, link=self.link, own=self.own)
        if patch := pad.run(news.append, act):
            self.change(**patch.link)
        self.printed = "".join(each.get("printed", "") for each in news)
        self.news = {key: value for each in news for key, value in each.items()}
        self.fault = self.news.get("fault")
        return self

    @property
    def story(self):
        return " ".join(self.recording.narration)


def test_the_manuals_pivot_is_stepped_until_a_control_is_changed():
    tab = Tab(data="moons", depth="4")
    moons = tab.story
    tab.run(tab.code() + PIVOT)
    assert (tab.fault, tab.news["made"], tab.link["step"]) == (None, "diamonds", "last")
    assert tab.news["file"]["name"] == "diamonds.svg"
    assert "blocks from" in tab.story and "circles" in tab.recording.title
    assert "test" not in tab.recording.narration[-1]  # the program's `test` holds moons
    assert "Diamond" not in str(tab.link)
    assert tab.screen.actions["extras"](Act()).recording.panels

    stranger = Tab(**tab.link)
    assert (stranger.notes, stranger.story) == ([ABSENT], moons)
    tab.change(order="depth")
    assert "blocks from" in tab.story
    tab.change(order="", depth="4")
    assert "model" not in tab.link and not tab.notes and tab.story == moons


@pytest.mark.parametrize(
    "link",
    [
        {"data": "iris", "conditioner": "bagging", "members": "3", "member": "1"},
        {"data": "auto_mpg", "sharpener": "boosting", "rounds": "3"},
        {"data": "breast_cancer", "model": "sample"},
        {"view": "evaluate", "part": "mistakes", "data": "breast_cancer", "model": "sample"},
        {"view": "stream", "data": "moons", "rows": "1000"},
        {"view": "evaluate", "part": "complexity", "data": "moons", "rows": "60"},
        {"view": "evaluate", "part": "variance", "data": "sine", "rows": "30", "samples": "3"},
        {"view": "evaluate", "part": "mistakes", "data": "moons", "rows": "60"},
        {"view": "evaluate", "part": "features", "data": "iris", "decoy": "true"},
    ],
)
def test_a_tabs_own_code_makes_the_model_that_the_controls_make(link):
    tab = Tab(**link)
    code = tab.code()
    if "member" in link:
        tab.change(member="")
    story = tab.story
    tab.run(code)
    assert tab.fault is None and tab.link["model"].startswith("code-")
    assert tab.story == story and bool(tab.printed) == ("print(" in code)


def test_each_workspace_shows_the_edited_model():
    tab = Tab(view="compare", data="moons", depth="2")
    diamonds = DIAMOND + "model = ex.Tree(Diamond(), depth=3).fit(ex.load('circles'))"
    tab.run(diamonds, "right-")
    assert "blocks from" in str(tab.recording.panels["right-said"].values)
    assert "blocks from" not in str(tab.recording.panels["left-said"].values)
    assert re.search(r"<td>axis</td><td>Diamond</td>", tab.recording.stage)
    assert "<td>2</td><td>3</td>" in tab.recording.stage and tab.recording.title.endswith(
        "on circles"
    )
    tab.change(**{"left-depth": "1"})
    assert "right-model" in tab.link
    tab.run(tab.code("left-"), "left-")
    assert "right-model" not in tab.link and "other rows" in tab.notes[0]

    tab = Tab(view="evaluate", part="complexity", data="moons", rows="60")
    tab.run(DIAMOND + "train = ex.load('circles', rows=40)\nmodel = ex.Tree(Diamond())")
    assert "40 training rows" in tab.story

    tab = Tab(view="stream", data="moons", rows="1000")
    tab.run(re.sub(r"chunks\(\d+\)", "chunks(300)", tab.code()))
    assert tab.recording.counter[-1] == "row 300"
    tab.run(re.sub(r"chunks\(\d+\)", "chunks(300, 100)", tab.code()))
    assert "other rows" in tab.fault["text"]


def test_a_visitors_table_is_found_under_the_name_that_the_tab_gives_it():
    text = "a,b,kind\n" + "".join(f"{i},{i % 3},{'xy'[i > 6]}\n" for i in range(20))
    for name, content in ("my garden.csv", text.encode()), (PASTED, text):
        upload = Upload(name, content, choices=Choices(drop=("b",))).read()
        tab = Tab({"data": OwnData(upload)}, data="own")
        story = tab.story
        assert tab.run(tab.code()).fault is None and tab.story == story


@pytest.mark.parametrize(
    ("source", "words", "lines"),
    [
        ("x = 1\nif x\n    pass", "SyntaxError: expected ':'", [2]),
        ("def f():\n    return 1 / 0\n\nf()", "ZeroDivisionError", [4, 2]),
        ("def f():\n    f()\nf()", "RecursionError", [3, 2]),
        ("\nex.Tree(depth=-1)", "depth must be", [2]),
        ("import no_such_thing", "NumPy and the standard library", [1]),
        ("input()", "no keyboard", [1]),
        ("raise SystemExit('enough')", "enough", [1]),
        ("model = ex.Tree()", "model.fit(train)", []),
        ("ex.show(3)", "not 3", []),
        ("ex.show(ex.HoeffdingTree(), ex.Stream('moons'))", "Stream workspace", []),
        ("ex.show(ex.Tree().fit(ex.load('iris')), x='height')", "height", []),
        ("#" * 100_001, "limit of 100,000", []),
        # Only the stage calls `describe`.
        (
            DIAMOND.replace('"blocks from ("', "blocks")
            + "m = ex.Tree(Diamond()).fit(ex.load('xor'))",
            "NameError",
            [17],
        ),
    ],
    ids=range(13),
)
def test_an_error_names_its_line_and_leaves_the_stage_alone(source, words, lines):
    tab, streams, show = Tab(data="weather"), (sys.stdout, sys.stdin), ex.show
    tab.run(source)
    assert words in tab.fault["text"] and tab.fault["lines"] == lines
    assert "model" not in tab.link and not tab.own.get("coded")
    assert (sys.stdout, sys.stdin) == streams and ex.show is show


def test_printing_is_capped_and_a_late_error_is_laid_at_its_line():
    tab = Tab(data="weather").run("for i in range(100_000):\n    print(i)")
    assert tab.printed.startswith("0\n1\n") and len(tab.printed) < 20_100
    assert tab.printed.endswith("letters are shown.\n") and "made" not in tab.news
    tab.run(DIAMOND + "model = ex.Tree(Diamond(), depth=1).fit(ex.load('xor'))\ndel np")
    assert tab.fault["lines"] == [14]
    tab.run("model = ex.Tree().fit(ex.load('weather'))\nmodel.late = lambda: 1 / 0")
    with pytest.raises(ZeroDivisionError) as late:
        tab.own["coded"][tab.link["model"]].model.late()
    assert pad.blame(late.value).startswith("Line 2 of your code: ZeroDivisionError")
    assert pad.blame(ValueError()) == ""


def test_the_server_never_imports_the_runner():
    code = """
import importlib, pkgutil, sys, explorer.app
for module in pkgutil.walk_packages(explorer.app.__path__, "explorer.app."):
    importlib.import_module(module.name)
import explorer.cli
assert not [name for name in sys.modules if name.startswith("explorer.site.pad")]
assert "run-code" not in explorer.app.own_screens.ACTIONS
"""
    subprocess.run([sys.executable, "-c", code], check=True)
