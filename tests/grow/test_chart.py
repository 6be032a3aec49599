"""The one chart."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.views import player
from explorer.views.chart import Chart, Scale
from explorer.views.sheet import line_chart
from tests.app.driver import App, chromium

BOXES = """() => [...document.querySelectorAll(".chart text, .y-label, .x-label")]
    .filter(text => getComputedStyle(text).display != "none")
    .map(text => {
        const {left, top, right, bottom} = text.getBoundingClientRect();
        return [left, top, right, bottom, parseFloat(getComputedStyle(text).fontSize)];
    })"""


def test_a_mark_sits_at_its_share_of_each_scale():
    chart = Chart(Scale("n", 10, 1000, log=True), Scale("error", 0, 0.4, share=True))
    dot = ElementTree.fromstring(chart.dot((100, 0.1), "hue")).attrib
    assert (dot["cx"], dot["cy"]) == ("50%", "75%")
    assert [*chart.y.ticks.values()] == ["0%", "10%", "20%", "30%", "40%"]
    assert [*Scale("steps", 0, 2, whole=True).ticks.values()] == ["0", "1", "2"]


@pytest.mark.parametrize("low", [0, 51.5, -3e4, 1.7e9, 4e-12])
@pytest.mark.parametrize("span", [1e-6, 1e-3, 1, 1e3])
def test_ticks_differ_however_close_they_are(low, span):
    ticks = Scale("", low, low + span * (abs(low) or 1)).ticks
    assert len({*ticks.values()}) == len(ticks) >= 2


@pytest.mark.parametrize(("low", "high"), [(1, 1), (1, 1 + 2**-52), (0, 5e-324)])
def test_a_scale_too_short_to_divide_has_one_tick(low, high):
    scale = Scale("", low, high)
    assert [*scale.ticks] == [low] and "nan" not in Chart(scale, scale).picture("")


def test_a_document_stands_alone():
    drawn = line_chart(np.arange(3), {"a": np.ones(3), "b": np.zeros(3)}, "depth", "error")
    assert {"a", "b", "depth", "error"} <= {*ElementTree.fromstring(drawn).itertext()}
    assert "var(" not in drawn


def test_its_type_is_legible_and_inside_its_panel_at_any_size():
    chart = Chart(Scale("rows seen", 0, 9000, count=8), Scale("accuracy", 0.5, 1, share=True))
    with chromium() as browser, App(browser) as app:
        for kind, least in (("", 11), ("present", 16)):
            for size in ((14, 9), (14, 40), (22, 12), (60, 9), (60, 40)):
                width, height = (least * ems for ems in size)
                app.page.set_content(
                    f'<html class="{kind}"><style>{player.style()}</style>'
                    f'<div style="width:{width}px;height:{height}px">{chart.picture("")}</div>'
                )
                boxes = app.page.evaluate(BOXES)
                assert len(boxes) >= 6  # two labels, and two ticks on each scale
                for left, top, right, bottom, font in boxes:
                    assert font >= least and min(left, top) >= 0
                    assert right <= width and bottom <= height
                for a, b in combinations(boxes, 2):
                    assert min(a[2] - b[0], b[2] - a[0], a[3] - b[1], b[3] - a[1]) <= 1, (
                        size,
                        a,
                        b,
                    )
