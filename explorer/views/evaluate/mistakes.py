"""A threshold to drag through the rows' scores, and the border, counts and curves that follow."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.model import Progress
from explorer.engine.wording import number
from explorer.story import palette
from explorer.story.evaluate.mistakes import THRESHOLDS, Mistakes, cleared
from explorer.story.plane import point_size, sample
from explorer.story.text import shorten, shortened
from explorer.views import plane as planes
from explorer.views.chart import Chart, Scale
from explorer.views.confusion import matrix, two_by_two
from explorer.views.evaluate import charts
from explorer.views.evaluate.marks import dots, markers, side_for, spanning, stage
from explorer.views.markup import html
from explorer.views.recording import Recording, Steps, merge
from explorer.views.svg import during, tag

SHOWN = 1500  # rows, as the plane shows of test rows

RATES = """<table class="rates small formula">{% for name, sum in rates.items() %}
<tr><th>{{ name }}</th><td>{{ sum }}</td></tr>{% endfor %}</table>"""


def first(part: Mistakes, steps: Sequence[int]) -> Recording:
    if not part.case.classes:
        cards = stage("misses", part)
        return Recording(cards, panels=_misses(part), title="The misses")
    plane, recording = part.case.plane, Recording(title="The mistakes", pace=12)
    names = [shorten(name, 16) for name in (part.label, part.other)]
    recording.stage = stage("mistakes", part, label=names[0])
    recording.counter = [f"{k}%" for k in THRESHOLDS]
    counts = {
        k: two_by_two(part.counts[k], *names) + html(RATES, rates=part.rates(k)) for k in steps
    }
    recording.panels = {
        "scores": _scores(part, steps, *names),
        "aside": part.aside,
        "counts": Steps(counts),
        "legend": planes.legend(plane),
        "whole": matrix(part.whole, [*shortened(map(str, part.classes), 14).values()]),
        **_curves(part, steps),
    }
    # A pixel holds the threshold that its score clears, so each step needs only new colours.
    other = palette.colour(1 - part.wanted) if len(part.classes) == 2 else palette.FAINT
    inks = {"palette": [f"{other}40", f"{palette.colour(part.wanted)}58"]}
    ends = {
        "low": Steps([k - 0.5 for k in THRESHOLDS]),
        "high": Steps([k + 1.5 for k in THRESHOLDS]),
    }
    points, shown = planes.points(plane, part.rows), sample(len(part.rows), SHOWN)
    points |= {"edge": np.take(palette.EDGES, part.rows.outcome[shown], mode="wrap")}
    points["tip"] = [tip.removeprefix("Test row\n") for tip in points["tip"]]
    clears, positive = cleared(part.scores[shown]), part.positive[shown]
    wrong = {"born": np.where(positive, clears, 0), "gone": np.where(positive, 101, clears)}
    rings = {"x": points["x"], "y": points["y"], "size": point_size(len(plane.shown)) + 7}
    merge(recording, planes.rows("plane", plane, points))
    recording.props["plane.inks"] = inks | ends
    recording.tables["plane.near"] = rings | wrong | {"alpha": 1}
    recording.tables["plane.surface"] = _surface(part, 1_500_000)
    return recording


def rest(part: Mistakes, progress: Progress) -> Recording:
    return Recording(
        tables={"plane.surface": _surface(part, 30_000_000)} if part.case.classes else {}
    )


def _surface(part: Mistakes, questions: float) -> Any:
    plane, side = part.case.plane, side_for(questions, part.case.asks(part.model), 400)
    scores = part.model.outputs(plane.grid(side))[:, part.wanted]
    return planes.raster(plane, {0: cleared(scores).astype(np.uint8).reshape(side, side)})


def _scores(part: Mistakes, steps: Sequence[int], label: str, other: str) -> Markup:
    """Return every row at its score: the positives in the upper lane, the others in the lower."""
    across = Scale(f"probability of {label}", -0.02, 1.02, share=True, count=11)
    chart, shown = Chart(across, Scale("", 0, 2, count=0)), sample(len(part.rows), SHOWN)
    height = part.positive[shown] + np.random.default_rng(0).uniform(0.08, 0.7, len(shown))
    rows = markers(chart, part.scores[shown], height, part.rows.outcome[shown], 4.2)
    parts = [chart.line([(-1, 1), (2, 1)], "rule"), rows]
    for k in steps:
        line = chart.line([(k / 100, 0), (k / 100, 2)], "drop")
        parts.append(tag("g", line, chart.dot((k / 100, 1), "hue", 7), **during(k, k + 1)))
    # Each lane is named at the end where its rows are fewest.
    parts.append(chart.words((0, 2), f"truly {label}", "start halo", 4, 12))
    parts.append(chart.words((1, 1), f"truly {other}", "end halo", -8, 14))
    for k in THRESHOLDS:
        parts.append(chart.column((k - 0.5) / 100, (k + 1) / 100, "target", data_seek=k))
    return chart.picture("Each row's score, and the threshold", *parts)


def _curves(part: Mistakes, steps: Sequence[int]) -> dict[str, Any]:
    if (roc := part.roc) is None:
        return dict.fromkeys(("roc", "pr"), tag("p", part.no_curve, class_="muted"))
    rising, falling = [], []
    for k in steps:
        c, now = part.counts[k], {"kind": "hue", "radius": 5.5, **during(k, k + 1)}
        rising.append(charts.ROC.dot((c.fp / (c.fp + c.tn), c.recall), **now))
        if c.tp + c.fp:
            falling.append(charts.PRECISION.dot((c.recall, c.precision), **now))
    return {
        "roc": charts.roc_chart(roc, *rising),
        "area": f"Area {number(roc.auc)}. Dashed: guessing.",
        "pr": charts.precision_chart(roc, *falling),
        "average": f"Average precision {number(roc.average_precision)}.",
    }


def _misses(part: Mistakes) -> dict[str, Markup]:
    shown, target = sample(len(part.rows), SHOWN), part.rows.target
    truth, said = part.rows.outcome[shown], part.scores[shown]
    across = spanning(f"predicted {target}", truth, said)
    chart = Chart(across, spanning(f"true {target}", truth, said))
    even = chart.path([[(across.low, across.low), (across.high, across.high)]], "chord")
    against = chart.stretched(even, dots(chart, said, truth, "tested"))
    worst = float(np.abs(truth - said).max())
    misses = Chart(across, spanning("true − predicted", np.array([-worst, worst])))
    level = misses.path([[(across.low, 0), (across.high, 0)]], "chord")
    residuals = misses.stretched(level, dots(misses, said, truth - said, "tested"))
    return {
        "against": chart.picture("True against predicted", against),
        "residuals": misses.picture("Residuals", residuals),
    }
