"""Cuts by hand are never lost in silence, and a turn's buttons act once."""

from urllib.parse import parse_qsl

import pytest

from explorer.app.replies import draw
from explorer.engine.errors import InputError
from explorer.recipe import Recipe

CUTS = "bill_length_mm>=44,L:flipper_length_mm>=195,R:bill_length_mm>=50,LL:bill_length_mm>=38"
PENGUINS = f"view=grow&data=penguins&x=bill_length_mm&y=flipper_length_mm&cuts={CUTS}"


def reply(query, **changes):
    """Return the server's answer to opening a link or, with `changes`, to a control's on it."""
    link = dict(parse_qsl(query))
    asked = {"changes": changes} if changes else {"open": link, "revisit": True}
    return draw({"link": link, "screen": 1, "known": [], **asked}, {}, lambda *_: None)[0]


@pytest.mark.parametrize(
    ("changes", "kept", "named"),
    [
        ({"y": "body_mass_g"}, "bill_length_mm>=44,R:bill_length_mm>=50", "node LL"),
        ({"x": "island"}, None, "the root"),
        ({"preset": "random-forest"}, None, "the root"),
        ({"sharpener": "fern"}, None, "the root"),
        ({"data": "iris"}, None, "the root"),
        ({"cuts": ""}, None, "the root"),
    ],
)
def test_the_cuts_that_apply_stay_and_the_others_are_named(changes, kept, named):
    answer = reply(PENGUINS, **changes)
    assert answer["link"].get("cuts") == kept
    assert named in answer["notes"][-1] and "Back" in answer["notes"][-1] and answer["entry"]
    assert "There is no feature" not in str(answer["notes"])


@pytest.mark.parametrize("changes", [{"preset": "cart"}, {"preset": "id3"}, {"depth": "1"}])
def test_a_change_that_loses_no_cut_says_nothing(changes):
    answer = reply(PENGUINS, **changes)
    assert (answer["link"]["cuts"], answer["notes"], answer["entry"]) == (CUTS, [], False)


def test_unreadable_cuts_do_not_lock_a_screen():
    answer = reply("view=compare&part=atlas&data=dozen&left-cuts=a:b:c", part="pair")
    assert "left-cuts" not in answer["link"] and len(answer["notes"]) == 1


def test_a_setting_with_no_effect_is_noted_in_the_command_lines_words():
    with pytest.raises(InputError) as refused:
        Recipe.from_flags({"members": "3"})
    for view in ("grow", "compare"):
        answer = reply(f"view={view}&data=dozen&members=3")
        assert answer["notes"] == [str(refused.value)]
        assert "members" not in str(answer["link"])
    assert not reply("view=compare&data=dozen&members=3&left-conditioner=bagging")["notes"]
    assert not reply("view=grow&data=dozen&conditioner=bagging&members=3", conditioner="none")[
        "notes"
    ]
    assert "width has no effect" in reply("view=stream&rows=100&width=20")["notes"][0]


def test_other_data_gets_an_ordinary_tree_and_back_undoes_it(app):
    app.open("data=xor&uncut=leaf&cuts=x>=0&turn=L").choose("data", "circles")
    assert app.link == {"view": "grow", "data": "circles"}
    assert app.last > 3 and "on x at the root" in app.notes[0]
    assert app.back().link["cuts"] == "x>=0" and "Node 2" in app.narration


def test_a_double_click_acts_once(app):
    def twice(name):
        app.page.get_by_role("button", name=name, exact=True).dblclick(delay=60)
        return app.settle()

    app.open("data=moons&uncut=leaf&turn=root&try=x>=0.5")
    assert twice("Reveal").link["try"] == "x>=0.5" and "well done" not in app.narration
    assert twice("Keep my cut").link["cuts"] == "x>=0.5"
    app.page.evaluate("""() => {
        for (const _ of "twice") document.querySelector("[data-do=keep]").click();
    }""")
    assert app.settle().link["cuts"].count(",") == 1


def test_an_empty_threshold_is_not_kept(app):
    app.open("data=moons&turn=root").choose("exact", "").press("Keep my cut")
    assert "threshold must be a number" in app.notes[0] and "cuts" not in app.link
    assert not app.choose("exact", 0.25).notes
    assert app.press("Keep my cut").link["cuts"] == "x>=0.25"
