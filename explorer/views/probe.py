"""A probe: one place on the plane, its way through the model at every step, and its neighbours."""

from markupsafe import Markup

from explorer.engine.arrays import Floats, first_largest
from explorer.engine.node import Node
from explorer.engine.wording import number, percent
from explorer.story.plane import point_size
from explorer.story.runs import Run
from explorer.views.markup import swatch
from explorer.views.recording import Recording, Steps
from explorer.views.svg import tag

NEAR = 0.5  # a neighbour is at least this close, as a share of the closest
ANSWERS = 6  # of a long path, the last so many are spelt out


def no_probe() -> Recording:
    tables = {f"plane.{name}": None for name in ("probe", "near")}
    panels = dict.fromkeys(("probe", "waterfall"))
    return Recording(tables=tables, panels=panels, focus={"": None})


def probe(run: Run, x: float, y: float, row: int | None = None) -> Recording:
    """Return a patch for the place (x, y) or, in a forest, for one training row that lies there."""
    plane, recording = run.plane, no_probe()
    values = plane.rows(x, y) if row is None else run.data.matrix[[row]]
    stages = list(run.stages(values))
    rides = plane.curve and row is None  # on the model's line
    heights = Steps([outputs[0] for outputs in stages]) if rides else [y]
    recording.tables["plane.probe"] = {"x": [x], "y": heights}
    keys = [int(keys[0]) for keys in run.places(values)]
    recording.focus[""] = Steps([(key, key) if key >= 0 else None for key in keys])
    ending = Markup()
    if (near := run.nearness(values)) is not None:
        recording.tables["plane.near"] = _neighbours(run, near)
        words = "Ringed rows are its neighbours: the bolder, the more members put both in one leaf."
        ending = tag("div", words, class_="small muted")
    clear = tag("button", "Remove", type="button", data_action="probe")
    lines = []
    start = tag("div", tag("b", f"Probe at {plane.describe(values)[0]}"))
    told = run.routes(values[0]), run.holders(values[0]), run.reasons(values[0])
    for outputs, route, holder, reasons in zip(stages, *told, strict=True):
        way = " → ".join(["…"] * (len(route) > ANSWERS) + route[-ANSWERS:])
        said = tag("div", way, " → " * bool(way), "predicts ", _said(run, outputs[0], holder))
        why = [tag("div", reason, class_="small formula") for reason in reasons]
        lines.append(Markup().join([clear, start, said, *why, ending]))
    recording.panels["probe"] = Steps(lines)
    if run.form.waterfall:
        recording.panels["waterfall"] = run.form.waterfall(run, values[0])
    return recording


def _said(run: Run, outputs: Floats, holder: Node | None) -> Markup:
    if run.data.classes is None:
        return tag("b", holder.verdict(run.data) if holder else number(outputs[0], 4))
    best = int(first_largest(outputs))
    sure = f" ({percent(outputs[best])})" * run.graded
    return tag("b", swatch(best), str(run.data.classes[best])) + sure


def _neighbours(run: Run, near: Floats) -> dict[str, object]:
    shown = run.plane.shown
    x, y = run.plane.places(run.data.matrix[shown], run.data.outcome[shown])
    close = near > NEAR * near.max()
    size = point_size(len(shown)) + 6
    return {"x": x[close], "y": y[close], "alpha": near[close] / (near.max() or 1), "size": size}
