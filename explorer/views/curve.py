"""The plane's lines when its upright axis is the target: the model, its misses, and the truth."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from explorer.story.areas import Line, chained
from explorer.story.curve import Curve, Fit, Residuals
from explorer.story.palette import ACCENT, INK, MUTED
from explorer.story.plane import Plane, point_size
from explorer.story.regions import Region
from explorer.story.runs import Run
from explorer.views.plane_svg import faintness
from explorer.views.recording import Steps

Tables = dict[str, Any]


def tables(slot: str, curve: Curve, fits: Sequence[Fit]) -> Tables:
    """Return the lines of a fit for each step."""
    x, y = (along[curve.stuck] for along in curve.points)
    sticks = {"x": x, "y": y, "said": Steps([fit.said for fit in fits])}
    found = {
        "staircase": Steps([_line(fit.staircase) for fit in fits]),
        "sticks": sticks if len(fits[-1].said) else None,
        "members": _members(fits) if fits[-1].members else None,
        "truth": _line(curve.truth),
        "beyond": dict(
            zip(
                ("left", "right", "bottom", "top"), np.reshape(curve.beyond, (-1, 4)).T, strict=True
            )
        ),
    }
    return _in(slot, found)


def _members(fits: Sequence[Fit]) -> dict[str, Any]:
    """The newest member stands out until the forest is finished."""
    members = fits[-1].members
    turn = np.arange(1, len(members) + 1)
    newest = [(turn == len(fit.members)) & (fit is not fits[-1]) for fit in fits]
    faint = [faintness(len(fit.members)) for fit in fits]
    return {
        "xs": [member[:, 0] for member in members],
        "ys": [member[:, 1] for member in members],
        "born": turn if len(fits) > 1 else 0,
        "colour": Steps([np.where(new, ACCENT, MUTED) for new in newest]),
        "alpha": Steps([np.where(new, 1, a) for new, a in zip(newest, faint, strict=True)]),
    }


def following(slot: str, run: Run) -> Tables:
    """Return the lines at each of a run's frames."""
    curve = Curve(run.plane)
    members, stages = curve.members(run), zip(run.each_frame(), run.stages(curve.grid), strict=True)
    return tables(slot, curve, [curve.fit(outputs[:, 0], members[:k]) for k, outputs in stages])


def of_regions(slot: str, plane: Plane, regions: Iterable[Region]) -> Tables:
    """Return the lines of a tree that exists only as regions; none unless the plane is a curve."""
    curve = Curve(plane)
    return tables(slot, curve, [curve.of_regions(regions)]) if plane.curve else {}


def residuals(run: Run) -> Residuals | None:
    """Return the strip below the plane, if the run corrects itself round by round."""
    if not run.plane.curve:
        return None
    curve = Curve(run.plane)
    corrections = run.corrections(curve.grid)
    return Residuals(curve, run, corrections) if corrections else None


def below(slot: str, strip: Residuals) -> Tables:
    (left, right), (bottom, top) = strip.curve.plane.across.span, strip.span
    frames, zero = range(len(strip.left)), strip.place(0)
    ring = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    dots = {"x": strip.curve.points[0][strip.rows], "y": Steps([*strip.place(strip.left)])}
    found = {
        "strip": _line(chained([np.array(ring), np.array([(left, zero), (right, zero)])])),
        "residuals": dots | {"zero": zero, "size": 0.6 * point_size(len(strip.rows))},
        "correction": Steps([_line(strip.staircase(frame)) for frame in frames]),
        "heading": {
            "x": [left],
            "y": top,
            "colour": INK,
            "text": Steps([*map(strip.title, frames)]),
        },
    }
    return _in(slot, found)


def _in(slot: str, found: Tables) -> Tables:
    return {f"{slot}.{name}": table for name, table in found.items()}


def _line(line: Line) -> dict[str, Any]:
    return {"x": line[:, 0], "y": line[:, 1]}
