"""Links from the released manual, tours and tests open what they opened in that release."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from explorer.app.replies import draw

# What version 62d222b answered: the address, the run's length and end, the step, how many notes.
LINES = (Path(__file__).parent / "saved" / "released-links.jsonl").read_text("utf-8").splitlines()
RELEASED = {then["asked"]: then for then in map(json.loads, LINES)}
# These pages did not show what their words promised, so they have other screens.
FOREST = RELEASED.pop("view=learn&tour=forests&page=2")
BOUND = RELEASED["view=learn&tour=hoeffding&page=1"]


def opened(link):
    request = {"link": link, "open": link, "revisit": True, "screen": 0, "known": []}
    return draw(request, {}, lambda *_: None)[0]


def test_the_address_of_the_forests_page_gains_the_tree_beside_its_forest():
    now = opened(FOREST["link"])
    assert now["link"] == opened(dict(parse_qsl(FOREST["asked"])))["link"] and not now["notes"]
    forest = {key: now["link"][f"right-{key}"] for key in ("conditioner", "members", "features")}
    assert forest.items() <= FOREST["link"].items()
    assert now["link"].get("left-conditioner", "none") == "none"


@pytest.mark.parametrize("then", RELEASED.values(), ids=RELEASED)
def test_a_released_link_opens_what_it_opened(then):
    # What Share gave for a page holds its state, and still opens that.
    now = opened(then["link"] if then is BOUND else dict(parse_qsl(then["asked"])))
    recording = now["recording"]
    steps = len(recording.get("narration", ()))
    step = recording.get("start", 0) if now["step"] is None else now["step"]
    last = max(steps - 1, 0)
    renamed = {key.replace("shape", "tab"): value for key, value in then["link"].items()}
    assert renamed.items() <= now["link"].items()
    assert (steps, last if step < 0 else min(step, last)) == (then["steps"], then["step"])
    assert recording.get("counter", [""])[-1] == then["counter"]
    assert len(now["notes"]) == then["notes"]
