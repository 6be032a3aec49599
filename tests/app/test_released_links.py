"""Links from the released manual, tours and tests open what they opened in that release."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from explorer.app.replies import draw

# What version 62d222b answered: the address, the run's length and end, the step, how many notes.
LINES = (Path(__file__).parent / "saved" / "released-links.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("then", [*map(json.loads, LINES)], ids=lambda then: then["asked"])
def test_a_released_link_opens_what_it_opened(then):
    link = dict(parse_qsl(then["asked"]))
    request = {"link": link, "open": link, "revisit": True, "screen": 0, "known": []}
    now, _ = draw(request, {}, lambda *_: None)
    reel = now["reel"]
    steps = len(reel.get("narration", ()))
    step = reel.get("start", 0) if now["step"] is None else now["step"]
    last = max(steps - 1, 0)
    renamed = {key.replace("shape", "tab"): value for key, value in then["link"].items()}
    assert renamed.items() <= now["link"].items()
    assert (steps, last if step < 0 else min(step, last)) == (then["steps"], then["step"])
    assert reel.get("counter", [""])[-1] == then["counter"]
    assert len(now["notes"]) == then["notes"]
