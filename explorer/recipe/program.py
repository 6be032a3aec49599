"""A recipe as the Python that builds the same model."""

from typing import TYPE_CHECKING

from explorer.datasets import CATALOGUE
from explorer.engine.table.dataset import Dataset

if TYPE_CHECKING:
    from explorer.recipe.recipe import Recipe


def code(recipe: "Recipe", table: Dataset, source: str | None = None) -> str:
    """Return a program that builds the same model. `source` is Python for a user's table."""
    if source is None:
        arguments = recipe.shape if CATALOGUE[recipe["data"]].generated else {}
        arguments |= {"task": recipe["task"]} if recipe["task"] else {}
        listed = "".join(f", {name}={value!r}" for name, value in arguments.items())
        source = f"ex.load({recipe['data']!r}{listed})"
    train = recipe.split(table)[0]
    if train.names != table.names:
        source += f".select({', '.join(map(repr, train.names))})"
    lines = ["import explorer as ex", "", f"data = {source}"]
    lines += [f"train, test = data.split(test={recipe['test']}, seed={recipe['data-seed']})"]
    lines += [f"model = {recipe.model(train).python('ex.')}", "model.fit(train)"]
    return "\n".join([*lines, f"print(model.error({'test' if recipe['test'] else 'train'}))", ""])
