"""Error, and the leaves' impurity, step by step. The lines are drawn as the run goes on."""

from collections.abc import Callable, Mapping, Sequence
from math import isnan

from markupsafe import Markup

from explorer.engine.wording import number, percent
from explorer.story.plane import round_ticks
from explorer.story.runs.run import Run
from explorer.story.text import brief
from explorer.views import svg
from explorer.views.reel import Steps
from explorer.views.svg import during, tag

Series = Mapping[str, Sequence[float]]

LEFT, RIGHT = 36, 204
GAP = 14  # between one chart's foot and the next one's title


def _charts(run: Run) -> list[tuple[str, Series, Callable[[float], str]]]:
    numeric = run.data.classes is None
    charts = [
        ("mean squared error" if numeric else "error", run.errors, number if numeric else percent)
    ]
    if not numeric and (impurities := run.impurities):
        name = {"H": "entropy"}.get(symbol := run.model.impurity.symbol, symbol)
        charts.append((f"mean {name} of the leaves", {f"leaf {name}": impurities}, number))
    return charts  # type: ignore[return-value]


def _kind(name: str) -> str:
    return f"series {name.split()[0]}"


def chart(run: Run) -> Markup:
    charts, parts = _charts(run), []
    high = (174 + GAP) / len(charts)
    for i, (title, series, spell) in enumerate(charts):
        ticks = percent if spell is percent else brief
        parts += _lines(run, title, series, ticks, i * high + 18, (i + 1) * high - GAP)
    parts.append(svg.text(LEFT, 187, "0", class_="count"))
    parts.append(svg.text(RIGHT + 2, 187, f"{run.marks[-1]:,}", class_="count end"))
    unit = {"forest": "members", "boosted chain": "rounds"}.get(run.name, "steps")
    parts.append(svg.text((LEFT + RIGHT) / 2, 187, unit, class_="count"))
    return svg.picture(212, 191, "Error by step", *parts, class_="drawing")


def _lines(
    run: Run, title: str, series: Series, spell: Callable[[float], str], top: float, bottom: float
) -> list[Markup]:
    most = max((v for values in series.values() for v in values if not isnan(v)), default=0) or 1
    parts = [svg.text(LEFT, top - 7, title, class_="count start")]
    for tick in round_ticks(0, most, 3 if bottom - top < 100 else 5):
        y = bottom - (bottom - top) * tick / most
        parts.append(tag("path", d=f"M{LEFT},{y:.1f}H{RIGHT}", class_="grid"))
        parts.append(svg.text(LEFT - 4, y + 3, spell(tick), class_="count end"))
    xs = [LEFT + (RIGHT - LEFT) * mark / run.marks[-1] for mark in run.marks]
    ys = {
        _kind(n): [bottom - (bottom - top) * v / most for v in values]
        for n, values in series.items()
    }
    for frame, x in enumerate(xs):
        strokes = dots = ""
        for kind, line in ys.items():
            before, y = line[frame - 1], line[frame]
            if not isnan(y):
                dots += f'<circle class="{kind}" cx="{x:.1f}" cy="{y:.1f}" r="2.2"/>'
                if frame and not isnan(before):
                    ends = f"{xs[frame - 1]:.1f},{before:.1f} {x:.1f},{y:.1f}"
                    strokes += f'<path class="{kind}" d="M{ends}"/>'
        parts.append(tag("g", Markup(strokes), **during(frame)))
        parts.append(tag("g", Markup(dots), **during(frame, frame + 1)))
    return parts


def readings(run: Run) -> Steps:
    """Return the legend, which gives each line's value at the step."""
    lines = [
        (n, values, spell) for _, series, spell in _charts(run) for n, values in series.items()
    ]

    def reading(name: str, value: float, spell: Callable[[float], str]) -> Markup:
        shown = tag("b", "–" if isnan(value) else spell(value))
        return tag("span", tag("i", class_=_kind(name)), f"{name} ", shown)

    frames = range(len(run.marks))
    return Steps([Markup().join(reading(n, v[k], spell) for n, v, spell in lines) for k in frames])
