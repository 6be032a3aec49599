"""The charts of what `validation_curve`, `roc`, `partial_dependence` and `bits_curve` return."""

from typing import Any

from markupsafe import Markup

from explorer.engine.evaluation.curves import ValidationCurve
from explorer.engine.evaluation.dependence import Dependence
from explorer.engine.evaluation.roc import Roc
from explorer.engine.wording import number
from explorer.export.chart_svg import chart_drawing
from explorer.export.charts import recording_drawing
from explorer.export.options import Settings
from explorer.export.writers import converted
from explorer.story.bits.curve import ScoreCurve
from explorer.views.bits.curve import curve_recording
from explorer.views.evaluate import charts
from explorer.views.recording import Recording
from explorer.views.saved import document
from explorer.views.svg import tag

STILL = ValidationCurve, Roc, Dependence  # these have a chart, and no steps
RESULTS = *STILL, ScoreCurve


def result_drawing(result: Any, settings: Settings) -> str:
    if isinstance(result, ScoreCurve):
        return recording_drawing(
            curve_recording(result), theme=settings.theme, title=settings.title
        )
    if isinstance(result, Roc):
        title, markup = "ROC curve, and precision against recall", charts.roc_chart(result)
        areas = number(result.auc), number(result.average_precision)
        note = "Area under the ROC curve {}; average precision {}. Dashed: guessing."
        markup += charts.precision_chart(result) + tag("p", note.format(*areas))
    elif isinstance(result, ValidationCurve):
        title, markup = f"Cross-validation of {result.setting}", charts.curve_chart(result)
        markup += _key("series training", "training")
        markup += _key("series validation", "validation: mean ± standard error; ringed: the best")
    else:
        title, markup = (
            f"Partial dependence on {result.feature.name}",
            charts.dependence_chart(result),
        )
        markup += _key("single", "one row") + _key("", "the mean of the rows")
    title = title if settings.title is None else settings.title
    return chart_drawing(markup, title, settings.theme)


def recording_file(recording: Recording, format: str, chart: str | None = None) -> bytes:
    """Return a recording as a stand-alone page, or one of its charts as a picture."""
    if format == "html":
        return document(recording).encode()
    return converted(
        recording_drawing(recording, chart), format, Settings(), lambda done, total: None
    )


def _key(kind: str, name: str) -> Markup:
    return tag("span", tag("i", class_=f"key line {kind}"), name)
