"""Values and names that differ print differently, and any range can be drawn."""

import html
import re

import pytest

import explorer as ex
from explorer.export import render
from tests.export.reading import cards, rules, words

X = {"x": [1, 2, 8, 9]}


def regressed(model, low, high):
    return model.fit(ex.Dataset.of(X, [low, low, high, high], task="regression"))


@pytest.mark.parametrize("ends", [("51.501", "51.503"), ("-1000000.25", "-1000000.75")])
@pytest.mark.parametrize("model", [ex.Tree(), ex.Fern(depth=1, search="exhaustive")])
def test_close_leaves_differ(model, ends):
    model = regressed(model, *map(float, ends))
    printed = re.findall(r"→ (\S+)", rules(model))
    assert len(set(printed)) == 2 and all(leaf in words(model) for leaf in printed)
    assert [float(leaf) for leaf in printed] == pytest.approx(
        model.predict([[1], [9]]), abs=abs(float(ends[0]) - float(ends[1])) / 2
    )


def test_close_targets_differ_in_every_part_of_a_picture():
    tree = regressed(ex.Tree(), 51.501, 51.503)
    found = cards(tree, row=3)
    assert [found[name].lines[0] for name in ("node2", "node3")] == ["51.501", "51.503"]
    assert "mean 51.502" in found["node1"].lines
    assert "predicts 51.503" in found["heading"].words
    assert found["heading"].lines[-1] == "51.501 51.503"
    legend = re.findall(r">(51\.5\d*)<", render(tree, "svg", picture="plane").decode())
    assert len(set(legend)) == len(legend) >= 5
    assert "the mean, 51.502" in rules(regressed(ex.Boosting(rounds=2), 51.501, 51.503))


def test_names_that_differ_only_in_the_middle_are_told_apart():
    left, right = (f"{'length of the bird ' * 3}{side}{' in centimetres' * 3}" for side in "LR")
    labels = [f"a class with a long start {i} and with a long end" for i in (1, 2)]
    tree = ex.Tree().fit({left: [0, 0, 1, 1], right: [0, 1, 0, 1]}, [*labels, labels[1], labels[1]])
    assert left in rules(tree) and right in rules(tree)
    assert all(name in words(tree).replace(" | ", " ") for name in (left, right))
    plane = html.unescape(render(tree, "svg", picture="plane").decode())
    assert len(set(re.findall(r">(length[^<]*)<", plane))) == 2
    assert len(set(re.findall(r">(a c[^<]*)<", plane))) == 2


def test_a_class_with_a_comma_has_plain_ends():
    tree = ex.Tree(depth=0).fit(X, ["Maths, Art", "Sport", "Sport", "Sport"])
    assert "1 “Maths, Art”, 3 Sport" in rules(tree)


RANGES = [(0, 5e-324), (-5e-324, 5e-324), (1e-310, 3e-310), (1e-200, 2e-200), (1, 1 + 2**-52)]
RANGES += [(-1e150, 1e150), (1e149, 1.0000001e149), (0, 0), (5e-324, 5e-324), (1e150, 1e150)]


@pytest.mark.parametrize("target", [False, True], ids=["feature", "target"])
@pytest.mark.parametrize("ends", RANGES, ids=str)
def test_tiny_huge_and_constant_ranges_export(ends, target):
    low, high = ends
    if target and 0 < high - low < 1e-150:
        with pytest.raises(ex.InputError, match="Give it in smaller units"):
            regressed(ex.Tree(), low, high)
        return
    if target:
        tree = regressed(ex.Tree(), low, high)
    else:
        tree = ex.Tree().fit({"x": [low, low, high, high]}, list("aabb"))
    assert b"<html" in render(tree, "html")
    for format, picture in [("svg", "diagram"), ("svg", "plane"), ("txt", "diagram")]:
        text = render(tree, format, picture=picture, row=0).decode()
        assert "for y" in text and not re.search(r"\b(nan|inf)\b", text)


def test_residuals_that_cancel_have_a_mean_of_0():
    found = cards(ex.Boosting(rounds=4).fit(ex.load("hill")))
    assert all("mean 0" in found[f"round{n}_node1"].lines for n in (1, 2, 3, 4))
