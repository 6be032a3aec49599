"""The plane of a stream: rows arrive and fade, over the regions of the leaves."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.story.outline import NEVER
from explorer.story.plane import MOST_POINTS
from explorer.story.stream.run import StreamRun
from explorer.views import plane as planes
from explorer.views.plane_figure import DIM, SOLID

SLOT = "plane"
# A row's age, in rows drawn after its own frame: from and until. Then its size, and its look.
AGES = ((0, 1, 9, SOLID), (1, 80, 6, SOLID), (80, 320, 5, DIM))

PREVIEW = 300  # rows that are shown, pale, before the first has come


def tables(run: StreamRun, only: int | None = None) -> dict[str, Any]:
    areas, periods, regions, shadings = run.areas, run.periods, run.regions, run.surfaces(only=only)
    regions = [r for r in regions if only is None or r.born <= only < r.gone]
    # Once pixels do the shading, a region is only an outline.
    pixels_from = min(shadings, default=NEVER)
    shaded = [replace(r, gone=min(r.gone, pixels_from)) for r in regions if r.born < pixels_from]
    bare = [replace(r, born=max(r.born, pixels_from)) for r in regions if r.gone > pixels_from]
    boxes = planes.regions(SLOT, run.plane, shaded + bare)[f"{SLOT}.boxes"]
    opening = (boxes["born"] == 0) & (len(run.frames) > 1)  # nothing is predicted yet
    boxes["alpha"] = boxes["alpha"] * ((boxes["born"] < pixels_from) & ~opening)
    numbers = {entry.key: life.number for period in periods for entry, life in period.lives.items()}
    boxes["set"] = [f"leaf={numbers[key]}" for key in boxes["key"].tolist()]

    splits = [life for life in run.lives.values() if life.serving <= life.opened < NEVER]
    cuts: dict[int, list[Any]] = {}
    for life in splits if len(run.frames) > 1 else ():
        if life.question is not None and areas[life.number]:
            cuts.setdefault(life.opened, []).extend(areas[life.number].cut(life.question))
    found = {"boxes": boxes, "points": _points(run, only), "border": planes.border(run.plane)}
    found |= {"cut": planes.lines(cuts)}
    surface = planes.raster(run.plane, shadings) if shadings else None
    return {f"{SLOT}.{name}": table for name, table in (found | {"surface": surface}).items()}


def _points(run: StreamRun, only: int | None) -> dict[str, Any]:
    """Each row is in the table once for each age, at which it is smaller and paler."""
    fresh = {k: frame.fresh for k, frame in enumerate(run.frames) if frame.fresh is not None}
    share = (MOST_POINTS - PREVIEW) // len(fresh)
    parts = {k: rows.take(slice(-share, None)) for k, rows in fresh.items()}
    coming = run.plane.data.take(slice(min(PREVIEW, run.length)))
    matrix = np.concatenate([rows.matrix for rows in (*parts.values(), coming)])
    outcome = np.concatenate([rows.outcome for rows in (*parts.values(), coming)])
    table = planes.points(
        replace(run.plane, data=replace(run.plane.data, matrix=matrix, outcome=outcome)),
        tipped=len(run.frames) == 1,
    )
    if len(run.frames) == 1:
        return table
    sizes = [len(rows) for rows in parts.values()]
    drawn, frames = np.cumsum(sizes), np.array([*parts, NEVER])
    young, old, size, look = np.repeat(AGES[::-1], drawn[-1], axis=0).T
    own = np.tile(drawn.repeat(sizes), len(AGES))
    born, gone = (frames[drawn.searchsorted(own + age)] for age in (young, old))
    timing = {"born": (born, 0), "gone": (gone, 1), "size": (size, 7), "look": (look, DIM)}
    which = np.append(np.tile(np.arange(drawn[-1]), len(AGES)), np.arange(drawn[-1], len(outcome)))
    whole = {name: np.take(table[name], which) for name in ("x", "y", "colour", "edge", "marker")}
    whole |= {
        name: np.append(aged, [early] * len(coming)) for name, (aged, early) in timing.items()
    }
    shown = slice(None) if only is None else (whole["born"] <= only) & (only < whole["gone"])
    return {name: column[shown] for name, column in whole.items()}
