"""Seeded links, and an account of what each one shows.

python -m tests.site.links FILE writes the accounts, wherever it runs.
"""

import json
import random
import re
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import numpy as np

from explorer.app import bits, evaluate
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from explorer.datasets import CATALOGUE
from explorer.engine.errors import InputError
from explorer.recipe import OPTIONS
from explorer.recipe import stream as streams
from explorer.teach.course import units
from explorer.views.packing import pack

# Where a product of two counts, or a count shifted into a key, would pass 2³¹.
LARGE = [
    "data=moons&rows=200000&depth=6",
    "data=sine&rows=100000&depth=9&min-leaf=20&prune=reduced-error",
    "data=three-classes&rows=100000&conditioner=bagging&members=4&depth=4",
    "data=spiral&rows=100000&sharpener=fern&depth=16",
    "data=xor&rows=70000&sharpener=gradient-boosting&rounds=3",
    "data=circles&rows=70000&sharpener=boosting&rounds=3&pivot=bit&bits=8",
    "data=moons&rows=70000&sharpener=trunk&depth=3&pivot=oblique&search=best-of&tries=2",
    "data=mushroom&columns=all&conditioner=bagging&members=30",
    "data=iris&columns=all&sharpener=fern&depth=12&conditioner=bagging&members=1000",
    "view=evaluate&part=mistakes&data=unbalanced&rows=200000&test=0.7&depth=4",
    "view=stream&data=moons&rows=300000&change=abrupt&drift=true&grace=1000",
    "view=stream&data=moons&rows=150000&grace=100000&numeric=histogram&measure=gini",
]
VALUES = {
    "rows": (40, 150, 300),
    "noise": (0, 0.1, 0.4),
    "data-seed": range(100),
    "seed": (0, 1, 7, 2**31 + 5),
    "depth": (2, 3, 4, 6),
    "members": (3, 8),
    "rounds": (3, 6),
    "tries": (3,),
    "population": (6,),
    "generations": (3,),
}
RARE = {"class-weight": ("balanced",), "subsample": (0.5,), "max-leaves": (6,), "min-leaf": (3,)}
STREAM = {"rows": (500, 1500), "data-seed": range(100), "members": (3,), "drift": ("true", "false")}
NUMBER = re.compile(r"(-?\d+\.\d+(?:e[-+]\d+)?)")
TIMED = re.compile(r"[\d.,]+\s?m?s\b")


def _drawn(rng, options, values, rare=()):
    """Draw a value for many keys. The app mends what does not go together, as for any link."""
    listed = {key: option.choices for key, option in options.items() if option.kind is str}
    seldom = {key: each for key, each in (listed | dict(rare)).items() if rng.random() < 0.4}
    chosen = seldom | values | {"data": listed["data"]}
    skipped = "uncut", "task"
    return {k: rng.choice(each) for k, each in chosen.items() if each and k not in skipped}


def link(seed):
    rng = random.Random(seed)
    view = rng.choice(
        ["grow"] * 13 + ["compare", "evaluate", "evaluate", "stream", "stream", "bits"]
    )
    if view == "stream":
        return urlencode({"view": view} | _drawn(rng, streams.OPTIONS, STREAM))
    keys = _drawn(rng, OPTIONS, VALUES, RARE)
    if not CATALOGUE[keys["data"]].generated:
        del keys["rows"], keys["noise"]
    if view == "evaluate":
        keys |= {"part": rng.choice(evaluate.PART.choices), "conditioner": "none", "folds": 3}
    elif view == "bits":
        keys = {"data": keys["data"], "part": rng.choice(["follow", "stripes", "trees"])}
    return urlencode({"view": view} | keys)


def links():
    return [
        *map(link, range(220)),
        *(f"view=bits&part={part}" for part in bits.PARTS),
        *(f"view=evaluate&part={part}" for part in evaluate.PART.choices),
        "view=compare&part=atlas&rows=100",
        *(f"view=learn&tour={tour}&page=2" for tour in units()),
        *LARGE,
    ]


def _words(part):
    """Yield all the text of a packed recording, without its markup and its timings."""
    if isinstance(part, str):
        yield from filter(str.strip, re.split(r"<[^>]*>", TIMED.sub("", part)))
    elif isinstance(part, list):
        for each in part:
            yield from _words(each)
    elif isinstance(part, dict) and part.get("$") != "bytes":
        yield from _words(list(part.values()))


def account(query):
    """Return a link's words, slow panels included, and its model as a Python function."""
    visit = Visit(dict(parse_qsl(query)), offline="atlas" in query)
    try:
        screen = screen_of(visit)
    except InputError as error:
        return {"words": [str(error)], "model": ""}
    recordings, model = [screen.recording], ""
    for action in screen.later:
        while action and (patch := screen.actions[action](Act(link=visit.link))):
            recordings += [patch.recording] * bool(patch.recording)
            action = patch.then
    if "export" in screen.actions:
        try:
            patch = screen.actions["export"](Act({"format": "py"}, -1, visit.link))
            model = patch.download.content.decode()
        except InputError as error:
            model = str(error)
    packed = [
        pack(recording) | {"pictures": "", "style": "", "props": ""} for recording in recordings
    ]
    return {"words": [*visit.notes, *_words(packed)], "model": model}


def assert_alike(ours, theirs, name):
    """Two texts must be the same, but for the last few of a number's sixteen digits."""
    ours, theirs = NUMBER.split(ours), NUMBER.split(theirs)
    assert ours[::2] == theirs[::2], name
    numbers = (np.array(parts[1::2], dtype=float) for parts in (ours, theirs))
    np.testing.assert_allclose(*numbers, rtol=1e-9, atol=1e-12, err_msg=name)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(json.dumps([each, account(each)]) for each in links()))
