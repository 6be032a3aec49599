"""Grow in a real browser: what the screen says is what the engine computed."""

import re

import numpy as np
import pytest

import explorer as ex
from explorer.engine.wording import number, percent
from explorer.views.saved import document as page

PLOTTED = {"moons": ("x", "y"), "penguins": ("bill_length_mm", "flipper_length_mm")}


def rows_of(name):
    return ex.load(name).select(*PLOTTED[name]).split(0.25, 0)


def text(app, panel):
    return " ".join(app.panel(panel).inner_text().split())


def visible(app, selector):
    return app.page.locator(f"{selector}:visible")


def saved(blank, tmp_path, model, **options):
    path = tmp_path / "model.html"
    path.write_text(page(ex.show(model, **options).recording), encoding="utf-8")
    return blank.open(path)


@pytest.mark.parametrize("name", PLOTTED)
@pytest.mark.parametrize("kind", [ex.Tree, ex.Fern, ex.Trunk])
def test_stepping_shows_the_engines_numbers(app, kind, name):
    train, test = rows_of(name)
    model = kind(depth=3).fit(train)
    app.open(f"data={name}&sharpener={kind.__name__.lower()}&depth=3")
    assert app.last == len(model.steps())
    assert len(app.rows("plane.points")["x"]) == len(train)
    for k, step in enumerate(model.steps(), 1):
        app.press("Step")
        assert app.narration.startswith(str(step))
        now = model.at(k)
        assert f"training {percent(now.error(train))} test {percent(now.error(test))}" in text(
            app, "readings"
        )
        working = text(app, "working")
        if step.kind == "split":
            gain = ex.information_gain(*(child.counts for child in step.node.children))
            assert f"= {number(ex.entropy(step.node.counts))} gain" in working
            assert re.search(rf"gain = [^=]* = {number(gain)}\b", working)
        elif step.kind == "level":
            assert re.search(rf"gain = [^=]* = {number(step.gain)}\b", working)
            assert visible(app, ".drawing .node").count() == 2**k
        elif step.kind == "claims":
            for claim in step.claims:
                own, everyone = claim.claimed.counts[claim.label], claim.claimed.weight
                assert (
                    f"({own:.0f} + 1) / ({everyone:.0f} + 2) = {number((own + 1) / (everyone + 2))}"
                    in working
                )
        if kind is ex.Tree:
            assert visible(app, ".drawing .node").count() == 2 * now.size + 1
    # Each finished rectangle has the colour of the class that the engine predicts in its middle.
    boxes = app.rows("plane.boxes")
    middles = [np.add(boxes[a], boxes[b]) / 2 for a, b in (("left", "right"), ("bottom", "top"))]
    known = (np.transpose(middles) > np.nanmin(train.matrix, axis=0)).all(axis=1)
    colours = dict(zip(train.classes, ["#2468d0", "#f7a72b", "#14a37f"], strict=False))
    expected = [colours[label] for label in model.predict(np.transpose(middles)[known])]
    assert np.array(boxes["colour"])[known].tolist() == expected
    assert app.link["step"] == str(app.last)


def test_an_empty_link_opens_paused_on_something_worth_seeing(app):
    app.open()
    assert app.step == 0 and app.narration.endswith("Press Step.")
    assert len(app.rows("plane.gains")["xs"]) == 2
    assert not app.rows("plane.cut")["x"]
    assert "log₂" in text(app, "working")
    app.page.keyboard.press("ArrowRight")
    root = ex.Tree().fit(rows_of("moons")[0]).root
    assert app.rows("plane.cut")["y"][:2] == pytest.approx([root.question.threshold] * 2)
    assert "pick a question" in app.page.locator(".code .now").first.inner_text()
    assert not app.page.evaluate("document.documentElement.scrollHeight > innerHeight")


def test_hovering_links_node_region_and_rows(app):
    left = ex.Tree().fit(rows_of("moons")[0]).root.children[0]
    app.open("data=moons&depth=3&step=1")
    visible(app, ".drawing .node").nth(1).hover()
    assert len(app.settle().rows("plane.points:lit")["x"]) == left.weight
    assert len(app.rows("plane.boxes:lit")["left"]) == 1
    app.hover("plane", -0.9, -0.8)
    assert "Node 2" in visible(app, ".node.hot").get_attribute("data-tip")
    assert len(app.rows("plane.points:lit")["x"]) == left.weight


def test_a_probe_lights_its_path_and_lives_in_the_link(app):
    tree = ex.Tree(depth=3).fit(rows_of("moons")[0])
    path = tree.root.path(np.array([0.6, -0.8]))
    app.open("data=moons&depth=3&step=last").click("plane", 0.6, -0.8)
    for _ in range(2):
        app.page.mouse.move(0, 0)
        lit = [
            node.get_attribute("data-tip").split()[1] for node in visible(app, ".node.lit").all()
        ]
        assert lit == [str(node.number) for node in path]
        assert f"predicts {path[-1].verdict(tree.data)}" in text(app, "probe")
        app.open("&".join(f"{key}={value}" for key, value in app.link.items()))
    app.press("Remove")
    assert "probe" not in app.link and not app.rows("plane.probe")["x"]


def test_folding_hides_a_subtree_and_orders_differ(app):
    app.open("data=moons&depth=3&step=last")
    app.page.get_by_role("button", name="Fold node 1", exact=True).click()
    assert visible(app, ".drawing .node").count() == 1
    app.choose("order", "depth").seek(3)
    assert app.narration.startswith("Node 4 ")


def test_a_forest_member_by_member_and_from_inside(app):
    train, test = rows_of("moons")
    forest = ex.Bagging(members=8).fit(train)
    app.open("data=moons&conditioner=bagging&members=8").press("Step", 3)
    weights, points = forest.member(2).weights_, app.rows("plane.points")
    assert (np.array(points["look"]) == 2).tolist() == (weights == 0).tolist()  # hollow
    assert np.corrcoef(np.array(points["size"])[weights > 0], weights[weights > 0])[0, 1] > 0.95
    assert visible(app, ".strip img").count() == 3
    errors = percent(forest.errors()[2]), percent(forest.errors(test)[2])
    assert text(app, "readings") == "out of bag {} test {}".format(*errors)
    app.press("Importance")
    assert f"y +{100 * forest.importance()['y']:.1f} points" in text(app, "search")
    app.press("Disagreement")
    assert app.rows("plane.doubt")["image"] and not app.rows("plane.surface")["image"]
    app.click("plane", *train.matrix[train.matrix[:, 0].argmin()])
    near = forest.proximity(int(train.matrix[:, 0].argmin()))
    assert app.rows("plane.near")["alpha"] == pytest.approx(near[near > 0.5])
    app.press("Open member 3").press("Step")
    assert app.narration == str(forest.member(2).steps()[0])
    assert "225 draws" in text(app, "structure")
    assert app.press("Back to the forest").step == 8


def test_boosting_swells_the_rows_that_it_got_wrong(app):
    train = rows_of("moons")[0]
    first = ex.Boosting(rounds=3).fit(train).steps()[0]
    app.open("data=moons&sharpener=boosting&rounds=3&step=1")
    wrong, sizes = first.tree.predict(train) != train.y, np.array(app.rows("plane.points")["size"])
    assert sizes[wrong].min() > sizes[~wrong].max()
    assert f"= {number(np.log((1 - wrong.mean()) / wrong.mean()))} wrong rows" in text(
        app, "working"
    )


def test_controls_change_the_model_and_refused_choices_say_why(app):
    app.open().choose("sharpener", "fern")
    assert app.last == 5
    refused = app.page.locator('select[name="pivot"] option[value="multiway"]')
    assert refused.is_disabled() and "binary digits" in refused.inner_text()
    app.page.locator("#c-table").select_option("penguins")
    app.settle().choose("x", "island").choose("columns", "all")
    assert "slice through" in text(app, "caption")
    app.page.get_by_label("Test rows", exact=True).last.check()
    assert len(app.settle().rows("plane.test")["x"]) == 86
    assert not app.notes


def test_downloads(app):
    app.open("data=iris&columns=all&test=0&step=1")
    name, content = app.download("SVG picture")
    assert name == "iris-tree.svg" and b"2.45" in content and b"1.75" in content
    app.choose("export-moment", "this-step")
    name, content = app.download("Graphviz source")
    assert name == "iris-tree-step-1.dot" and b"2.45" in content and b"1.75" not in content
    app.open("data=iris&conditioner=bagging&members=3").press("Export")
    assert app.choose("export-picture", "plane").download("PNG picture")[1].startswith(b"\x89PNG")
    assert app.choose("export-member", 1).download("Rules as text")[0] == "iris-forest-member-2.txt"
    assert not app.notes


NAMES = ["R&D <b>", "<5", "in\\", 'pipe 3"', "$x$", "{a|b}", "<img src=x onerror=alert(1)>"]


@pytest.mark.parametrize("model", [ex.Tree(ex.Multiway()), ex.Fern(), ex.Trunk()], ids=repr)
def test_users_words_stay_words(blank, tmp_path, model):
    X = {"R&D <b>": NAMES * 4, "$$x$$ </script>": np.arange(28) % 7 + np.arange(28) // 14}
    saved(blank, tmp_path, model.fit(X, NAMES * 4))
    for _ in range(2):
        blank.press("Step")
        assert not blank.page.locator(".player img").count()
    assert all(name in text(blank, "legend") for name in NAMES[:-1])
    assert str(model.steps()[1]) in blank.narration


def test_long_names_neither_overlap_nor_look_alike(blank, tmp_path):
    data = ex.load("moons", rows=80)
    names = [f"mean_soil_moisture_at_depth_{depth}cm" for depth in (10, 50)]
    tree = ex.Tree(depth=3).fit(ex.Dataset.of(data.X, data.y, names))
    saved(blank, tmp_path, tree).press("Finish")
    assert {ask.text_content() for ask in visible(blank, ".node .ask").all()} == set(names)
    boxes = [
        box.bounding_box() for box in visible(blank, ".drawing :is(.node > .box, .edge text)").all()
    ]
    for i, a in enumerate(boxes):
        for b in boxes[:i]:
            apart = [
                a[at] >= b[at] + b[size] or b[at] >= a[at] + a[size]
                for at, size in (("x", "width"), ("y", "height"))
            ]
            assert any(apart)


def test_41_classes_all_look_different(blank, tmp_path):
    x = np.arange(82)
    labels = [f"class {i}" for i in x // 2]
    saved(blank, tmp_path, ex.Tree().fit({"x": x, "y": x % 5}, labels)).press("Finish")
    points = blank.rows("plane.points")
    assert len(set(points["colour"])) == len(set(blank.rows("plane.boxes")["colour"])) == 41


def test_thousands_of_points_still_have_their_tooltips(app):
    data = ex.load("moons", rows=5000)
    x, y = data.X[data.X[:, 1].argmax()]
    app.open("data=moons&rows=5000&test=0&depth=1").hover("plane", x, y)
    assert f"x = {x:.5g}, y = {y:.5g}" in app.page.get_by_role("tooltip").inner_text()


def test_a_sentence_leaves_no_marks_behind(app):
    sentence = app.open("view=grow&step=6").page.get_by_role("status")
    sentence.screenshot()  # so that step 6 has been painted
    app.seek(7)
    stepped = sentence.screenshot()
    app.open("view=grow&step=7")
    assert stepped == sentence.screenshot()
