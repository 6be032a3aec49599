"""Published methods, each as one choice of layers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from explorer.engine.table.dataset import Dataset
from explorer.recipe import LAYERS, MODEL_OPTIONS, Recipe

# What makes a method what it is. Depth, members and the like only make it larger or smaller.
DEFINING = (*LAYERS, "measure", "features", "tries", "replace", "cuts", "uncut", "shape")
# These belong to the experiment, so a preset leaves them alone.
KEPT = ("seed", "order", "class-weight")


@dataclass(frozen=True)
class Preset:
    title: str
    credit: str
    about: str
    values: Mapping[str, Any]
    only: str = ""  # "classes" or "numbers", if on the other these layers are another method

    def applied(self, recipe: Recipe) -> Recipe:
        """Return the recipe with this method in place of its own."""
        return recipe.without(*MODEL_OPTIONS.keys() - KEPT).but(self.values)

    def misfit(self, train: Dataset) -> str:
        target = "numbers" if train.classes is None else "classes"
        if self.only in ("", target):
            return ""
        return f"{self.title} predicts {self.only}, and this target holds {target}."

    def describes(self, recipe: Recipe, train: Dataset) -> bool:
        own = self.applied(recipe)
        keys = [key for key in DEFINING if not own.idle(key, train)]
        return not self.misfit(train) and all(recipe[key] == own[key] for key in keys)


PRESETS = {
    "id3": Preset(
        "ID3",
        "Quinlan, 1986",
        "A tree by entropy, with a branch for each category. Numbers get a threshold, as in C4.5.",
        {"pivot": "multiway"},
        only="classes",
    ),
    "cart": Preset(
        "CART",
        "Breiman, Friedman, Olshen and Stone, 1984",
        "A tree of two-way questions by Gini, cut back by cost-complexity at a fixed price.",
        {"measure": "gini", "prune": "cost-complexity"},
    ),
    "random-forest": Preset(
        "Random Forest",
        "Breiman, 2001",
        "Bagged trees, in which each node may try only a few random features.",
        {"measure": "gini", "features": "sqrt", "conditioner": "bagging"},
    ),
    "extra-trees": Preset(
        "Extra-Trees",
        "Geurts, Ernst and Wehenkel, 2006",
        "Every tree sees all the rows. A node scores one random cut on each of a few features.",
        {"search": "best-of", "tries": "each", "features": "sqrt", "conditioner": "committee"},
    ),
    "rotation-forest": Preset(
        "Rotation Forest",
        "Rodríguez, Kuncheva and Alonso, 2006",
        "Every tree sees all the rows, turned onto its own principal components.",
        {"pivot": "rotation", "conditioner": "committee"},
    ),
    "random-ferns": Preset(
        "Random Ferns",
        "Özuysal, Fua and Lepetit, 2007; bagged as by Kursa, 2014",
        "Bagged ferns of five random questions, whose evidence adds up by Bayes' rule.",
        {"sharpener": "fern", "conditioner": "bagging"},
    ),
    "decision-trunk": Preset(
        "Decision Trunk",
        "Ulfenborg, Klinga-Levan and Olsson, 2013; in Kursa's form",
        "Each level settles the clearest rows of every class, and passes the rest down.",
        {"sharpener": "trunk"},
    ),
    "adaboost": Preset(
        "AdaBoost",
        "Freund and Schapire, 1997; as SAMME, by Zhu and others, 2009",
        "A chain of stumps, each weighted towards the rows that the last one got wrong.",
        {"sharpener": "boosting"},
        only="classes",
    ),
    "least-squares-boosting": Preset(
        "Least-squares boosting",
        "Friedman, 2001",
        "A chain of small trees, each fitted to what those before it left over.",
        {"sharpener": "boosting"},
        only="numbers",
    ),
    "gradient-boosting": Preset(
        "Gradient boosting",
        "Friedman, 2001; with XGBoost's leaves, by Chen and Guestrin, 2016",
        "A chain of small trees, each fitted to the gradient of the loss so far.",
        {"sharpener": "gradient-boosting"},
    ),
    "boosted-ferns": Preset(
        "Boosted ferns",
        "The shape of CatBoost, by Prokhorenkova and others, 2018",
        "Gradient boosting whose rounds are ferns: one question a level.",
        {"sharpener": "gradient-boosting", "shape": "fern"},
    ),
    "bagged-boosting": Preset(
        "Bagged boosting",
        "Breiman's bagging, 1996, around Freund and Schapire's boosting, 1997",
        "A forest whose members are boosted chains in place of trees.",
        {"sharpener": "boosting", "conditioner": "bagging", "members": 20},
    ),
    "kernel-forest": Preset(
        "Kernel forest",
        "Fan, 2009",
        "Bagged trees that ask how similar a row is to one drawn from the node.",
        {"pivot": "kernel", "conditioner": "bagging"},
    ),
}


def preset_of(recipe: Recipe, train: Dataset) -> str | None:
    """Return the name of the method that a recipe is, if it is one of these."""
    return next((name for name, p in PRESETS.items() if p.describes(recipe, train)), None)
