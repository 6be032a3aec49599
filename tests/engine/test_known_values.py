"""Figures from the textbooks and papers, from hand calculations, and from scikit-learn."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from sklearn import datasets, ensemble
from sklearn import tree as sktree

import explorer as ex
from explorer.engine.pruning.pessimistic import upper_error


def close(value):
    return approx(value, abs=1e-6)


def test_weather_impurities_and_gains():
    weather = ex.load("weather")
    assert (ex.entropy([9, 5]), ex.gini([9, 5])) == (close(0.940286), close(0.459184))
    assert ex.information_gain([2, 3], [4, 0], [3, 2]) == close(0.246750)
    step = next(ex.Tree(ex.Multiway()).grow(weather))
    assert {q.subject: q.score for q in step.audit.tried} == close(
        {"outlook": 0.246750, "humidity": 0.151836, "windy": 0.048127, "temperature": 0.029223}
    )
    root = ex.Tree().fit(weather).root
    assert (str(root.question), root.gain) == ("outlook is overcast", close(0.226000))


def test_gain_ratio_passes_over_a_column_that_shatters_the_rows():
    weather = ex.load("weather")
    columns = dict(zip(weather.names, weather.X.T, strict=True))
    # Gain 0.94, but ratio 0.94 / log2(14) = 0.247. "hint" has gain 0.662 and ratio 0.672.
    columns["day"] = [f"day {i}" for i in range(14)]
    columns["hint"] = [y if i != 2 else "no" for i, y in enumerate(weather.y)]
    for measure, winner in [("entropy", "day"), ("gain-ratio", "hint")]:
        tree = ex.Tree(ex.Multiway(), measure=measure).fit(columns, weather.y)
        assert tree.root.question.subject == winner


def test_gain_ratio_ignores_a_lopsided_question_of_below_average_gain():
    y = [0] * 10 + [1] * 10
    rare = [1] + [0] * 19  # gain 0.052, ratio 0.181
    fair = [0] * 7 + [1] * 3 + [0] * 3 + [1] * 7  # gain and ratio 0.119
    tree = ex.Null(measure="gain-ratio").fit({"rare": rare, "fair": fair}, y)
    assert tree.root.question.subject == "fair"


def test_iris():
    iris = ex.load("iris")
    tree = ex.Tree(depth=2).fit(iris)
    assert (str(tree.root.question), tree.root.gain) == ("petal_length ≥ 2.45", close(0.918296))
    assert tree.score(iris) == approx(0.96)


@pytest.mark.parametrize(
    ("name", "subject", "gain"),
    [
        ("mushroom", "odor", 0.906075),
        ("house_votes", "physician_fee_freeze", 0.740033),
        ("car", "safety", 0.262184),
        ("tic_tac_toe", "middle_middle", 0.087187),
    ],
)
def test_multiway_roots(name, subject, gain):
    root = ex.Null(ex.Multiway()).fit(ex.load(name)).root
    assert (root.question.subject, root.gain) == (subject, close(gain))


def test_abstentions_as_missing_values():
    votes = ex.load("house_votes")
    X = np.where(votes.X == "abstain", None, votes.X)
    assert ex.Null().fit(X, votes.y).root.gain == close(0.718147)
    root = ex.Null(ex.Multiway()).fit(X, votes.y).root
    assert (root.gain, root.question.labels) == (close(0.740033), ["no", "yes", "missing"])


def test_the_first_level_of_a_trunk():
    level = ex.Trunk().fit(ex.load("iris").take(slice(50, None))).levels[0]
    assert list(map(str, level.claims)) == ["petal_length < 4.45", "petal_length ≥ 5.15"]
    assert level.node.weight - level.rest.weight == 63


def test_a_fern_by_hand():
    X, y = [[0], [0], [0], [1], [1]], ["a", "a", "b", "a", "a"]
    prior = np.array([5, 2]) / 7
    cells = (np.array([[2, 1], [2, 0]]) + 2 * prior) / np.array([[5], [4]])
    assert ex.Fern(depth=1).fit(X, y).predict_proba([[0], [1]]) == approx(cells)
    # Three ferns that must all ask the same question: the evidence thrice, the prior once.
    odds = prior * (cells / prior) ** 3
    ferns = ex.Committee(ex.Fern(depth=1), members=3).fit(X, y)
    assert ferns.predict_proba([[0], [1]]) == approx(odds / odds.sum(axis=1, keepdims=True))


def test_an_empty_cell_of_a_fern_predicts_the_prior_or_the_mean():
    X = [[0, 0], [0, 0], [1, 0], [1, 1]]  # no row has x0 = 0 and x1 = 1
    fern = ex.Fern(search="exhaustive", depth=2)
    assert fern.fit(X, ["a", "a", "b", "c"]).predict_proba([[0, 1]])[0] == approx(
        [3 / 7, 2 / 7, 2 / 7]
    )
    assert fern.fit(X, [0.5, 0.5, 4, 7]).predict([[0, 1], [1, 1]]).tolist() == [3, 7]


def test_adaboost_on_wine():
    wine = ex.load("wine")
    boost = ex.Boosting(measure="gini", rounds=10).fit(wine)
    assert [r.say for r in boost.history[:3]] == close([1.524445, 1.928711, 1.922255])
    theirs = ensemble.AdaBoostClassifier(n_estimators=10, random_state=0).fit(wine.X, wine.y)
    assert [r.error for r in boost.history] == approx(theirs.estimator_errors_)
    assert boost.predict(wine.X).tolist() == theirs.predict(wine.X).tolist()


def test_least_squares_boosting_on_diabetes():
    X, y = datasets.load_diabetes(return_X_y=True)
    boost = ex.Boosting(depth=1, rounds=10).fit(X, y)
    errors = [boost.at(step).error(X, y) for step in (0, 1, 10)]
    assert errors == approx([5929.885, 5601.411, 3981.721], abs=1e-3)
    assert boost.history[-1].error == approx(3981.721, abs=1e-3)


def test_the_cost_complexity_path_on_iris():
    path = ex.Tree(measure="gini").fit(ex.load("iris")).pruning_path()
    alphas = [0, 0.006522, 0.008889, 0.013056, 0.029660, 0.259796, 0.333333]
    assert [alpha for alpha, _ in path] == close(alphas)
    assert [leaves for _, leaves in path] == [9, 7, 5, 4, 3, 2, 1]


def test_pessimistic_error_rates():
    assert upper_error(np.array([0, 1]), np.array([6, 16])) == close([0.206299, 0.154733])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"depth": 3}, {"max_depth": 3, "criterion": "entropy"}),
        ({"measure": "gini", "min_leaf": 25}, {"min_samples_leaf": 25}),
        ({"measure": "gini", "min_split": 120}, {"min_samples_split": 120}),
        ({"measure": "gini", "prune": ex.CostComplexity(0.008)}, {"ccp_alpha": 0.008}),
    ],
)
def test_trees_agree_with_scikit_learn(seed, ours, theirs):
    X, y = datasets.make_classification(600, 5, n_informative=3, n_classes=3, random_state=seed)
    X = X.astype(np.float32).astype(float)
    expected = sktree.DecisionTreeClassifier(random_state=0, **theirs).fit(X, y)
    tree = ex.Tree(**ours).fit(X, y)
    pairs, theirs, agreed = [(tree.root, 0)], expected.tree_, 0
    cost = theirs.impurity * theirs.n_node_samples
    for node, i in pairs:
        children = [theirs.children_left[i], theirs.children_right[i]]
        assert node.value == approx(theirs.value[i, 0])
        assert bool(node.children) == (children[0] > 0)
        if node.children:
            assert node.weight * node.gain == approx(cost[i] - cost[children].sum())
            # Equal gains, but if the questions differ it was a tie, which they settle by lot.
            ours = node.question.column, node.question.threshold
            if ours == approx((theirs.feature[i], theirs.threshold[i])):
                pairs += zip(node.children, children, strict=True)
                agreed += 1
    assert agreed >= 0.8 * tree.size > 0


def test_regression_trees_agree_with_scikit_learn():
    X, y = datasets.make_friedman1(400, random_state=0)
    weights = np.random.default_rng(0).random(400)
    expected = sktree.DecisionTreeRegressor(max_depth=5).fit(X, y, weights).predict(X)
    assert ex.Tree(depth=5).fit(X, y, weights).predict(X) == approx(expected)


def test_rotation_finds_the_principal_axes():
    t = np.linspace(-1, 1, 40)
    pivot = ex.Null(ex.Rotation()).fit(np.column_stack([t, 10 * t]), t > 0).root.question
    (_, a), (_, b) = pivot.pivot.terms(pivot.parameters)
    assert [a * t.std(), b * 10 * t.std()] == approx([0.5**0.5, 0.5**0.5])


def test_kernel_similarity_by_hand():
    X = np.array([[0.0, 0], [2, 0], [0, 20], [2, 20]])  # standard deviations 1 and 10
    question = ex.Null(ex.Kernel()).fit(X, [0, 1, 1, 1]).root.question
    # The lone corner is cut off by nearness to itself, or by distance from the far corner.
    expected = {"similarity to (0, 0)": [0, -2, -2, -4], "similarity to (2, 20)": [-4, -2, -2, 0]}
    assert question.responses(X) == approx(np.exp(expected[question.subject]))


@pytest.mark.parametrize("leaves", [2, 3, 8, 21])
@pytest.mark.parametrize("numeric", [False, True])
def test_a_limit_on_leaves_keeps_the_questions_that_scikit_learn_does(leaves, numeric):
    rng = np.random.default_rng(leaves)
    X = rng.normal(size=(600, 3)).astype(np.float32).astype(float)
    y, weights = X[:, 0] * X[:, 1] + rng.normal(size=600) / 2, rng.uniform(1, 2, 600)
    theirs = (
        sktree.DecisionTreeRegressor()
        if numeric
        else sktree.DecisionTreeClassifier(criterion="entropy")
    )
    y = y if numeric else y > 0
    theirs.set_params(max_leaf_nodes=leaves).fit(X, y, weights)
    ours = ex.Tree(max_leaves=leaves).fit(X, y, weights)
    assert ours.size == leaves - 1
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert len(ours.steps()) == 2 * leaves - 1
    forest = ex.Bagging(ex.Tree(max_leaves=leaves), members=3).fit(X, y)
    assert forest.size == 3 * (leaves - 1)


@pytest.mark.parametrize("name", ["moons", "hill"])
def test_cross_validated_alpha_is_the_one_that_a_plain_loop_finds(name):
    data = ex.load(name, rows=120, noise=0.4)
    tree = ex.Tree(prune=ex.CostComplexity("cv")).fit(data)
    path = [alpha for alpha, _ in ex.Tree().fit(data).pruning_path()]
    alphas = [*(np.sqrt(a * b) for a, b in pairwise(path)), path[-1]]
    fold = tree.sample_.folds(5)[0]
    assert np.bincount(fold).tolist() == [24] * 5
    errors = np.array(
        [
            [
                ex.Tree(prune=ex.CostComplexity(alpha))
                .fit(data.take(fold != k))
                .error(data.take(fold == k))
                for alpha in alphas[::4]
            ]
            for k in range(5)
        ]
    )
    search = tree.alpha_search()
    assert search.alphas == pytest.approx(alphas)
    assert search.errors[:, ::4] == pytest.approx(errors)
    assert search.best == max(
        a for a, e in zip(alphas, search.mean, strict=True) if e <= search.mean.min() + 1e-12
    )
    assert search.simplest >= search.best
    assert tree.size == ex.Tree(prune=ex.CostComplexity(search.best)).fit(data).size


@pytest.mark.parametrize("sharpener", [ex.Tree(depth=2), ex.Fern()])
def test_a_soft_vote_is_the_mean_of_the_members_shares(sharpener):
    wine = ex.load("wine")
    forest = ex.Bagging(sharpener, members=7, vote="soft").fit(wine)
    shares = [forest.member(i).predict_proba(wine) for i in range(7)]
    assert forest.predict_proba(wine) == pytest.approx(np.mean(shares, axis=0))
