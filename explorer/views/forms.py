"""What each form of model brings to the screen, beside its run in `story.runs.RUNS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorer.views import inside, search, structure
from explorer.views.structure import Room, Structure


@dataclass(frozen=True)
class Pictures:
    """Each function takes the form's own kind of run."""

    title: str  # of the picture of its structure
    structure: Callable[[Any, Room, bool], Structure]  # also given whether a server listens
    invitation: str = ""  # what a click on that picture does, if a server listens
    close_up: tuple[str, Callable[[Any], Any]] | None = None  # a second picture, and its title
    detail: tuple[str, Callable[[Any], Any]] = ("Search", search.panels)  # behind the sums
    doubt: Callable[[Any], Any] | None = None  # the plane shaded by how far its parts disagree


FORMS = {
    "tree": Pictures("Tree", structure.of_tree),
    "fern": Pictures("Fern", structure.of_fern),
    "trunk": Pictures("Trunk", structure.of_trunk),
    "boosting": Pictures(
        "Rounds", structure.of_chain, close_up=("This round's tree", structure.round_trees)
    ),
    "forest": Pictures(
        "Members",
        structure.of_forest,
        invitation="Click a member to step through it",
        detail=("Importance", inside.importance),
        doubt=inside.doubt,
    ),
}
