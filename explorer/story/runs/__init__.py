"""A fitted model's steps as things to show: one kind of run for each form of model."""

from typing import Any

from explorer.forms import form_of
from explorer.story.plane import Plane
from explorer.story.runs.chain import ChainRun
from explorer.story.runs.fern import FernRun
from explorer.story.runs.forest import ForestRun
from explorer.story.runs.run import Run
from explorer.story.runs.tree import TreeRun
from explorer.story.runs.trunk import TrunkRun

__all__ = ["ChainRun", "FernRun", "ForestRun", "Run", "TreeRun", "TrunkRun", "run_of"]


def run_of(model: Any, plane: Plane, **details: Any) -> Run:
    """Return a fitted model's run. `details` are its `test` rows, `order` and `progress`."""
    run = form_of(model).run
    assert run is not None
    return run(model, plane, **details)
