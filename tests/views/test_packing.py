import base64

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from explorer.views.packing import dumps, pack
from explorer.views.reel import Reel, Steps


def sent(column):
    packed = pack(Reel(tables={"a.b": {"x": column}}))["tables"]["a.b"]["x"]
    return unpacked(packed)


def unpacked(packed):
    numbers = np.frombuffer(base64.b64decode(packed["data"]), packed["type"])
    numbers = numbers.reshape(-1, *packed.get("shape", [0])[1:])
    return numbers.repeat(unpacked(packed["repeats"]), axis=0) if "repeats" in packed else numbers


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.floats(-1e150, 1e150) | st.integers(-(2**40), 2**40), min_size=1, max_size=9))
def test_numbers_arrive_within_a_hundredth_of_a_pixel(numbers):
    error = np.abs(sent(numbers) - np.array(numbers, dtype=float)).max()
    assert error <= 1e-5 * (max(numbers) - min(numbers))


@pytest.mark.parametrize(
    ("column", "size"),
    [([0, 255], 1), ([-1, 300], 2), ([0.1, 0.7], 4), ([0, np.inf], 4), ([1.0001, 1.0003], 8)],
)
def test_numbers_take_no_more_bytes_than_they_need(column, size):
    assert sent(column).itemsize == size


def test_runs_of_equal_numbers_and_of_equal_rows_are_sent_once():
    looks = np.repeat([1, 3, 1, 0], [4000, 1, 700, 299])
    image = np.repeat([[0] * 299 + [7], [5] * 300, [9] + [0] * 299], [100, 1, 199], axis=0)
    reel = Reel(tables={"a.b": {"look": looks, "image": [image]}})
    packed = pack(reel)["tables"]["a.b"]
    assert len(dumps(packed)) < 1600  # three rows of 300 bytes, in base 64
    assert (unpacked(packed["look"]) == looks).all()
    assert (unpacked(packed["image"][0]) == image).all()


def test_a_value_that_comes_again_is_sent_once():
    reel = Reel(panels={"p": Steps(["long text", "other"] * 50)})
    assert dumps(pack(reel)).count("long text") == 1


def test_text_is_escaped_and_markup_is_not():
    packed = pack(Reel(narration=["<b>", Markup("<b>")], panels={"p": Steps({2: "a&b"})}))
    assert packed["narration"] == ["&lt;b&gt;", "<b>"]
    assert packed["panels"]["p"]["of"] == ["a&amp;b"]
