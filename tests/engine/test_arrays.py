"""Arithmetic on runs and dice, against plain loops."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.batch.dice import Dice
from explorer.engine.batch.nodes import Nodes
from explorer.engine.batch.runs import Runs, stable_order


@given(
    st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=9), min_size=1, max_size=40),
    st.sampled_from([0, 20, 24, 25, 26, 40]),  # one sort of 32 bits, several of them, or one of 64
)
def test_each_run_is_sorted_as_python_sorts_it(lists, shift):
    runs, keys = (
        Runs(np.array(list(map(len, lists)))),
        np.concatenate(lists, dtype=np.int64) << shift,
    )
    pairs = [(run, key) for run, own in enumerate(lists) for key in own]
    expected = sorted(range(len(pairs)), key=pairs.__getitem__)
    numbers, order = runs.order_within(keys)
    assert order.tolist() == expected
    changes = [pairs[a] != pairs[b] for a, b in pairwise(expected)]
    assert (numbers[1:] != numbers[:-1]).tolist() == changes


@given(st.lists(st.integers(0, 20)), st.integers(1, 20))
def test_a_stable_order_leaves_out_the_keys_past_its_limit(keys, below):
    expected = sorted((i for i, key in enumerate(keys) if key < below), key=keys.__getitem__)
    assert stable_order(np.array(keys, dtype=np.uint8), below).tolist() == expected


def test_a_shuffle_is_fair_and_puts_the_marked_places_first():
    marked = np.tile([True, False, True, True, False], (6000, 1))
    places = Dice.seeded(0).fork(np.arange(6000)).shuffle(marked.shape[1], last=~marked)
    assert (np.sort(places[:, :3]) == [0, 2, 3]).all()
    assert (np.sort(places[:, 3:]) == [1, 4]).all()
    # Each of the 3! orders is expected 1,000 times, with a standard deviation of 29.
    times = np.unique(places[:, :3], axis=0, return_counts=True)[1]
    assert len(times) == 6
    assert np.abs(times - 1000).max() < 120


@pytest.mark.parametrize("classes", [0, 2, 26])
@pytest.mark.parametrize("count", [3, 2000])  # many short nodes are added up in another way
@pytest.mark.parametrize("whole_weights", [True, False])
def test_the_two_sides_of_each_node_are_tallied_as_a_loop_does(classes, count, whole_weights):
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 6, count, dtype=np.intp)
    items, owner = sizes.sum(), np.arange(count).repeat(sizes)
    weight = rng.integers(1, 4, items) if whole_weights else rng.exponential(size=items)
    y = rng.integers(classes, size=items) if classes else 1e6 + rng.normal(size=items)
    branch, dice = rng.integers(2, size=items), Dice(np.zeros(count, dtype=np.uint64))
    nodes = Nodes(sizes, 0 * sizes, dice, np.arange(items), weight, y, classes)
    expected = np.zeros((2, classes or 2, count))
    for i, node in enumerate(owner):
        if classes:
            expected[branch[i], y[i], node] += weight[i]
        else:
            expected[branch[i], :, node] += weight[i] * y[i], weight[i]
    sides = nodes.sides(branch)
    found = sides if classes else [nodes.sums(side, np.arange(count)) for side in sides]
    assert np.allclose(found, expected, rtol=1e-9, atol=1e-9)
