"""The training rows on the plane, whose size and look follow a run's steps."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.engine.arrays import Array
from explorer.story.runs import Run
from explorer.views import plane as planes
from explorer.views.plane_figure import DIM, HOLLOW, SOLID
from explorer.views.recording import Steps

MOST_KEYS = 250_000  # rows × frames; past it, a row is linked only to where it ends


def following(run: Run, frames: Sequence[int], tipped: bool, shrink: float = 1) -> dict[str, Any]:
    """Return the table "points", for some frames. Only for all of them are the rows linked."""
    shown = run.plane.shown
    table, matrix = planes.points(run.plane, tipped=tipped), run.data.matrix[shown]
    if run.clicks_rows:
        table["key"] = shown  # so that a click names its row
    elif len(frames) < len(run.marks):
        table["key"] = -1
    elif len(shown) * len(run.marks) <= MOST_KEYS:
        table["key"] = Steps(list(run.places(matrix)))
    else:
        table["key"] = run.keys(matrix)
    even = run.weights.all() and run.scene_at(1).weights is None
    if even and len(shown) >= planes.DENSE and run.data.classes is not None:
        table = planes.specks(table)
    usual, weights = shrink * table["size"], run.weights[shown]
    steady = _sizes(weights, usual, run.weights)
    sizes, looks = {}, {}
    for frame in run.each_frame(frames):
        scene = run.scene_at(frame)
        own = weights if scene.weights is None else scene.weights[shown]
        # Sizes that are not relative stand for residuals, which a curve shows as sticks.
        among = scene.weights if scene.relative else None if run.plane.curve else np.ones(1)
        sizes[frame] = steady if among is None else _sizes(own, usual, among)
        in_play = np.full(len(run.data), scene.rows is None)
        in_play[[] if scene.rows is None else scene.rows] = True
        look = HOLLOW * in_play[shown] + DIM * (own > 0)
        looks[frame] = SOLID if (look == SOLID).all() else look.astype(np.uint8)
    return table | {"size": Steps(sizes), "look": Steps(looks)}


def _sizes(weights: Array, usual: float, among: Array) -> Array:
    """Return diameters in whole pixels: a point's area follows its weight."""
    unit = 1 if among.dtype.kind == "i" else among[among > 0].mean()
    relative = np.where(weights > 0, weights / unit, 1)
    return np.rint(usual * np.sqrt(relative).clip(0.45, 3.2)).clip(2)
