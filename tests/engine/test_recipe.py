"""Links, flags and Python code all describe the same model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.recipe import LAYERS, MODEL_OPTIONS, OPTIONS, Recipe


def test_a_bad_value_falls_back_and_the_others_hold():
    link = {"data": "iris", "sharpener": "FERN", "depth": "17", "pivot": "wobbly", "seed": "4"}
    recipe, notes = Recipe.from_link(link)
    assert repr(recipe.model()) == "Fern(Axis(), seed=4)"
    assert [note.split()[0] for note in notes] == ["pivot", "depth"]
    assert recipe["data"] == "iris"


def test_every_number_in_a_link_is_bounded():
    recipe = Recipe.from_link({})[0]
    numbers = [recipe.option(key) for key in OPTIONS if OPTIONS[key].kind in (int, float)]
    assert all(np.isfinite(option.high - option.low) for option in numbers)


def test_layers_do_not_share_the_name_of_a_setting():
    owners = {}
    for layer, classes in LAYERS.items():
        for name in {name for cls in classes.values() for name in cls.options()} - {"seed", "task"}:
            assert owners.setdefault(name, layer) == layer


def test_a_senseless_link_is_mended_with_the_engines_reason():
    recipe = Recipe.from_link({"pivot": "multiway", "sharpener": "fern", "depth": "3", "x": "z"})[0]
    mended, notes = recipe.mended(recipe.table())
    assert mended.link() == {"sharpener": "fern", "depth": "3"}
    with pytest.raises(ex.InputError) as refused:
        ex.Fern(ex.Multiway())
    assert notes[1].startswith(str(refused.value))


def test_too_much_work_points_to_the_command_line():
    link = {"rows": "200000", "conditioner": "bagging", "members": "1000"}
    recipe = Recipe.from_link(link)[0]
    assert "command line" in recipe.refusal(recipe.table())
    assert not Recipe.from_flags(link).refusal(recipe.table())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"members": "5"}, "no effect unless conditioner"),
        ({"sharpener": "fern", "prune": "twigs"}, "Only a tree"),
        ({"depth": "deep"}, "whole number"),
        ({"noise": "nan"}, "from 0 to 1"),
    ],
)
def test_a_bad_flag_is_refused(flags, cause):
    with pytest.raises(ex.InputError, match=cause):
        Recipe.from_flags(flags)


def test_class_weights_name_labels_as_they_print():
    data = ex.Dataset.of([[1], [2]], [0.0, 1.0])
    assert Recipe.from_flags({"class-weight": "1=9"}).model(data).class_weight == {1.0: 9}
    assert "like '0.0=9'" in Recipe.from_flags({"class-weight": "2=9"}).refusal(data)


WORDS = st.sampled_from(["", "none", "0", "1", "2", "3", "0.3", "-1", "1e999", "sqrt", "<b>"])
LINKS = st.fixed_dictionaries(
    {"data": st.sampled_from(["dozen", "weather", "penguins", "auto_mpg"])}
    | {key: st.sampled_from(["1", "3"]) for key in ("members", "rounds", "generations")},
    optional={
        key: st.sampled_from(option.choices) if option.choices and option.kind is str else WORDS
        for key, option in OPTIONS.items()
        if key not in ("data", "task", "members", "rounds", "generations")
    },
)


@given(LINKS)
def test_any_link_gives_a_model_that_its_code_and_its_own_link_rebuild(link):
    recipe = Recipe.from_link(link)[0]
    table = recipe.table()
    recipe = recipe.mended(table)[0]
    train = recipe.split(table)[0]
    model = recipe.model(train).fit(train)
    program = {}
    exec(recipe.code(table), program)
    assert np.array_equal(program["model"].predict(table), model.predict(table))
    again, notes = Recipe.from_link(recipe.link())
    assert (repr(again.model(train)), notes) == (repr(model), [])


def test_the_defaults_are_the_engines():
    assert repr(Recipe().model()) == repr(ex.Tree()) == "Tree(Axis())"
    assert set(LAYERS) < set(MODEL_OPTIONS)
