"""`predict` writes one row for every row of a second file."""

import csv
import io
from pathlib import Path

import pytest

from explorer.cli import main

SHARED = Path(__file__).parents[3] / "shared" / "data" / "as_saved"
TRAIN = "id,size,doors,y\n1,1 mm,2,=a\n2,2 mm,more,=a\n3,8 mm,4,b\n4,9 mm,4,b\n5,7 mm,4,b\n"


@pytest.fixture
def predict(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(new, *flags, train=TRAIN):
        Path("train.csv").write_text(train)
        Path("new.csv").write_text(new)
        status = main(["predict", "train.csv", "new.csv", *flags])
        out, err = capsys.readouterr()
        return err if status else list(csv.reader(io.StringIO(out)))

    return run


def test_every_row_is_predicted_and_text_stays_text(predict):
    new = "Batch 2\ndoors,id,size\n2,007,1 mm\n,,\n,@x,\n4,-3,9\n,,\n"
    rows = [["id", "y"], ["007", "'=a"], ["", "b"], ["'@x", "b"], ["-3", "b"]]
    assert predict(new) == rows
    assert predict(new, "-o", "out.csv") == []
    assert list(csv.reader(Path("out.csv").read_text().splitlines())) == rows


def test_one_feature_needs_only_one_column(predict):
    train = "town,y\nNew York,a\nOslo,b\n"
    assert predict("town\nOslo\nNew York\n", train=train) == [["y"], ["b"], ["a"]]


def test_files_with_no_header_are_matched_by_place(predict):
    train = "a,1,5\na,2,5\nb,8,5\nb,9,5\n"
    assert predict("9,5\n1,5\n", "--target", "column 1", train=train) == [
        ["column 1"],
        ["b"],
        ["a"],
    ]


def test_a_header_row_can_be_named(predict):
    train = "p,q\nx,y\n1,a\n9,b\n"
    assert predict("x\n8\n", "--header-row", "2", train=train) == [["y"], ["b"]]


@pytest.mark.parametrize(
    ("new", "flags", "cause"),
    [
        ("id,size\n1,2\n", [], "In new.csv: The model needs a column called 'doors'"),
        ("size,doors\n1 cm,2\n", [], "'size' must hold numbers"),
        ("size,doors\n1,two\n2,four\n", [], "No value of column 'doors'"),
        ("size,doors\n1,2\n", ["-o", "new.csv"], "would replace a file that is read"),
    ],
)
def test_a_mistake_is_named(predict, new, flags, cause):
    assert cause in predict(new, *flags)
    assert Path("new.csv").read_text() == new


@pytest.mark.skipif(not SHARED.is_dir(), reason="the sample files are not here")
def test_the_titanic_files(capsys):
    files = [str(SHARED / f"titanic_{part}.csv") for part in ("train", "test")]
    assert main(["predict", *files, "--target", "Survived"]) == 0
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    assert header == ["PassengerId", "Survived"]
    assert [int(passenger) for passenger, _ in rows] == list(range(892, 1310))
