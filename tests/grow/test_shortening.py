"""Long words give way before numbers do."""

import pytest

from explorer.story.text import shorten


@pytest.mark.parametrize("asked", [" ≥ 207.5 or missing", " < -0.001234"])
def test_a_shortened_comparison_keeps_its_threshold(asked):
    short = shorten("the_length_of_the_left_flipper" + asked, 28)
    assert short.startswith("the") and short.endswith(asked) and len(short) <= 28
