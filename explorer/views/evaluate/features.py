"""The two kinds of importance side by side, and how the prediction follows one feature."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from explorer.engine.model import Progress
from explorer.engine.wording import percent
from explorer.story.evaluate.features import Features
from explorer.story.plane import sample
from explorer.story.text import shorten
from explorer.views.evaluate import charts
from explorer.views.evaluate.marks import stage
from explorer.views.markup import WAITING
from explorer.views.recording import Recording, Steps
from explorer.views.svg import tag


def first(part: Features, steps: Sequence[int]) -> Recording:
    count, rises = len(part.listed), part.rises
    targets = Markup()
    for i in range(count):
        box = {"y": f"{i / count:.2%}", "width": "100%", "height": f"{1 / count:.2%}"}
        targets += tag("rect", **box, class_="target", data_seek=i + 1, data_now=i + 1)
    impurity = {name: (part.impurity[name], percent(part.impurity[name])) for name in part.listed}
    shuffled = {name: (rises[name], part.rise(name)) for name in part.listed}
    judged = f"change in {part.kind} {part.case.error_name}"
    how: dict[str, Any] = {"odd": part.decoy, "under": targets}
    top = _dependence(part, part.top, lambda done, total: None)
    return Recording(
        stage("features", part),
        panels={
            "impurity": charts.bars_chart(impurity, "share of all gain", **how),
            "permutation": charts.bars_chart(shuffled, judged, stepped=True, **how),
            "feature": Steps([shorten(name, 30) for name in _by_step(part)]),
            "dependence": Steps([top if name == part.top else WAITING for name in _by_step(part)]),
        },
        title="The features",
    )


def rest(part: Features, progress: Progress) -> Recording:
    charts = {}
    for i, name in enumerate(part.listed):

        def report(done: float, total: float, before: int = i) -> None:
            progress(before + done / total, len(part.listed))

        charts[name] = _dependence(part, name, report)
    return Recording(panels={"dependence": Steps([charts[name] for name in _by_step(part)])})


def _by_step(part: Features) -> list[str]:
    return [part.top, *part.listed, part.top]


def _dependence(part: Features, name: str, progress: Progress) -> Markup:
    found, data = part.dependence(name, progress), part.train
    if found is None:
        return tag("p", "This feature is missing in every row.", class_="muted")
    return charts.dependence_chart(found, data.matrix[sample(len(data), 200), data.column(name)])
