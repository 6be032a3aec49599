"""A forest from the inside: where its members disagree, and which features it leans on."""

from collections.abc import Callable
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.errors import InputError
from explorer.engine.wording import number
from explorer.story.runs import ForestRun
from explorer.views import plane as planes
from explorer.views.sums import shares
from explorer.views.svg import tag

LISTED = 9
MOST_WORK = 400_000_000  # members × rows × features², for importance


def doubt(run: ForestRun) -> Any:
    """Return the plane's table "doubt"."""
    shade = run.disagreement(min(run.affordable(4), 150))
    return planes.raster(run.plane, {0: np.rint(255 * shade.clip(0, 1)).astype(np.uint8)})


def importance(run: ForestRun) -> Markup:
    forest, data = run.model, run.data
    if len(run.steps) * len(data) * len(data.features) ** 2 > MOST_WORK:
        return tag("p", "This forest is too large to do here. In Python: forest.importance().")
    bagged = not np.isnan(run.steps[-1].oob_error)
    try:
        rises = forest.importance(None if bagged else run.test or None)
    except InputError as error:
        return tag("p", str(error), class_="muted")
    ranked = dict(sorted(rises.items(), key=lambda pair: -pair[1])[:LISTED])
    spell: Callable[[float, int], str]
    loss, spell = "error rises", _points
    if data.classes is None:
        loss, spell = "mean squared error rises", number
    elif run.by_bayes:
        loss, spell = "score for the true class falls", number
    rows = "out-of-bag" if bagged else "test"
    words = f"How much a member's {loss} on {rows} rows when one feature is shuffled:"
    return tag("p", words, class_="muted") + shares(ranked, max(ranked.values()), spell)


def _points(rise: float, digits: int) -> str:
    """Errors are percentages everywhere else on the screen."""
    return f"{'+' * (rise >= 0)}{number(100 * rise, places=digits - 2)} points"
