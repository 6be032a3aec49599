"""The settings that the parts of the Bits workspace share. Each part has its own defaults."""

from typing import Any

from markupsafe import Markup

from explorer.app import controls
from explorer.app.recipe_controls import STOPS
from explorer.app.screen import Visit
from explorer.engine.bits.buckets import BITS
from explorer.engine.bits.codes import CODE
from explorer.recipe import Recipe


def code_controls(visit: Visit, *more: str, bits: int | None) -> tuple[dict[str, Any], Markup]:
    """Return the link's bits and code, and their controls. With no default, there are no bits."""
    options = ({"bits": BITS.but(default=bits)} if bits else {}) | {"code": CODE}
    values = visit.read(options)
    return values, controls.group("Encoding", *controls.fields(options, values), *more)


def depth_control(visit: Visit, usual: int | None) -> tuple[int | None, Markup]:
    option = Recipe(app=True).option("depth").but(default=usual, low=1, label="Tree depth")
    depth = visit.read({"depth": option})["depth"]
    stops = list(filter(option.accepts, STOPS["depth"]))
    return depth, controls.slider("depth", option, depth, stops=stops, labels={None: "any"})
