import numpy as np
import pytest
from sklearn import metrics

import explorer as ex


def test_by_hand():
    scores = ex.confusion(list("y" * 10 + "n" * 10), list("y" * 8 + "nn" + "yyyy" + "n" * 6))
    assert (scores.tp, scores.fn, scores.fp, scores.tn) == (8, 2, 4, 6)
    assert scores.f_beta(3) == pytest.approx(0.784314, abs=1e-6)
    assert (scores.recall, scores.precision, scores.accuracy) == (0.8, 8 / 12, 0.7)
    assert repr(scores).splitlines()[2].split() == ["truly", "y", "2", "8"]


@pytest.mark.parametrize("positive", range(3))
def test_against_scikit_learn(positive):
    truth, said = np.random.default_rng(0).integers(3, size=(2, 200))
    one = {"labels": [positive], "average": "macro"}
    assert np.array_equal(ex.confusion(truth, said).matrix, metrics.confusion_matrix(truth, said))
    assert ex.recall(truth, said, positive) == metrics.recall_score(truth, said, **one)
    assert ex.precision(truth, said, positive) == metrics.precision_score(truth, said, **one)
    theirs = metrics.fbeta_score(truth, said, beta=0.5, **one)
    assert ex.f_beta(truth, said, 0.5, positive) == pytest.approx(theirs)


def test_undefined_scores_are_zero():
    scores = ex.confusion(["no"] * 3, ["no"] * 3, positive="yes")
    assert (scores.recall, scores.precision, scores.f_beta()) == (0, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([1, 0], [1]), "same length"),
        (([], []), "same length"),
        (([1, None], [1, 0]), "missing"),
        (([1, 0], [1, 0], "yes"), "the classes are"),
        (([0, 1, 2], [0, 1, 2]), "which class"),
        ((["no"], ["no"]), "which class"),
        ((range(2000), range(2000)), "different labels"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(ex.InputError, match=words):
        ex.recall(*arguments)
