"""One description of what to build, which links, flags, widgets and Python code all spell.

    recipe, notes = Recipe.from_link({"data": "moons", "sharpener": "fern", "depth": "4"})
    train, test = recipe.split(recipe.table())
    model = recipe.model().fit(train)

A layer's settings are the options that its class declares, with "-" for "_".
"""

from explorer.recipe.limits import APP_WORK
from explorer.recipe.options import DATA_OPTIONS, LAYERS, MODEL_OPTIONS, OPTIONS
from explorer.recipe.recipe import Recipe

__all__ = ["APP_WORK", "DATA_OPTIONS", "LAYERS", "MODEL_OPTIONS", "OPTIONS", "Recipe"]
