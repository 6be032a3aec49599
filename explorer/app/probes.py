"""Grow's probe. The link holds a place on the plane, `0.2,0.5`, or a training row's number."""

import math

from explorer.app.screen import Act, Patch, Visit
from explorer.recipe import DATA_OPTIONS
from explorer.story.runs import Run
from explorer.views.probe import no_probe, probe
from explorer.views.recording import Recording

AXES = {"x", "y"}


def forget_stale(visit: Visit) -> None:
    """A place means nothing on other axes, and a row's number nothing among other rows."""
    on_row = visit.link.get("probe", "").isdecimal()
    if visit.changed & (DATA_OPTIONS.keys() - {*AXES, "columns"} if on_row else {"data", *AXES}):
        visit.forget("probe")


def drop(act: Act, run: Run) -> Patch:
    """Drop the probe where the plane was clicked; a click in a margin, or none, removes it."""
    run.progress = act.progress
    key, text = act.values.get("key", -1), None
    if run.clicks_rows and key in range(len(run.data)):
        text = str(int(key))
    elif "x" in act.values:
        rulers = zip("xy", run.plane.rulers, strict=True)
        text = ",".join(str(_short(act.number(axis), ruler.length)) for axis, ruler in rulers)
    recording = _probe(run, text) if text else None
    return Patch(recording or no_probe(), link={"probe": text if recording else None}, redraw=False)


def linked(visit: Visit, run: Run) -> Recording:
    if "probe" in visit.link:
        try:
            if recording := _probe(run, visit.link["probe"]):
                return recording
        except ValueError:
            visit.notes.append(
                "probe must be two numbers, such as 0.2,0.5, or the number of a training row, "
                f"from 0 to {len(run.data) - 1:,}. Using none."
            )
        del visit.link["probe"]
    return no_probe()


def _probe(run: Run, text: str) -> Recording | None:
    """Return the probe that a link spells; None if it lies outside the plane."""
    plane = run.plane
    if text.isdecimal() and (row := int(text)) < len(run.data):
        # Rows that would coincide are spread out by their order, so place it among the others.
        rows = plane.shown.tolist()
        rows += [row] * (row not in rows)
        places = plane.places(run.data.matrix[rows], run.data.outcome[rows])
        x, y = (float(at[rows.index(row)]) for at in places)
        return probe(run, x, y, row=row)
    x, y = map(float, text.split(","))
    inside = all(r.low <= at <= r.high for r, at in zip(plane.rulers, (x, y), strict=True))
    return probe(run, x, y) if inside else None


def _short(value: float, length: float) -> float:
    """Round to about a pixel."""
    return round(value, 3 - math.floor(math.log10(length) + 0.5))
