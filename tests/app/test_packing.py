"""What Python packs is read back by the page's own script, in a browser."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from explorer.views.packing import dumps, pack
from explorer.views.player import asset
from explorer.views.recording import Cases, Recording, Steps


@pytest.fixture(scope="module")
def read(app_browser):
    """Return a function that evaluates JavaScript on a recording, as unpack.js reads it."""
    with app_browser.new_page() as page:
        page.add_script_tag(content=asset("unpack.js"))
        yield lambda recording, expression: page.evaluate(
            f"(text) => {{ const recording = unpack(JSON.parse(text)); return {expression}; }}",
            dumps(pack(recording)),
        )


def table(column):
    return Recording(tables={"t": {"x": column}})


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.floats(-1e150, 1e150) | st.integers(-(2**40), 2**40), min_size=1, max_size=9))
def test_numbers_arrive_within_a_hundredth_of_a_pixel(read, numbers):
    arrived = np.array(read(table(numbers), "[...recording.tables.t.x]"), dtype=float)
    assert np.abs(arrived - np.array(numbers, dtype=float)).max() <= 1e-5 * (
        max(numbers) - min(numbers)
    )


@pytest.mark.parametrize(
    ("column", "size"),
    [([0, 255], 1), ([-1, 300], 2), ([0.1, 0.7], 4), ([0, np.inf], 4), ([1.0001, 1.0003], 8)],
)
def test_numbers_take_no_more_bytes_than_they_need(read, column, size):
    assert read(table(column), "recording.tables.t.x.BYTES_PER_ELEMENT") == size


def test_words_and_lines_arrive_as_they_left(read):
    assert read(table(["a", None, "é", "a"]), "recording.tables.t.x") == ["a", None, "é", "a"]
    lines = [[1, 2], [], [300.5]]
    assert read(table(lines), "recording.tables.t.x.map((line) => [...line])") == lines


def test_a_value_that_comes_again_is_sent_once_and_shown_each_time(read):
    values = ["long text", "other"] * 50
    recording = Recording(panels={"p": Steps(values)})
    assert dumps(pack(recording)).count("long text") == 1
    assert (
        read(
            recording, "recording.panels.p.at.map((step) => resolve(recording.panels.p, { step }))"
        )
        == values
    )


def test_a_switch_picks_its_case(read):
    recording = Recording(
        panels={"p": Cases("tab", {"a": Steps({0: "first", 3: "later"})}, "neither")}
    )
    shown = "['a', 'b'].map((tab) => resolve(recording.panels.p, { step: 4, switches: { tab } }))"
    assert read(recording, shown) == ["later", "neither"]


def test_text_is_escaped_and_markup_is_not(read):
    recording = Recording(narration=["<b>", Markup("<b>")], panels={"p": "a&b"})
    assert read(recording, "[...recording.narration, recording.panels.p]") == [
        "&lt;b&gt;",
        "<b>",
        "a&amp;b",
    ]
