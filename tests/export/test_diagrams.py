"""Every model is drawn in its own shape, with the options that were asked for."""

from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pygraphviz
import pytest

import explorer as ex
from explorer.engine.pivots import PIVOTS
from explorer.export import render, room
from tests.export.reading import cards, image, overlapping, rules, words

IRIS, PENGUINS, MPG = map(ex.load, ["iris", "penguins", "auto_mpg"])
ACCENT = "#b5208a"
SHARPENERS = {
    "tree": lambda pivot: ex.Tree(pivot, depth=3),
    "null": ex.Null,
    "fern": lambda pivot: ex.Fern(pivot, depth=3),
    "trunk": lambda pivot: ex.Trunk(pivot, depth=3),
    "boosting": lambda pivot: ex.Boosting(pivot, rounds=3),
}


def lit(found):
    return [name for name, card in found.items() if card.outline.get("stroke") == ACCENT]


def test_the_iris_tree_reads_as_in_the_textbook():
    found = cards(ex.Tree(depth=2).fit(IRIS), histograms=False)
    root = found["node1"]
    assert root.lines == ["petal_length", "● 50 ▲ 50 ■ 50", "150 rows · H = 1.58"]
    assert list(root.branches) == ["< 2.45", "≥ 2.45"]
    assert root.branches["< 2.45"].lines == ["● setosa", "● 50", "50 rows"]
    assert root.branches["≥ 2.45"].branches["< 1.75"].lines[:2] == ["▲ versicolor", "▲ 49 ■ 5"]
    assert found["heading"].lines[1].split() == ["●", "setosa", "▲", "versicolor", "■", "virginica"]


@pytest.mark.parametrize("direction", ["down", "right"])
@pytest.mark.parametrize(
    ("pivot", "sharpener"),
    [(p, s) for p in PIVOTS for s in SHARPENERS if p != "multiway" or s not in ("fern", "trunk")],
)
def test_every_pivot_and_sharpener_draws_without_overlap(pivot, sharpener, direction, capfd):
    model = SHARPENERS[sharpener](PIVOTS[pivot]()).fit(PENGUINS)
    found = cards(model, direction=direction, row=3)
    assert len(found) >= 3 and overlapping(found) == 0
    assert "Adelie" in rules(model)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("data", [PENGUINS, MPG], ids=["classes", "numbers"])
@pytest.mark.parametrize("forest", [False, True])
@pytest.mark.parametrize("sharpener", SHARPENERS)
def test_every_step_exports(sharpener, forest, data):
    model = SHARPENERS[sharpener](ex.Axis())
    if sharpener == "trunk" and data is MPG:
        with pytest.raises(ex.InputError, match="class"):
            model.fit(data)
        return
    model = (ex.Assessed(model, members=2) if forest else model).fit(data)
    for step in range(len(model.steps()) + 1):
        assert f"after step {step}" in words(model, step=step, row=0)
        assert f"after step {step}" in rules(model, step=step)


@pytest.mark.parametrize("model", [ex.Tree(depth=2), ex.Fern(), ex.Trunk(), ex.Boosting(rounds=2)])
def test_graphviz_reads_the_dot_file_and_keeps_its_edge_labels(model, capfd):
    for fitted in (model.fit(IRIS), ex.Bagging(model, members=2).fit(IRIS)):
        graph = pygraphviz.AGraph(string=render(fitted, "dot").decode())
        drawn = graph.draw(format="svg", prog="dot").decode()
        edges = [part.split("</g>")[0] for part in drawn.split('class="edge"')[1:]]
        assert edges and all("<text" in edge for edge in edges)
    assert "Warning" not in capfd.readouterr().err.replace("Fontconfig warning", "")


def test_a_step_shows_only_what_had_been_decided():
    found = cards(ex.Tree().fit(IRIS), step=1)
    assert sorted(found) == ["heading", "node1", "node2", "node3"]
    assert "not opened yet" in found["node3"].words


def test_a_pruned_tree_says_where():
    tree = ex.Tree(measure="gini", prune=ex.CostComplexity(alpha=0.1)).fit(IRIS)
    assert words(tree).count("pruned to a leaf") == 2


def test_a_regression_tree_shows_means_and_a_scale():
    found = cards(ex.Null().fit([[1], [2], [8], [9]], [1.5, 2.5, 10.0, 11.0]))
    assert "mean 6.25" in found["node1"].lines
    assert found["node3"].lines == ["10.5", "2 rows · variance = 0.25"]
    assert found["heading"].lines[-1].split() == ["1.5", "11"]


def test_a_fern_is_its_questions_and_a_table_of_cells():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 0]], list("abbb")
    found = cards(ex.Fern(search="exhaustive", depth=2).fit(X, y))
    assert "Q1 x0" in found["questions"].words and "Q2 x1" in found["questions"].words
    assert found["table"].lines[1:] == [
        "0 0 0 1 row ● 1 ● a",
        "1 0 1 2 rows ▲ 2 ▲ b",
        "0 1 2 1 row ▲ 1 ▲ b",
        "1 other cell, with no rows ▲ b",
    ]


def test_a_deep_fern_lists_its_fullest_cells_and_counts_the_rest():
    fern = ex.Fern(depth=16).fit(ex.load("sonar"))
    assert f"… {len(fern.cells) - 4} more cells" in words(fern, levels=2)


def test_a_trunk_is_a_straight_ladder():
    found = cards(ex.Trunk().fit(IRIS.take(slice(50, None))), histograms=False)
    first = found["level1"]
    assert "▲ versicolor claims petal_length < 4.45" in first.lines
    assert "■ virginica claims petal_length ≥ 5.15" in first.lines
    assert "37 rows" in first.branches["none or several"].words  # 63 of 100 are decided
    middles = [(c.box[0] + c.box[2]) / 2 for name, c in found.items() if name.startswith("level")]
    assert len(middles) > 2 and np.ptp(middles) < 0.1


def test_boosting_is_a_chain_of_trees_each_with_its_say():
    found = cards(ex.Boosting(measure="gini", rounds=3).fit(ex.load("wine")))
    says = [found[f"round{n}_heading"].lines[1].split(" · ")[0] for n in (1, 2, 3)]
    assert says == ["α = 1.52", "α = 1.93", "α = 1.92"]
    assert [card.words for name, card in found.items() if name.endswith("and")] == ["+", "+"]


def test_a_sheet_holds_every_member_as_it_is_drawn_alone():
    forest = ex.Bagging(ex.Tree(depth=2, features="sqrt"), members=12).fit(PENGUINS)
    sheet = cards(forest)
    assert sum(name.endswith("frame") for name in sheet) == 12 and overlapping(sheet) == 0
    for i in (0, 11):
        alone = cards(forest, member=i, histograms=False)
        assert alone["node1"].lines == sheet[f"member{i + 1}_node1"].lines
    assert sum(name.endswith("frame") for name in cards(forest, step=5)) == 5


def test_cut_branches_are_dashed_and_count_what_they_hide():
    tree = ex.Tree().fit(IRIS)
    found = cards(tree, levels=1)
    assert found["node3"].lines[0] == "… 7 more questions"
    assert "stroke-dasharray" in found["node3"].outline
    assert "stroke-dasharray" not in found["node2"].outline
    assert "… 7 more questions" in rules(tree, levels=1)


@pytest.mark.parametrize(
    "row", [50, [7.0, 3.2, 4.7, 1.4], dict(zip(IRIS.names, IRIS.X[50], strict=True))]
)
def test_a_rows_path_is_lit(row):
    found = cards(ex.Tree(depth=2).fit(IRIS), row=row)
    assert lit(found) == ["node1", "node3", "node4"]
    assert [name for name, card in found.items() if card.lit_edge] == ["node3", "node4"]
    assert "this row: 4.7" in found["node1"].lines
    assert "predicts versicolor" in found["heading"].words


def test_a_trunk_lights_the_verdict_that_it_gives():
    trunk = ex.Trunk().fit(IRIS)
    for row in range(0, 150, 7):
        found = cards(trunk, row=row)
        ends = [found[name] for name in lit(found) if not found[name].branches]
        assert [end.lines[0][2:] for end in ends] == [trunk.predict(IRIS.X[[row]])[0]]


def test_a_histogram_keeps_each_class_on_its_side_of_the_cut():
    tree = ex.Null().fit([[1], [2], [2.4], [2.5], [9]], list("aaabb"))
    fills = cards(tree, histograms=True)["node1"].fills
    cut, floor = fills.index("#1c2733"), fills.index("#aab4c0")
    assert set(fills[:cut]) == {"#2468d0"} and set(fills[cut + 1 : floor]) == {"#f7a72b"}
    assert len(cards(tree, histograms=False)["node1"].fills) == 2


def test_direction():
    tree = ex.Null().fit(IRIS)
    down, right = cards(tree), cards(tree, direction="right")
    assert down["node1"].box[3] < down["node2"].box[1]
    assert right["node1"].box[2] < right["node2"].box[0]


def test_the_print_theme_has_no_tinted_fills():
    found = cards(ex.Tree().fit(IRIS), theme="print")
    assert {card.outline["fill"] for card in found.values() if card.outline} == {"#ffffff"}


def test_dpi_scales_a_png_and_too_much_is_refused():
    tree = ex.Tree().fit(IRIS)
    assert image(tree, dpi=144).width == 2 * image(tree, dpi=72).width
    with pytest.raises(ex.InputError, match="over the limit"):
        render(tree, "png", dpi=1200)


def test_too_many_boxes_are_refused(monkeypatch):
    monkeypatch.setattr(room, "MOST_BOXES", 10)
    with pytest.raises(ex.InputError, match="limit of 10 boxes"):
        render(ex.Tree().fit(IRIS), "svg")


def test_a_students_own_pivot_is_drawn():
    class Distance(ex.Pivot):
        def draw(self, nodes):
            return nodes.random_row()

        def respond(self, X, parameters):
            return np.abs(X - parameters).sum(axis=1)

        def describe(self, parameters, names):
            return "blocks away"

    tree = ex.Tree(Distance(), depth=2).fit(IRIS)
    assert cards(tree, row=0)["node1"].lines[0] == "blocks away"
    with pytest.raises(ex.InputError, match="needs an expression"):
        render(tree, "py")


def test_many_threads_draw_the_same_picture():
    tree = ex.Tree().fit(IRIS)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: render(tree, "svg"), range(8)))) == 1


def test_a_model_draws_itself_in_a_notebook():
    assert ex.Tree()._repr_svg_() is None
    assert "2.45" in ex.Tree().fit(IRIS)._repr_svg_()
    forest = ex.Bagging(members=40).fit(IRIS)._repr_svg_()
    assert "Member 6" in forest and "Member 7" not in forest and "first 6 members of 40" in forest


def test_a_numeric_targets_chart_shows_the_mean_on_each_side():
    table = ex.load({"x": [0, 1, 2, 3], "y": [1.5, 1.5, 7.5, 7.5]}, target="y")
    svg = ElementTree.fromstring(render(ex.Tree().fit(table), "svg", theme="print"))
    black = [r for r in svg.iterfind(".//{*}rect[@fill='#000000']") if r.get("height") == "1"]
    heights = [float(rect.get("y")) for rect in sorted(black, key=lambda r: float(r.get("x")))]
    assert heights[0] - heights[-1] == pytest.approx(35, abs=0.11)  # the floor, and the ceiling
    assert len(set(heights[:10])) == len(set(heights[10:])) == 1
