"""The screen's charts as files."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import explorer as ex
from explorer.export import render
from explorer.export.chart_svg import chart_drawing
from explorer.story import palette
from explorer.views.chart import Chart, Scale
from explorer.views.evaluate.marks import markers
from explorer.views.svg import during
from tests.export.reading import SVG

IRIS, MOONS = ex.load("iris"), ex.load("moons", rows=80)
CHART = Chart(Scale("across", 0, 10), Scale("up", 0, 4), 300, 100)


def words(svg):
    return " | ".join(ElementTree.fromstring(svg).itertext())


def dots(svg):
    return ElementTree.fromstring(svg).findall(f".//{SVG}circle")


@pytest.mark.parametrize(("theme", "colours"), [("light", palette.LIGHT), ("dark", palette.DARK)])
def test_a_mark_has_its_place_its_colour_and_its_step(theme, colours):
    marks = CHART.dot((5, 1), "hue", **during(0, 2)), CHART.dot((10, 4), "hue", **during(2))
    (dot,) = dots(svg := chart_drawing(CHART.picture("", *marks), "Title", theme, step=1))
    assert (dot.get("cx"), dot.get("cy"), dot.get("fill")) == ("150.0", "75.0", colours["accent"])
    assert "var(" not in svg


def test_colours_come_through_variables_and_inline_styles():
    marks = CHART.dot((1, 1), "series right"), CHART.dot((2, 1), "hue", style="fill:#123456")
    found = dots(chart_drawing(f'<div class="race">{CHART.picture("", *marks)}</div>', "", "light"))
    assert [dot.get("fill") for dot in found] == [palette.ACCENT, "#123456"]


def test_every_class_keeps_its_marker():
    marks = markers(CHART, np.arange(3), np.ones(3), np.arange(3), 4)
    svg = chart_drawing(CHART.picture("", marks), "", "light")
    shapes = ElementTree.fromstring(svg).findall(f".//{SVG}polygon")
    assert [dot.get("fill") for dot in dots(svg)] == [palette.colour(0)]
    assert [len(shape.get("points").split()) for shape in shapes] == [3, 4]


def test_only_shapes_and_words_are_copied():
    odd = '<image href="a.png"/><script>x</script><circle r="1" onclick="x" fill="url(a.svg)"/>'
    markup = str(CHART.picture("", CHART.dot((1, 1), "hue"))).replace("<circle", f"{odd}<circle")
    assert not re.search("a.png|a.svg|script|onclick", chart_drawing(markup, "", "light"))
    for broken in ("", '<div class="chart"></div>'):
        with pytest.raises(ex.InputError, match="chart"):
            chart_drawing(broken, "", "light")


def test_errors_are_drawn_as_far_as_the_step():
    tree = ex.Tree(depth=2).fit(IRIS)
    # One cut parts off setosa; the second leaves 6 of the 150 wrong.
    assert "training 33.3%" in words(render(tree, "svg", picture="errors", step=1))
    assert "training 4" in words(render(tree, "svg", picture="errors"))


def test_importance_names_the_features_as_typed():
    table = ex.load({"<a> & b": [1, 2, 3, 4], "c": [1, 1, 1, 1], "y": list("ppqq")}, target="y")
    assert "<a> & b | 1 | c | 0" in words(render(ex.Tree().fit(table), "svg", picture="importance"))
    forest = ex.Bagging(ex.Tree(), members=5).fit(IRIS)
    assert "shuffled" in words(render(forest, "svg", picture="importance"))


def test_a_streams_race_and_accuracy():
    stream = ex.Stream("blobs", length=1000)
    tree = ex.HoeffdingTree().learn(stream.rows(0, 1000))
    assert "ε, the bound" in words(render(tree, "svg", picture="race", stream=stream))
    assert "rows seen" in words(render(tree, "svg", picture="errors", stream=stream))
    with pytest.raises(ex.InputError, match="Hoeffding"):
        render(ex.Tree().fit(IRIS), "svg", picture="race")


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (lambda: ex.validation_curve(ex.Tree(), MOONS, "depth", [1, 2]), "depth"),
        (lambda: ex.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), "ROC curve 0.75"),
        (lambda: ex.partial_dependence(ex.Tree().fit(MOONS), MOONS, "x"), "dependence on x"),
        (lambda: ex.bits_curve(IRIS), "on raw numbers"),
    ],
)
def test_a_result_is_exported_as_its_chart(result, said):
    found = result()
    assert said in words(render(found, "svg"))
    assert np.array(Image.open(io.BytesIO(render(found, "png", dpi=72))).convert("L")).min() < 100
    assert render(found, "pdf").startswith(b"%PDF")
    with pytest.raises(ex.InputError, match="svg, png or pdf"):
        render(found, "gif")


def test_show_draws_a_result_as_its_chart():
    data = ex.load("moons", rows=60)
    model = ex.Tree(depth=2).fit(data)
    results = {
        "Cross-validation of depth": ex.validation_curve(ex.Tree(), data, "depth", [1, 2]),
        "ROC curve": ex.roc(data.y, model.predict_proba(data)[:, 1], positive="B"),
        "Partial dependence on x": ex.partial_dependence(model, data, "x"),
    }
    for title, result in results.items():
        assert title in ex.show(result)._repr_svg_()
