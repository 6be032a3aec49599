"""How numbers and names are spelt."""

import math
import random

from explorer.engine.wording import apart, brief, listed, named, number, operands, percent
from explorer.story.text import shortened


def test_one_spelling_of_powers():
    assert [number(8_315_232_812), brief(4.23e9), number(1e-7), brief(2e-5)] == [
        "8.32e9", "4.23e9", "1e-7", "2e-5",
    ]  # fmt: skip
    assert [number(-0.0), number(-1e-9, places=2), number(0.5, places=2)] == ["0", "0.00", "0.50"]
    assert [percent(0.5), percent(0.1234), percent(1, 0)] == ["50%", "12.3%", "100%"]


def test_only_values_that_would_print_alike_get_more_digits():
    texts = apart([51.501, 51.503, 1 / 3, 0.3, 0.1 + 0.2], 4)
    assert list(texts.values()) == ["51.501", "51.503", "0.3333", "0.3", "0.3"]


def test_values_that_differ_print_differently_and_in_order():
    dice = random.Random(0)
    for _ in range(200):
        middle, spread = dice.uniform(-99, 99), 10 ** dice.uniform(-7, 1)
        scale = 10.0 ** dice.randint(-12, 12)
        values = sorted(scale * dice.gauss(middle, spread) for _ in range(12))
        read = [float(text) for text in apart(values).values()]
        assert read == sorted(set(read))


def test_operands_have_the_digits_that_their_result_needs():
    # 1.58² = 2.496 and 1.585² = 2.512
    assert operands(lambda r: r * r, math.log2(3)) == ["1.585"]
    assert operands(lambda a, b: a - b, 0.75, 0.5) == ["0.75", "0.5"]
    assert operands(lambda e: math.log(1 - e), 0.9999) == ["0.9999"]


def test_the_ends_of_each_name_are_plain():
    assert named(["Maths, Art", "Sport"], "or") == "“Maths, Art” or Sport"
    assert named(["this or that", "for"]) == "“this or that” and for"
    assert [listed("abcde", most=3), listed([])] == ["a, b and 3 more", ""]


def test_shortened_names_stay_different():
    left, right = (f"length_of_the_{side}_wing_in_millimetres" for side in ("left", "right"))
    short = shortened([left, right, "mass"], 18)
    assert "left" in short[left] and "right" in short[right] and short["mass"] == "mass"
    dice = random.Random(0)
    for most in range(8, 30):
        names = {"".join(dice.choices("ab_", [30, 1, 1], k=40)) for _ in range(30)}
        texts = shortened(names, most).values()
        assert len(set(texts)) == len(names) and max(map(len, texts)) <= most
