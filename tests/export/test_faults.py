"""Faults that are common in other tools' exports. Each test stands for its whole kind."""

import html
import math
import os
import re
import shutil
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.export import render
from explorer.export.labels import visible
from explorer.story import palette
from tests.export.reading import cards, image, module, overlapping, rules, words

AWKWARD = [
    "R&D <b>",
    "<5",
    "in\\",
    'pipe 3"',
    "$x$",
    "{a|b}",
    "\\N\\G",
    "&amp;",
    "]]>",
    "]",
    "a--b",
]
AWKWARD += ['"""', "'); import os #", 'charset="x"', "coding: utf-7", "{}", "%s", "&#60;"]
IRIS = ex.load("iris")


def fit(model, X, y, **about):
    return model.fit(ex.Dataset.of(X, y, task="classification", **about))


def installed(letters):
    if not shutil.which("fc-list"):
        pytest.skip("fc-list is needed to know which fonts there are")
    codes = " ".join(f"{ord(letter):x}" for letter in letters)
    return bool(subprocess.run(["fc-list", f":charset={codes}"], capture_output=True).stdout)


def parity(rows):
    return fit(ex.Tree(), {"x": np.arange(rows)}, np.arange(rows) % 2)


def test_every_format_works_with_no_dot_on_the_path_and_prints_nothing(tmp_path):
    script = (
        "import explorer as ex\ntree = ex.Tree().fit(ex.load('iris'))\n"
        "for ending in 'svg png pdf dot txt py'.split(): ex.export(tree, 'tree.' + ending)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": ""},
        capture_output=True,
    )
    assert (run.returncode, run.stderr) == (0, b"")
    starts = {"svg": b"<svg", "png": b"\x89PNG", "pdf": b"%PDF", "dot": b"digraph", "txt": b"Tree"}
    for ending, start in starts.items():
        assert (tmp_path / f"tree.{ending}").read_bytes().startswith(start)


@pytest.mark.parametrize("picture", ["diagram", "plane"])
@pytest.mark.parametrize("format", ["png", "pdf"])
def test_japanese_is_intact_or_the_want_of_a_font_is_named(format, picture):
    tree = fit(ex.Tree(), {"気温": [1, 2, 8, 9]}, ["晴れ", "晴れ", "雨", "雨"])
    drawing = render(tree, "svg", picture=picture).decode()
    assert all(word in drawing for word in ("気温", "晴れ", "雨"))
    if installed("気温晴れ雨"):
        assert len(render(tree, format, picture=picture)) > 1000
    else:
        with pytest.raises(ex.InputError, match=r"No installed font has '[気温晴れ雨]'"):
            render(tree, format, picture=picture)


@pytest.mark.parametrize("letter", ["ö", "Δ", "ж", "한", "ก", "\U00012399"])
def test_a_letter_is_refused_only_if_no_font_has_it(letter):
    tree = fit(ex.Tree(), {"x": [letter, "z"]}, ["a", "b"])
    with nullcontext() if installed(letter) else pytest.raises(ex.InputError, match=letter):
        assert image(tree).width > 100


def check_shown_as_typed(name, sharpener):
    table = {name: [name, name, "other one", "other one"] * 2}
    labels = [name, name, "other class", "other class"] * 2
    model = fit(sharpener, table, labels, target=name, name=name)
    shown = visible(name).replace("\xa0", " ")
    found = cards(model, row=0)
    text = words(model) + "".join(label for card in found.values() for label in card.branches)
    assert text.count(shown) >= 4
    assert rules(model).count(visible(name)) >= 4
    graph = pygraphviz.AGraph().from_string(render(model, "dot").decode())
    assert shown in html.unescape(graph.draw(format="svg", prog="dot").decode()).replace(
        "\xa0", " "
    )
    names = module(model)
    assert names["predict"]({name: name}) == name and "os" not in names


@pytest.mark.parametrize("sharpener", [ex.Tree, ex.Fern, ex.Trunk, ex.Boosting])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_names_are_shown_as_typed_and_never_run(name, sharpener):
    check_shown_as_typed(name, sharpener())


@settings(max_examples=60, deadline=None)
@given(
    st.text("<>&\\\"'{}|$#;/ \n\t\r\x01Nab-]é\u2028\u202e", min_size=1, max_size=3).map(
        "a{}".format
    )
)
def test_any_name_is_shown_as_typed(name):
    check_shown_as_typed(name, ex.Tree())


@pytest.mark.parametrize("name", ["R&D <b>", 'pipe 3"', "a\x01b", "]]>"])
def test_awkward_names_in_the_plane(name):
    tree = fit(ex.Tree(), {name: [1, 2, 8, 9]}, [name, name, "b", "b"], target=name)
    assert html.unescape(render(tree, "svg", picture="plane").decode()).count(visible(name)) >= 4
    assert image(tree, picture="plane").width > 400


@pytest.mark.parametrize("classes", [12, 41])
def test_no_two_of_many_classes_look_alike(classes):
    tree = fit(ex.Tree(), {"x": np.arange(classes)}, [f"c{i:02}" for i in range(classes)])
    found = cards(tree, histograms=False)
    leaves = [card for card in found.values() if card.box and not card.branches]
    assert len({(leaf.lines[0][0], leaf.fills[0]) for leaf in leaves}) == classes
    assert len({leaf.fills[0] for leaf in leaves}) == classes
    assert len(set(found["node1"].fills)) == classes and overlapping(found) == 0
    assert all(f"c{i:02}" in found["heading"].words for i in range(classes))


def test_three_classes_differ_in_grey_and_keep_their_colours_where_one_is_absent():
    found = cards(ex.Tree(depth=2).fit(IRIS), histograms=False)
    fills = found["node1"].fills
    greys = sorted(palette.rgb(fill) @ [0.299, 0.587, 0.114] for fill in fills)
    assert len(greys) == 3 and min(np.diff(greys)) > 15
    assert found["node3"].fills == fills[1:]


def test_a_very_deep_tree_is_cut_off_and_says_so():
    found = cards(parity(64))
    assert len(found) == 1 + 1 + 2 * 8  # the heading, the root and eight levels
    assert "… 55 more questions" in words(parity(64))
    assert len(cards(parity(64), levels="all")) == 1 + 127


def test_three_thousand_levels_overflow_nothing():
    tree = parity(3000)
    assert "… 2,991 more questions" in words(tree)
    assert render(tree, "dot", levels="all").count(b" -> ") == 2 * 2999
    assert rules(tree).count("→") == 3000 and max(map(len, rules(tree).splitlines())) < 200
    predict = module(tree)["predict"]
    assert [predict([x]) for x in range(0, 3000, 37)] == [x % 2 for x in range(0, 3000, 37)]


def test_a_category_is_named_and_never_coded():
    tree = fit(ex.Tree(), {"soil": ["clay", "loam", "sand"]}, [0, 1, 0])
    assert set(cards(tree)["node1"].branches) == {"clay or sand", "loam"}
    assert "soil is loam → 1" in rules(tree)
    assert "if row['soil'] in ['loam']:" in render(tree, "py").decode()


def test_missing_values_are_counted_once_on_a_labelled_side():
    tree = fit(ex.Tree(), {"x": [1, 2, 8, 9, None]}, list("aabbb"))
    sizes = {label: card.lines[-1] for label, card in cards(tree)["node1"].branches.items()}
    assert sizes == {"< 5": "2 rows", "≥ 5 or missing": "3 rows"}
    assert "x ≥ 5 or missing → b  (3 rows" in rules(tree)


def test_a_bootstrap_shows_its_draws():
    data = ex.Dataset.of({"x": [1, 2, 8, 9]}, list("aabb"))
    forest = ex.Bagging(members=300).fit(data)
    member = next(i for i in range(300) if forest.member(i).weights_.tolist() == [3, 0, 0, 1])
    root = cards(forest, member=member, histograms=False)["node1"]
    assert root.lines[1:] == ["● 3 ▲ 1", "4 draws · H = 0.811"]
    assert "4 draws" in rules(forest, member=member)


def test_weights_are_not_called_rows():
    tree = ex.Tree(class_weight={"a": 9}).fit([[1], [2], [8]], list("aab"))
    assert "weight 19" in words(tree) and "rows" not in words(tree)


def holds(label, value):
    """Read an edge's label as a person would."""
    cases = re.split(", | or ", label)
    if value is None or value != value:
        return "missing" in cases
    if cut := re.fullmatch(r"([<≥]) (\S+)", cases[0]):
        return (value >= float(cut[2])) == (cut[1] == "≥")
    return "known" in cases or str(value) in cases


def response(subject, row):
    if subject in row:
        return row[subject]
    return eval(subject.replace("·", "*").replace("−", "-"), {}, row)


def check_followed(tree):
    found, data = cards(tree, levels="all"), tree.data
    for values, leaf in zip(data.X.tolist(), tree.leaves(data.matrix), strict=True):
        card, row = found["node1"], dict(zip(data.names, values, strict=True))
        while card.branches:
            value = response(card.lines[0], row)
            (card,) = [below for label, below in card.branches.items() if holds(label, value)]
        assert card.name == f"node{leaf}"


@pytest.mark.parametrize(
    ("tree", "data"),
    [
        (ex.Tree(), "penguins"),
        (ex.Tree(ex.Multiway()), "house_votes"),
        (ex.Tree(search="random"), "iris"),
        (ex.Tree(ex.Oblique()), "moons"),
        (ex.Tree(ex.Rotation()), "moons"),
        (ex.Tree(depth=5), "auto_mpg"),
    ],
)
def test_following_the_printed_labels_reaches_the_models_leaf(tree, data):
    check_followed(tree.fit(ex.load(data)))


@settings(max_examples=30, deadline=None)
@given(st.lists(st.floats(-1e12, 1e12) | st.just(math.nan), min_size=2, max_size=8))
def test_following_the_printed_labels_for_any_numbers(values):
    check_followed(fit(ex.Tree(), {"x": values}, np.arange(len(values)) % 3))


def test_close_values_get_the_digits_that_they_need():
    tree = fit(ex.Tree(), {"x": [1.0001, 1.0003]}, ["a", "b"])
    assert list(cards(tree)["node1"].branches) == ["< 1.0002", "≥ 1.0002"]
    assert list(cards(ex.Null().fit(IRIS))["node1"].branches) == ["< 2.45", "≥ 2.45"]


@pytest.mark.parametrize("direction", ["down", "right"])
def test_long_names_stay_whole_and_apart(direction):
    near, far = "mean_soil_moisture_at_depth_10cm", "mean_soil_moisture_at_depth_50cm"
    table = {"a": [0] * 4 + [1] * 4, near: [0, 1] * 2 + [0] * 4, far: [0] * 4 + [0, 1] * 2}
    found = cards(fit(ex.Tree(), table, list("pqpqrsrs")), direction=direction)
    assert [card.lines[0] for card in found["node1"].branches.values()] == [near, far]
    assert overlapping(found) == 0


@pytest.mark.parametrize("picture", ["diagram", "plane"])
@pytest.mark.parametrize("theme", ["light", "dark", "print"])
def test_a_picture_brings_its_own_paper_and_so_reads_on_any_slide(theme, picture):
    drawn = image(ex.Tree(depth=2).fit(IRIS), theme=theme, picture=picture).convert("RGBA")
    assert drawn.getchannel("A").getextrema() == (255, 255)
    darkest, lightest = drawn.convert("L").getextrema()
    assert lightest - darkest > 180
    corners = [drawn.getpixel(corner) for corner in [(0, 0), (drawn.width - 1, drawn.height - 1)]]
    paper = (26, 33, 43, 255) if theme == "dark" else (255, 255, 255, 255)
    assert np.abs(np.subtract(corners, paper)).max() <= 1
