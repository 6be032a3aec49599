"""Your turn: cutting a node by hand in Grow."""

import re
from math import log2
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from explorer.engine.wording import number, percent
from explorer.views.packing import dumps, pack


class Player:
    """Plays turns with no browser."""

    def __init__(self, query, own=None):
        self.own = own or {}
        self.open(dict(parse_qsl(query)))

    def open(self, link, changed=()):
        self.visit = Visit(link, self.own, changed=frozenset(changed))
        self.screen = screen_of(self.visit)
        self.link, self.recording = self.visit.link, self.screen.recording
        dumps(pack(self.recording))

    def act(self, step=0, **values):
        patch = self.screen.actions["turn"](Act(values, step, dict(self.link)))
        changes = {k: v is not None and str(v) for k, v in (patch.link or {}).items()}
        self.link = {key: value for key, value in (self.link | changes).items() if value}
        if patch.recording:
            self.recording = patch.recording
            dumps(pack(self.recording))
        else:
            self.open(self.link, changes)
        return self

    @property
    def sentence(self):
        return self.recording.narration[0]


def gain(labels, right):
    def entropy(some):
        shares = np.unique(some, return_counts=True)[1] / len(some)
        return -sum(p * log2(p) for p in shares)

    after = sum(side.mean() * entropy(labels[side]) for side in (right, ~right))
    return entropy(labels) - after


def test_nothing_tells_of_the_best_cut_until_the_reveal():
    player = Player("data=iris&columns=all&test=0&turn=root")
    assert not re.search(r"2\.45|0\.918\b", str(player.recording.panels) + player.sentence)
    assert not player.recording.tables["plane.gains"].get("xs")
    assert "“petal_length ≥ 2.45”, gains 0.918" in player.act(do="reveal").sentence
    assert len(player.recording.tables["plane.gains"]["xs"]) == 2
    assert "well done" in player.act(do="best").sentence


def test_categories_by_checkbox_and_by_a_click_on_the_plane():
    player = Player("data=weather&columns=all&test=0&turn=root&x=outlook&y=humidity")
    player.act(changed="right-0", **{"right-0": "true", "right-2": "false"})
    assert "“outlook is overcast”, gains 0.226" in player.sentence
    player.act(slot="plane", phase="end", x=0.1, y=0)
    assert "must leave at least 1 row on each side" in player.sentence
    with pytest.raises(ex.InputError, match="does not divide"):
        player.act(do="keep")
    player.act(changed="feature", feature="2").act(do="keep")
    assert player.link["cuts"] == "humidity=normal"
    assert "Cut by hand: humidity is normal, gain 0.152" in player.recording.narration[1]


def test_ordered_categories_are_cut_by_name(monkeypatch):
    order = ["XS", "S", "M", "L"]
    sizes = pd.Categorical(order * 2, order, ordered=True)
    table = ex.load(pd.DataFrame({"size": sizes, "fits": ["no", "no", "yes", "yes"] * 2}))
    monkeypatch.setattr("explorer.recipe.Recipe.table", lambda recipe: table)
    player = Player("data=moons&test=0&turn=root").act(changed="where", where="1.5")
    assert "from M" in player.recording.panels["exact"] and "gains 1." in player.sentence
    assert "well done" in player.act(do="reveal").sentence


def test_a_multiway_tree_by_hand_is_id3s():
    player = Player("data=weather&columns=all&test=0&pivot=multiway&turn=root&uncut=leaf")
    for _ in range(3):
        player.act(do="best").act(do="keep")
    assert player.link["cuts"] == "outlook,(2):humidity,R:windy"
    assert "you draw with" in player.recording.stage
    assert "turn" not in player.link and player.link["step"] == "last"
    assert player.recording.narration[-1].startswith("Your tree is finished")


@pytest.mark.parametrize("order", ["breadth", "depth", "best"])
def test_a_turn_begins_at_the_next_split_and_a_kept_cut_opens_on_its_own_step(order):
    query = f"data=moons&depth=3&order={order}"
    steps = ex.Tree(depth=3).fit(ex.load("moons").split(0.25, 0)[0]).steps(order)
    node = next(step.node for step in steps[2:] if step.kind == "split")
    player = Player(query).act(step=2)
    assert player.sentence.startswith(f"Node {node.number} holds {len(node.rows)} rows")
    player.act(do="keep")
    assert "Cut by hand" in player.recording.narration[int(player.link["step"])]


def test_a_new_cut_drops_those_below_it_but_the_same_cut_keeps_them():
    query = "data=xor&turn=L&cuts=x>=0,L:y>=0,R:y>=0,LR:x>=-0.5"
    assert Player(query).act(do="keep").link["cuts"] == "x>=0,L:y>=0,R:y>=0,LR:x>=-0.5"
    moved = Player(query).act(changed="exact", exact="0.25").act(do="keep")
    assert moved.link["cuts"] == "x>=0,L:y>=0.25,R:y>=0"


@pytest.mark.parametrize(
    ("query", "note", "holds"),
    [
        ("turn=RRRRRRRRRRRRRRRRRRRR", "names no node", {"turn": "root"}),
        ("turn=root&try=x>=nan", "try: ", {"turn": "root"}),
        ("turn=root&try=L:x>=0", "one cut", {"turn": "root"}),
        ("turn=root&try=<b>z>=0", "try: ", {"turn": "root"}),
        ("turn=root&reveal=maybe", "reveal must be", {"turn": "root"}),
        ("turn=root&sharpener=fern", "single tree", {"sharpener": "fern"}),
        ("turn=root&pivot=kernel", "axis or multiway", {"pivot": "kernel"}),
        ("turn=root&depth=0", "nothing to cut", {"depth": "0"}),
        ("cuts=x>=0,L:x>=5,LL:y>=0", "at node L leaves too few", {"cuts": "x>=0"}),
        ("cuts=z>=0&depth=2", "no feature 'z'", {"depth": "2"}),
    ],
)
def test_a_bad_link_gets_a_note_and_the_rest_holds(query, note, holds):
    player = Player(f"data=moons&rows=60&{query}")
    assert len(player.visit.notes) == 1 and note in player.visit.notes[0]
    assert player.link == {"data": "moons", "rows": "60"} | holds


def test_a_link_holds_only_so_many_cuts(monkeypatch):
    monkeypatch.setattr("explorer.engine.searches.cut_lists.MOST_CUTS", 1)
    with pytest.raises(ex.InputError, match="at most 1 cuts"):
        Player("data=moons&turn=L&cuts=x>=0").act(do="keep")


@settings(max_examples=25)
@given(
    st.sampled_from(["dozen", "hill&rows=30", "penguins", "house_votes", "car", "auto_mpg"]),
    st.sampled_from(["pivot=multiway", "measure=gain-ratio", "prune=reduced-error", "min-leaf=3",
                     "search=random", "class-weight=balanced", "features=1"]),
    st.lists(st.integers(0, 20), min_size=1, max_size=3),
)  # fmt: skip
def test_on_any_table_the_best_cut_can_be_made_and_kept(data, setting, features):
    player = Player(f"data={data}&{setting}&columns=all&depth=3&turn=root&uncut=leaf")
    for feature in features:
        player.act(changed="feature", feature=feature).act(do="reveal")
        assert "well done" in player.act(do="best").sentence
        path = player.link["turn"]
        assert f"{path}:".removeprefix("root:") in player.act(do="keep").link["cuts"]
        if "turn" not in player.link:
            assert player.recording.narration[-1].startswith("Your tree is finished")
            break


def test_dragging_revealing_and_keeping(app):
    train = ex.load("moons").split(0.25, 0)[0]
    left = ex.Tree(depth=4).fit(train).root.children[0]
    app.open("view=grow&step=1").press("Your turn").drag("plane", (0, 0), (0.3, -0.2))
    threshold = float(app.link["try"].removeprefix("x>="))
    mine = gain(train.y[left.rows], train.X[left.rows, 0] >= threshold)
    assert threshold == pytest.approx(0.3, abs=0.011) and app.link["turn"] == "L"
    assert app.rows("plane.cut")["x"][0] == pytest.approx(threshold)
    assert number(mine) in app.panel("working").inner_text() and not app.rows("plane.gains")["xs"]
    app.press("Reveal")
    assert f"{percent(mine / left.gain)} of the best" in app.narration
    assert str(left.question) in app.narration and len(app.rows("plane.gains")["xs"]) == 2
    app.press("Keep my cut")
    assert f"Cut by hand: x ≥ {threshold:g}, gain {number(mine)}" in app.narration
    assert "Best of" in app.press("Step").narration
    assert "cuts" not in app.press("Clear my cuts").link


def test_beating_the_greedy_tree_on_xor_from_the_keyboard(app):
    app.open("view=grow&data=xor").press("Your turn").press("Build the whole tree")
    keyboard, field = app.page.keyboard, app.page.get_by_label
    field("Threshold", exact=True).focus()
    before = float(field("Exact threshold").input_value())
    for _ in range(3):
        keyboard.press("ArrowRight")
    assert float(app.settle().link["try"].removeprefix("x>=")) == pytest.approx(before + 0.03)
    for turn in range(3):
        if turn:
            field("x", exact=True).focus()
            keyboard.press("ArrowRight")
            app.settle()
        field("Exact threshold").fill("0")
        keyboard.press("Enter")
        assert "reveal" not in app.settle().link
        app.page.get_by_role("button", name="Keep my cut").press("Enter")
        app.settle()
    assert app.link["cuts"] == "x>=0,L:y>=0,R:y>=0"
    assert "With 3 questions allowed, you beat" in app.page.locator(".contest").inner_text()
    assert app.press("Cut node 2 again").link["turn"] == "L"
    app.press("See them side by side")
    assert "The left asks 3 questions" in app.narration


def test_odd_names_in_a_visitors_table_stay_text_here_and_in_compare(app):
    name, rows = "<i id=odd>a:b,c>=|</i>", ["<u>p|q</u>\t1\tyes", "r=s\t2\tno", "t\t3\tno"]
    text = "\n".join([f"{name}\tn\tclass", *rows * 8])
    app.open("view=grow")
    file = {"name": "odd.tsv", "mimeType": "text/plain", "buffer": text.encode()}
    app.page.locator('[data-upload="own-upload"]').set_input_files(file)
    app.settle().page.locator("#dialog button.primary").click()
    app.settle().press("Your turn").choose("feature", 0).press("Reveal").press("Move to the best")
    assert name in app.narration and "well done" in app.narration
    app.press("Keep my cut")
    assert f"Cut by hand: {name} is" in app.narration
    app.press("Your turn").press("See them side by side")
    assert "The left asks 1 question" in app.narration
    assert not app.page.locator("#odd, .stage u").count()
    app.choose("part", "atlas")
    assert name in app.page.locator(".key").inner_text() and not app.page.locator("#odd").count()


def test_the_keyboards_focus_is_never_lost_between_grow_and_a_turn(app):
    def enter(name):
        app.page.keyboard.press("Tab")
        app.page.get_by_role("button", name=name, exact=True).press("Enter")
        return app.settle().page.evaluate("(e => e.name || e.dataset.part)(document.activeElement)")

    app.open("view=grow&data=xor")
    assert [enter("Your turn"), enter("Keep my cut")] == ["where", "step"]
    assert [enter("Your turn"), enter("Build the whole tree")] == ["where", "where"]


def test_a_tiny_gain_is_shown_whole(app):
    meter = app.open("view=grow&data=xor&turn=root").panel("meter")
    assert meter.get_by_text("0.00000").evaluate("gain => gain.scrollWidth <= gain.clientWidth")
