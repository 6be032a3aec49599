"""Error, and the leaves' impurity, step by step. The lines are drawn as the run goes on."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isnan

from markupsafe import Markup

from explorer.story.errors import error_name, told_apart
from explorer.story.runs.run import Run
from explorer.views.chart import Chart, Scale
from explorer.views.recording import Steps
from explorer.views.svg import during, tag

Series = Mapping[str, Sequence[float]]
Charts = list[tuple[Scale, Series]]


def usual(run: Run) -> Charts:
    numeric = run.data.classes is None
    charts = [(upright(error_name(run.data), run.errors, share=not numeric), run.errors)]
    if not numeric and (impurities := run.impurities):
        name = {"H": "entropy"}.get(symbol := run.model.impurity.symbol, symbol)
        series = {f"leaf {name}": impurities}
        charts.append((upright(f"mean {name} of the leaves", series), series))
    return [*charts]


def upright(title: str, series: Series, share: bool = False) -> Scale:
    """Return a scale from 0 to the highest point of some lines."""
    most = max((v for values in series.values() for v in values if not isnan(v)), default=0)
    return Scale(title, 0, most or 1, share=share)


def _kind(name: str) -> str:
    return f"series {name.split()[0]}"


def chart(run: Run, frames: Sequence[int] = ()) -> Markup:
    """Return the charts, as they are at some frames or else at each."""
    charts, pictures = run.form.charts(run), []
    for place, (up, series) in enumerate(charts, 1):
        steps = Scale(f"{run.unit}s" * (place == len(charts)), 0, run.marks[-1], whole=True)
        pictures.append(_lines(Chart(steps, up), run, series, frames or range(len(run.marks))))
    return tag("div", *pictures, class_="charts")


def _lines(chart: Chart, run: Run, series: Series, frames: Sequence[int]) -> Markup:
    marks, lines, ends = run.marks, [], []
    for before, frame in pairwise([0, *frames]):
        strokes, dots = [], []
        for name, values in series.items():
            points = [(marks[k], values[k]) for k in range(before, frame + 1)]
            points = [point for point in points if not isnan(point[1])]
            if len(points) > 1:
                strokes.append(chart.path([points], _kind(name)))
            if not isnan(values[frame]):
                dots.append(chart.dot(points[-1], _kind(name), 2.2))
        lines.append(tag("g", *strokes, **during(frame)))
        ends.append(tag("g", *dots, **during(frame, frame + 1)))
    return chart.picture(f"The {chart.y.label} by {run.unit}", chart.stretched(*lines), *ends)


def readings(run: Run, frames: Sequence[int] = ()) -> Steps:
    """Return the legend, which gives each line's value at the step."""
    charts = run.form.charts(run)

    def legend(frame: int) -> Markup:
        keys = []
        for up, series in charts:
            texts = told_apart([values[frame] for values in series.values()], up.share)
            for name, text in zip(series, texts, strict=True):
                shown = tag("b", text)
                keys.append(tag("span", tag("i", class_=_kind(name)), f"{name} ", shown))
        return Markup().join(keys)

    return Steps({frame: legend(frame) for frame in frames or range(len(run.marks))})
