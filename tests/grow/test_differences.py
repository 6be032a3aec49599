"""Compare names whatever differs between its two recipes."""

from urllib.parse import parse_qsl

import pytest

from explorer.app.compare import screen
from explorer.app.screen import Visit
from explorer.recipe import MODEL_OPTIONS, OPTIONS

# For each key: what gives it an effect, and another value for it.
CHANGES = {
    "search": ("", "random"),
    "prune": ("", "twigs"),
    "seed": ("search=random", "1"),
    "class-weight": ("", "balanced"),
    "order": ("", "depth"),
    "cuts": ("", "x>=0.1"),
    "uncut": ("", "leaf"),
    "bits": ("pivot=bit", "2"),
    "code": ("pivot=bit", "gray"),
    "thresholds": ("search=random", "rows"),
    "tries": ("search=best-of", "3"),
    "strength": ("search=disturbed", "0.1"),
    "population": ("search=genetic&depth=1", "6"),
    "generations": ("search=genetic&depth=1", "2"),
    "gain": ("prune=twigs", "0.2"),
    "alpha": ("prune=cost-complexity", "0.1"),
    "chance": ("prune=random", "0.5"),
    "measure": ("", "gini"),
    "features": ("", "1"),
    "depth": ("", "2"),
    "max-leaves": ("", "3"),
    "min-split": ("", "9"),
    "min-leaf": ("", "3"),
    "min-gain": ("", "0.1"),
    "rounds": ("sharpener=boosting", "3"),
    "rate": ("sharpener=boosting&rounds=3&data=hill", "0.5"),
    "l2": ("sharpener=gradient-boosting&rounds=2", "3"),
    "subsample": ("sharpener=gradient-boosting&rounds=2", "0.5"),
    "patience": ("sharpener=gradient-boosting&rounds=2", "1"),
    "shape": ("sharpener=gradient-boosting&rounds=2", "fern"),
    "members": ("conditioner=bagging&left-members=2", "3"),
    "vote": ("conditioner=bagging&members=2", "soft"),
    "replace": ("conditioner=bagging&members=2", "false"),
}


def opening(query):
    return screen(Visit(dict(parse_qsl(f"rows=40&{query}")))).recording.narration[0]


@pytest.mark.parametrize("key", sorted({*MODEL_OPTIONS} - {"pivot", "sharpener", "conditioner"}))
def test_any_one_setting_is_named(key):
    shared, value = CHANGES[key]
    said = opening(f"{shared}&right-{key}={value}")
    assert said.startswith(f"Only “{OPTIONS[key].label}” differs: ")


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("depth=2", "The two recipes are the same"),
        ("right-seed=1", "The two models are the same: “Seed” changes nothing here."),
        ("right-order=depth", "Only “Order” differs: breadth against depth."),
        ("left-depth=2", "Only “Depth” differs: 2 against any."),
        (
            "left-cuts=x>=0.1&right-cuts=x>=0.2",
            "Only “Cuts by hand” differs: x ≥ 0.1 against x ≥ 0.2.",
        ),
        ("right-sharpener=trunk", "Only the sharpener differs."),
        ("right-pivot=kernel&left-depth=2", "The pivot and “Depth” differ."),
        (
            "right-pivot=kernel&right-sharpener=trunk&right-conditioner=bagging&members=2",
            "All three layers differ.",
        ),
    ],
)
def test_the_first_sentence(query, sentence):
    assert opening(query).startswith(sentence)
