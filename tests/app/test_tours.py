"""Each tour page's instruction, carried out in a browser, shows what the page says that it will.

A walk has its page's name. `Student` holds it to the page's own words: it may press only the
buttons that they name, must press them all, and must come to see every number that they quote.
"""

import numpy as np
import pytest
from pytest import approx

from explorer.teach.course import units
from tests.app.driver import App
from tests.app.student import Student, numbers
from tests.app.test_layout import FIRST_TABS, SIZES, faults_at, resize, sizes_for

PAGES = {
    name: (f"view=learn&tour={unit.name}&page={number}", page)
    for unit in units().values()
    for number, (name, page) in enumerate(unit.pages.items(), 1)
}
WALKS = {}


def walk(function):
    WALKS[function.__name__.replace("_", "-")] = function


# Entropy, and growing a tree


@walk
def coin(s):
    assert "(6 A, 6 B)" in s.sentence and "H = 1 bit" in s.sentence
    assert s.until("Step", "Finished").training == 0


@walk
def first_cut(s):
    s.card("plane").scroll_into_view_if_needed()
    s.app.drag("plane", (7, 5), (4.5, 5))
    assert s.read("gains #") == approx(0.46, abs=0.005)
    assert "None of the 16 cuts here gains more" in s.press("Reveal").sentence


@walk
def weather(s):
    tree = s.press("Finish").text("structure")
    assert all(word in tree for word in ("sunny", "rainy", "humidity", "windy"))


@walk
def gini(s):
    assert "x ≥ 4.5, gain 0.25" in s.press("Step").sentence
    assert "2 + 6 Gini = 0.375" in s.text("sums")
    assert "x ≥ 4.5, gain 0.459" in s.press("Entropy").sentence


@walk
def boxes(s):
    assert s.press("Finish").boxes == 6
    s.card("structure").get_by_text("85 rows").hover(force=True)
    s.app.settle()
    assert len(s.drawn("boxes:lit")["left"]) == 1


@walk
def no_limit(s):
    assert s.press("Finish").training == 0
    full = s.boxes
    for rule in ("Depth at most 3", "10 rows a leaf"):
        assert s.press(rule).boxes < full / 2 and s.training > 0


@walk
def xor(s):
    assert "less than the 0.1 required" in s.press("Step").sentence and s.boxes == 1
    assert s.press("No rule").press("Finish").test < 10


@walk
def by_hand(s):
    assert "gain all you can" not in s.sentence
    for feature in "xyy":
        s.app.choose("feature", "xy".index(feature)).choose("exact", 0)
        s.press("Keep my cut")
    assert s.read("Your tree 3 #%", "errors") < 1 and s.read("Greedy, finished #", "errors") > 3


# Regression


def levels(s):
    """Return the heights of the model's line, from left to right."""
    heights = np.array(s.drawn("staircase")["y"])
    return heights[~np.isnan(heights)]


@walk
def mean(s):
    assert np.unique(levels(s)) == approx([23.5], abs=0.05)
    assert len(np.unique(levels(s.press("Step")))) == 2


@walk
def spread(s):
    variance, cut, gain = s.press("Step").read("variance = #. Best of 58 questions: x ≥ #, gain #")
    assert gain > 0.9 * variance and s.drawn("dots")["x"] == approx([cut], abs=0.01)


@walk
def steps(s):
    assert s.press("Finish").boxes == 8
    assert s.press("No limit").read("error is # on training") < 0.05


@walk
def beyond(s):
    edge = max(s.press("Finish").drawn("beyond")["left"])
    x, y = (np.array(s.drawn("staircase")[axis]) for axis in "xy")
    assert set(y[x > edge]) == {levels(s).max()}
    assert np.nanmax(s.drawn("truth")["y"]) > levels(s).max() + 0.5


# Pruning, and cross-validation


@walk
def overgrown(s):
    training, test = s.press("Play").read("training #% test #%", "errors")
    assert training == 0 and 10 < test < 30


@walk
def shallow(s):
    small, full = s.press("Finish").read("test error is #% against #%")
    stump, _ = s.press("Depth 1").read("test error is #% against #%")
    assert small < full and small < stump


@walk
def pruned(s):
    grown = s.press("Skip to pruning").boxes
    assert s.press("Play").boxes < grown / 2
    good = s.test
    assert s.press("α = 0.4").test > 2 * good
    assert "Cross-validation chose α" in s.press("Cross-validation").sentence


@walk
def folds(s):
    assert "Hold out fold 5" in s.press("Step", 5).sentence
    assert len(set(s.read("Held out #% #% #% #% #%", "folds"))) > 1


@walk
def valley(s):
    assert "Over all the folds, the error is least with depth 4:" in s.press("Step", 6).sentence
    assert "test" not in s.text("validation")


@walk
def near_enough(s):
    assert "least with depth 5:" in s.press("Step").sentence and "depth 4 will do" in s.sentence


@walk
def only_once(s):
    assert "least with depth 4:" in s.sentence and "test" not in s.text("validation")
    assert "The model with depth 4" in s.press("Step").sentence
    assert s.text("validation").count("test") == 1


# Forests, bias and variance


@walk
def bootstrap(s):
    for member in (1, 2, 3):
        left_out = s.press("Step").read(
            f"Member {member} draws 300 rows with replacement, leaving #"
        )
        points = s.drawn("points")
        assert left_out in np.unique(points["look"], return_counts=True)[1]


@walk
def vote(s):
    tree, forest = s.press("Finish").read("test error is #% against #%")
    small, _ = s.press("Depth 3").read("test error is #% against #%")
    assert forest - 2 < small < forest < tree


@walk
def out_of_bag(s):
    oob, test = s.press("Finish").read("out of bag #% test #%", "errors")
    assert oob == approx(test, abs=2)


def parts(s):
    """Return the bias², variance and noise of the stump, the deep tree, the forest, the recipe."""
    return [numbers(sum)[:3] for sum in s.card("rivals").locator(".formula").all_inner_texts()]


@walk
def scatter(s):
    stump, tree, _ = parts(s.press("Play"))
    assert stump[0] > 10 * tree[0] and tree[1] > 2 * stump[1]


@walk
def average(s):
    _, tree, forest = parts(s.press("Finish"))
    assert forest[1] / tree[1] == approx(0.5, abs=0.1)


@walk
def copies(s):
    _, tree, forest, mine = parts(s.press("Finish"))
    assert forest[1] < mine[1] == tree[1]


@walk
def floor(s):
    few, many = parts(s.press("Finish")), parts(s.press("400 rows"))
    assert many[3][1] < few[3][1] and {noise for *_, noise in few + many} == {1.44}


# Boosting


@walk
def heavier(s):
    before = max(s.drawn("points")["size"])
    assert s.press("Step", 3).training == 0 and max(s.drawn("points")["size"]) > before


@walk
def stumps(s):
    assert s.press("Play").test < 10


@walk
def stumps_on_xor(s):
    assert s.press("Finish").test > 38
    assert s.press("Depth 3").test < 10


@walk
def residuals(s):
    first, _ = s.press("Step").read("goes from # to #")
    assert "Round 20" in s.press("Finish").sentence
    assert s.read("error is # on training") < first / 10


@walk
def small_steps(s):
    rows = s.drawn("points")["y"]
    assert np.ptp(levels(s.press("Play"))) / np.ptp(rows) == approx(1 - 0.9**10, abs=0.01)
    assert np.ptp(levels(s.press("Rate 0.5"))) == approx(np.ptp(rows), rel=0.01)


@walk
def too_many(s):
    assert "Over all the folds" in s.press("Step", 6).sentence
    assert "least with 10 rounds:" in s.sentence


@walk
def gradients(s):
    before = np.array(s.drawn("points")["size"])
    assert (s.press("Play").drawn("points")["size"] < before).mean() > 0.8


# Unbalanced classes


def mistakes(s):
    return s.read("misses #, with # false alarm")


@walk
def always_a(s):
    before = s.read("Accuracy #/500", "counts")
    assert "Recall 0/" in s.press("Always A").text("counts")
    assert 0 < before - s.read("Accuracy #/500", "counts") < 0.06 * 500


@walk
def threshold(s):
    (misses, alarms), (fewer, more) = mistakes(s), mistakes(s.press("Threshold 20%"))
    assert fewer < misses and more > alarms


@walk
def costs(s):
    before, after = mistakes(s), mistakes(s.press("Threshold 10%"))
    assert sum(after) > sum(before) and np.dot(after, [9, 1]) < np.dot(before, [9, 1])


@walk
def base_rate(s):
    dot = s.card("roc").locator("circle.hue:not(.absent)")
    before = dot.bounding_box()["y"]
    found, alarms = s.press("Threshold 10%").read("precision is #/#")
    assert dot.bounding_box()["y"] < before and found / alarms < 0.5


# Importance, and other libraries' models


def bars(s, kind):
    s.card("importance")
    words = s.app.panel(kind).inner_text().replace("points", "").split()
    count = next(i for i, word in enumerate(words) if word[0] in "+−0123456789")
    return dict(zip(words[:count], numbers(" ".join(words[count : 2 * count])), strict=True))


@walk
def shuffle(s):
    rise = bars(s.press("Play"), "permutation")
    *_, second, first = sorted(rise, key=rise.get)
    assert {first, second} == {"weight", "model_year"} and rise["origin"] < rise[first] / 20


@walk
def decoy(s):
    assert bars(s, "impurity")["noise"] > 10
    rise = bars(s.press("Finish"), "permutation")
    assert abs(rise["noise"]) < 1 and min(rise["x"], rise["y"]) > 5


@walk
def stand_in(s):
    assert bars(s.press("Finish"), "permutation")["petal_width"] == 0
    credit = bars(s.press("A forest of stumps"), "impurity")
    assert min(credit["petal_length"], credit["petal_width"]) > 10


@walk
def dependence(s):
    for feature, way in (("weight", -1), ("model_year", 1)):
        s.until("Step", f"dependence {feature}", "dependence")
        line = numbers(
            s.card("dependence").locator("path.mean").get_attribute("d").replace(",", " ")
        )
        assert way * (line[1] - line[-1]) > 0  # on a screen, y grows downwards


@walk
def printout(s):
    assert "100 rows (50 versicolor, 50 virginica), Gini = 0.5" in s.press("Step", 3).sentence
    assert "petal_width ≥ 1.75" in s.sentence


@walk
def shares(s):
    assert "49/54 = 90.7%" in s.press("Finish").text("plane")
    assert "predicts virginica (100%)" in s.press("No limit").text("plane")


@walk
def leaf_values(s):
    def leaves():
        return numbers(" ".join(s.card("structure").locator("text.ask").all_text_contents()))

    assert "Round 1 of XGBoost" in s.sentence and -0.44 in (first := leaves())
    s.press("Finish")
    assert np.abs(leaves()).mean() < np.abs(first).mean() / 1.5


@walk
def add_up(s):
    assert s.read("at the score #") < 0
    assert s.press("Play").read("p = #%", "structure") > 50


# Pivots, ferns and trunks


@walk
def staircase(s):
    assert s.press("Finish").boxes > 10
    assert s.press("Slanted cuts").training == 0 and s.app.last == 3  # a question and two leaves


@walk
def ring(s):
    axis, oblique, kernel = (s.press(name).training for name in ("Finish", "Oblique", "Kernel"))
    assert kernel < min(axis, oblique) / 2


@walk
def random(s):
    sizes = [s.press(name).boxes for name in ("Finish", "Best of 10", "Every cut")]
    assert sizes[0] > sizes[1] > sizes[2]


@walk
def fern(s):
    assert "8 cells" in s.press("Step", 3).sentence and "YNY" in s.text("structure")


@walk
def many_ferns(s):
    assert s.press("Play").test < 10


@walk
def trunk(s):
    assert "Level 2 has 5 undecided rows" in s.press("Step", 2).sentence
    assert s.read("x < 4.5 A # rows", "structure") + s.read("x ≥ 7.5 B # rows", "structure") == 7


# Streams


@walk
def shrinking(s):
    assert "after 100 rows" in s.press("Step").sentence and "ε = 0.186" in s.sentence
    assert "leaf 1 waits after 400 rows" in s.until("Step", "Row 400:").sentence
    assert s.read("ε = #") == approx(0.093, abs=0.0005)


@walk
def race(s):
    assert s.press("Next split").read("Row #: leaf 1 splits") == 150
    assert 150 < s.press("δ = 0.0000001").press("Next split").read("Row #: leaf 1 splits") <= 450


@walk
def tie(s):
    assert s.until("Step", "forced by a tie").read("Row #:") == 350
    assert "3,000 rows the tree has 1 node." in s.press("No tie rule").press("Finish").sentence


@walk
def stale(s):
    assert s.press("Play").read("this tree #%", "accuracy") < 50


@walk
def alternate(s):
    s.until("Next drift", "the world changes").until("Next drift", "alternate")
    s.until("Next drift", "replaces the subtree of node 1")


@walk
def gradual(s):
    assert s.press("Finish").read("right on #% of them all") < 85
    assert s.read("this tree #%", "accuracy") > 90


# Bits, and a design of one's own


@walk
def top_bit(s):
    search = s.press("Step", 3).text("search")
    assert search.count("? yes 1") + search.count("? no 0") == 3


@walk
def stripes(s):
    for button, times, count in (("Step", 3, 4), ("Gray", 1, 2), ("Thermometer", 1, 1)):
        assert "Bit 3 of x" in s.press(button, times).sentence
        assert len(s.app.rows("stripes.yes:lit")["left"]) == count


@walk
def missed(s):
    misses, alarms = s.read("# missed well # false alarms", "confusion")
    more, fewer = s.press("Weight 1").read("# missed well # false alarms", "confusion")
    assert more > misses and fewer < alarms


def oob(s):
    return s.read("out of bag #%", "errors")


@walk
def layers(s):
    assert len({oob(s.press(name)) for name in ("Finish", "Rotation", "Kernel")}) == 3


@walk
def weak_members(s):
    assert oob(s.press("Finish")) > 2 * oob(s.press("Full trees"))


@walk
def honest(s):
    assert len({s.press(name).test for name in ("Finish", "Seed 1", "Seed 2")}) == 3
    assert s.app.page.get_by_role("link", name="Open in Grow").is_visible()


def test_every_page_has_its_walk():
    assert WALKS.keys() == PAGES.keys()


def assert_legible(app, link, sizes):
    """Check an answered page at its fullest, a step on, and then put it back as it was."""
    step = app.step
    app.page.evaluate("step => { scrollTo(0, 0); explorer.player.seek(step) }", step + 1)
    faults = faults_at(app, link, sizes)
    assert not faults, faults
    app.page.evaluate(FIRST_TABS)
    app.page.evaluate("step => explorer.player.seek(step)", step)
    app.page.evaluate("explorer.shown.page.present && explorer.change({present: 'false'})")


@pytest.mark.parametrize("name", sorted(PAGES, key=lambda name: sizes_for(PAGES[name][0], SIZES)))
def test_a_page_is_legible_and_its_instruction_shows_what_it_says(app_browser, server, name):
    link, page = PAGES[name]
    sizes = sizes_for(link, SIZES)
    with App(app_browser, server, SIZES[sizes[0]]) as app:
        app.page.emulate_media(reduced_motion="reduce")
        app.open(link + "&present=true" * (sizes == ["projector"]))
        stage = app.page.evaluate("explorer.player.recording.stage")
        later = {"errors"} if "turn=" in page.link else set()  # the contest, once there is a cut
        assert all(f'data-card="{card}"' in stage for card in set(page.panels) - later)
        assert not app.press(page.choices[page.right - 1][0]).notes
        assert not page.tries.keys() & dict(page.choices), "Two buttons have one name."
        assert_legible(app, link, sizes)
        student = Student(resize(app, (1366, 768)), page)
        WALKS[name](student)
        student.finish()
