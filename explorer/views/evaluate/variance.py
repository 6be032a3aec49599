"""Every sample's model in one picture for each rival, over a bar of the parts of its error."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from markupsafe import Markup

from explorer.engine.arrays import Array, Floats
from explorer.engine.model import Progress
from explorer.engine.wording import listed, number
from explorer.story.evaluate.variance import BiasAndVariance, Contender
from explorer.story.plane import sample, spell
from explorer.views import plane as planes
from explorer.views.chart import Chart, Scale
from explorer.views.evaluate.marks import (
    along,
    dots,
    markers,
    side_for,
    sliced,
    spanning,
    stage,
    staircase,
)
from explorer.views.markup import html
from explorer.views.recording import Recording, Steps
from explorer.views.svg import during, tag

POINTS = 150  # of a sample's rows that are drawn
MARKED = 1200  # of all the samples' rows, as markers
KINDS = {"bias²": "bias", "bias² and noise": "both", "variance": "variance", "noise": "noise"}

SUM = """<div class="stack" aria-hidden="true">{% for kind, name, share in bars %}
<i class="{{ kind }}" style="width:{{ '%.1f'|format(share) }}%" data-tip="{{ name }}"></i>
{% endfor %}</div><p class="formula">{% for kind, term in terms %}{{ " + " if not loop.first }}
<b class="{{ kind }}">{{ term }}</b>{% endfor %}{% if total %} = <b>{{ total }}</b>{% endif %}</p>
{% if measured %}<p class="small muted">measured: {{ measured }}</p>{% endif %}"""


def first(part: BiasAndVariance, steps: Sequence[int]) -> Recording:
    names = {KINDS[name]: name for name in part.rivals[0].parts(part.count)}
    values = {"names": names, "flat": _is_flat(part), "caption": _caption(part)}
    recording = Recording(stage("variance", part, **values), pace=3)
    samples, steps = range(1, part.count + 1), [k for k in steps if k]
    most = max(sum(rival.parts(k).values()) for rival in part.rivals for k in samples)
    for i, rival in enumerate(part.rivals):
        recording.panels[f"sum{i}"] = Steps(
            {0: None} | {k: _sum(part, rival, k, most or 1) for k in steps}
        )
    recording.panels |= _pictures(part, steps, lambda done, total: None, rough=True)
    recording.panels["legend"] = planes.legend(part.case.plane) if _is_flat(part) else None
    recording.title = "Bias and variance"
    return recording


def rest(part: BiasAndVariance, progress: Progress) -> Recording:
    steps = range(1, part.count + 1)
    return Recording(panels=_pictures(part, steps, progress, rough=False) if _is_flat(part) else {})


def _is_flat(part: BiasAndVariance) -> bool:
    """Whether a model is drawn as its borders on the plane, and not as a curve."""
    return part.case.classes and len(part.case.train.features) > 1


def _caption(part: BiasAndVariance) -> str:
    plane, data = part.case.plane, part.case.train
    hidden = plane.hidden
    if not _is_flat(part):
        cut = enumerate(zip(data.features, plane.through, strict=True))
        hidden = [f"{f.name} = {spell(f, at)}" for j, (f, at) in cut if j != plane.across.column]
    through = f"The pictures are slices through {listed(hidden, most=4)}. " * bool(hidden)
    return (through + part.caveat).strip()


def _sum(part: BiasAndVariance, rival: Contender, k: int, most: float) -> Markup:
    parts, error = rival.parts(k), rival.spread.first(k).error
    working, _, total = part.working(rival, k).partition(" = ")
    kinds = [KINDS[name] for name in parts]
    return html(
        SUM,
        bars=[(KINDS[name], name, 100 * value / most) for name, value in parts.items()],
        terms=zip(kinds, working.split(" + "), strict=True),
        total=total,
        measured=number(error) if part.known and error is not None else "",
    )


def _pictures(
    part: BiasAndVariance, steps: Sequence[int], progress: Progress, rough: bool
) -> dict[str, Markup]:
    """Rough borders are coarse, with only the last step's rows, as markers are slow."""
    pictures, questions = {}, 800_000 if rough else 25_000_000
    for i, rival in enumerate(part.rivals):
        progress(i, len(part.rivals))
        if _is_flat(part):
            side = side_for(questions, part.count * part.case.asks(rival.model), 120)
            pictures[f"models{i}"] = _borders(
                part, rival, steps, side, steps[-1:] if rough else steps
            )
        else:
            pictures[f"models{i}"] = _curves(part, rival, steps)
    return pictures


def _built_up(chart: Chart, each: list[Any], means: Mapping[int, Any]) -> list[Markup]:
    """Return the layers: the samples' models so far and, at some steps, the mean and the newest."""
    parts = [chart.path(own, "one-of-many", **during(k)) for k, own in enumerate(each, 1)]
    parts += [chart.path(own, "consensus", **during(k, k + 1)) for k, own in means.items()]
    newest = [k for k in means if k < len(each)]
    return parts + [chart.path(each[k - 1], "newest", **during(k, k + 1)) for k in newest]


def _running_means(outputs: Array, steps: Sequence[int]) -> dict[int, Floats]:
    totals = outputs.cumsum(axis=0)
    return {k: totals[k - 1] / k for k in steps}


def _curves(part: BiasAndVariance, rival: Contender, steps: Sequence[int]) -> Markup:
    plane, data, samples = part.case.plane, part.case.train, part.draws.samples
    ruler, x, matrix = sliced(plane)
    outputs = rival.outputs(matrix)[..., -1]
    if data.classes is None:
        up = spanning(data.target, *(own.outcome for own in samples))
    else:
        up = Scale(f"probability of {data.classes[-1]}", -0.04, 1.04, share=True)
    chart, means, under, over = Chart(along(ruler), up), _running_means(outputs, steps), [], []
    for k in steps if len(data.features) == 1 else ():
        own = samples[k - 1].take(sample(len(samples[k - 1]), POINTS))
        y = own.outcome if data.classes is None else own.outcome == len(data.classes) - 1
        under.append(tag("g", dots(chart, ruler.places(own.matrix), y), **during(k, k + 1)))
    if part.toy and part.toy.truth:
        truth = [*staircase(x, part.toy.truth.at(matrix))]
        over.append(chart.path([truth], "truth"))
        for k, mean in means.items():
            gap = [*staircase(x, mean), *reversed(truth)]
            under.append(chart.path([gap], "gap", **during(k, k + 1)))
    each = [[[*staircase(x, y)]] for y in outputs]
    parts = _built_up(chart, each, {k: [staircase(x, y)] for k, y in means.items()})
    label = f"{rival.title}: every sample's model"
    return chart.picture(label, chart.stretched(*under, *parts, *over))


def _borders(
    part: BiasAndVariance, rival: Contender, steps: Sequence[int], side: int, marked: Sequence[int]
) -> Markup:
    plane = part.case.plane
    chart = Chart(along(plane.across), along(plane.up), 300, 300)
    outputs, rows = rival.outputs(plane.grid(side)), []
    x, y = plane.across.pixels(side), plane.up.pixels(side)

    def border(shares: Floats) -> list[Any]:
        """Return the lines round the places where each class leads; one is enough for two."""
        leader, lines = shares.argmax(axis=1).reshape(side, side), list[Any]()
        for label in np.unique(leader)[:-1]:
            lines += contour_generator(x, y, 1.0 * (leader == label)).lines(0.5)
        return list(map(_corners, lines))

    for k in marked:
        own = part.draws.samples[k - 1]
        own = own.take(sample(len(own), MARKED // max(part.count, 20)))
        marks = markers(chart, *plane.places(own.matrix), own.outcome, 3.4)
        rows.append(tag("g", marks, **during(k, k + 1)))
    means = {k: border(mean) for k, mean in _running_means(outputs, steps).items()}
    parts = _built_up(chart, [*map(border, outputs)], means)
    return chart.picture(f"{rival.title}: every sample's border", *rows, chart.stretched(*parts))


def _corners(line: Floats) -> list[Any]:
    """Return a line's points, but for those in the middle of a level or an upright stretch."""
    straight = (line[2:] == line[:-2]).any(axis=1)
    return [*line[np.concatenate([[True], ~straight, [True]])].tolist()]
