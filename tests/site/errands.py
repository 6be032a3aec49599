"""A visitor who brings data in every way, and takes every kind of file away.

python -m tests.site.errands FOLDER reads FOLDER/given, and writes FOLDER/taken.
"""

import json
import sys
from pathlib import Path
from urllib.parse import parse_qsl

from explorer.adoption.files import SAMPLE
from explorer.app import chart_exports
from explorer.app.own.data import OwnData
from explorer.app.own.exploration import write_data
from explorer.app.replies import screen_of
from explorer.app.screen import Act, File, Visit
from explorer.datasets import load, to_csv
from explorer.engine.errors import InputError
from explorer.views.packing import pack
from explorer.views.saved import document

TREE = "data=penguins&columns=all&depth=1"


class Tab:
    def __init__(self, query):
        self.own = {}
        self.open(dict(parse_qsl(query)))

    def open(self, link):
        visit = Visit({key: str(value) for key, value in link.items()}, self.own)
        self.screen, self.link = screen_of(visit), visit.link
        pack(self.screen.recording)

    def do(self, action, file=None, **values):
        patch = self.screen.actions[action](Act(values, -1, self.link, self.own, file=file))
        if patch.open or patch.link:
            link = patch.open or self.link | patch.link
            self.open({key: value for key, value in link.items() if value is not None})
        return patch

    def take(self, format="txt", **options):
        fields = {f"export-{name}": value for name, value in options.items()}
        return self.do("export", format=format, **fields).download.content


def brought(action, file=None, **values):
    """Return the preview of a table, the rules that are learnt from it, and the table as used."""
    tab = Tab("depth=2")
    try:
        preview = tab.do(action, file, **values).dialog
        tab.do("own-choose")
    except InputError as error:
        return str(error).encode()
    return preview.encode() + tab.take() + tab.do("own-csv").download.content


def errands(given):
    for path in sorted(given.iterdir()):
        yield f"{path.name}.txt", brought("own-upload", File(path.name, path.read_bytes()))
    yield "pasted.txt", brought("own-paste", text="x\ty\n1,5\ta\n2,5\ta\n3,5\tb\n4,5\tb\n")

    tab = Tab("depth=2")
    tab.do("own-upload", File("cancer.csv", to_csv(load("breast_cancer")).encode()))
    tab.do("own-choose")
    tab.do("own-model", File("sample.json", SAMPLE.read_bytes()))
    yield "model file.txt", tab.take()
    saved = json.loads(write_data(OwnData.of(tab.own).upload))
    saved |= {"format": "forest-explorer", "version": 1, "view": "grow", "step": 0}
    other = Tab("")
    other.do("own-open", File("saved.json", json.dumps(saved | {"settings": tab.link}).encode()))
    yield "exploration.txt", other.take()

    tab = Tab("data=moons&rows=40&depth=2&paint=true")
    tab.do("paint", path=[[0.1, 0.2]], phase="start")
    tab.do("follow")
    tab.do("paint", task="done")
    yield "painted.txt", tab.take()

    tab = Tab(TREE)
    for format in ("svg", "png", "pdf", "dot", "mmd", "txt", "py"):
        yield f"tree.{format}", tab.take(format, title="Größe α ≥ Ж", dpi="72")
    yield "growth.gif", tab.take("gif", dpi="48")
    yield "slides.pdf", tab.take("slides")
    yield "plane.png", Tab("pivot=kernel&sharpener=boosting&rounds=3").take("png", picture="plane")
    yield "stream.svg", Tab("view=stream&rows=500").take("svg")
    chart = next(p for p in tab.screen.recording.panels.values() if 'class="chart' in str(p))
    yield (
        "chart.svg",
        chart_exports.download(Act({"markup": chart, "format": "svg"})).download.content,
    )
    yield "page.html", document(screen_of(Visit(tab.link, offline=True)).recording).encode()
    sheet = Tab("view=learn&sheet=1").do("worksheet").download.content
    yield "worksheet.html", sheet.encode() if isinstance(sheet, str) else sheet


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "taken").mkdir()
    for name, content in errands(folder / "given"):
        (folder / "taken" / name).write_bytes(content)
