"""A fitted model's steps as things to show: one kind of run for each form of model."""

from explorer.engine.arrays import Array
from explorer.engine.predictor import Predictor
from explorer.story import surface
from explorer.story.plane import Plane
from explorer.story.regions import Region


def painting(model: Predictor, plane: Plane, size: int) -> list[Region] | Array:
    """Return what a model predicts on the plane: regions, or else size × size pixels."""
    return surface.pixels(plane, model.outputs(plane.grid(size)))
