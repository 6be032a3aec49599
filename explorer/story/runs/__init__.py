"""A fitted model's steps as things to show: one kind of run for each form of model."""

from typing import Any

from explorer.engine.arrays import Array
from explorer.engine.model import Progress
from explorer.forms import form_of
from explorer.story import surface
from explorer.story.plane import Plane
from explorer.story.regions import Region
from explorer.story.runs.chain import ChainRun
from explorer.story.runs.fern import FernRun
from explorer.story.runs.forest import ForestRun
from explorer.story.runs.run import Run
from explorer.story.runs.tree import TreeRun
from explorer.story.runs.trunk import TrunkRun

__all__ = ["ChainRun", "FernRun", "ForestRun", "Run", "TreeRun", "TrunkRun", "painting", "run_of"]


def run_of(model: Any, plane: Plane, **details: Any) -> Run:
    """Return a fitted model's run. `details` are its `test` rows, `order` and `progress`."""
    run = form_of(model).run
    assert run is not None
    return run(model, plane, **details)


def painting(
    model: Any, plane: Plane, size: int, progress: Progress = lambda done, total: None
) -> list[Region] | Array:
    """Return what any fitted model predicts on the plane: regions, or else size × size pixels."""
    if form_of(model).run:
        return run_of(model, plane, progress=progress).painting(size)
    return surface.asked(model, plane, size, progress)
