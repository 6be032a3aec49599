"""The commands, run as a user types them."""

import json
import os
import shlex
from pathlib import Path

import pytest

import explorer as ex
from explorer import app, recipe
from explorer.cli import COMMANDS, main, parsers
from explorer.cli.reference import updated
from explorer.export import OPTIONS, render
from explorer.recipe import stream as stream_recipe

SOIL = "id;soil;depth;crop\n" + "".join(
    f"P{i:03};{('clay', 'loam')[i % 2]};{i % 7},5;{('rye', 'oat')[i % 2]}\n" for i in range(40)
)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("soil.csv").write_text(SOIL)

    def run(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def facts(run):
    return lambda line: json.loads(run(f"fit {line} --json").out)


def test_iris_as_json(facts):
    found = facts("iris")
    assert found["root"]["feature"] == "petal_length" and found["root"]["threshold"] == 2.45
    assert found["root"]["gain"] == pytest.approx(0.918296, abs=1e-6)
    assert (found["rows"], found["target"], found["train_error"]) == (150, "species", 0)
    assert found["classes"] == ["setosa", "versicolor", "virginica"]
    assert found["features"][0] == {"name": "sepal_length", "kind": "number"}
    assert found["oob_error"] is found["test_error"] is None and found["notes"] == []


def test_iris_as_rules(run):
    out = run("fit iris --depth 2").out
    assert "gain 0.918" in out and "petal_length < 2.45 → setosa" in out
    assert "Training error: 4%" in out


def test_the_root_is_given_only_for_one_tree_along_the_axes(facts):
    root = facts("weather --pivot multiway")["root"]
    assert (root["feature"], root["threshold"]) == ("outlook", None)
    assert root["gain"] == pytest.approx(0.246750, abs=1e-6)
    for flags in ("--pivot oblique", "--sharpener fern", "--depth 0", "--preset adaboost"):
        assert facts(f"iris {flags}")["root"] is None
    assert facts("iris --prune cost-complexity --alpha 9")["root"] is None


def test_flags_build_the_model_that_python_does(facts):
    found = facts("wine --conditioner bagging --members 9 --features sqrt --seed 4 --test 0.25")
    train, test = ex.load("wine").split(0.25)
    forest = ex.Bagging(ex.Tree(features="sqrt"), members=9, seed=4).fit(train)
    assert (found["rows"], found["test_rows"]) == (len(train), len(test))
    assert (found["oob_error"], found["test_error"]) == (forest.oob_error, forest.error(test))


def test_a_preset_is_its_flags_and_other_flags_change_it(facts):
    spelt = facts("iris --conditioner bagging --features sqrt --measure gini --members 3")
    assert facts("iris --preset random-forest --measure gini --members 3") == spelt


def test_regression(run, facts):
    assert facts("auto_mpg --depth 2")["classes"] is None
    assert "Test mean squared error" in run("fit auto_mpg --depth 2 --test 0.3").out


def test_a_file_with_its_notes_and_its_columns(run, facts):
    found = facts("soil.csv")
    assert [f["kind"] for f in found["features"]] == ["category", "number"]
    assert any("id" in note for note in found["notes"])
    assert "Note: " in run("fit soil.csv").out
    found = facts("soil.csv --target soil --keep id --drop crop --kind depth=category")
    assert found["features"] == [{"name": n, "kind": "category"} for n in ("id", "depth")]


def test_a_large_model_is_shortened_unless_asked(run):
    short, whole = run("fit auto_mpg").out, run("fit auto_mpg --levels all").out
    assert "more questions" in short and short.count("\n") < 45 and "more questions" not in whole
    forest = "fit wine --conditioner bagging --members 30"
    assert "├─" not in run(forest).out and "Member 3 of 30" in run(f"{forest} --member 2").out


def test_a_stream_by_name_and_a_table_replayed(run, facts):
    tree = ex.HoeffdingTree(grace=100).learn(ex.Stream("sea").take(5000))
    found = facts("sea --rows 5000 --grace 100 --test 0.1")
    assert (found["rows"], found["test_rows"], found["questions"]) == (5000, 500, tree.size)
    assert found["train_error"] == 1 - tree.accuracy
    assert facts("soil.csv --sharpener hoeffding")["rows"] == 40
    assert facts("iris --sharpener hoeffding --rows 999 --conditioner bagging")["rows"] == 999
    assert "Test-then-train error" in run("fit led --rows 500").out


def test_export_writes_what_python_does(run):
    flags = "--conditioner bagging --members 3 --member 1 --step 3 --order depth --histograms false"
    assert run(f"export iris {flags} --theme dark -o tree.svg").out == "Wrote tree.svg\n"
    forest = ex.Bagging(members=3).fit(ex.load("iris"))
    options = {"member": 1, "step": 3, "order": "depth", "histograms": False, "theme": "dark"}
    assert Path("tree.svg").read_bytes() == render(forest, "svg", **options)


@pytest.mark.parametrize("data", ["soil.csv --test 0.25", "sea --rows 600"])
@pytest.mark.parametrize("ending", ["svg", "png", "pdf", "dot", "txt", "py", "html"])
def test_every_format(run, data, ending):
    run(f"export {data} -o model.{ending}")
    assert 100 < Path(f"model.{ending}").stat().st_size < 4_000_000


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit irs", "Did you mean 'iris'"),
        ("fit", "DATA"),
        ("grow iris", "'grow'"),
        ("fit iris --deep 3", "--deep"),
        ("fit iris --depth", "--depth"),
        ("fit iris --depth three", "depth must be a whole number"),
        ("fit iris --depth -1", "at least 0"),
        ("fit iris --sharpener bush", "hoeffding"),
        ("fit iris --target colour", "colour"),
        ("fit iris --members 5", "members has no effect unless conditioner"),
        ("fit iris --rows 5", "rows has no effect"),
        ("fit iris --sheet one", "sheet has no effect"),
        ("fit iris --grace 5", "unless sharpener is hoeffding"),
        ("fit iris --member 0", "one tree"),
        ("fit iris --x height", "no feature 'height'"),
        ("fit iris --pivot multiway --sharpener fern", "binary digits"),
        ("fit auto_mpg --preset adaboost", "predicts classes"),
        ("fit auto_mpg --sharpener hoeffding", "needs classes"),
        ("fit sea --sharpener tree", "endless"),
        ("fit sea --depth 3", "depth has no effect on a Hoeffding tree"),
        ("fit sea --target x0", "target has no effect"),
        ("fit soil.csv --kind depth", "COLUMN=number"),
        ("fit .", "Cannot read"),
        ("export iris", "--output"),
        ("export iris -o tree.jpg", "must end in"),
        ("export iris -o absent/tree.svg", "no folder 'absent'"),
        ("export iris -o tree.svg --step 99", "step must be"),
        ("--port 99999", "port must be"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(run, line, cause):
    out, err = run(line, status=2)
    assert out == "" and err.count("\n") == 1 and cause in err
    assert [path.name for path in Path().iterdir()] == ["soil.csv"]


def test_the_data_is_never_overwritten(run):
    Path("soil.txt").write_text(SOIL)
    assert "holds the data" in run("export soil.txt -o ./soil.txt", status=2).err
    assert Path("soil.txt").read_text() == SOIL


def test_an_unwritable_folder(run):
    Path("locked").mkdir(0o500)
    if os.access("locked", os.W_OK):
        pytest.skip("this user may write anywhere")
    assert "not writable" in run("export iris -o locked/tree.svg", status=2).err


@pytest.mark.parametrize(("title", "first"), [("none", "none\n"), ("", "all rows")])
def test_a_title_is_taken_as_typed(run, title, first):
    run(f"export iris --title '{title}' -o tree.txt")
    assert Path("tree.txt").read_text("utf-8").startswith(first)


def test_serving_is_the_default_command(run, monkeypatch):
    calls = []
    monkeypatch.setattr(app, "serve", lambda **settings: calls.append(settings))
    run("")
    run("--port 8000 --no-browser")
    run("serve --processes 2 --origin a.example --origin b.example")
    assert calls == [
        {"browser": True, "origins": []},
        {"browser": False, "origins": [], "port": 8000},
        {"browser": True, "origins": ["a.example", "b.example"], "processes": 2},
    ]


@pytest.mark.parametrize("line", ["--version", "--help", *(f"{c} --help" for c in COMMANDS)])
def test_help(line, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(line.split())
    assert "forest-explorer" in capsys.readouterr().out


def test_every_option_has_a_flag():
    flags = parsers()[1]["export"].format_help()
    names = {*recipe.OPTIONS, *stream_recipe.OPTIONS, *OPTIONS} - {"data"}
    assert [name for name in names if f"--{name} " not in flags] == []


def test_the_manuals_list_of_flags_is_current():
    page = (Path(__file__).parents[2] / "docs" / "cli.md").read_text("utf-8")
    assert page == updated(page), "Run: python -m explorer.cli.reference docs/cli.md"
