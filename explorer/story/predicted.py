"""What a finished model predicts on the plane, in the form that draws it best."""

from typing import Any

from explorer.engine.arrays import Array
from explorer.engine.model import Progress
from explorer.forms import form_of
from explorer.story import surface
from explorer.story.curve import Curve, Fit
from explorer.story.plane import Plane
from explorer.story.regions import Region
from explorer.story.runs import run_of

Predicted = list[Region] | Array | Fit


def predicted(
    model: Any, plane: Plane, size: int, progress: Progress = lambda done, total: None
) -> Predicted:
    """Return a curve's line, or regions, or else size × size pixels."""
    run = run_of(model, plane, progress=progress) if form_of(model).run else None
    if plane.curve:
        curve = Curve(plane)
        return curve.fit(model.outputs(curve.grid)[:, 0], curve.members(run))
    return run.predicted(size) if run else surface.asked(model, plane, size, progress)
