"""The picture follows a slider, and the step on show comes before the others."""

from urllib.parse import parse_qsl
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from explorer.views.recording import Cases, Steps


def at(value, step):
    while isinstance(value, Steps | Cases):
        if isinstance(value, Cases):
            value = value.values.get(True, value.default)
        else:
            value = [None, *(v for k, v in value.values.items() if k <= step)][-1]
    return value


def showing(table, step):
    """Return the columns that are drawn, for the rows that show at a step."""
    table = {name: at(column, step) for name, column in (at(table, step) or {}).items()}
    born, gone = (np.asarray(table.pop(*end)) for end in (("born", 0), ("gone", np.inf)))
    alive = (born <= step) & (step < gone)
    drawn = {name: column for name, column in table.items() if name not in ("tip", "key")}
    if alive.ndim:
        drawn = {name: [column[i] for i in alive.nonzero()[0]] for name, column in drawn.items()}
    return drawn if alive.any() else {}


@pytest.mark.parametrize("step", ["0", "2", "last"])
@pytest.mark.parametrize(
    "query",
    [
        "data=penguins&prune=cost-complexity",
        "sharpener=fern&pivot=oblique&depth=3",
        "sharpener=trunk",
        "sharpener=boosting&rounds=4&pivot=oblique",
        "sharpener=gradient-boosting&rounds=4&data=sine",
        "conditioner=bagging&members=4",
    ],
)
def test_one_step_alone_looks_as_it_does_among_the_others(query, step):
    link = dict(parse_qsl(query), rows="60", step=step)
    screen = screen_of(Visit(link, changed=frozenset({"seed"})))
    still, k = screen.recording, screen.recording.only
    patch = screen.actions["steps"](Act())
    whole = patch.recording
    assert (screen.later, patch.then) == (["steps"], "extras")
    assert k == (len(whole.narration) - 1 if step == "last" else int(step))
    assert still.narration[k] == whole.narration[k] and all(whole.narration)
    for name in ("working", "source", "code", "readings", "caption", "aside"):
        assert at(still.panels[name], k) == at(whole.panels[name], k)
    for name, table in whole.tables.items():
        np.testing.assert_equal(showing(still.tables[name], k), showing(table, k), name)


@pytest.mark.parametrize("step", ["0", "2", "last"])
@pytest.mark.parametrize("query", ["part=variance", "part=variance&depth=2", "part=mistakes"])
def test_one_step_of_evaluate_looks_as_it_does_among_the_others(query, step):
    def marks(panel, k):
        root = ElementTree.fromstring(f"<div>{at(panel, k) or ''}</div>")
        for parent in list(root.iter()):
            for child in list(parent):
                if not int(child.get("data-born", 0)) <= k < int(child.get("data-gone", k + 1)):
                    parent.remove(child)
        return ElementTree.tostring(root)

    link = dict(parse_qsl(query), view="evaluate", rows="60", samples="3", step=step)
    screen = screen_of(Visit(dict(link), changed=frozenset({"rows"})))
    still, k = screen.recording, screen.recording.only
    whole = screen.actions["steps"](Act()).recording.panels
    assert k == (len(still.narration) - 1 if step == "last" else int(step))
    for name in whole.keys() - {"python"}:
        # Until `extras`, only the last of the steps that are drawn has its sample's rows.
        if not (name.startswith("models") and "depth" in query and step == "2"):
            assert marks(still.panels[name], k) == marks(whole[name], k), name
    # Other rows change only the panels, so the cards need not be laid out again.
    other = screen_of(Visit(link | {"data-seed": "1"}, changed=frozenset({"rows", "data-seed"})))
    assert other.recording.stage == still.stage


def test_the_picture_follows_a_drag_which_loses_nothing_that_it_only_passes(app):
    app.open("data=moons&sharpener=boosting&rounds=10&depth=2&round=8")
    page, slider = app.page, app.page.locator("input[name=rounds]")
    slider.scroll_into_view_if_needed()
    box, stops = slider.bounding_box(), slider.get_attribute("data-stops").split("|")

    def move(value):
        share = stops.index(value) / (len(stops) - 1)
        page.mouse.move(box["x"] + 7 + share * (box["width"] - 14), box["y"] + 12, steps=4)
        return app.settle()

    entries = page.evaluate("history.length")
    move("10")
    page.mouse.down()
    assert move("3").last == 3  # and so there is no round 8
    assert "round" not in move("2").link
    assert move("20").narration.startswith("Round 8.")
    page.mouse.up()
    assert (app.settle().link["rounds"], app.link["round"]) == ("20", "8")
    assert page.evaluate("history.length") == entries + 1

    # Keys that outrun the answers all count, and a step that is asked for meanwhile is taken.
    page.evaluate("""async () => {
        const slider = document.querySelector("input[name=depth]");
        for (let i = 0; i < 3; i++) {
            slider.stepUp();
            for (const type of ["input", "change"]) {
                slider.dispatchEvent(new Event(type, {bubbles: true}));
            }
        }
        while (explorer.shown.link.depth != 5) {
            await new Promise(done => setTimeout(done, 5));
        }
        explorer.player.part.step.click();
    }""")
    assert (app.settle().link["depth"], app.step) == ("5", 1)
    assert "weight of the wrong rows" in app.panel("working").inner_text()
