"""Checks common to all that predicts, from a table or a stream. A model joins by being public."""

import pickle
from inspect import isclass

import numpy as np
import pytest
from sklearn.base import clone

import explorer as ex
from explorer.engine.predictor import Predictor

PENGUINS = ex.load("penguins").take(np.random.default_rng(0).permutation(344)[:150])
PUBLIC = [getattr(ex, name) for name in ex.__all__]
MODELS = [kind for kind in PUBLIC if isclass(kind) and issubclass(kind, Predictor)]
BASES = {"Conditioner", "Sharpener"}  # only to be subclassed
SMALL = {"members": 3, "rounds": 3, "grace": 20, "tau": 0.5}


@pytest.fixture(params=[m for m in MODELS if m.__name__ not in BASES], ids=lambda m: m.__name__)
def model(request):
    alike = request.param is ex.Committee  # its members would be, with no chance of their own
    model = request.param(ex.Tree(features=3)) if alike else request.param()
    small = {key: SMALL.get(key.split("__")[-1]) for key in model.get_params()}
    return model.set_params(**{key: value for key, value in small.items() if value})


def test_stream_learners_are_among_them():
    assert {ex.Tree, ex.Bagging, ex.HoeffdingTree, ex.OnlineBagging} <= set(MODELS)


def test_it_refuses_to_predict_until_it_has_learnt(model):
    with pytest.raises(ex.InputError, match="no rows yet"):
        model.predict(PENGUINS)


def test_it_predicts_its_likeliest_class_and_beats_the_majority(model):
    chances, labels = model.fit(PENGUINS).predict_proba(PENGUINS), model.predict(PENGUINS)
    assert chances.sum(axis=1) == pytest.approx(1)
    own = chances[np.arange(150), [model.classes_.tolist().index(label) for label in labels]]
    assert own == pytest.approx(chances.max(axis=1))
    assert model.score(PENGUINS) == pytest.approx(np.mean(labels == PENGUINS.y))
    assert model.score(PENGUINS) > np.bincount(PENGUINS.outcome).max() / 150


def test_a_clone_a_pickle_its_own_code_and_a_second_fit_are_the_same_model(model):
    expected = model.fit(PENGUINS).predict_proba(PENGUINS)
    twins = clone(model), eval(model.python("ex."), {"ex": ex}), clone(model).fit(ex.load("iris"))
    for twin in pickle.loads(pickle.dumps(model)), *(twin.fit(PENGUINS) for twin in twins):
        assert np.array_equal(twin.predict_proba(PENGUINS), expected)


def test_a_row_gets_the_same_answer_alone_and_with_its_columns_in_any_order(model):
    before = PENGUINS.matrix.copy()
    expected = model.fit(PENGUINS).predict_proba(PENGUINS)
    backwards = PENGUINS.select(*PENGUINS.names[::-1])
    assert model.predict_proba(backwards.take(slice(7, 8))) == pytest.approx(expected[7:8])
    assert np.array_equal(PENGUINS.matrix, before, equal_nan=True)
