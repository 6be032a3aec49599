"""The Stream workspace, in a browser."""

import re

import numpy as np

import explorer as ex
from tests.app.test_own import use

LINK = "view=stream&data=moons&data-seed=34"
CLASSROOM = {"delta": 0.0001, "tau": 0.15, "grace": 20}


def races(rows=3000, **settings):
    return list(ex.HoeffdingTree(**CLASSROOM | settings).watch(ex.Stream(seed=34).take(rows)))


def shown(app, panel):
    return app.panel(panel).inner_text()


def test_stepping_shows_each_check_with_its_numbers(app):
    app.open("view=stream")
    assert "Classroom settings" in app.page.locator('[data-control="bound-controls"]').inner_text()
    assert shown(app, "heading").lower() == "rows to come"
    coming = ex.Stream(seed=34).take(300).X[:, 0]
    assert np.allclose(app.rows("plane.points")["x"], coming, atol=1e-6)
    assert f"(2·20)) = {np.sqrt(np.log(1e4) / 40):.2f}" in shown(app, "formula")
    assert "becomes a question" in shown(app, "hint")
    app.press("Step", 2)
    second = races()[1]
    assert app.narration == str(second)
    assert "more rows" in app.narration
    assert f"ln(1/0.0001) / (2·40)) = {np.sqrt(np.log(1e4) / 80):.3f}" in shown(app, "formula")
    assert all(f"{gain:.3f}" in shown(app, "standings") for gain in second.gains.values())
    assert len(app.rows("plane.points")["x"]) == 40

    app.press("Next split")
    assert app.narration == str(next(race for race in races() if race.splits))
    assert "won by the bound" in shown(app, "verdict")
    assert "a clear win" in shown(app, "hint")
    assert len(app.rows("plane.boxes")["left"]) == 2
    app.press("Back")
    assert len(app.rows("plane.boxes")["left"]) == 1


def test_old_rows_fade_away_and_the_finished_regions_are_the_trees(app):
    app.open(f"{LINK}&step=last")
    tree = ex.HoeffdingTree(**CLASSROOM).learn(ex.Stream(seed=34).take(3000))
    assert len(app.rows("plane.boxes")["left"]) == tree.size + 1
    assert 200 < len(app.rows("plane.points")["x"]) < 400
    app.page.get_by_role("button", name="Fit", exact=True).click()  # or the edge cuts some off
    app.page.wait_for_function("!document.querySelector('[data-panel=tree] text.cut')")
    marks = app.panel("tree").locator("text.how:visible").all_text_contents()
    assert [mark[2:] for mark in marks] == [n.how for n in tree.root.walk() if n.children]


def test_a_clicked_leaf_keeps_its_race_on_show(app):
    app.open(f"{LINK}&step=12&side=counters")
    app.press("Show the race of node 3")
    assert app.link["leaf"] == "3"
    app.click("plane", 0, -0.8).press("Step", 3)
    row = int(re.match(r"Row (\d+)", app.narration)[1])
    latest = [race for race in races() if race.leaf == 2 and race.row <= row][-1]
    assert shown(app, "racer").lower() == "the race at leaf 2"
    assert latest.reason in shown(app, "verdict")
    assert f"rows {latest.counts[0]:.0f} {latest.counts[1]:.0f}" in " ".join(
        shown(app, "counters").split()
    )
    app.press("Follow the checks")
    assert f"leaf {shown(app, 'racer').split()[-1]} " in app.narration


def test_changing_a_control_while_playing_never_mixes_two_runs(app):
    app.open(LINK).press("Play")
    app.page.wait_for_function("explorer.player.step > 2")
    app.choose("delta", 0.1)
    app.page.evaluate("explorer.player.play(false)")
    app.seek(3)
    assert app.narration == str(races(delta=0.1)[2])
    assert "ln(1/0.1)" in shown(app, "formula")


def test_sleeping_leaves_dropped_features_and_alternates_show(app):
    app.open("view=stream&data=sea&max-active=2&drop-poor=true&step=last")
    asleep = int(re.search(r"(\d+) asleep", shown(app, "memory"))[1])
    assert app.panel("tree").locator(".asleep:visible").count() == asleep > 0

    app.open("view=stream&data=led24&drop-poor=true&step=40")
    assert "noise" in app.panel("standings").locator("s").inner_text()

    app.open(f"{LINK}&change=abrupt&drift=true").press("Next drift", 2)
    assert "alternate subtree" in app.narration
    assert app.panel("tree").locator("text:visible", has_text="alternate").count() == 1
    app.press("Finish")
    adapting, plain = map(float, re.findall(r"([\d.]+)%", shown(app, "readings")))
    assert adapting > plain + 10


def test_the_experiments_run_when_their_tabs_open(app):
    app.open("view=stream&data=blobs&rows=500").press("Promise")
    assert app.panel("promise").locator("tr").count() == 8
    assert "300 fresh streams" in shown(app, "promise")
    app.press("Evaluation")
    assert app.panel("evaluation").locator('[data-tip^="VFDT, after 20,000 rows"]').count() == 2


def test_a_bad_link_falls_back_and_too_much_work_is_refused(app):
    app.open("view=stream&delta=2&tau=-1&x=<b>&leaf=999&rows=500")
    assert [note.split()[0] for note in app.notes] == ["delta", "tau", "x"]
    before = app.press("Step").narration
    app.choose("rows", 10_000_000)
    assert "command line" in app.notes[-1]
    assert app.narration == before


def test_the_tree_is_exported_as_it_stood_at_the_step(app):
    app.open(LINK).press("Next split").press("Export").choose("export-moment", "this-step")
    name, content = app.download("Graphviz source")
    assert name == "moons-hoeffding-row-120.dot"
    assert content.decode().count("->") == 2


def test_a_saved_page_steps_with_no_server(blank, tmp_path):
    stream = ex.Stream(seed=34, length=600)
    tree = ex.HoeffdingTree(**CLASSROOM).learn(stream.take(600))
    blank.open(ex.export(tree, tmp_path / "run.html", stream=stream)).press("Step", 3)
    assert blank.narration == str(races()[2])


def test_the_name_of_the_bound_keeps_clear_of_a_gap_that_wins_early(app):
    overlaps = app.open("view=stream&data=moons&change=abrupt&drift=true").page.evaluate("""() => {
        const {player} = explorer, found = [];
        for (let step = 1; step <= player.last; step++) {
            player.show(step);
            const [name, gap] = [/^ε, the/, /^gap \\d/].map(words =>
                [...document.querySelectorAll(".chart text")]
                    .filter(text => words.test(text.textContent))
                    .map(text => text.getBoundingClientRect())
                    .find(box => box.width));
            const shared = (low, high) =>
                Math.min(name[high], gap[high]) - Math.max(name[low], gap[low]);
            if (gap) found.push(shared("left", "right") > 0 && shared("top", "bottom") > 3);
        }
        return found;
    }""")
    assert len(overlaps) > 100 and not any(overlaps)


def test_a_finished_tree_of_fifty_branches_is_not_a_hairline(app):
    rows = "".join(f"town {i % 50},{i % 7},{'ab'[i % 2]}\n" for i in range(1000))
    # So long a wait lets the root meet every town before it splits.
    use(app.open("view=stream&grace=1000"), f"town,day,class\n{rows}").press("Finish")
    assert "51 nodes" in shown(app, "memory")
    app.page.wait_for_function("!document.getAnimations().some(a => a.playState === 'running')")
    assert app.panel("tree").locator(".box:visible").first.bounding_box()["height"] > 20
