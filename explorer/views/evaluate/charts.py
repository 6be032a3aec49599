"""The engine's results as charts. The parts add their steps to these; Python shows them plain."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Floats
from explorer.engine.errors import InputError
from explorer.engine.evaluation.curves import ValidationCurve
from explorer.engine.evaluation.dependence import Dependence
from explorer.engine.evaluation.roc import Roc
from explorer.engine.options import Option
from explorer.engine.wording import number
from explorer.story.plane import Ruler, sample
from explorer.story.text import breadth, shorten, shortened
from explorer.views.chart import EM, Chart, Scale
from explorer.views.evaluate.marks import along, spanning, staircase
from explorer.views.svg import during, tag

CURVES = 40  # single rows that are drawn


def _shares(across: str, up: str) -> Chart:
    return Chart(Scale(across, 0, 1, share=True), Scale(up, 0, 1, share=True), 260, 260)


ROC, PRECISION = _shares("false alarm rate", "recall"), _shares("recall", "precision")


def roc_chart(roc: Roc, *more: Markup) -> Markup:
    line = ROC.line(zip(roc.false_alarm_rate, roc.recall, strict=True), "mean")
    return ROC.picture("ROC curve", ROC.line([(0, 0), (1, 1)], "chord"), line, *more)


def precision_chart(roc: Roc, *more: Markup) -> Markup:
    """Precision holds from one recall to the next, as the average precision counts it."""
    stairs = zip(roc.recall.repeat(2)[1:-1], roc.precision[1:].repeat(2), strict=True)
    guessing = PRECISION.line([(x, roc.precision[-1]) for x in (0, 1)], "chord")
    line = PRECISION.line(stairs, "mean")
    return PRECISION.picture("Precision against recall", guessing, line, *more)


def curve_axes(curve: ValidationCurve, label: str, highest: float = 0) -> Chart:
    """Return a chart with the curve's values at even intervals, from 0 across."""
    words = (number(v) if type(v) in (int, float) else Option.spell(v) for v in curve.values)
    ticks = tuple((i, shorten(word, 12)) for i, word in enumerate(words))
    top = max(highest, curve.training.max(), *(trial.errors.max() for trial in curve.trials))
    classes = curve.trials[0].classes
    up = Scale("error" if classes else "mean squared error", 0, 1.08 * top or 1, share=classes)
    return Chart(Scale(label, -0.5, len(ticks) - 0.5, names=ticks), up)


def series(chart: Chart, errors: Floats, kind: str) -> Markup:
    spots = (chart.dot(point, f"series {kind}", 3.5) for point in enumerate(errors))
    return Markup().join([chart.line(enumerate(errors), f"series {kind}"), *spots])


def validated(chart: Chart, curve: ValidationCurve) -> Markup:
    """Return the mean over the folds in a band of one standard error, with the best ringed."""
    mean, best = curve.validation, curve.values.index(curve.best)
    margin = np.array([trial.standard_error for trial in curve.trials])
    band = [*enumerate(mean + margin), *reversed([*enumerate(mean - margin)])]
    ring = chart.dot((best, mean[best]), "best", 8)
    return chart.line(band, "margin") + series(chart, mean, "validation") + ring


def curve_chart(curve: ValidationCurve) -> Markup:
    chart = curve_axes(curve, curve.setting)
    lines = series(chart, curve.training, "training"), validated(chart, curve)
    return chart.picture(f"The {chart.y.label} against {curve.setting}", *lines)


def bars_chart(
    values: Mapping[str, tuple[float, str]],
    label: str,
    *,
    odd: str | None = None,
    under: Markup | None = None,
    stepped: bool = False,
) -> Markup:
    """Return a bar for each name, given its value and that in words; if `stepped`, one a step."""
    names, lengths = shortened(values, 18), [value for value, _ in values.values()]
    ticks = tuple((-i, names[name]) for i, name in enumerate(values))
    across = Scale(label, min(*lengths, 0), max(*lengths, 0) or 1, count=0)
    room = 8 + max(breadth(words, 1.15 * EM) for _, words in values.values())
    chart = Chart(across, Scale("", 0.5 - len(ticks), 0.5, names=ticks), right=room)
    bars = []
    for i, (name, (value, words)) in enumerate(values.items()):
        corners = [(0, -i - 0.3), (value, -i - 0.3), (value, -i + 0.3), (0, -i + 0.3)]
        kind = " odd" * (name == odd)
        text = chart.words((max(value, 0), -i), words, f"start halo{kind}", 4, 4)
        bars.append(
            tag("g", chart.line(corners, f"length{kind}"), text, **during(stepped * (i + 1)))
        )
    return chart.picture(label.capitalize(), *bars, under or Markup())


def dependence_chart(found: Dependence, seen: Floats | None = None) -> Markup:
    """Return single rows' curves under their mean, with a tick at each value that was `seen`."""
    if found.curves.ndim > 2:
        raise InputError("A chart is about one class: name it, as positive.")
    feature, curves = found.feature, found.curves[sample(len(found.curves), CURVES)]
    x, up = feature.encode(found.grid), spanning(found.output, curves, found.values)
    if found.output.startswith("probability"):
        up = Scale(up.label, -0.03, 1.03, share=True)
    across, label = along(Ruler.of(0, feature, x)), f"Partial dependence on {feature.name}"
    if not feature.numeric:  # categories go down the side, where their names have room
        chart = Chart(up, replace(across, label=""), right=20)
        lines = [chart.path([zip(y, x, strict=True)], "single") for y in curves]
        marks = [chart.dot(point, "mean", 6) for point in zip(found.values, x, strict=True)]
        return chart.picture(label, chart.stretched(*lines), *marks)
    chart = Chart(across, up)
    lines = [chart.path([staircase(x, y)], "single") for y in curves]
    if seen is not None and not feature.categories:
        places, top = (
            np.unique(seen[(seen >= x[0]) & (seen <= x[-1])]),
            up.low + (up.high - up.low) / 50,
        )
        lines.append(chart.path([[(at, up.low), (at, top)] for at in places], "rule"))
    lines.append(chart.path([staircase(x, found.values)], "mean"))
    few = zip(x, found.values, strict=True) if feature.categories or len(x) <= 15 else ()
    marks = [chart.dot(point, "mean", 4.5) for point in few]
    return chart.picture(label, chart.stretched(*lines), *marks)
