"""One way from any SVG to PNG and PDF, on every platform."""

import io
import os
import re
import subprocess
import sys

import numpy as np
import psutil
import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import explorer as ex
from explorer.export import Settings, pictures, render
from explorer.export.letters import width_of
from explorer.views.themes import THEMES
from tests.export.reading import cards, image

IRIS = ex.load("iris")


def converted(width, height, body, format="png", dpi=72):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{body}</svg>'
    return pictures.picture([svg], format, Settings(dpi=dpi), lambda done, total: None)


def grey(png):
    return np.array(Image.open(io.BytesIO(png)).convert("L"))


def test_pictures_need_no_graphviz_and_no_cairo():
    script = (
        "import sys\nsys.modules.update(pygraphviz=None, graphviz=None, cairo=None)\n"
        "import explorer as ex\nfrom explorer.export import render\n"
        "tree = ex.Tree().fit(ex.load('iris'))\n"
        "for picture in 'diagram', 'plane':\n"
        "    assert render(tree, 'png', picture=picture).startswith(b'\\x89PNG')\n"
        "    assert render(tree, 'pdf', picture=picture).startswith(b'%PDF')\n"
        "assert render(tree, 'dot').startswith(b'digraph')"
    )
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ)


@settings(max_examples=30)
@given(st.integers(20, 700), st.integers(20, 700), st.sampled_from([72, 96, 110, 216]))
def test_no_line_of_pixels_is_dropped_or_repeated(width, height, dpi):
    across, down = round(width * dpi / 72), round(height * dpi / 72)
    lines = [f"M{x},0h1v{down}h-1z" for x in range(0, across, 2)]
    lines += [f"M0,{y}h{across}v1H0z" for y in range(0, down, 2)]
    body = f'<path d="{"".join(lines)}" transform="scale({width / across} {height / down})"/>'
    y, x = np.indices((down, across))
    assert ((grey(converted(width, height, body, dpi=dpi)) > 127) == (x % 2 & y % 2)).all()


def test_a_pdf_has_the_size_of_its_picture_up_to_what_readers_open():
    def size(pdf):
        return [float(n) for n in re.search(rb"/MediaBox ?\[0 0 (\S+) ([^\s\]]+)", pdf).groups()]

    assert size(converted(300, 200, "", "pdf")) == [300, 200]
    assert size(converted(28_800, 200, "", "pdf")) == [14_400, 100]


@pytest.mark.parametrize("installed", [True, False], ids=["any fonts", "no fonts"])
def test_a_long_name_is_drawn_and_stays_inside_its_card(installed, monkeypatch):
    monkeypatch.setattr(pictures, "_fonts", lambda: typst.Fonts(include_system_fonts=installed))
    tree = ex.Tree().fit({"WWW_mean_MMM_soil_moisture_illimitable": [1, 2]}, ["a", "b"])
    options = {"theme": "print", "histograms": False}
    left, top, right, _ = map(round, cards(tree, **options)["node1"].box)
    line = np.array(image(tree, dpi=72, **options).convert("L"))[top + 7 : top + 18]
    inked = (line < 100).any(axis=0).nonzero()[0]
    assert left + 5 < inked.min() < left + 12 and right - 12 < inked.max() < right - 5


def test_widths_are_helveticas():
    # From Adobe's metrics, in thousandths: W 944, i 222, and in bold 944 and 278.
    assert width_of("Wi", 1000) == pytest.approx(944 + 222, abs=10)
    assert width_of("Wi", 1000, bold=True) == pytest.approx(944 + 278, abs=10)
    assert width_of("気温", 10) >= 20 and width_of("é", 10) >= width_of("e", 10)


def luminance(colour):
    shares = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_every_marker_stands_out_from_the_dark_paper_and_its_leaves():
    tree = ex.Tree().fit({"x": np.arange(30)}, [f"c{i:02}" for i in range(30)])
    leaves = [c for c in cards(tree, theme="dark").values() if c.box and not c.branches]
    assert len(leaves) == 30
    for leaf in leaves:
        for behind in (leaf.outline["fill"], THEMES["dark"].paper):
            assert (luminance(leaf.fills[0]) + 0.05) / (luminance(behind) + 0.05) >= 3
    for picture in ("diagram", "plane"):
        drawing = render(ex.Tree().fit(IRIS), "svg", theme="dark", picture=picture).decode()
        assert not re.search(r'z" fill="#2468d0"></path>', drawing)


def test_a_ferns_histograms_stand_apart():
    drawing = render(ex.Fern(depth=4).fit(IRIS), "svg").decode()
    floors = re.findall(r'<rect x="([\d.]+)" y="[\d.]+" width="121" height="1"', drawing)
    assert len(floors) == 4 and np.diff([float(x) for x in floors]).min() >= 121 + 24


def test_a_pictures_pixels_are_not_kept():
    held = []
    for i in range(4):  # 64 MB each
        converted(4000, 4000, f'<rect width="{i + 1}" height="9"/>')
        held.append(psutil.Process().memory_info().rss)
    assert held[-1] - held[0] < 100e6
