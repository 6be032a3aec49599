"""The Bits workspace, in a browser."""

import numpy as np
import pytest

import explorer as ex
from explorer.app.bits import PARTS

IRIS = "view=bits&data=iris&test=0&bits=2&feature=petal_length"


def text(app, panel):
    return " ".join(app.panel(panel).inner_text().split())


def test_it_opens_on_nineteen(app):
    app.open("view=bits")
    assert "bucket 19" in app.narration and "10011" in app.narration
    assert "synthetic" in text(app, "data")
    assert app.panel("values").locator(".border").get_attribute("d").count("M") == 31
    buckets = app.panel("buckets").locator(".bucket")
    tips = buckets.evaluate_all("all => all.map(bucket => bucket.dataset.tip)")
    heights = [int(tip.split()[-2].replace(",", "")) for tip in tips]
    assert len(heights) == 32 and max(heights) - min(heights) <= 1


def drag(app, panel, start, end):
    """Drag across a chart, by the numbers of its ticks."""
    ticks = app.panel(panel).locator("text[class*=wide-]")
    boxes = {float(tick.text_content()): tick.bounding_box() for tick in ticks.all()}
    middles = [box["x"] + box["width"] / 2 for box in boxes.values()]
    y = boxes[start]["y"] - 40
    app.page.mouse.move(np.interp(start, [*boxes], middles), y)
    app.page.mouse.down()
    app.page.mouse.move(np.interp(end, [*boxes], middles), y, steps=5)
    app.page.mouse.up()
    return app.settle()


def test_drag_a_value_and_step_through_its_search(app):
    drag(app.open(IRIS), "values", 2, 4.7)
    assert float(app.link["value"]) == pytest.approx(4.7, abs=0.03)
    assert "bucket 2 " in app.narration
    app.press("Reset").press("Step")
    assert "at least 4.35? Yes" in app.narration
    assert "5.1" not in text(app, "search")
    assert "at least 5.1? No" in app.press("Step").narration
    assert app.panel("buckets").locator(".lit").get_attribute("data-key") == "2"
    assert "Gray code is 11." in app.press("Finish").choose("code", "gray").narration
    assert "bucket 0 " in drag(app, "buckets", 2, 0).narration
    app.page.get_by_role("group", name="The bucket").focus()
    for key in ["Shift+Tab", "Tab", *["ArrowRight"] * 10, "Enter"]:
        app.page.keyboard.press(key)
    assert "bucket 3 " in app.settle().narration


def test_pointing_at_a_bit_lights_its_stripes(app):
    app.open(f"{IRIS}&part=stripes")
    assert app.rows("stripes.yes:lit")["left"] == pytest.approx([4.35])
    app.page.get_by_role("button", name="Bit 2").first.hover()
    lit = app.settle().rows("stripes.yes:lit")
    assert lit["left"] == pytest.approx([1.6, 5.1])
    assert lit["right"][0] == pytest.approx(4.35)


def test_the_two_trees_step_together(app):
    train, test = ex.load("moons").split(0.25)
    tree = ex.Tree(ex.Bit(3)).fit(train)
    cuts = sum(len(np.unique(column)) - 1 for column in train.X.T)
    app.open("view=bits&part=trees").choose("bits", 3)
    assert f"6 questions instead of {cuts}" in app.narration
    assert f"{2 * tree.size + 1} nodes" in app.narration
    for slot in ("raw-plane", "bits-plane"):  # the tree that finished first is still drawn
        assert app.rows(f"{slot}.boxes")["left"]
    boxes = {side: np.array(cells) for side, cells in app.rows("bits-plane.boxes").items()}
    inside = (boxes["left"] <= test.X[:, :1] + 1e-6) & (test.X[:, :1] + 1e-6 < boxes["right"])
    inside &= (boxes["bottom"] <= test.X[:, 1:] + 1e-6) & (test.X[:, 1:] + 1e-6 < boxes["top"])
    assert (inside.sum(axis=1) == 1).all()
    keys = boxes["left"][inside.argmax(axis=1)], boxes["top"][inside.argmax(axis=1)]
    leaves = tree.leaves(test.matrix)  # no box holds rows of two leaves
    assert len(set(zip(*keys, leaves, strict=True))) == len(set(zip(*keys, strict=True)))
    app.press("Reset").press("Step")
    assert [len(app.rows(f"{side}-plane.boxes")["left"]) for side in ("raw", "bits")] == [2, 2]
    assert "Nodes Raw 3 Bits 3" in text(app, "costs")


def test_the_curve_is_measured(app):
    app.open("view=bits&part=curve&data=moons&rows=200")
    curve = ex.bits_curve(ex.load("moons", rows=200))
    dots = app.panel("curve1").locator("[data-tip]").all()
    means = [float(dot.get_attribute("data-tip").split()[0]) for dot in dots]
    assert means == pytest.approx(curve.bits[1].mean(axis=1), abs=5e-4)
    raw = app.panel("means").locator("tr").nth(2).locator("td").nth(-2).text_content()
    assert float(raw) == pytest.approx(curve.raw[1].mean(), abs=5e-4)


def test_class_weight_trades_misses_for_false_alarms(app):
    def mistakes():
        return [int(b.replace(",", "")) for b in app.page.locator(".wrong b").all_inner_texts()]

    app.open("view=bits&part=study")
    assert "112-bit record" in app.narration and "on 16 bits" in app.narration
    raw, packed, _ = app.page.evaluate("""[...document.querySelectorAll(".record")].map(
        row => row.lastElementChild.getBoundingClientRect().right - row.getBoundingClientRect().left
    )""")
    assert raw / packed == pytest.approx(7, rel=0.01)
    missed, alarms = mistakes()
    app.choose("weight", 1)
    assert mistakes()[0] > missed and mistakes()[1] < alarms
    app.press("Always yes")
    assert mistakes() == [0, (~ex.cohort().injured[7000:]).sum()]


def test_the_forest_is_drawn_whole_and_exports(app):
    app.open("view=bits&part=forest&members=3&depth=2")
    assert len(app.rows("forest.blocks")["left"]) == 3 * 7
    assert "of its weight is injured" in app.hover("forest", 0.5, -0.1).page.inner_text("#tip")
    name, sheet = app.download("SVG picture")
    assert "synthetic" in name and b"Member 3" in sheet


def test_the_parts_share_what_was_chosen_and_fit_the_screen(app):
    app.open("view=bits&data=penguins&bits=2")
    for key, part in PARTS.items():
        app.press(part.title)
        assert (app.link["part"], app.link["bits"], app.notes) == (key, "2", [])
        assert app.page.evaluate("document.documentElement.scrollHeight") == 768
