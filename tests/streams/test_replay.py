"""What the player is sent for a run."""

from urllib.parse import parse_qsl

import numpy as np
import pytest

import explorer as ex
from explorer.app.screen import Visit
from explorer.app.stream import screen
from explorer.story.stream.run import StreamRun
from explorer.views.packing import dumps, pack
from explorer.views.recording import Cases, Steps
from explorer.views.stream.experiments import evaluation

QUICK = {"delta": 0.01, "tau": 0.2, "grace": 25}


def sent(link):
    return pack(screen(Visit(dict(parse_qsl(link)))).recording)


def test_the_payload_is_bounded_however_long_the_stream():
    short, long = (sent(f"data=sea&grace=200&tau=0.1&rows={rows}") for rows in (60_000, 180_000))
    assert len(long["narration"]) < 400
    assert len(dumps(long)) < min(5_000_000, 1.6 * len(dumps(short)))


@pytest.mark.parametrize(
    "link",
    [
        "rows=1",
        "data=weather&grace=1&rows=300",
        "data=penguins&numeric=histogram&leaves=bayes&x=sex&y=island&rows=1000",
        "data=mushroom&start=200&rescan=500&rows=1200",
        "data=xor&tau=0&measure=gini&rows=600",
        "max-memory=2000&change=abrupt&at=0",
        "conditioner=bagging&members=3&rows=500",
        "data=random-tree&drift=true&change=gradual&max-active=5&drop-poor=true&tau=0.5",
    ],
)
def test_every_refinement_replays(link):
    narration = sent(link)["narration"]
    assert narration[-1].startswith(f"After {int(dict(parse_qsl(link)).get('rows', 3000)):,} row")


@pytest.mark.parametrize("settings", [{}, {"drift": True}, {"start": 300}, {"max_active": 2}])
def test_at_every_frame_the_regions_tile_the_plane_as_the_tree_then_stood(settings):
    stream = ex.Stream("circles", length=2400, change="abrupt", region="half")
    run = StreamRun.of(ex.HoeffdingTree(**QUICK, **settings), stream)
    regions = run.regions
    for k, frame in enumerate(run.frames):
        boxes = np.array([box for r in regions if r.born <= k < r.gone for box in r.area.boxes])
        covered = ((boxes[:, 1] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 2])).sum()
        assert covered == pytest.approx(run.plane.across.length * run.plane.up.length)
        assert len(boxes) == (frame.nodes + 1) // 2


def test_any_stretch_of_a_long_run_can_be_stepped_check_by_check():
    stream, tree = ex.Stream("sea", length=30_000), ex.HoeffdingTree(grace=50, purity=1)
    told = {frame.sentence for frame in StreamRun.of(tree, stream, detail=20_000).frames}
    checks = [race for race in tree.watch(stream.take(30_000)) if 20_100 < race.row < 25_000]
    assert len(checks) > 50
    assert all(str(race) in told for race in checks if race.verdict != "pure")


def test_a_forests_followed_tree_is_its_first_member():
    run = StreamRun.of(
        ex.OnlineBagging(ex.HoeffdingTree(**QUICK), members=2), ex.Stream(length=900)
    )
    assert run.tree.root.counts.tolist() == run.model.member(0).root.counts.tolist()
    assert run.tree.accuracy == run.model.member(0).accuracy


def test_show_runs_afresh_or_draws_the_tree_as_it_stands():
    tree = ex.HoeffdingTree(**QUICK)
    assert ex.show(tree, ex.Stream("blobs"), rows=500).recording.counter[-1] == "row 500"
    assert ex.show(tree, ex.load("iris")).recording.counter[-1] == "row 150"
    assert not tree.fitted
    with pytest.raises(ex.InputError, match="no rows yet"):
        ex.show(tree)
    still = ex.show(tree.learn(ex.Stream("spiral").take(3000))).recording
    assert still.narration[0].startswith(f"After 3,000 rows the tree has {tree.nodes} nodes")


def test_names_stay_text():
    rows = ex.Stream("moons").take(600)
    names = ["<script>x</script>", "R&D <b>"]
    data = ex.Dataset.of(rows.X, np.where(rows.y == "A", "<i>", "<img>"), names=names)
    recording = pack(
        ex.show(ex.HoeffdingTree(**QUICK, drop_poor=True), data, experiments=False).recording
    )
    markup = dumps([recording["panels"], recording["narration"], recording["stage"]])
    assert "&lt;script&gt;" in markup
    assert not any(bad in markup for bad in ("<script", "D <b>", "<i>", "<img"))


def test_a_tree_that_has_filled_its_budget_says_so():
    def ending(**budget):
        return (
            StreamRun.of(ex.HoeffdingTree(**QUICK, **budget), ex.Stream("sea"), rows=3000)
            .frames[-1]
            .sentence
        )

    assert "Every leaf is asleep" in ending(max_memory=10_000)  # room for six nodes
    assert "asleep" not in ending(max_active=1)


@pytest.mark.parametrize("change", ["none", "abrupt"])
def test_the_evaluation_shows_where_the_labels_change(change):
    stream = ex.Stream(length=1000, change=change, at=400 if change == "abrupt" else None)
    *_, panel = evaluation(stream, ex.HoeffdingTree(grace=2, tau=0), lambda done, total: None)
    assert ("labels change after 400 rows" in panel) == (change == "abrupt")
    assert panel.count('class="changed"') == 2 * (change == "abrupt")


def test_the_model_at_a_frame_is_the_tree_as_that_step_left_it():
    def shape(tree):
        return [(n.number, n.n, n.how, n.alternate and n.alternate.n) for n in tree.root.walk()]

    stream = ex.Stream("moons", seed=34, length=3000, change="abrupt")
    tree = ex.HoeffdingTree(delta=1e-4, tau=0.15, grace=20, drift=True)
    run = StreamRun.of(tree, stream)
    shapes = {str(step): shape(tree) for step in tree.watch(stream.take(1700)) if step.row > 1500}
    said = {k: f.sentence.replace(", in an alternate", "") for k, f in enumerate(run.frames)}
    frames = [k for k in said if said[k] in shapes and run.frames[k].row == 1600]
    assert len(frames) > 3
    assert all(shape(run.at(k)) == shapes[said[k]] for k in frames)
    assert (run.at(0).rows, run.at(len(said) - 1).nodes) == (0, run.model.nodes)


@pytest.mark.parametrize("link", ["drift=true&change=abrupt&leaf=2", "leaves=bayes&side=counters"])
def test_a_changed_control_brings_the_step_on_show_first_and_as_the_whole_run_has_it(link):
    def at(value, step):
        value = value.values.get(2, value.default) if isinstance(value, Cases) else value
        steps = value.values if isinstance(value, Steps) else {0: value}
        return [None, *(part for k, part in steps.items() if k <= step)][-1]

    link = dict(parse_qsl(f"{link}&leaf=2&rows=1200&step=5"))
    quick, whole = screen(Visit(link, changed={"rows"}, mark=700)), screen(Visit(link))
    k = quick.recording.only
    assert abs(whole.marks[k] - 700) <= 20
    assert quick.recording.narration[k] == whole.recording.narration[k]
    for name in "standings", "formula", "verdict", "counters", "memory", "readings", "source":
        assert at(quick.recording.panels[name], k) == at(whole.recording.panels[name], k)
    few, every = (made.recording.tables["plane.points"] for made in (quick, whole))
    assert few["x"].tolist() == every["x"][(every["born"] <= k) & (k < every["gone"])].tolist()
    assert quick.later == ["steps"]
