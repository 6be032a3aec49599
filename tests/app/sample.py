"""A small workspace that uses every part of the platform. `install` puts it in Grow's place."""

import time

import numpy as np

from explorer.app import controls
from explorer.app.screen import WORKSPACES, File, Patch, Screen
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.story import palette
from explorer.views.figures import axes, figure, source
from explorer.views.markup import html
from explorer.views.recording import Cases, Recording, Steps

OPTIONS = {
    "rows": Option(6, "Rows", "How many rows there are.", int, 1, 40),
    "mood": Option(
        "quick", "Mood", "How it answers.", choices=("quick", "slow", "cross", "broken")
    ),
    "side": Option("left", "Side", "Which side.", choices=("left", "right", "up")),
    "named": Option(False, "Name the ticks", "Words in place of numbers.", bool),
    "label": Option("width", "Label", "What to call the x axis."),
    "tab": Option("sum", "Tab", "Which panel shows.", choices=("sum", "list")),
}

STAGE = """
<div class="card" data-card="plane" data-title="Rows" data-at="1 1" data-least="330 300">
  <header><h2>Rows</h2>{{ legend("abc") }}{{ toggle("shade", "Shade") }}</header>
  <div data-figure="plane" data-click="probe" role="img" aria-label="The rows"></div>
</div>
<div class="card" data-card="sum" data-title="Sums" data-at="2 1" data-least="220 150">
  <header><h2>{{ term("pivot") }}</h2>{{ tabs("tab", {"sum": "Sum", "list": "List"}) }}</header>
  <div data-panel="sum" data-when="tab=sum"></div>
  <div data-panel="list" data-when="tab=list"></div>
  <p data-panel="answer" class="fit"></p><p data-panel="slow" class="fit"></p>
</div>
<div class="card" data-card="copy" data-title="Copy" data-at="2 2" data-least="220 150"
 data-group="other"><div data-figure="copy" data-drag="stroke"></div></div>"""

LIST = """<div><button data-key="0" data-last="{{ rows }}" data-fold>All</button>
{% for i in range(1, rows + 1) %}
<p data-key="{{ i }}" data-born="{{ i }}" data-now="{{ i }}" data-seek="{{ i }}">Row {{ i }}</p>
{% endfor %}</div>"""


def install():
    WORKSPACES.update(grow=("Grow", __name__), bits=("Bits", __name__))


def plane():
    plot = figure()
    plot.image("image", 0, 0, 3, 3, alpha=0.3, source=source("shade", "image"))
    points = source("points", "x", "y", "colour", "marker")
    plot.scatter("x", "y", color="colour", marker="marker", size=14, source=points)
    ring = {"fill_color": None, "line_color": palette.ACCENT, "size": 22, "level": "overlay"}
    plot.scatter("x", "y", source=source("points:lit", "x", "y"), **ring)
    return plot


def recording_of(rows, label="width", named=False, tab="sum"):
    x = np.arange(1, rows + 1)
    points = {"x": x, "y": x / 2, "born": x, "key": x, "tip": [f"{label} {i}" for i in x]}
    points |= {"colour": palette.colours(x % 3), "marker": palette.markers(x % 3)}
    shade = {"image": [np.full((2, 2), 90, dtype=np.uint8)]}
    ticks = {1: label, 2: "two"} if named else None
    return Recording(
        stage=html(STAGE),
        narration=["No pivot yet.", *(f"Row {i} of {label} arrives." for i in x)],
        figures={"plane": plane, "copy": plane},
        tables={
            "plane.points": points,
            "copy.points": points | {"colour": palette.INK},
            "plane.shade": Cases("shade", {True: shade}),
        },
        props=axes("plane", x=(0, rows + 1), y=(0, rows), x_label=label, x_ticks=ticks)
        | axes("copy", x=Steps({0: (0, 10), 3: (0, 20)}), y=(0, 10)),
        panels={
            "sum": Steps([str(total) for total in np.cumsum([0, *x])]),
            "list": html(LIST, rows=rows),
        },
        focus={"": Steps([None, *((i, i) for i in x)])},
        switches={"tab": tab, "shade": False},
        stops={"Next even": x[1::2]},
        title="Sample",
    )


def screen(visit):
    values = visit.read(OPTIONS)
    if values["mood"] == "cross":
        raise InputError("That <b>mood</b> makes no sense.")
    if values["mood"] == "broken":
        raise ZeroDivisionError
    for done in range(6000 * (values["mood"] == "slow")):
        visit.progress(done, 6000)
        time.sleep(0.01)

    def say(text):
        return Patch(Recording(panels={"answer": text}))

    def stroke(act):
        act.own.setdefault("stroke", []).append(act.values["phase"])
        return say(f"{act.own['stroke'][0]} to {act.values['phase']} at {act.number('x'):.0f}")

    def take(act):
        act.own["file"] = f"{act.file.name}: {len(act.file.content)} bytes"
        return Patch(link={})

    def patient(act):
        while act.own["rows"] == values["rows"]:  # until a newer screen has been asked for
            act.progress(1, 2)
            time.sleep(0.01)
        act.progress(2, 2)
        return Patch(download=File("rows.txt", str(values["rows"])))

    visit.own["rows"] = values["rows"]
    ask = controls.form("name", controls.field("who", OPTIONS["label"], ""), controls.button("Go"))
    side = controls.choice("side", OPTIONS["side"], values["side"], refused={"up": "Too high."})
    folded = controls.more(*controls.fields(OPTIONS, values, "named", "label"))
    recording = recording_of(values["rows"], values["label"], values["named"], values["tab"])
    recording.panels["answer"] = visit.own.get("file")
    return Screen(
        recording,
        controls=[
            controls.group("Data", *controls.fields(OPTIONS, values, "rows", "mood")),
            controls.group("Outer", controls.group("Inner", side, folded, layer=True), layer=True),
            controls.row(controls.upload("Upload", "take"), controls.button("Ask", action="ask")),
        ],
        actions={
            "probe": lambda act: say(f"{act.number('x'):.0f} at step {act.step}"),
            "stroke": stroke,
            "take": take,
            "patient": patient,
            "ask": lambda act: Patch(dialog=ask),
            "name": lambda act: Patch(dialog="", link={"label": act.values["who"]}),
            "slow": lambda act: Patch(Recording(panels={"slow": "Filled in."})),
            "text": lambda act: Patch(download=File("step.txt", f"晴れ {act.step}")),
        },
        exports=[
            controls.group(
                "Text",
                controls.button("Step as text", action="text"),
                controls.button("Rows, slowly", action="patient"),
            )
        ],
        later=["slow"],
    )
