"""Mermaid's own parser reads our flowcharts, and Chromium shows them. npm installs it."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import Error

import explorer as ex
from explorer.export import render
from tests.app.driver import chromium
from tests.export.test_faults import AWKWARD

READ = """async source => {
    await mermaid.parse(source);
    document.body.innerHTML = (await mermaid.render("chart", source)).svg;
    const texts = kind => [...document.querySelectorAll(`${kind} > text`)].map(t => t.textContent);
    return {boxes: texts(".node"), edges: texts(".edgeLabel")};
}"""
NAMES = [*AWKWARD, "end", "a --> b", "#35;", "%%{init: {}}%%", "`x`", "**b** _i_", "$$x$$", "a;b"]
NAMES += [
    "style a fill:#f00;",
    "fa:fa-car",
    "ﬂ°°60¶ß",
    "<script>x</script>",
    "気温",
    "direction LR",
]


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Mermaid needs npm.")
    folder = tmp_path_factory.mktemp("mermaid")
    install = ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "mermaid@13"]
    subprocess.run([shutil.which("npm"), *install], check=True, capture_output=True)

    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.add_script_tag(path=folder / "node_modules/mermaid/dist/mermaid.min.js")
        yield lambda *sources: [page.evaluate(READ, source.decode()) for source in sources]


def test_awkward_names_stay_as_they_were_typed(parsed):
    tables = [
        ex.load({name: [1, 2, 3, 4], "y": [name, name, "鬱", "鬱"]}, target="y") for name in NAMES
    ]
    sources = [render(ex.Tree().fit(table), "mmd", title=table.names[0]) for table in tables]
    for name, chart in zip(NAMES, parsed(*sources), strict=True):
        assert chart["edges"] == ["< 2.5", "≥ 2.5"]
        # The heading has it as a title and a class, the root asks about it, and a leaf says it.
        said = [re.sub("[ \u2060]", "", box).count(name.replace(" ", "")) for box in chart["boxes"]]
        assert said == [2, 1, 1, 0], chart


def test_every_form_has_the_edges_of_its_diagram(parsed):
    data = ex.load("penguins")
    models = [ex.Tree(ex.Multiway(), depth=2), ex.Fern(depth=2), ex.Trunk(), ex.Boosting(rounds=2)]
    models += [ex.GradientBoosting(rounds=2), ex.Bagging(ex.Boosting(rounds=2), members=2)]
    models = [*(model.fit(data) for model in models), ex.HoeffdingTree(grace=50).learn(data)]
    for model, chart in zip(models, parsed(*(render(m, "mmd") for m in models)), strict=True):
        assert len(chart["edges"]) == render(model, "svg").count(b'class="edge"') > 0


def test_the_parser_does_refuse_what_is_wrong(parsed):
    with pytest.raises(Error, match="line 2"):
        parsed(b'flowchart TB\n a("pipe 3"") --> b')
