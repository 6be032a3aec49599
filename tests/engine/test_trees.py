"""Stopping, order, pruning, and the words on a tree's edges."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import explorer as ex
from explorer.engine.goals import Goal
from tests.engine.strategies import tables

MOONS = ex.load("moons", noise=0.5)


@pytest.mark.parametrize(
    ("tree", "X", "y", "reason"),
    [
        (ex.Tree(), [[1]], "a", "one row cannot be split"),
        (ex.Tree(), [[1], [2]], "aa", "every row is a"),
        (ex.Tree(), [[1], [1]], "ab", "no question tells them apart"),
        (ex.Tree(depth=0), [[1], [2]], "ab", "depth limit, 0"),
        (ex.Tree(min_split=3), [[1], [2]], "ab", "at least 3 rows"),
        (ex.Tree(min_leaf=2), [[1], [2], [3]], "abb", "leaves 2 rows in every branch"),
        (ex.Tree(min_gain=0.5), [[1], [2], [3]], "aba", "gain 0.252, less than the 0.5"),
    ],
)
def test_a_leaf_says_why(tree, X, y, reason):
    (step,) = tree.grow(X, list(y))
    assert reason in str(step)


def test_a_lone_question_is_not_called_the_best_or_a_depth_limit():
    root, *leaves = ex.Null(search=ex.BestOf("each"), features=1).grow(MOONS)
    assert "The only question tried" in str(root)
    assert any("asks only one question" in str(leaf) for leaf in leaves)


def test_xor_is_learnt_through_a_question_that_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    tree = ex.Tree().fit(X, y)
    assert (tree.root.gain, tree.predict(X).tolist()) == (0, y)


def test_the_three_orders():
    tree = ex.Tree(depth=4).fit(MOONS)
    breadth, depth, best = (tree.steps(order) for order in ("breadth", "depth", "best"))
    assert [step.node.number for step in breadth] == list(range(1, len(breadth) + 1))
    assert [step.node.number for step in depth] == [node.number for node in tree.root.walk()]
    waiting = [best[0].node]
    for k, step in enumerate(best):
        if step.kind == "split":
            assert step.node.weight * step.node.gain == max(n.weight * n.gain for n in waiting)
        waiting = [node for node in waiting if node is not step.node] + step.node.children
        assert tree.at(k + 1, "best").size == sum(s.kind == "split" for s in best[: k + 1])
    assert not waiting


def test_a_very_deep_tree_needs_no_stack():
    x = np.arange(1200)
    tree = ex.Tree().fit(x[:, None], x % 2)
    assert tree.error(x[:, None], x % 2) == 0
    assert max(node.depth for node in tree.root.walk()) == 1199
    assert len(tree.steps("depth")) == 2399


def test_missing_values_and_new_categories_follow_the_heavier_branch():
    for y, expected in [("aab", "a"), ("abb", "b")]:
        assert ex.Tree().fit([[1], [2], [3]], list(y)).predict([[None]]) == expected
    for pivot in (ex.Axis(), ex.Multiway()):
        tree = ex.Tree(pivot).fit([["p"], ["q"], ["q"], ["q"], ["r"]], list("abbbc"))
        assert tree.predict([["new"], [None]]).tolist() == ["b", "b"]


def test_a_new_category_follows_the_missing_values_if_there_were_any():
    tree = ex.Tree().fit([["p"], ["p"], ["p"], ["q"], [None]], list("aaabb"))
    assert tree.predict([["new"]]) == "b"


@pytest.mark.parametrize(
    ("column", "y", "labels"),
    [
        (["clay", "loam", "sand"], "aba", ["clay or sand", "loam"]),
        ([1, 2, 8, 9, None], "aabbb", ["< 5", "≥ 5 or missing"]),
        ([1, 2, None], "aab", ["missing", "known"]),
        ([1.0001, 1.0003], "ab", ["< 1.0002", "≥ 1.0002"]),
        ([1.00000011, 1.00000032], "ab", ["< 1.0000002", "≥ 1.0000002"]),
        ([123456, 123460], "ab", ["< 123458", "≥ 123458"]),
    ],
)
def test_edge_labels(column, y, labels):
    assert ex.Null().fit({"soil": column}, list(y)).root.question.labels == labels


@pytest.mark.parametrize("pivot", [ex.Axis(), ex.Oblique(), ex.Rotation()])
def test_following_the_printed_questions_routes_every_training_row(pivot):
    wine = ex.load("wine")
    member = ex.Bagging(ex.Tree(pivot, search="random"), members=1).fit(wine).member(0)
    for node in member.root.walk():
        if node.question:
            text = str(node.question).replace("·", "*").replace("−", "-").replace("≥", ">=")
            answers = eval(text, dict(zip(wine.names, wine.X[node.rows].T, strict=True)))
            assert node.rows[answers].tolist() == node.children[1].rows.tolist()


def collapsed(node, cost, slack=0):
    """Bottom-up pruning by recursion: return the cost and the numbers of the leaves."""
    below = [collapsed(child, cost, slack) for child in node.children]
    subtree = sum(c for c, _ in below)
    if not below or cost(node) <= subtree + slack + 1e-9:
        return cost(node), [node.number]
    return subtree, [number for _, numbers in below for number in numbers]


def leaves(tree):
    return [node.number for node in tree.root.walk() if not node.children]


@given(tables(most_rows=60))
def test_cost_complexity_finds_the_cheapest_subtree(table):
    data, weights = table
    tree = ex.Tree(prune=ex.CostComplexity(0.07)).fit(data, sample_weight=weights)
    grown = tree.steps()[0].node
    assert (
        leaves(tree) == collapsed(grown, lambda n: n.weight * n.impurity / grown.weight + 0.07)[1]
    )
    alphas = [step.cut.cost for step in tree.steps() if step.kind == "prune"]
    assert (np.diff(alphas) >= -1e-12).all()


@pytest.mark.parametrize("data", [MOONS, ex.load("hill")])
def test_reduced_error_pruning_judges_by_rows_that_it_did_not_grow_on(data):
    tree = ex.Tree(prune=ex.ReducedError()).fit(data)
    held, grown = tree.validation_rows, tree.steps()[0].node
    assert (len(held), grown.weight) == (100, 200)

    def errors(node):
        y = data.outcome[np.intersect1d(node.rows, held)]
        return (
            (y - node.value[0]) ** 2 if data.classes is None else y != node.value.argmax()
        ).sum()

    assert leaves(tree) == collapsed(grown, errors)[1]
    assert 1 < tree.size < sum(bool(node.children) for node in grown.walk())


def test_twigs_fall_until_every_twig_gains_enough():
    def kept(node):
        below = [kept(child) for child in node.children]
        twig = all(len(numbers) == 1 for numbers in below)
        return [node.number] if twig and node.gain < 0.3 else [n for b in below for n in b]

    tree = ex.Tree(depth=6, prune=ex.Twigs(0.3)).fit(MOONS)
    assert leaves(tree) == kept(tree.steps()[0].node)
    assert tree.steps()[-1].kind == "prune"


def test_random_pruning_spares_the_root():
    assert ex.Tree(prune=ex.RandomPruning(1)).fit(MOONS).size == 1
    assert ex.Tree(prune=ex.RandomPruning(0)).fit(MOONS).size == ex.Tree().fit(MOONS).size


def test_c45_learns_the_textbook_tree_and_is_not_put_off_by_one_rare_value():
    tree = ex.C45().fit(ex.load("weather"))
    assert [n.question.subject for n in tree.root.walk() if n.question] == [
        "outlook",
        "windy",
        "humidity",
    ]
    X, y = [["p"]] * 5 + [["q"]] * 5 + [["rare"]], list("aaaaabbbbbb")
    assert ex.C45().fit(X, y).size == 1
    assert ex.Tree(ex.Multiway(), min_leaf=2).fit(X, y).size == 0


def test_boosting_ends_on_a_perfect_round():
    boost = ex.Boosting().fit([[1], [2], [3]], list("abb"))
    assert [(r.error, r.vote) for r in boost.history] == [(0, 1)]
    # Depth 2 is enough here, but only once the weights have steered the first question.
    X = [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1], [3, 1]]
    ended = [
        boost
        for seed in range(30)
        if (boost := ex.Boosting(search="random", depth=3, seed=seed).fit(X, list("aabbaab")))
        .history[-1]
        .error
        == 0
        and len(boost.history) > 1
    ]
    assert ended
    for boost in ended:
        assert [r.vote for r in boost.history] == [0] * (len(boost.history) - 1) + [1]
        assert boost.predict(X).tolist() == list("aabbaab")


def test_boosting_ends_on_a_useless_round():
    (step,) = ex.Boosting().grow([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert (step.error, step.vote) == (0.5, 1)
    first, second = ex.Boosting().grow([[0], [0], [0]], list("aab"))
    assert (first.vote, second.error, second.vote) == (approx(np.log(2)), approx(0.5), 0)


def test_a_trunk_predicts_what_its_ladder_shows():
    trunk = ex.Trunk().fit(ex.load("wine"))
    ends = [node for level in trunk.levels for node in level.decided.values()] + [trunk.rest]
    assert sum(node.weight for node in ends) == 178
    for node in ends:
        assert set(trunk.predict(trunk.data.X[node.rows])) <= {node.verdict(trunk.data)}
        assert set(trunk.leaves(trunk.data.matrix[node.rows])) <= {node.number}


def test_a_goal_that_ignores_the_target_goes_on_through_pure_nodes():
    class Evenness(Goal):
        def score(self, nodes, node, left, right):
            return np.minimum(left.sum(axis=0), right.sum(axis=0)) / nodes.total[node]

    class MedianTree(ex.Tree):
        goal = Evenness()

    root = MedianTree(depth=5).fit(ex.load("moons", rows=128)).root
    assert [node.weight for node in root.walk() if not node.children] == [4] * 32


def test_the_steps_of_a_deep_tree_take_memory_in_proportion_to_its_nodes():
    def peak(rows):
        tree = ex.Tree().fit(np.arange(rows)[:, None], np.arange(rows) % 2)
        tracemalloc.start()
        steps = tree.steps()
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(steps) == 2 * rows - 1
        return used

    assert peak(2000) < 5 * peak(500)


def test_leaves_that_differ_print_differently():
    data = ex.Dataset.of([[1], [2], [3], [4]], [51.501, 51.501, 51.503, 51.503])
    leaves = ex.Tree().fit(data).root.children
    assert [leaf.verdict(data) for leaf in leaves] == ["51.501", "51.503"]
    cells = ex.Fern(search="exhaustive", depth=1).fit(data).cells
    assert [cell.verdict(data) for cell in cells.values()] == ["51.501", "51.503"]
