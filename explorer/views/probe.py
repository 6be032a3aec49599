"""A probe: one place on the plane, its way through the model at every step, and its neighbours."""

from dataclasses import replace

import numpy as np
from markupsafe import Markup

from explorer.engine.arrays import Floats, first_largest
from explorer.engine.wording import number, percent
from explorer.story.plane import point_size
from explorer.story.runs import ForestRun, Run
from explorer.views.markup import swatch
from explorer.views.reel import Reel, Steps
from explorer.views.svg import tag

NEAR = 0.5  # a neighbour is at least this close, as a share of the closest
ANSWERS = 6  # of a long path, the last so many are spelt out


def no_probe(run: Run, prefix: str = "") -> Reel:
    tables = {f"{prefix}plane.{name}": None for name in ("probe", "near")}
    return Reel(tables=tables, panels={f"{prefix}probe": None}, focus={prefix: None})


def probe(run: Run, x: float, y: float, prefix: str = "", row: int | None = None) -> Reel:
    """Return a patch for the place (x, y) or, in a forest, for one training row that lies there."""
    plane, reel = run.plane, no_probe(run, prefix)
    values = plane.rows(x, y) if row is None else run.data.matrix[[row]]
    reel.tables[f"{prefix}plane.probe"] = {"x": [x], "y": [y]}
    keys = [int(keys[0]) for keys in run.places(values)]
    reel.focus[prefix] = Steps([(key, key) if key >= 0 else None for key in keys])
    ending = Markup()
    if isinstance(run, ForestRun):
        reel.tables[f"{prefix}plane.near"] = _neighbours(run, values)
        words = "Ringed rows are its neighbours: the bolder, the more members put both in one leaf."
        ending = tag("div", words, class_="small muted")
    clear = tag("button", "Remove", type="button", data_action="probe")
    lines = []
    for outputs, route in zip(run.stages(values), run.routes(values[0]), strict=True):
        way = " → ".join(["…"] * (len(route) > ANSWERS) + route[-ANSWERS:])
        start = tag("b", f"Probe at {plane.describe(values)[0]}")
        said = _prediction(run, outputs[0])
        lines.append(
            clear
            + tag("div", start)
            + tag("div", way, " → " * bool(way), "predicts ", said)
            + ending
        )
    reel.panels[f"{prefix}probe"] = Steps(lines)
    return reel


def _prediction(run: Run, outputs: Floats) -> Markup:
    if run.data.classes is None:
        return tag("b", number(outputs[0], 4))
    best = int(first_largest(outputs))
    sure = "" if run.name == "trunk" else f" ({percent(outputs[best])})"
    return tag("b", swatch(best), str(run.data.classes[best])) + sure


def _neighbours(run: ForestRun, values: Floats) -> dict[str, object]:
    shown, data = run.plane.shown, run.data
    rows = np.vstack([values, data.matrix[shown]])
    near = run.model.proximity(0, replace(data, matrix=rows))[1:]
    x, y = run.plane.places(rows[1:])
    close = near > NEAR * near.max()
    size = point_size(len(shown)) + 6
    return {"x": x[close], "y": y[close], "alpha": near[close] / (near.max() or 1), "size": size}
