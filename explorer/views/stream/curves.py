"""Accuracy as the run goes on, and the two experiments."""

from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup

from explorer.engine.streams.evaluation import OFFLINE, PLAIN, STARTED, Point
from explorer.engine.streams.promise import Promise
from explorer.engine.wording import amount, number, percent
from explorer.story.stream.recorder import Frame
from explorer.story.stream.run import StreamRun
from explorer.views.chart import Chart, Scale
from explorer.views.markup import html
from explorer.views.svg import during, tag

LINES = ("first", "second", "third")  # each has its own colour and its own dashes


def _key(names: Sequence[str]) -> Markup:
    keys = (tag("span", tag("i", class_=kind), n) for kind, n in zip(LINES, names, strict=False))
    return tag("div", *keys, class_="legend keys")


def accuracy(run: StreamRun, only: int | None = None) -> Markup:
    """Return test-then-train accuracy on the latest rows, drawn as far as the run has come."""
    rows = Scale("rows seen", 0, max(run.frames[-1].row, 1), whole=True)
    right = Scale(f"accuracy on the last {run.recorder.window:,} rows", 0, 1, share=True)
    chart = Chart(rows, right, 340, 215, 16)
    words = ["Each row is a test:", "the tree guesses its class,", "and only then learns it."]
    hint = chart.words((rows.high / 2, 0.67), words, "count hint")
    parts = [tag("g", hint, **during(0, 1))] if len(run.frames) > 1 else []
    if run.stream is not None and (changes := run.stream.changes) and changes[0] < rows.high:
        first, last = changes
        parts.append(chart.line([(first, 0), (first, 1), (last, 1), (last, 0)], "change"))
        parts.append(chart.words((first, 0), "labels change", "count end", -4, -5))
    if 0 < run.recorder.tested < run.length:
        corners = [
            (run.recorder.tested, 0),
            (run.recorder.tested, 1),
            (run.length, 1),
            (run.length, 0),
        ]
        middle = (run.recorder.tested + run.length) / 2, 0.2
        parts += [
            chart.line(corners, "changed"),
            chart.words(middle, ["repeats:", "no test"], "count"),
        ]
    # Each frame adds a piece to the lines. For `only` one frame they come in one piece.
    for first, last in pairwise(run.marks if only is None else (0, only)):
        frames, lines = run.frames[first : last + 1], []
        for kind, name in zip(LINES, {n: 0 for f in frames[1:] for n in f.accuracy}, strict=False):
            points = [
                (frame.row, frame.accuracy[name]) for frame in frames if name in frame.accuracy
            ]
            start = [] if name in frames[0].accuracy else [(frames[0].row, points[0][1])]
            lines.append(chart.line(start + points, kind))
        parts.append(tag("g", *lines[::-1], **during(last)))
    return chart.picture("Accuracy by rows seen", *parts)


def readings(frame: Frame) -> Markup:
    """Return the legend of `accuracy`, with each line's value."""
    return _key([f"{name} {percent(value)}" for name, value in frame.accuracy.items()])


_EVALUATION = """<div class="across">{{ charts|join }}</div>{{ key }}
<p class="small muted">VFDT is the Hoeffding tree. All are tested on rows they never learnt.
The offline tree (C4.5) can hold {{ capacity }};
the started tree carries on from its first {{ start }}.
{{- " Shaded: the labels change after %s." % change if change }}</p>"""


def evaluation(
    points: Sequence[Point], rows: int, start: int, capacity: int, change: int | None
) -> Markup:
    """Return accuracy and size against rows seen, for the points that are in so far."""
    x = Scale("rows seen (log scale)", 10, max(rows, 100), log=True)
    worst = min(point.accuracy for point in points)
    scales = {
        "accuracy": Scale("accuracy", min(worst // 0.1 / 10, 0.9), 1, share=True),
        "nodes": Scale("nodes", 0, max(5, 1.08 * max(point.nodes for point in points))),
    }
    charts, names = [], (PLAIN, STARTED, OFFLINE)
    for field, y in scales.items():
        chart = Chart(x, y, 330, 195, 14, top=14)
        parts = [chart.line([(capacity, y.low), (capacity, y.high)], "change")]
        parts.append(chart.words((capacity, y.high), "offline tree full", "count", 0, -4))
        if change is not None:
            corners = [(change, y.low), (change, y.high), (rows, y.high), (rows, y.low)]
            parts.append(chart.line(corners, "changed"))
        for kind, name in reversed([*zip(LINES, names, strict=True)]):
            own = [(p.rows, getattr(p, field)) for p in points if p.learner == name]
            parts.append(chart.line(own, kind))
            for n, value in own:
                said = percent(value) if field == "accuracy" else amount(value, "node")
                tip = f"{name}, after {amount(n, 'row')}: {said}"
                parts.append(chart.dot((n, value), kind, 2.5, data_tip=tip))
        charts.append(chart.picture(f"{y.label} by rows seen", *parts))
    sizes = {"start": amount(start, "row"), "capacity": amount(capacity, "row")}
    sizes["change"] = "" if change is None else amount(change, "row")
    return html(_EVALUATION, charts=charts, key=_key(names), **sizes)


_PROMISE = """<div class="across">{{ chart }}<div class="scroll small" tabindex="0" role="group"
 aria-label="Splits for each δ"><table class="numbers">
<tr><th>δ</th><th>by the bound</th><th>wrong</th><th>by a tie</th><th>wrong</th>
<th>no split</th></tr>
{% for o in promise %}<tr><td>{{ o.delta }}</td><td>{{ o.by_bound }}</td>
<td><b class="accent">{{ o.wrong }}</b></td><td>{{ o.by_tie }}</td><td>{{ o.wrong_ties }}</td>
<td>{{ o.undecided }}</td></tr>{% endfor %}</table></div></div>
<p class="small">The root's first split, on {{ streams }} {{ promise.source }}. {{ truth }}
<b>{{ finding }}</b> δ promises nothing about ties.</p>"""


def promise(found: Promise) -> Markup:
    """Return how often the bound picked the wrong feature, against how often it may."""
    outcomes = found.outcomes
    top = max(0.52, *(o.interval[1] for o in outcomes))
    x = Scale("δ: the risk allowed", 0, 0.52)
    chart = Chart(x, Scale("wrong feature picked", 0, top, share=True), 330, 200)
    parts = [
        chart.line([(0, 0), (0.52, 0.52), (0.52, 0)], "zone bound"),
        chart.line([(0, 0), (0.52, 0.52)], "epsilon"),
        chart.words((0.3, 0.3), ["the promise:", "at most δ"], "end ask", -6, -18),
        chart.words((0.52, 0.24), ["measured, with", "95% intervals"], "end hue", -6),
    ]
    for o in outcomes:
        parts.append(chart.line([(o.delta, end) for end in o.interval], "gap"))
        parts.append(chart.dot((o.delta, o.rate), "gap", 3.5, data_tip=str(o)))
    broken = [number(o.delta) for o in outcomes if o.interval[0] > o.delta]
    finding = (
        f"The promise is broken for δ = {', '.join(broken)}." if broken else "No breach shows."
    )
    if len(found.best) > 1 and not any(o.wrong for o in outcomes):
        finding = "No stream picked another, so no breach shows."
    if not any(o.by_bound for o in outcomes):
        finding = "The bound never decided, so it was not put to the test."
    return html(
        _PROMISE,
        chart=chart.picture("How often the bound was wrong, by δ", *parts),
        promise=found,
        streams=outcomes[0].streams,
        truth=found.standing,
        finding=finding,
    )
