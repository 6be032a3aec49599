"""The app's Export menu saves what is on the screen."""

import re
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import pytest

import explorer as ex
from explorer.app import grow_exports
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from tests.export.reading import cards_in


def saved(link, format, step=0, **fields):
    visit = Visit(dict(parse_qsl(link)))
    screen = screen_of(visit)
    values = {"format": format} | {f"export-{name}": value for name, value in fields.items()}
    return screen.actions["export"](Act(values, step, visit.link)).download


def now(link, format="txt", step=0, **fields):
    return saved(link, format, step, moment="this-step", **fields).content


KEPT = "data=iris&columns=all&test=0&cuts=sepal_width>=3"


@pytest.mark.parametrize(
    ("link", "cuts"),
    [
        ("data=iris&columns=all&test=0&turn=root", []),  # the best cut is not given away
        ("data=iris&columns=all&test=0&turn=root&try=sepal_length>=6", ["sepal_length ≥ 6"]),
        (f"{KEPT}&turn=root", ["sepal_width ≥ 3"]),
        (f"{KEPT}&turn=L", ["sepal_width ≥ 3"]),
        (f"{KEPT}&turn=L&try=petal_width>=1.5", ["petal_width ≥ 1.5", "sepal_width ≥ 3"]),
    ],
)
def test_this_step_in_your_turn_is_the_tree_so_far(link, cuts):
    assert re.findall(r"\w+ ≥ [\d.]+", now(link).decode()) == cuts
    assert len(cards_in(now(link, "svg", row="0"))) == 2 + 2 * len(cuts)
    assert now(link, "py").count(b"if row[") + now(link, "py").count(b"if not row[") == len(cuts)
    plane = now(link, "svg", picture="plane").decode()
    assert 1 <= plane.count("fill-opacity") <= len(cuts) + 2


def test_the_function_from_your_turn_follows_the_cut():
    names = {}
    exec(now(f"{KEPT}&turn=L", "py"), names)
    # Of the 57 irises under 3 cm, 34 are versicolor; of the other 93, 48 are setosa.
    assert [names["predict"]([5, width, 1, 1]) for width in (2.9, 3)] == ["versicolor", "setosa"]


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("garden.csv", "garden"),
        ("My garden.XLSX", "My-garden"),
        ("../a/b:c?.tsv", "a-b-c"),
        ("気温.csv", "気温"),
        (".csv", "data"),
        ("auto_mpg", "auto_mpg"),
    ],
)
def test_a_files_name_holds_no_other_ending(name, stem):
    assert grow_exports.file_stem(name) == stem


def test_a_file_is_named_for_its_data_and_its_part():
    link = "data=moons&conditioner=bagging&members=3"
    assert saved(link, "svg").name == "moons-forest.svg"
    assert saved(link, "txt", member="1").name == "moons-forest-member-2.txt"


def test_what_is_too_large_for_a_server_is_refused_at_once(monkeypatch):
    link = "data=moons&depth=2&conditioner=bagging&members=20"
    monkeypatch.setattr(grow_exports, "MOST_QUESTIONS", 10)
    for format in ("txt", "py"):
        with pytest.raises(ex.InputError, match="writes out 10 at most"):
            saved(link, format)
        assert b"Member 1 of 20" in saved(link, format, member="0").content
    with pytest.raises(ex.InputError, match="30,000,000 in all"):
        saved(link, "png", dpi="300")


def test_this_step_in_a_stream_is_the_tree_on_the_screen():
    link = "view=stream&data=moons&data-seed=34&change=abrupt&drift=true"
    visit = Visit(dict(parse_qsl(link)))
    screen = screen_of(visit)
    sentences = list(map(str, screen.recording.narration))
    alarm = next(i for i, said in enumerate(sentences) if "alternate" in said)
    values = {"format": "svg", "export-moment": "this-step", "export-levels": "all"}
    for step in (0, 5, alarm - 1, alarm, 109):
        found = cards_in(screen.actions["export"](Act(values, step, visit.link)).download.content)
        exported = {int(name[4:]) for name in found if name.startswith("node")}
        assert exported == on_screen(screen.recording.panels["tree"], step)
        if step in (alarm - 1, alarm):
            assert any("alternate" in card.branches for card in found.values()) == (step == alarm)


def on_screen(drawings, step):
    """Return the numbers of the nodes that the player shows at a step."""
    drawing = drawings.values[max(since for since in drawings.values if since <= step)]
    return {
        int(node.get("data-set").removeprefix("leaf="))
        for node in ElementTree.fromstring(f"<div>{drawing}</div>").iter("g")
        if node.get("data-set", "").startswith("leaf=")
        and int(node.get("data-born", 0)) <= step < int(node.get("data-gone", step + 1))
    }
