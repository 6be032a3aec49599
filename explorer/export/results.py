"""Charts of what Evaluate's functions and `bits_curve` return."""

from collections.abc import Callable
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.errors import InputError
from explorer.engine.evaluation.curves import Curve
from explorer.engine.evaluation.dependence import Dependence
from explorer.engine.evaluation.roc import Roc
from explorer.engine.options import Option
from explorer.engine.wording import number
from explorer.export.chart_svg import chart_drawing
from explorer.export.charts import reel_drawing
from explorer.export.options import Settings
from explorer.story.bits.curve import ScoreCurve
from explorer.views.bits.curve import curve_reel
from explorer.views.chart import Chart, Scale
from explorer.views.evaluate.marks import Named, spanning, staircase
from explorer.views.svg import tag


def result_drawing(result: Any, settings: Settings) -> str:
    if isinstance(result, ScoreCurve):
        return reel_drawing(curve_reel(result), theme=settings.theme, title=settings.title)
    title, markup = DRAWN[type(result)](result)
    return chart_drawing(
        markup, title if settings.title is None else settings.title, settings.theme
    )


def _named(label: str, values: Any) -> Scale:
    """Return a scale with a place for each value, and about a dozen of them named."""
    names = [*enumerate(map(Option.spell, values))][:: 1 + len(values) // 14]
    return Named(label, -0.5, len(values) - 0.5, names=tuple(names))


def _validation(curve: Curve) -> tuple[str, Markup]:
    lines = {"training": curve.training, "validation": curve.validation}
    up = Scale("error", 0, 1.08 * float(np.max([*lines.values()])) or 1)
    chart, parts, keys = Chart(_named(curve.setting, curve.values), up), [], []
    for name, errors in lines.items():
        parts.append(chart.line(enumerate(errors), kind := f"series {name}"))
        parts += [chart.dot(point, kind, 3.5) for point in enumerate(errors)]
        keys.append(tag("span", tag("i", class_=f"key line {kind}"), name))
    best = curve.values.index(curve.best)
    parts.append(chart.dot((best, curve.validation[best]), "best", 8))
    note = tag("p", f"Each is the mean of {len(curve.trials[0].errors)} folds. Ringed: the best.")
    title = f"Error against {curve.setting}"
    return title, tag("div", chart.picture(title, *parts), *keys, note)


def _roc(roc: Roc) -> tuple[str, Markup]:
    scales = (Scale(label, 0, 1, share=True) for label in ("false alarm rate", "recall"))
    chart = Chart(next(scales), next(scales), 260, 260)
    line = chart.line(zip(roc.false_alarm_rate, roc.recall, strict=True), "mean")
    picture = chart.picture("ROC curve", chart.line([(0, 0), (1, 1)], "chord"), line)
    return "ROC curve", picture + tag("p", f"Area {number(roc.auc)}. Dashed: guessing.")


def _dependence(found: Dependence) -> tuple[str, Markup]:
    if found.values.ndim > 1:
        raise InputError("This has a line for each class. Name one in partial_dependence.")
    up, title = spanning("mean prediction", found.values), f"Partial dependence on {found.feature}"
    if found.grid.dtype.kind in "fiu":
        chart = Chart(spanning(found.feature, found.grid), up)
        return title, chart.picture(title, chart.line(staircase(found.grid, found.values), "mean"))
    chart = Chart(_named(found.feature, found.grid), up)
    dots = (chart.dot(point, "mean", 4.5) for point in enumerate(found.values))
    return title, chart.picture(title, *dots)


DRAWN: dict[type, Callable[[Any], tuple[str, Markup]]] = {
    Curve: _validation,
    Roc: _roc,
    Dependence: _dependence,
}
