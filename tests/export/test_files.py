"""Files are written whole or not at all, and a mistake gets a sentence."""

import errno
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import explorer as ex
from explorer.export import OPTIONS, render
from tests.export.reading import image, rules

IRIS = ex.load("iris")
TREE = ex.Tree(depth=2).fit(IRIS)


def test_the_ending_picks_the_format(tmp_path):
    assert ex.export(TREE, tmp_path / "tree.SVG").read_bytes() == render(TREE, "svg")
    assert [path.name for path in tmp_path.iterdir()] == ["tree.SVG"]


def test_rules():
    assert rules(TREE).splitlines() == [
        "Tree for species (iris)",
        "",
        "all rows  (150 rows, H = 1.58, gain 0.918)",
        "├─ petal_length < 2.45 → setosa  (50 rows: 50 setosa)",
        "└─ petal_length ≥ 2.45  (100 rows, H = 1, gain 0.69)",
        "   ├─ petal_width < 1.75 → versicolor  (54 rows: 49 versicolor, 5 virginica)",
        "   └─ petal_width ≥ 1.75 → virginica  (46 rows: 1 versicolor, 45 virginica)",
    ]


@pytest.mark.parametrize(
    ("model", "name", "options", "message"),
    [
        (TREE, "old.jpg", {}, "must end in .svg"),
        (ex.Tree(), "old.svg", {}, "fit it first"),
        (IRIS, "old.svg", {}, "Export a fitted model"),
        (TREE, "old.svg", {"member": 0}, "this is one tree"),
        (ex.Bagging(members=2).fit(IRIS), "old.svg", {"member": 2}, "from 0 to 1"),
        (TREE, "old.svg", {"step": 6}, "from 0 to 5"),
        (TREE, "old.svg", {"row": 150}, "from 0 to 149"),
        (TREE, "old.svg", {"row": [1, 2]}, "4 columns"),
        (TREE, "old.svg", {"row": {"petal_length": 1}}, "sepal_length"),
        (TREE, "old.svg", {"levels": 0}, "at least 1"),
        (TREE, "old.svg", {"theme": "neon"}, "light, dark or print"),
        (TREE, "old.svg", {"depth": 2}, "no option 'depth'.*levels"),
        (TREE, "old.dot", {"picture": "plane"}, "svg, png or pdf"),
        (TREE, "old.svg", {"picture": "plane", "x": "height"}, "no feature 'height'"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_file(tmp_path, model, name, options, message):
    (path := tmp_path / name).write_text("precious")
    with pytest.raises(ex.InputError, match=message):
        ex.export(model, path, **options)
    assert path.read_text() == "precious"


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
def test_a_write_that_stops_halfway_leaves_the_file(tmp_path, monkeypatch, failure):
    def halfway(path, content):
        path.write_text("half")
        raise failure

    (path := tmp_path / "old.svg").write_text("precious")
    monkeypatch.setattr(Path, "write_bytes", halfway)
    with pytest.raises((ex.InputError, KeyboardInterrupt)):
        ex.export(TREE, path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "precious"


def test_a_folder_that_is_absent_or_in_the_way(tmp_path):
    (tmp_path / "folder.svg").mkdir()
    for name in ("absent/tree.svg", "folder.svg"):
        with pytest.raises(ex.InputError, match="Cannot write"):
            ex.export(TREE, tmp_path / name)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes")
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (real := tmp_path / "real.txt").touch(0o600)
    (link := tmp_path / "link.txt").symlink_to(real)
    ex.export(TREE, link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert real.read_bytes() == render(TREE, "txt")


def test_rendering_needs_no_disk(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    for format in ("svg", "png", "pdf", "dot"):
        assert len(render(TREE, format)) > 1000


def test_the_plane_shows_the_chosen_features_and_says_where_it_slices():
    drawing = render(TREE, "svg", picture="plane", x="sepal_width", row=0).decode()
    assert ">sepal_width<" in drawing and "sepal_length = 5.1" in drawing
    assert render(TREE, "pdf", picture="plane").startswith(b"%PDF")
    # Setosa's region is on the left, and is blue.
    drawn = image(TREE, picture="plane").convert("RGB")
    red, _, blue = drawn.getpixel((drawn.width // 5, drawn.height // 4))
    assert blue > red + 30


def test_the_docstring_lists_every_option():
    assert all(name in ex.export.__doc__ for name in OPTIONS)


@pytest.mark.parametrize(
    "first", ["import explorer", "import explorer.export.rules", "from explorer.export import code"]
)
def test_export_is_the_function_whatever_was_imported_first(first):
    script = (
        f"{first}\nimport explorer as ex, sys\nfrom explorer.export.saving import save\n"
        "from explorer.export import render, rules\nassert ex.export.__name__ == 'export'\n"
        "assert not {'panel', 'bokeh', 'pandas', 'typst'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
