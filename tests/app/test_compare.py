"""The Compare workspace: two recipes, the presets and the atlas."""

import csv
import io
import re
from html import unescape
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import numpy as np
import pytest

import explorer as ex
from explorer.app.replies import screen_of
from explorer.app.screen import Act, Visit
from explorer.engine.pivots import PIVOTS
from explorer.engine.sharpeners import SHARPENERS
from explorer.engine.wording import number, percent
from explorer.presets import PRESETS, preset_of
from explorer.recipe import Recipe
from explorer.story.compare import beyond_luck
from explorer.story.errors import spell_errors
from explorer.views.packing import dumps, pack
from tests.app.test_own import send


def visit(query, changed=()):
    return Visit(dict(parse_qsl(f"view=compare&{query}")), changed=frozenset(changed))


def rows_of(name, **shape):
    return ex.load(name, **shape).split(0.25, 0)


def scores(app):
    rows = app.panel("scores").locator("tr").all()
    cells = (row.locator("th, td").all_inner_texts() for row in rows)
    return {name: values for name, *values in cells}


METHODS = {
    "id3": ex.Tree(ex.Multiway()),
    "cart": ex.Tree(measure="gini", prune=ex.CostComplexity()),
    "random-forest": ex.Bagging(ex.Tree(measure="gini", features="sqrt")),
    "extra-trees": ex.Committee(ex.Tree(search=ex.BestOf("each"), features="sqrt")),
    "rotation-forest": ex.Committee(ex.Tree(ex.Rotation())),
    "random-ferns": ex.Bagging(ex.Fern(depth=5)),
    "decision-trunk": ex.Trunk(),
    "adaboost": ex.Boosting(),
    "least-squares-boosting": ex.Boosting(),
    "gradient-boosting": ex.GradientBoosting(),
    "boosted-ferns": ex.GradientBoosting(shape="fern"),
    "bagged-boosting": ex.Bagging(ex.Boosting(), members=20),
    "kernel-forest": ex.Bagging(ex.Tree(ex.Kernel())),
}


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_builds_its_method_whatever_was_chosen_before(name):
    train = rows_of("hill" if PRESETS[name].only == "numbers" else "moons")[0]
    before = Recipe.from_link({"pivot": "bit", "depth": "2", "conditioner": "subspace"})[0]
    recipe = PRESETS[name].applied(before)
    assert repr(recipe.model(train)) == repr(METHODS[name])
    assert preset_of(recipe, train) == name
    assert preset_of(recipe.but({"depth": 3, "members": 7, "seed": 1}), train) == name
    assert preset_of(recipe.but({"search": "genetic"}), train) is None


def test_a_preset_in_a_link_yields_to_its_neighbours_but_one_from_the_list_starts_afresh():
    query = "data=moons&left-preset=random-forest&left-members=5&left-seed=3"
    linked, picked = visit(query), visit(f"{query}&left-depth=1", ["left-preset"])
    screen_of(linked), screen_of(picked)
    assert (linked.link["left-members"], linked.link["left-conditioner"]) == ("5", "bagging")
    assert not picked.link.keys() & {"left-members", "left-depth", "left-preset"}
    assert picked.link["left-seed"] == "3"


@pytest.mark.parametrize("data", ["three-classes", "hill", "penguins&columns=all", "weather"])
def test_every_preset_is_shown_or_falls_back_with_a_note(data):
    names = list(PRESETS)
    for left, right in zip(names[::2], [*names[1::2], "cart"], strict=True):
        asked = visit(
            f"data={data}&rows=60&members=3&rounds=4&left-preset={left}&right-preset={right}"
        )
        asked.offline = True
        recording = screen_of(asked).recording
        assert len(recording.narration) > 1
        assert "nan" not in " ".join(recording.narration)
        dumps(pack(recording))
        sided = [note for note in asked.notes if "has no effect" not in note]
        assert all(note.startswith(("On the left: ", "On the right: ")) for note in sided)


def test_the_size_at_each_step_is_the_engines_through_growth_and_pruning():
    recording = screen_of(visit("data=moons&noise=0.6&rows=120&left-prune=reduced-error")).recording
    tree = ex.Tree(prune=ex.ReducedError()).fit(rows_of("moons", noise=0.6, rows=120)[0])
    sizes = [tree.at(step).size for step in range(1, len(tree.steps()) + 1)]
    assert sizes[-1] < max(sizes)
    said = [int(re.search(r"left asks (\d+)", text)[1]) for text in recording.narration[1:]]
    assert said == sizes + sizes[-1:] * (len(said) - len(sizes))


def test_a_small_gap_is_called_luck_and_a_large_one_is_not():
    def verdict(link):
        return screen_of(visit(link)).recording.panels["verdict"].values.popitem()[1]

    assert "could be luck" in verdict("")
    assert "the right does better, by more than luck" in verdict("data=circles&left-depth=1")


def test_a_bad_value_falls_back_on_its_own_side_only():
    asked = visit("data=moons&noise=9&left-depth=2&right-depth=-1&right-pivot=kernel")
    screen_of(asked)
    assert [note.split(" must")[0] for note in asked.notes] == ["noise", "On the right: depth"]
    assert asked.link == {
        "view": "compare",
        "data": "moons",
        "left-depth": "2",
        "right-pivot": "kernel",
    }


def test_the_limit_on_work_is_for_both_together(monkeypatch):
    forest = Recipe.from_link({"conditioner": "bagging"})[0]
    monkeypatch.setattr("explorer.recipe.limits.APP_WORK", 1.5 * forest.work(rows_of("moons")[0]))
    with pytest.raises(ex.InputError, match=r"count together.*1\.3 times the work"):
        screen_of(visit("data=moons&conditioner=bagging", ["right-conditioner"]))
    right = screen_of(visit("data=moons&left-conditioner=bagging")).controls[-1]
    assert re.search(r'value="bagging" disabled title="That is about 1\.3 times', right)


def test_in_a_link_past_the_joint_limit_one_value_falls_back(monkeypatch):
    forest = Recipe.from_link({"conditioner": "bagging", "members": "200"})[0]
    monkeypatch.setattr("explorer.recipe.limits.APP_WORK", 1.1 * forest.work(rows_of("moons")[0]))
    asked = visit("data=moons&conditioner=bagging&left-members=200&right-members=50&seed=3")
    screen_of(asked)
    [note] = asked.notes
    assert re.fullmatch(r"The two recipes count together\. .* Using left-members = 100\.", note)
    kept = {f"{side}-{key}" for side in ("left", "right") for key in ("conditioner", "seed")}
    assert asked.link.keys() == kept | {"view", "data", "right-members"}


@pytest.mark.parametrize(
    ("wins", "losses", "beyond"),
    # Twice the binomial tail: 1/8, 1/16, 1/32, 18/256, 22/1024.
    [(4, 0, False), (5, 0, False), (6, 0, True), (7, 1, False), (9, 1, True), (1, 9, True)],
)
def test_luck_is_judged_by_the_rows_on_which_they_differ(wins, losses, beyond):
    assert beyond_luck(np.repeat([1.0, -1.0, 0.0], [wins, losses, 70])) == beyond


def test_a_steady_gap_in_squared_error_is_beyond_luck_and_one_outlier_is_not():
    assert beyond_luck(np.linspace(1, 2, 20))
    assert not beyond_luck(np.r_[np.linspace(-1, 1, 20), 50])


@pytest.mark.parametrize("query", ["data=dozen&test=0", "data=moons&rows=2", "data=hill&test=0"])
def test_with_few_rows_or_none_held_out_both_parts_still_show(query):
    for part in ("pair", "atlas"):
        recording = screen_of(visit(f"{query}&part={part}&right-conditioner=bagging")).recording
        assert "nan" not in " ".join(recording.narration)
        dumps(pack(recording))


def test_the_picture_of_both_is_one_well_formed_svg():
    file = screen_of(visit("")).actions["both"](Act()).download
    picture = ElementTree.fromstring(file.content)
    words = "".join(picture.itertext())
    assert "Axis tree" in words and "Oblique tree" in words and "1 question," in words
    assert len(picture.findall(".//{*}svg")) == 2


def cells_of(screen):
    table, then = screen.recording.panels["atlas"], "fill" if "fill" in screen.later else None
    while then:
        patch = screen.actions[then](Act())
        table, then = patch.recording.panels["atlas"], patch.then
    found = re.findall(r'<td data-cell="([^"]+)"[^>]*>(.*?)</td>', table, re.S)
    return {tuple(name.split()): unescape(content) for name, content in found}


@pytest.mark.parametrize("name", ["moons", "hill"])
def test_the_atlas_has_the_engines_error_or_its_refusal_in_every_cell(name):
    screen = screen_of(visit(f"part=atlas&data={name}&rows=80&atlas-seed=2"))
    (train, test), cells = rows_of(name, rows=80), cells_of(screen)
    table = list(csv.reader(io.StringIO(screen.actions["table"](Act()).download.content)))[1:]
    assert len(cells) == len(table) == len(PIVOTS) * len(SHARPENERS)
    for pivot, sharpener, error, size in table:
        try:
            own = {"rounds": 30, "rate": 0.2} if sharpener == "gradient-boosting" else {}
            model = SHARPENERS[sharpener](PIVOTS[pivot](), seed=2, **own).fit(train)
        except ex.InputError as refusal:
            assert str(refusal) in cells[pivot, sharpener] and error == size == ""
            assert "href" not in cells[pivot, sharpener]
        else:
            spell = percent if name == "moons" else number
            assert f"<b>{spell(model.error(test))}</b>" in cells[pivot, sharpener]
            assert (float(error), int(size)) == (pytest.approx(model.error(test), 1e-5), model.size)
            assert ("rounds=30&rate=0.2" in cells[pivot, sharpener]) == bool(own)


def test_a_committee_is_refused_only_in_the_cells_that_leave_nothing_to_chance():
    cells = cells_of(
        screen_of(visit("part=atlas&rows=30&atlas-conditioner=committee&atlas-members=2"))
    )
    assert "would all be alike" in cells["axis", "tree"]
    assert "conditioner=committee&members=2" in cells["oblique", "tree"]


def test_cells_past_the_limit_on_work_are_left_out_but_still_open(monkeypatch):
    monkeypatch.setattr("explorer.story.atlas.APP_WORK", 500_000)
    cells = cells_of(screen_of(visit("part=atlas&data=moons")))
    assert "<svg" in cells["axis", "null"]
    assert "Too much work" in cells["kernel", "boosting"] and "href" in cells["kernel", "boosting"]


def test_the_atlas_shows_its_first_cells_at_once_and_names_the_lowest_only_at_the_end(monkeypatch):
    monkeypatch.setattr("explorer.app.compare_atlas.MOMENT", 0)
    screen = screen_of(visit("part=atlas&data=moons&rows=40"))
    recordings, then = [screen.recording], screen.later[0]
    while then:
        patch = screen.actions[then](Act())
        recordings, then = [*recordings, patch.recording], patch.then
    fitted = len(PIVOTS) * len(SHARPENERS) - 2  # a multiway fern or trunk is refused
    waiting = [recording.panels["atlas"].count("Fitting…") for recording in recordings]
    assert waiting == list(reversed(range(fitted)))
    assert ["lowest" in recording.narration[0] for recording in recordings] == [False] * (
        fitted - 1
    ) + [True]


def test_an_atlas_that_is_interrupted_but_stays_on_the_screen_still_fills_in(app):
    app.page.goto(f"{app.url}?view=compare&part=atlas&data=hill&rows=1000")
    app.page.get_by_text("Fitting…").first.wait_for()
    app.page.evaluate("void explorer.wire.ask({link: {}, ...explorer.context()})")
    assert app.settle().page.get_by_text("Fitting…").count() == 0
    assert "The lowest is" in app.narration


def test_very_large_trees_show_finished_before_the_other_steps_are_drawn(monkeypatch):
    query = "data=moons&noise=0.8&right-preset=random-forest&members=3"
    whole = screen_of(visit(query)).recording
    monkeypatch.setattr("explorer.app.compare.MANY", 10)
    screen = screen_of(visit(query))
    train, test = rows_of("moons", noise=0.8)
    tree = ex.Tree().fit(train)
    [sentence] = filter(None, screen.recording.narration)
    assert f"left asks {tree.size} questions" in sentence
    assert f"error is {percent(tree.error(test))} against" in sentence
    assert screen.actions["steps"](Act()).recording.narration == whole.narration
    assert screen_of(visit(f"{query}&step=3")).recording.narration[3] == whole.narration[3]


def test_the_steps_of_very_large_trees_arrive_and_can_be_played(app):
    app.open("view=compare&data=moons&rows=7000&noise=1&right-depth=2&held-out=true")
    assert app.step == app.last == 160 and app.rows("left-plane.test")["x"]
    assert int(scores(app)["Questions"][0].replace(",", "")) > 800
    assert scores(app.press("Reset").press("Step"))["Questions"] == ["1", "1"]


def test_it_opens_on_a_staircase_beside_one_oblique_cut_and_steps_both(app):
    train, test = rows_of("diagonal", noise=0.05)
    models = ex.Tree().fit(train), ex.Tree(ex.Oblique(), seed=7).fit(train)
    assert models[0].size > 10 and models[1].size == 1
    app.open("view=compare")
    assert app.page.locator(".sides .differs").all_inner_texts()[0].split()[-2:] == [
        "axis",
        "oblique",
    ]
    assert len(app.rows("left-plane.boxes")["left"]) == models[0].size + 1
    assert len(app.rows("right-plane.shapes")["xs"]) == 2  # long after it finished
    assert scores(app)["Test error"] == [percent(model.error(test)) for model in models]
    assert all(re.fullmatch(r"[\d.]+ m?s", time) for time in scores(app)["Fit time"])
    app.press("Reset").press("Step", 2)
    assert scores(app)["Questions"] == [str(model.at(2).size) for model in models]
    for side, model in zip(("left", "right"), models, strict=True):
        assert str(model.steps()[1]) in app.panel(f"{side}-said").inner_text()


def test_presets_refusals_copying_and_the_link(app):
    app.open("view=compare&data=hill&rows=60")
    for value, reason in {"decision-trunk": "cannot predict a number", "id3": "classes"}.items():
        option = app.page.locator(f'[name="right-preset"] [value="{value}"]')
        assert option.is_disabled() and reason in option.get_attribute("title")
    app.choose("right-preset", "extra-trees").choose("right-members", 5)
    assert "Geurts" in app.page.locator(".side.right .name").inner_text()
    before, link = scores(app)["Test MSE"], app.link
    app.open("&".join(map("=".join, link.items())))
    assert scores(app)["Test MSE"] == before
    app.press("Copy from the left")
    assert scores(app)["Test MSE"] == before[:1] * 2
    assert "the same" in app.narration


def test_exports_and_the_page_that_stands_alone(app, blank, tmp_path):
    app.open("view=compare").press("Export").choose("export-side", "right")
    name, rules = app.download("Rules as text")
    assert name.startswith("right-") and "·x" in rules.decode()
    (tmp_path / "page.html").write_bytes(app.download("Stand-alone page (HTML)")[1])
    blank.open(tmp_path / "page.html")
    assert scores(blank)["Questions"] == scores(app)["Questions"]
    assert scores(blank.press("Reset").press("Step"))["Questions"] == ["1", "1"]


def test_a_click_in_the_atlas_opens_that_model_in_grow(app):
    app.open("view=compare&data=circles&rows=100").choose("part", "atlas")
    cell = app.page.locator('[data-cell="kernel trunk"]')
    error = cell.locator("b").inner_text()
    cell.locator("a").click()
    assert app.settle().step == app.last > 0
    wanted = {
        "view": "grow",
        "data": "circles",
        "rows": "100",
        "pivot": "kernel",
        "sharpener": "trunk",
    }
    assert wanted.items() <= app.link.items()
    assert f"test {error}" in app.panel("readings").inner_text()


def test_copying_makes_the_two_alike_and_a_forest_exports_whole():
    query = "rows=40&depth=3&left-sharpener=fern&left-conditioner=bagging&members=2&copy=left"
    screen = screen_of(visit(query, ["copy"]))
    assert "the same" in screen.recording.narration[0]
    file = screen.actions["export"](Act({"export-side": "right", "format": "py"})).download
    assert file.name.startswith("right-moons-forest") and b"def predict" in file.content


@pytest.mark.parametrize(
    "link",
    [
        "view=compare",
        "view=compare&data=penguins&preset=random-forest",
        "view=grow&data=penguins&preset=random-forest",
    ],
)
def test_the_side_bar_fits_a_small_laptop(app, link):
    bar = app.open(link).page.locator("aside.controls")
    assert bar.evaluate("bar => bar.scrollHeight <= bar.clientHeight")


def test_a_finished_model_that_waits_for_its_steps_is_shared_and_exported_as_finished(app):
    app.open("view=compare").page.evaluate("""() => {
        const ask = explorer.wire.ask.bind(explorer.wire);
        explorer.wire.ask = async request => request.action === "steps" ? {} : ask(request);
        return explorer.change({data: "moons", rows: "12000", noise: "1", "right-depth": "2"});
    }""")
    assert app.settle().page.evaluate("explorer.player.still") and app.step == app.last
    questions = int(scores(app)["Questions"][0].replace(",", ""))
    app.press("Export").choose("export-moment", "this-step")
    assert app.download("Rules as text")[0].endswith(f"step-{2 * questions + 1}.txt")
    _, saved = app.download("Save exploration")
    send(app.open("view=grow"), saved, "exploration.json", "own-open")
    assert app.step == app.last > 0


def test_an_error_in_any_unit_fits_a_cell():
    said = {0: "0", 2.25e-5: "2.25e-5", 0.125: "0.125", 4_232_178_884: "4.23e9", 1.2e10: "1.2e10"}
    hill = ex.load("hill")
    assert {error: spell_errors([error], hill)[0] for error in said} == said


def test_each_side_has_its_own_legend(app):
    app.open("view=compare&data=sine&rows=60&right-conditioner=bagging&right-members=3")
    left, right = (app.panel(f"{side}-legend").inner_text() for side in ("left", "right"))
    assert "residual" in left and "member" in right
