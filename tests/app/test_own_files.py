"""Saved explorations, the brush and generated code, with no browser."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.app import own
from explorer.app.own.canvas import Canvas, Painting
from explorer.app.own.exploration import Exploration, write_data
from explorer.app.own.upload import PASTED, Choices, Upload
from explorer.app.own_screens import ACTIONS
from explorer.app.replies import screen_of
from explorer.app.screen import Act, File, Visit
from explorer.datasets import to_csv
from explorer.engine.errors import InputError
from explorer.views.packing import dumps, pack

SAVED = {
    path.stem: path.read_bytes() for path in (Path(__file__).parent / "saved").glob("*-v1.json")
}
HEAD = {"format", "version", "view", "step", "settings"}  # the page writes these
TEXT = "id;zone;dose;note;y\n" + "".join(
    f"{i + 1};{i % 3};{'lost' if i == 2 else f'{i},5'};{'pq'[i % 2]};{i % 4}\n" for i in range(14)
)


def test_version_1_holds_these_rows():
    data = Exploration.loads(SAVED["table-v1"]).upload.data
    assert (data.names, data.y.tolist()) == (["rain", "soil"], ["no", "no", "yes", "yes", "yes"])
    assert data.X[:2].tolist() == [[1.5, "clay"], [2, "loam"]]
    assert Exploration.loads(SAVED["painting-v1"]).painting.data.y.tolist() == [*"AACC"]


@pytest.mark.parametrize("name", SAVED)
def test_saving_writes_the_format_of_version_1(name):
    opened, saved = Exploration.loads(SAVED[name]), json.loads(SAVED[name])
    written = json.loads(write_data(opened.upload or opened.painting))
    assert written.pop("plotted", {}).items() <= saved["settings"].items()
    assert written == {key: saved[key] for key in saved.keys() - HEAD}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version": 1', b'"version": 2', "version 2"),
        (b'"grow"', b'"os"', "view must be"),
        (b'"step": 1', b'"step": -1', "step"),
        (b"[1.5, 2, 8, 9, null]", b"[1.5, 2, 8, 9]", "rain does not have 5 values"),
        (b"[1.5,", b"[Infinity,", "not JSON"),
        (b'"target": "grew"', b'"target": "gone"', "no column 'gone'"),
        (b"{", b"\x80\x04", "not JSON"),
        (b"{", b"[" * 100_000, "not JSON"),
    ],
    ids=range(8),
)
def test_a_damaged_file_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        Exploration.loads(SAVED["table-v1"].replace(old, new, 1))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@settings(max_examples=150, deadline=None)
@given(st.data())
def test_any_one_edit_is_either_refused_or_drawn(data):
    saved = json.loads(SAVED[data.draw(st.sampled_from(sorted(SAVED)))])
    *path, last = data.draw(st.sampled_from(list(places(saved))[1:]))
    part = saved
    for key in path:
        part = part[key]
    part[last] = data.draw(
        st.sampled_from([None, True, -1, 0, 1.5, 1e300, 10**400, "", "x", [], [[]], {}, ["x"]])
    )
    act = Act(file=File("saved.json", json.dumps(saved).encode()))
    try:
        link = {key: str(value) for key, value in ACTIONS["own-open"](act).open.items()}
        recording = screen_of(Visit(link | {"view": "grow"}, act.own)).recording
    except InputError:
        assert own.tables(Visit(own=act.own)) == {}
    else:
        assert dumps(pack(recording))


@pytest.mark.parametrize("name", ["trial.csv", PASTED])
def test_the_python_shown_loads_the_same_rows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    choices = Choices("y", "regression", {"zone": "category", "dose": "number"}, ("id",), ("note",))
    upload = Upload(name, TEXT, {"decimal": "comma"}, choices=choices).read()
    Path("trial.csv").write_text(TEXT)
    Path("pasted data.csv").write_text(to_csv(upload.data), newline="")
    data = eval(upload.source, {"ex": ex})
    assert (data.names, data.numeric.tolist()) == (["id", "zone", "dose"], [True, False, True])
    assert data.task == "regression"
    np.testing.assert_array_equal(data.matrix, upload.data.matrix)


places_on_plane = st.lists(st.tuples(st.floats(-2, 2), st.floats(-2, 2)), min_size=1, max_size=4)


@given(st.lists(st.tuples(places_on_plane, st.sampled_from([0, 2, None])), max_size=5))
def test_points_stay_on_the_plane_and_each_stroke_is_one_undo(strokes):
    canvas, states = Canvas(), []
    for path, label in strokes:
        before = canvas.painting
        for i, place in enumerate(path):
            canvas.stroke(np.array([place]), label, starting=i == 0)
        states += [before] * (canvas.painting is not before)
        assert np.abs(canvas.painting.points).max(initial=0) <= 1.2
    for state in reversed(states):
        canvas.undo()
        assert canvas.painting is state
    assert not canvas.earlier


def test_a_painting_stops_at_the_most_points_that_a_plane_draws():
    full = Painting().plus(np.full((6000, 2), 0.5), 0)
    assert len(full) == 5000
    with pytest.raises(InputError, match="5,000 points"):
        full.plus(np.full((1, 2), 0.5), 0)
