"""The four parts, with no browser: their sums, their Python, their limits and their command."""

import random
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

import explorer as ex
from explorer.app.replies import screen_of
from explorer.app.screen import Visit
from explorer.cli import main
from explorer.datasets import CATALOGUE
from explorer.recipe import Recipe
from explorer.story.evaluate.case import Case
from explorer.story.evaluate.parts import PARTS
from explorer.views.evaluate import whole_recording
from explorer.views.packing import pack
from explorer.views.recording import Cases, Steps
from tests.grow.sums import checked, lines


def opened(link, **how):
    visit = Visit(dict(parse_qsl(f"view=evaluate&{link}")), **{"offline": True} | how)
    return screen_of(visit).recording, visit


def words(recording):
    panels = [panel for name, panel in recording.panels.items() if name != "python"]
    return " ".join(
        line for part in (recording.stage, *recording.narration, *panels) for line in lines(part)
    )


@pytest.mark.parametrize("data", ["data=three-classes&rows=90", "data=hill&rows=60"])
@pytest.mark.parametrize("part", PARTS)
def test_every_printed_sum_holds(part, data):
    recording, visit = opened(f"part={part}&{data}&depth=3&samples=4&decoy=true")
    assert checked(*recording.narration, *recording.panels.values()) >= 1
    assert not visit.notes


def printed(recording, capsys):
    code = recording.panels["python"]
    exec(code if isinstance(code, str) else code.values[50], {})
    return capsys.readouterr().out


def test_the_python_gives_the_curve_and_the_test_error(capsys):
    recording, _ = opened("data=moons&noise=0.6&rows=120&vary=leaves&folds=3&data-seed=4")
    *_, best, error = printed(recording, capsys).split()
    assert f"least with {best} leaves" in recording.narration[4]
    assert f"{round(30 * float(error))}/30" in recording.narration[5]


def test_the_python_gives_the_parts_of_the_error(capsys):
    recording, _ = opened("part=variance&data=jump&rows=40&samples=5&depth=2")
    found = re.findall(r"variance ([\d.]+)", printed(recording, capsys))
    shown = [
        " ".join(lines(recording.panels[f"sum{i}"].values[5])).split(" + ")[1] for i in range(4)
    ]
    assert [*map(float, found)] == pytest.approx([*map(float, shown)], rel=0.006)


def test_the_python_gives_the_mistakes_and_the_importances(capsys):
    recording, _ = opened("part=mistakes&data=iris&depth=2&positive=versicolor")
    *_, recall, _, auc, _ = printed(recording, capsys).split()
    found, positives = map(
        int, re.search(r"Recall is (\d+)/(\d+)", recording.narration[50]).groups()
    )
    assert found / positives == pytest.approx(float(recall))
    assert f"Area {float(auc):.3g}" in recording.panels["area"]
    recording, _ = opened("part=features&data=auto_mpg&decoy=true")
    impurity, rises = map(eval, printed(recording, capsys).splitlines()[:2])
    assert f"gives it {impurity['noise']:.1%}" in recording.narration[-1]
    assert f"{abs(rises['noise']):.3g}" in recording.narration[-1]


def test_the_test_rows_take_no_part_until_the_end():
    """A table whose test rows have the opposite labels must give the very same curve."""

    train, test = ex.load("moons", rows=100).split()
    told = []
    for rows in test, ex.Dataset.of(test.X, test.classes[1 - test.outcome], names=test.names):
        case = Case(Recipe(), train, rows, ex.Tree(ex.Oblique()), ("x", "y"))
        told.append(PARTS["complexity"](case, {"vary": "leaves", "folds": 3}).sentences)
    assert told[0][:-1] == told[1][:-1]
    assert told[0][-1] != told[1][-1]


def test_bias_variance_and_noise_add_up_to_the_measured_error():
    stump, tree, forest = (
        ex.bias_variance(model, "sine", 30, rows=50, noise=0.4)
        for model in (ex.Tree(depth=1), ex.Tree(), ex.Bagging(members=10))
    )
    for spread in stump, tree, forest:
        total = spread.bias2 + spread.variance + spread.noise
        assert spread.error == pytest.approx(total, rel=0.04)
    assert stump.bias2 > 5 * tree.bias2
    assert tree.variance > 1.5 * forest.variance


def test_the_variance_of_a_mean_is_the_textbooks():
    """A tree with no question predicts the mean of n rows, whose variance is σ² / n."""
    spread = ex.bias_variance(ex.Tree(depth=0), "line", 400, rows=10, noise=0.5)
    targets = ex.load("line", rows=50_000, noise=0.5).y
    assert spread.variance == pytest.approx(targets.var() / 10, rel=0.2)


def test_a_table_has_only_a_spread_and_says_so():
    spread = ex.bias_variance(ex.Tree(), ex.load("iris"), 3)
    assert (spread.bias2, spread.noise, spread.error) == (None, None, None)
    assert spread.variance > 0
    assert "only the spread over bootstraps" in words(
        opened("part=variance&data=iris&samples=2")[0]
    )
    with pytest.raises(ex.InputError, match="no effect on a table"):
        ex.bias_variance(ex.Tree(), "iris", rows=10)


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("data=glass&folds=10&depth=1&vary=rows", "has 7 rows for 10 folds"),
        ("data=moons&rows=1", "1 row cannot fill 2 folds"),
        ("data=moons&rows=4&folds=9", "folds must be"),
        ("data=moons&rows=20&vary=rounds", "vary must be"),
        ("data=moons&rows=20&cuts=x>=0", "Cuts by hand"),
        ("part=mistakes&data=glass&test=0.01&positive=tableware", "A curve compares two classes"),
        ("part=mistakes&data=moons&sharpener=trunk", "only 0% or 100%"),
        ("part=mistakes&data=moons&test=0", "flatter the model"),
        ("part=mistakes&data=moons&positive=Z", "names no class"),
        ("part=mistakes&data=unbalanced&depth=0", "no better than always naming the majority"),
        ("part=features&data=moons&depth=0", "asks no question"),
    ],
)
def test_an_awkward_case_is_named(link, said):
    recording, visit = opened(link)
    assert said in words(recording) + " ".join(visit.notes)


@pytest.mark.parametrize(
    ("part", "many"), [("complexity", "20 folds"), ("variance", "100 samples")]
)
def test_the_limit_on_work_counts_folds_and_samples(part, many):
    link = "data=moons&rows=5000&conditioner=bagging&members=100&folds=20&samples=100"
    calls = []
    recording, _ = opened(f"part={part}&{link}", progress=lambda done, total: calls.append(done))
    assert f"With {many}, that is about" in recording.stage
    assert not calls  # nothing was fitted


@pytest.mark.parametrize("part", PARTS)
def test_work_reports_progress_and_can_be_cancelled(part):
    shares = []
    opened(f"part={part}", offline=False, progress=lambda done, total: shares.append(done / total))
    assert len(shares) > 3
    assert shares == sorted(shares)
    assert shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        opened(f"part={part}", progress=lambda done, total: 1 / 0)


CHOICES = {
    "part": [*PARTS],
    "data": [name for name in CATALOGUE if name not in ("kidney", "mushroom")],
    "rows": [2, 5, 12, 40],
    "noise": [0, 0.5],
    "test": [0, 0.25, 0.9],
    "sharpener": ["tree", "tree", "null", "fern", "trunk", "boosting", "gradient-boosting"],
    "pivot": ["axis", "axis", "multiway", "oblique", "rotation", "kernel", "bit"],
    "conditioner": ["none", "none", "bagging", "assessed", "subspace"],
    "vote": ["majority", "soft"],
    "class-weight": ["none", "balanced"],
    "vary": ["depth", "leaves", "alpha", "rounds", "members", "rows"],
    "decoy": ["true", "false"],
    "l2": [0, 1],
}


def random_link(seed):
    dice = random.Random(seed)
    link = "&".join(f"{key}={dice.choice(values)}" for key, values in CHOICES.items())
    return f"{link}&members=5&rounds=5&samples=2&folds=2"


@pytest.mark.parametrize("seed", range(24))
def test_any_recipe_on_any_data_gives_numbers(seed):
    with np.errstate(invalid="raise", divide="raise"):
        recording, _ = opened(random_link(seed), offline=False)
    pack(recording)
    assert not re.search(r"\b(nan|inf)\b", words(recording) + str(recording.panels), re.IGNORECASE)
    checked(*recording.narration, *recording.panels.values())


def test_users_text_stays_text(tmp_path):
    rows = [f"{i % 9},{i % 7},<b>{'ab'[i > 20]}</b>" for i in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["<img src=x>,<u>y,<i>class", *rows]))

    def markup(value):
        if isinstance(value, Steps | Cases):
            return "".join(map(markup, value.values.values()))
        return str(value) if hasattr(value, "__html__") else ""

    train, test = ex.load(tmp_path / "t.csv").split()
    case = Case(Recipe(), train, test, ex.Tree(), tuple(train.names))
    for part in PARTS.values():
        recording = whole_recording(
            part(case, {k: o.default for k, o in part.options(case).items()})
        )
        assert not re.search(
            "<img|<u>|<i>class|<b>[ab]<",
            "".join(map(markup, [recording.stage, *recording.panels.values()])),
        )


AWKWARD = {
    "one class": ({"a": range(12)}, ["yes"] * 12),
    "one number": ({"a": range(12)}, [2.5] * 12),
    "huge": ({"a": range(12), "b": [1e90, 0] * 6}, np.arange(12) * 1e95),
    "tiny": ({"a": np.arange(12) * 1e-90}, np.arange(12) * 1e-95),
    "gaps": ({"a": [np.nan] * 12, "b": [1, np.nan, 2] * 4, "c": ["u", None] * 6}, [*"pqq"] * 4),
    "constant": ({"a": [1] * 12, "noise": [0] * 12}, [True, False] * 6),
    "categories": ({"a": [*"uvw"] * 4}, np.arange(12) / 7),
}


@pytest.mark.parametrize("table", AWKWARD)
def test_an_awkward_table_gives_numbers(table):
    data, recipe = ex.Dataset.of(*AWKWARD[table]), Recipe()
    case = Case(recipe, *data.split(), ex.Tree(), recipe.plotted(data))
    for part in PARTS.values():
        values = {name: option.default for name, option in part.options(case).items()}
        recording = whole_recording(
            part(case, values | {"vary": "alpha", "samples": 2, "decoy": True})
        )
        pack(recording)
        assert not re.search(
            r"\b(nan|inf)\b", words(recording) + str(recording.panels), re.IGNORECASE
        )


def run(capsys, line):
    status = main(["evaluate", *line.split()])
    captured = capsys.readouterr()
    return status, captured.out + captured.err


def test_the_command_prints_what_the_app_says(capsys, tmp_path):
    for part, flags, step in [
        ("complexity", "--vary alpha --folds 3", -1),
        ("variance", "--samples 3", -1),
        ("mistakes", "--positive A --threshold 30", 30),
        ("features", "--decoy true", -1),
    ]:
        flags = f"--part {part} --rows 80 --depth 3 {flags}"
        status, out = run(capsys, f"xor {flags}")
        recording, _ = opened(
            "data=xor" + flags.replace(" --", "&").replace("--", "&").replace(" ", "=")
        )
        assert status == 0
        assert recording.narration[step] in out
    assert run(capsys, f"iris --part features -o {tmp_path / 'page.html'}")[0] == 0
    assert "The features on iris" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("moons --samples 3", "samples has no effect in --part complexity"),
        ("hill --part mistakes --threshold 3", "no effect on a numeric target"),
        ("moons --vary members", "Only a conditioner has members"),
        ("moons --vary depth --depth 3", "depth has no effect"),
        ("moons --part mistakes --positive Z", "the classes are A and B"),
        ("moons --sharpener hoeffding", "tested on each row"),
        ("moons -o curve.txt", "must end in"),
    ],
)
def test_the_command_refuses_by_name(capsys, line, said):
    status, out = run(capsys, line)
    assert status == 2
    assert said in out
