"""What the lessons and tours say will happen does: on the seed shown, and on 18 of 20 seeds.

Each claim is a function of the seed, which sets both the rows and the model's chance.
"""

from functools import cache

import numpy as np
import pytest

import explorer as ex
from explorer.story.bits.study import Study
from explorer.teach import check, course, prepared

CLAIMS = []
ABOUT = set()
# These questions are settled by arithmetic on fixed rows, in test_facts.py.
ARITHMETIC = {"coin", "first-cut", "weather", "fern", "trunk", "heavier", "shrinking"}


def claim(*pages):
    ABOUT.update(pages)
    return CLAIMS.append


@cache
def state(name, seed, **changes):
    return prepared(name, data_seed=seed, seed=seed, **changes)


def errors(name, seed, **changes):
    """Return the training error, the test error and the number of questions."""
    train, test, model = state(name, seed, **changes)
    return model.error(train), model.error(test), model.size


def on_test(name, seed, **changes):
    return errors(name, seed, **changes)[1]


# 2. Growing a tree


@claim("boxes")
def each_question_adds_one_box(seed):
    tree = state("boxes", seed)[2]
    return sum(not node.children for node in tree.root.walk()) == tree.size + 1


@claim("no-limit")
def a_free_tree_gets_every_training_row_right_and_rules_stop_it_sooner(seed):
    full = errors("no-limit", seed)
    rules = {"depth": 3, "min_leaf": 10, "min_gain": 0.2}
    stopped = [errors("no-limit", seed, **{rule: value}) for rule, value in rules.items()]
    return full[0] == 0 and all(e[2] < full[2] for e in stopped)


@claim()
def a_handful_of_questions_do_nearly_as_well_as_the_full_tree(seed):
    return on_test("no-limit", seed, depth=3) < on_test("no-limit", seed) + 0.04


@claim("xor")
def a_least_gain_stops_the_tree_on_xor_and_without_it_the_tree_gets_there(seed):
    free = state("xor", seed, min_gain=0)[2]
    stopped = errors("xor", seed)[2] == 0
    return stopped and free.root.gain < 0.05 and on_test("xor", seed, min_gain=0) < 0.1


@claim("by-hand")
def three_cuts_by_hand_beat_the_greedy_tree_on_xor(seed):
    train, test, greedy = state("xor", seed, min_gain=0)
    cuts = {"": ("x", 0), "L": ("y", 0), "R": ("y", 0)}
    mine = ex.Tree(search=ex.ByHand(cuts, then=None)).fit(train)
    return mine.error(test) <= min(0.02, greedy.error(test)) and greedy.size > 3


# 3. Overfitting and pruning


@claim("overgrown")
def the_full_tree_is_perfect_only_on_its_own_rows(seed):
    training, test, _ = errors("overgrown", seed)
    return training == 0 and 0.1 < test < 0.3


@claim("shallow")
def depth_three_beats_the_full_tree(seed):
    return on_test("overgrown", seed, depth=3) < on_test("overgrown", seed)


@claim()
def with_depth_the_test_error_falls_and_then_climbs(seed):
    training, test, _ = np.array([errors("overgrown", seed, depth=d) for d in range(1, 13)]).T
    return (np.diff(training) <= 0).all() and test.min() < min(test[0], test[-1]) - 0.01


@claim("pruned")
def pruning_raises_the_training_error_and_lowers_the_test_error(seed):
    full, pruned = errors("overgrown", seed), errors("pruned", seed)
    return pruned[0] > full[0] and pruned[1] < full[1] and pruned[2] < full[2] / 2


@claim()
def too_high_a_price_cuts_good_branches(seed):
    return on_test("pruned", seed, alpha=0.4) > on_test("pruned", seed)


# 4. Pivots


@claim("staircase")
def a_diagonal_takes_ten_axis_cuts_and_fewer_slanted_ones(seed):
    axis = errors("staircase", seed)[2]
    return axis >= 10 and errors("staircase", seed, pivot="oblique")[2] < axis


@claim()
def more_rows_need_more_stairs(seed):
    return errors("staircase", seed, rows=1600)[2] > errors("staircase", seed)[2]


@claim("ring")
def a_kernel_stump_is_best_on_a_ring(seed):
    straight = min(on_test("ring", seed), on_test("ring", seed, pivot="oblique"))
    return on_test("ring", seed, pivot="kernel") < straight


@claim("random")
def random_cuts_sort_the_rows_with_many_more_questions(seed):
    training, _, size = errors("random", seed)
    return training == 0 and size > 2 * errors("staircase", seed)[2]


@claim()
def one_question_about_x_times_y_solves_xor(seed):
    train, test, _ = state("xor", seed)
    stump = ex.Null().fit(train.X.prod(axis=1, keepdims=True), train.y)
    return stump.error(test.X.prod(axis=1, keepdims=True), test.y) <= 0.05


# 5. Ferns and trunks


@claim("many-ferns")
def fifty_ferns_are_much_better_than_one(seed):
    _, test, ferns = state("many-ferns", seed)
    one, *_, fifty = ferns.errors(test)
    return one > 0.15 and fifty < one / 2


@claim()
def a_trunk_finds_easy_rows_in_blobs_but_not_in_xor(seed):
    blobs, xor = (ex.Trunk().fit(ex.load(n, seed=seed)).levels[0] for n in ("blobs", "xor"))
    return blobs.rest.weight < 0.4 * 300 and xor.rest.weight > 0.85 * 300


# 6. Boosting


@claim("stumps")
def thirty_stumps_fence_in_a_disc_of_which_one_gets_a_third_wrong(seed):
    return on_test("stumps", seed) < 0.1 and 0.25 < on_test("stumps", seed, rounds=1) < 0.42


@claim("stumps-on-xor")
def stumps_fail_on_xor_however_many(seed):
    return min(on_test("stumps-on-xor", seed, rounds=n) for n in (30, 60)) > 0.38


@claim()
def deeper_trees_boost_xor(seed):
    return on_test("stumps-on-xor", seed, depth=3) <= 0.1


@claim()
def a_low_rate_needs_more_rounds(seed):
    train, test = ex.load("hill", seed=seed).split(0.3, seed)
    slow, fast = (ex.Boosting(rounds=10, rate=r).fit(train).error(test) for r in (0.05, 0.3))
    return fast < slow


# 7. Forests


@claim("bootstrap")
def a_bag_leaves_out_about_37_percent(seed):
    return abs((state("vote", seed)[2].member(0).weights_ == 0).mean() - 0.37) < 0.05


@claim("vote")
def the_vote_beats_one_full_tree(seed):
    return on_test("vote", seed) < on_test("overgrown", seed)


@claim()
def a_forests_error_falls_and_levels_off(seed):
    _, test, forest = state("vote", seed)
    curve = forest.errors(test)
    return curve[0] > curve[-1] and np.ptp(curve[25:]) < 0.03


@claim("out-of-bag")
def the_out_of_bag_error_is_close_to_the_test_error(seed):
    training, test, _ = errors("out-of-bag", seed)
    oob = state("out-of-bag", seed)[2].oob_error
    return training < 0.01 and abs(oob - test) < 0.04 < oob / 2


@claim()
def the_penguin_forest_needs_bills_and_islands_but_not_years(seed):
    penguins = ex.load("penguins")
    forest = ex.Bagging(ex.Tree(features="sqrt"), members=100, seed=seed).fit(penguins)
    rise = forest.importance()
    alike = penguins.y[(-forest.proximity(0)).argsort()[:6]]
    ranked = rise["bill_length_mm"] > rise["sex"] and min(rise, key=rise.get) == "year"
    return ranked and rise["island"] > 0.05 and (alike == penguins.y[0]).all()


# 8. The Hoeffding bound


def first_split(name, seed, **changes):
    stream, tree = prepared(name, data_seed=seed, **changes)
    return next((step for step in tree.watch(stream.take(3000)) if step.splits), None)


@claim()
def the_share_of_heads_keeps_within_the_margin(seed):
    n = np.arange(1, 1001)
    heads = np.random.default_rng(seed + 1).integers(2, size=1000).cumsum() / n
    return (abs(heads - 0.5) <= ex.hoeffding_bound(n, 0.001)).all()


@claim("race")
def a_far_smaller_risk_takes_at_most_a_few_times_the_rows(seed):
    hasty, careful = first_split("race", seed), first_split("race", seed, delta=1e-7)
    return hasty.verdict == "bound" and hasty.n <= careful.n <= 5 * hasty.n


@claim("tie")
def circles_tie_at_row_350_and_wait_far_longer_without_the_rule(seed):
    tie, without = first_split("tie", seed), first_split("tie", seed, tau=0)
    return (tie.verdict, tie.n) == ("tie", 350) and (without is None or without.n > 700)


# 9. Concept drift


@cache
def by_thousands(name, seed):
    """Return whether each row was guessed rightly, in stretches of 1,000, and the events."""
    (stream, tree), hits, events = prepared(name, data_seed=seed), [], []
    for _ in range(8):
        events += [step for step in tree.watch(stream.take(1000)) if step.kind != "check"]
        hits.append(tree.hits)
    return np.array(hits), events


@claim("stale")
def a_plain_tree_falls_far_below_a_coin(seed):
    accuracy = by_thousands("stale", seed)[0].mean(axis=1)
    return accuracy[3] > 0.9 and accuracy[4] < 0.2


@claim("alternate")
def alarms_come_then_the_root_is_swapped_and_the_tree_recovers(seed):
    hits, events = by_thousands("alternate", seed)
    kinds = [e.kind for e in events if e.row > 4000 and e.node == 1]
    return kinds[:2] == ["alarm", "swap"] and hits[5].mean() > 0.8


@claim("gradual")
def halfway_through_a_slow_change_it_is_a_coin_and_then_it_recovers(seed):
    hits = by_thousands("gradual", seed)[0]
    return abs(hits[4, 300:700].mean() - 0.5) < 0.08 and hits[7].mean() > 0.85


@claim()
def adwins_window_drops_a_little_after_the_change(seed):
    mistakes = np.random.default_rng(seed).random(2000) < np.repeat([0.1, 0.4], 1000)
    detector = ex.Adwin()
    return not detector.add(mistakes[:1000]) and detector.add(mistakes[1000:1200])


# 10. Bits


@cache
def halves(seed):
    return ex.cohort(seed=seed).halves()


@cache
def kidney(seed, bits=4, weight=9, ratio=False):
    train, test = halves(seed)
    train = train.select("sex", "age", "latest", "median", *["latest/median"] * ratio)
    tree = ex.Tree(ex.Bit(bits) if bits else ex.Axis(), depth=6, class_weight={"yes": weight})
    return ex.confusion(test.y, tree.fit(train).predict(test), positive="yes")


@claim("top-bit", "stripes")
def the_first_bit_is_the_median_and_the_last_is_four_stripes(seed):
    data = ex.load("moons", seed=seed)
    x = data.X[:, 0]
    first, _, last = ex.Encoder(3).fit(data).encode(data)[x.argsort(), :3].astype(int).T
    return (first == (np.sort(x) >= np.median(x))).all() and (np.diff(last) == 1).sum() == 4


@claim("missed")
def weight_trades_misses_for_false_alarms(seed):
    light, heavy = kidney(seed, weight=1), kidney(seed)
    one_in_five = abs((halves(seed)[1].y == "yes").mean() - 0.2) < 0.03
    return heavy.fn < light.fn and heavy.fp > light.fp and one_in_five


@claim()
def weight_does_so_for_the_forest_in_the_tour_too(seed):
    test = halves(seed)[1]
    forests = [Study(weight=w, seed=seed).forest(ex.Bit(Study.bits)) for w in (1, 9)]
    light, heavy = (ex.confusion(test.y, f.predict(test), positive="yes") for f in forests)
    return heavy.fn < light.fn and heavy.fp > light.fp


@claim()
def four_bits_come_close_to_raw_numbers_and_the_ratio_wins_it_back(seed):
    raw, bits = kidney(seed, bits=None).f_beta(3), kidney(seed).f_beta(3)
    return bits > raw - 0.04 and kidney(seed, ratio=True).f_beta(3) > max(bits, raw - 0.01)


# 11. Design your own


@claim("layers", "weak-members")
def bagged_stumps_do_clearly_worse_than_bagged_trees(seed):
    return state("weak-members", seed)[2].oob_error > state("layers", seed)[2].oob_error + 0.04


@claim("honest")
def on_average_the_winner_on_some_rows_does_worse_on_others(seed):
    # The members stand in for 40 designs. Each shuffle deals the rows to choose by, and fresh ones.
    _, test, forest = state("layers", seed)
    wrong = np.array([forest.member(i).predict(test) != test.y for i in range(40)])
    rng, rises = np.random.default_rng(seed), []
    for _ in range(100):
        used, fresh = (wrong[:, rows].mean(1) for rows in np.array_split(rng.permutation(105), 2))
        rises.append(fresh[used.argmin()] - used.min())
    return np.mean(rises) > 0


@pytest.mark.parametrize("holds", CLAIMS, ids=lambda holds: holds.__name__)
def test_the_claim_holds(holds):
    failed = [seed for seed in range(20) if not holds(seed)]
    assert 0 not in failed and len(failed) <= 2, failed


def test_every_question_has_its_claim():
    assert {name for unit in course.units().values() for name in unit.pages} == ABOUT | ARITHMETIC


def test_the_unchanged_model_does_not_solve_a_design_exercise():
    for unit in course.units().values():
        for name, task in unit.exercises.items():
            if task.state:
                assert not check(name, prepared(task.state)[2]), name
