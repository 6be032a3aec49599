"""A fitted model's steps as things to show: one kind of run for each form of model."""

from typing import Any

from explorer.engine.arrays import Array
from explorer.story import surface
from explorer.story.outline import outline
from explorer.story.plane import Plane
from explorer.story.regions import Region, tree_areas, tree_regions
from explorer.story.runs.fern import FernRun
from explorer.story.runs.run import Run
from explorer.story.runs.tree import MOST_CURVED, TreeRun
from explorer.story.runs.trunk import TrunkRun
from explorer.story.runs.votes import ChainRun, ForestRun, VoteRun

RUNS: dict[str, type[Run]] = {
    "tree": TreeRun,
    "fern": FernRun,
    "trunk": TrunkRun,
    "boosting": ChainRun,
    "forest": ForestRun,
}


def form(model: Any) -> str:
    """Return "forest", or the form of a sharpener. Any other model has none."""
    return "forest" if hasattr(model, "sharpener") else getattr(model, "form", "")


def run_of(model: Any, plane: Plane, **details: Any) -> Run:
    """Return a fitted model's run. `details` are its `test` rows, `order` and `progress`."""
    return RUNS[form(model)](model, plane, **details)


def painting(model: Any, plane: Plane, size: int) -> list[Region] | Array:
    """Return what any fitted model predicts on the plane: regions, or else size × size pixels."""
    run = run_of(model, plane) if form(model) in RUNS and hasattr(model, "steps") else None
    if isinstance(run, VoteRun):
        return run.painting(size)
    if run is not None and size > 100 and model.size <= MOST_CURVED:
        if isinstance(run, TreeRun):
            return tree_regions(plane, tree_areas(plane, outline(model.root)))
        if not run.surfaces():
            return [r for r in run.regions if r.born < len(run.marks) <= r.gone]
    return surface.pixels(plane, model.outputs(plane.grid(size)))
