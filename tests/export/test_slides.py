"""A model's growth as a GIF, and as a PDF with a page a step."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader

import explorer as ex
from explorer.cli import main
from explorer.export import Settings, render
from explorer.export.forms import subject_of
from explorer.export.slides import HEIGHT, WIDTH, slides
from tests.export.reading import SVG
from tests.export.test_menu import saved

MOONS, MPG = ex.load("moons", rows=80), ex.load("auto_mpg")
STUMP = ex.Tree(depth=1).fit(MOONS)


def drawn(model, **options):
    pages = slides(subject_of(model, Settings.of(options)))
    return [ElementTree.fromstring(page) for page in pages]


def part(slide, name):
    return slide.find(f".//{SVG}g[@data-name='{name}']")


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def pages(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (ex.Tree(depth=3, prune=ex.CostComplexity(0.05)), MOONS),
        (ex.Tree(depth=1), MPG),
        (ex.Tree(ex.Kernel(), depth=1), MOONS),
        (ex.Tree(depth=2), ex.load({"x": [1, 2, 3, 4.0], "y": [0.5, 1.5, 3.2, 9.1]}, target="y")),
        (ex.Null(), MOONS),
        (ex.Fern(depth=2), MOONS),
        (ex.Trunk(depth=2), MOONS),
        (ex.Boosting(rounds=2), MOONS),
        (ex.Boosting(rounds=2), MPG),
        (ex.GradientBoosting(rounds=2, shape="fern"), MOONS),
        (ex.GradientBoosting(rounds=2), ex.load("iris")),
        (ex.Bagging(ex.Tree(), members=2), MOONS),
        (ex.Bagging(ex.Boosting(rounds=3), members=2), MOONS),
    ],
    ids=repr,
)
def test_every_form_has_a_slide_a_step_in_a_frame_that_holds_still(model, data):
    start, *rest = every = drawn(model.fit(data))
    assert "Press" not in words(start)
    for slide, step in zip(rest, model.steps(), strict=True):
        assert words(part(slide, "sentence")).startswith(str(step))
    assert {slide.get("viewBox") for slide in every} == {f"0 0 {WIDTH} {HEIGHT}"}
    assert len({part(slide, "plane").get("transform") for slide in every}) == 1
    assert len({part(slide, "diagram").get("transform").split("scale")[1] for slide in every}) == 1


@pytest.mark.parametrize("order", ["breadth", "depth", "best"])
@pytest.mark.parametrize("direction", ["down", "right"])
def test_nodes_do_not_move_as_the_tree_grows_and_is_pruned(order, direction):
    tree, anchors = ex.Tree(depth=4, prune=ex.CostComplexity(0.2)).fit(MOONS), {}
    every = drawn(tree, picture="diagram", order=order, direction=direction, levels="all")
    assert len({part(slide, "diagram").get("transform") for slide in every}) == 1
    for slide in every:
        for card in part(slide, "diagram").iterfind(f"{SVG}g[@class='node']"):
            x, y, wide, tall = (float(card[0].get(key)) for key in ("x", "y", "width", "height"))
            anchor = (x + wide / 2, y) if direction == "down" else (x, y + tall / 2)
            first = anchors.setdefault(card.get("data-name"), anchor)
            assert anchor == pytest.approx(first, abs=0.2)
    assert len(anchors) > 2 * tree.size + 1  # some were pruned


def test_a_pdf_has_a_page_a_step():
    start, split, *leaves = pages(render(STUMP, "pdf", step="all"))
    assert ("step 0 of 3" in start, "Node 1 holds 80 rows" in split, len(leaves)) == (True, True, 2)
    assert len(pages(render(STUMP, "pdf", picture="both", step=1))) == 1


def test_a_gif_has_a_frame_a_step_and_its_title_does_not_flicker():
    gif, times, titles = Image.open(io.BytesIO(render(STUMP, "gif", seconds=0.5))), [], []
    for frame in ImageSequence.Iterator(gif):
        times.append(frame.info["duration"])
        titles.append(np.array(frame.convert("RGB"), dtype=int)[:60, :600])
    assert (gif.size, gif.info["loop"], times) == ((1280, 720), 0, [500, 500, 500, 1000])
    assert np.ptp(titles, axis=0).max() < 32
    assert {tuple(title[0, 0]) for title in titles} == {(255, 255, 255)}


def test_the_plane_is_that_of_the_features_in_use():
    table = {"a": [1, 1, 1, 1], "b": [2, 2, 2, 2], "c": [0, 0, 0, 1], "d": [0, 1, 2, 2]}
    tree = ex.Tree().fit(ex.load(table | {"y": list("pqqp")}, target="y"))
    assert {"c", "d"} <= set(part(drawn(tree)[0], "plane").itertext())


def test_a_streams_slides_are_its_splits():
    stream = ex.Stream("blobs", length=1500)
    tree = ex.HoeffdingTree().learn(stream.rows(0, 1500))
    assert len(drawn(tree, stream=stream)) == 2 + tree.size > 2
    forest = ex.OnlineBagging(members=2).learn(stream.rows(0, 500))
    assert "Member 1" in words(drawn(forest, stream=stream)[-1])
    with pytest.raises(ex.InputError, match="stream="):
        render(tree, "gif")


def test_awkward_names_stay_text():
    name = '<b> & "x" #[\x07'
    tree = ex.Tree().fit(ex.load({name: [1, 2, 3, 4], "y": ["<a>", "<a>", "z", "z"]}, target="y"))
    assert '<b> & "x" #[\\x07' in pages(render(tree, "pdf", step="all"))[1]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.svg", {"step": "all"}, "need a gif or a pdf"),
        ("a.gif", {"picture": "errors"}, "not the errors chart"),
        ("a.mmd", {"picture": "both"}, "A slide is a picture"),
        ("a.gif", {"step": 9}, "step"),
        ("a.gif", {"seconds": 0}, "seconds must be"),
        ("a.gif", {"dpi": 1200}, "over the limit"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, name, options, message):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(ex.InputError, match=message):
        ex.export(STUMP, path, **options)
    assert path.read_text() == "old"


def test_progress_only_rises_and_can_stop_the_work(tmp_path):
    (path := tmp_path / "a.gif").write_text("old")
    shares = []

    def progress(done, total):
        shares.append(done / total)
        if shares[-1] > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ex.export(STUMP, path, progress=progress, dpi=36)
    assert shares == sorted(shares)
    assert path.read_text() == "old"


def test_the_command_line_and_the_menu_write_them_too(tmp_path):
    main(["export", "moons", "--depth", "1", "--step", "all", "-o", str(tmp_path / "a.pdf")])
    assert len(pages((tmp_path / "a.pdf").read_bytes())) == 4
    link = "data=moons&depth=1"
    assert len(pages(saved(link, "slides").content)) == 4
    assert len(pages(saved(link, "slides", step=1, moment="this-step").content)) == 2
    assert Image.open(io.BytesIO(saved(link, "gif", dpi="36").content)).n_frames == 4
    assert saved(link, "mmd", picture="plane").content.startswith(b"flowchart TB")
    assert len(pages(saved("view=stream&data=blobs&rows=1000", "slides").content)) > 2
