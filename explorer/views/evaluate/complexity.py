"""The validation curve, built up a fold at a time, beside the model at a chosen point of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.batch.refits import predictions
from explorer.engine.model import Progress
from explorer.engine.wording import amount
from explorer.story import surface
from explorer.story.curve import Curve, Fit
from explorer.story.evaluate.complexity import Complexity
from explorer.views import curve as curves
from explorer.views import plane as planes
from explorer.views.evaluate import charts
from explorer.views.evaluate.marks import (
    side_for,
    stage,
)
from explorer.views.markup import html
from explorer.views.plane_figure import DIM, SOLID
from explorer.views.recording import Cases, Recording, Steps, merge
from explorer.views.svg import during, tag

FOLDS = """<table class="numbers wide folds"><tr><th>Fold</th>{% for k in folds %}
<th data-now="{{ k }}" data-seek="{{ k }}">{{ k }}</th>{% endfor %}<th>Mean</th></tr>
{% for name, cells, waits in rows %}<tr><th>{{ name }}</th>{% for cell in cells %}
<td data-now="{{ loop.index }}"><span data-born="{{ loop.index * waits }}">{{ cell }}</span></td>
{% endfor %}</tr>{% endfor %}</table>"""


def first(part: Complexity, steps: Sequence[int]) -> Recording:
    plane, each = part.case.plane, range(len(part.values))
    chosen = part.chosen
    recording = Recording(
        stage("complexity", part),
        switches={"at": part.spelt(chosen)},
        panels={
            "curve": _curve(part),
            "folds": Cases("at", {part.spelt(i): _folds(part, i) for i in each}),
            "chosen": Cases("at", {part.spelt(i): part.called(i) for i in each}),
            "learnt": Steps([_learnt(part, step) for step in range(len(part.sentences))]),
        },
        counter=[*(f"{k} / {part.folds}" for k in range(part.folds + 1)), "mean", "test"],
        title=f"Error against {part.setting.label}",
    )
    fold = part.fold[plane.shown]
    looks: dict[int, Any] = {0: SOLID, part.folds + 1: SOLID}
    looks |= {k + 1: np.where(fold == k, SOLID, DIM) for k in range(part.folds)}
    recording.panels["legend"] = None if plane.curve else planes.legend(plane)
    if len(part.case.test):
        looks[part.folds + 2], test = DIM, planes.points(plane, part.case.test)
        recording.tables["plane.test"] = Steps({0: None, part.folds + 2: test})
    merge(recording, planes.rows("plane", plane, planes.points(plane) | {"look": Steps(looks)}))
    _add_models(recording, part, [chosen], 1_500_000, lambda done, total: None)
    return recording


def rest(part: Complexity, progress: Progress) -> Recording:
    _add_models(recording := Recording(), part, range(len(part.values)), 40_000_000, progress)
    return recording


def _learnt(part: Complexity, step: int) -> str:
    if 1 <= step <= part.folds:
        return f"Fitted without fold {step}, whose {amount(part.sizes[step - 1], 'row')} stand out."
    rows = "Fitted to the training rows."
    return f"{rows} {'The test rows stand out.' * (step == part.folds + 2)}"


def _curve(part: Complexity) -> Markup:
    curve, count, mean = part.curve, len(part.values), part.folds + 1
    chart = charts.curve_axes(curve, part.setting.label, part.test_error or 0)
    columns, targets = [], []
    for i in range(count):
        column, at = partial(chart.column, i - 0.5, i + 0.5), f"at={part.spelt(i)}"
        how = {"role": "button", "tabindex": 0, "aria_label": f"Show {part.called(i)}"}
        columns.append(column("chosen", data_when=at))
        targets.append(column("target", data_set=at, **how))
    parts = [charts.series(chart, curve.training, "training")]
    for k, own in enumerate(np.transpose([trial.errors for trial in curve.trials]), 1):
        parts.append(chart.line(enumerate(own), "fold", **during(k + 1)))
        parts.append(tag("g", charts.series(chart, own, "validation one"), **during(k, k + 1)))
    parts.append(tag("g", charts.validated(chart, curve), **during(mean)))
    if part.test_error is not None:
        point, left = (part.best, part.test_error), part.best > count / 2
        words, kind = f"test {part.case.spell(part.test_error)[0]}", "end" if left else "start"
        label = chart.words(point, words, f"hue halo {kind}", 10 - 20 * left, -8)
        parts.append(tag("g", chart.dot(point, "series test", 5.5), label, **during(mean + 1)))
    name = f"The {part.case.error_name} against {part.setting.label}"
    # It holds buttons, which a picture may not.
    picture = chart.picture(name, *columns, *parts, *targets)
    return picture.replace(Markup('role="img"'), Markup('role="group"'), 1)


def _folds(part: Complexity, index: int) -> Markup:
    trial, spell = part.curve.trials[index], part.case.spell
    rows = [
        (name, [spell(error)[0] for error in (*errors, errors.mean())], waits)
        for name, errors, waits in (("Training", trial.training, 0), ("Held out", trial.errors, 1))
    ]
    return html(FOLDS, folds=range(1, part.folds + 1), rows=rows)


def _add_models(
    recording: Recording,
    part: Complexity,
    indices: Iterable[int],
    questions: float,
    progress: Progress,
) -> None:
    """Add what the models of some values predict. At a fold's step, it is that fold's model."""
    plane, indices = part.case.plane, list(indices)
    asked = (part.folds + 1) * sum(part.case.asks(part.models[i]) for i in indices)
    side = side_for(questions, asked, int(1400 / ((part.folds + 1) * len(part.values)) ** 0.5))
    curve, cases = Curve(plane), defaultdict[str, dict[str, Any]](dict)
    matrix = curve.grid if plane.curve else plane.grid(side)
    for done, i in enumerate(indices):
        progress(done, len(indices))
        *folds, whole = predictions(part.fits[i], matrix)
        if plane.curve:
            lines = (curve.staircase(outputs[:, 0]) for outputs in (whole, *folds, whole))
            tables = curves.tables("plane", curve, [Fit(line, np.zeros(0)) for line in lines])
        else:
            images = [surface.pixels(plane, outputs) for outputs in (whole, *folds)]
            tables = {"plane.surface": planes.raster(plane, dict(enumerate([*images, images[0]])))}
        for name, table in tables.items():
            cases[name][part.spelt(i)] = table
    recording.tables |= {name: Cases("at", tables) for name, tables in cases.items()}
