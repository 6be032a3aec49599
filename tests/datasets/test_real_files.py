"""Public files, byte for byte as they were found. They are kept beside the project, not in it."""

from pathlib import Path

import numpy as np
import pytest

from explorer.datasets import read
from explorer.engine.errors import InputError

FOLDER = Path(__file__).parents[3] / "shared" / "data" / "as_saved"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the sample files are not here")


@pytest.mark.parametrize(
    ("file", "shape", "numeric", "first", "target", "counts"),
    [
        ("kyphosis.txt", (81, 4), 3, ("Age", 71), "Kyphosis", [64, 17]),
        ("sao_paulo_traffic.csv", (135, 18), 18, ("Slowness in traffic (%)", 4.1), None, None),
        ("algerian_forest_fires.csv", (244, 14), 13, ("FFMC", 65.7), "Classes", [138, 106]),
        ("processed.cleveland.data", (303, 14), 14, ("column 5", 233), None, [164, 55, 36, 35, 13]),
        (
            "penguins_raw.csv",
            (344, 17),
            7,
            ("Stage", "Adult, 1 Egg Stage"),
            "Species",
            [152, 68, 124],
        ),
        ("maternal_health_risk.csv", (1014, 7), 6, ("Age", 25), None, [272, 406, 336]),
        (
            "steak-risk-survey.csv",
            (550, 15),
            1,
            ("RespondentID", 3237565956),
            "Do you eat steak?",
            [109, 430],
        ),
        ("performer-scores.csv", (243, 4), 2, ("Total score", 4), "Total score", None),
        (
            "winequality-red.csv",
            (1599, 12),
            12,
            ("density", 0.9978),
            None,
            [10, 53, 681, 638, 199, 18],
        ),
    ],
)
def test_the_right_reading(file, shape, numeric, first, target, counts):
    table = read(FOLDER / file)
    assert (len(table), len(table.columns)) == shape
    assert sum(column.kind == "number" for column in table.columns) == numeric
    assert table.head(1)[0][table.names.index(first[0])] == first[1]
    data = table.dataset(target=target)
    assert (None if data.classes is None else np.bincount(data.outcome).tolist()) == counts


def test_identifiers_dates_and_comments_are_left_out():
    left_out = read(FOLDER / "penguins_raw.csv").left_out("Species")
    assert list(left_out) == ["Individual ID", "Date Egg", "Comments"]


def test_arff_is_refused_whatever_it_is_called():
    path = FOLDER / "contact-lenses.arff"
    for source in (path, path.read_bytes()):
        with pytest.raises(InputError, match="ARFF"):
            read(source)
