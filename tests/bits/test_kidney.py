import statistics

import numpy as np
import pytest

import explorer as ex
from explorer.datasets.kidney import Cohort, cohort

COHORT = cohort()


def patient(*samples):
    days, values = np.array([*samples, (np.nan, np.nan), (np.nan, np.nan)]).T
    return Cohort(np.array([50]), np.array([True]), np.array([True]), days[None], values[None])


def test_shape():
    data = ex.load("kidney")
    samples = data.X[:, data.column("samples")]
    assert [len(half) for half in COHORT.halves()] == [7000, 7000]
    assert (len(data), samples.min(), samples.max()) == (14_000, 0, 45)
    assert all("ynthetic" in text for text in (data.credit, data.target, *data.notes))


def test_seeded():
    assert np.array_equal(cohort(50, 1).creatinine, cohort(50, 1).creatinine, equal_nan=True)
    assert not np.array_equal(cohort(50, 1).age, cohort(50, 2).age)


def test_aggregates():
    for values, row in zip(COHORT.creatinine[:300], COHORT.table.matrix, strict=False):
        v = values[~np.isnan(values)].tolist()
        expected = [0] + [np.nan] * 7
        if v:
            middle = statistics.median(v)
            spread = statistics.pstdev(v)
            expected = [len(v), v[0], statistics.mean(v), middle, spread, min(v), max(v)]
            expected.append(v[0] / middle)
        assert row[2:].tolist() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("samples", "alert"),
    [
        ([], "no"),
        ([(0, 900)], "no"),
        ([(0, 150), (7, 100), (5, 140)], "yes"),  # the lowest of the week
        ([(0, 149), (5, 100)], "no"),
        ([(0, 150), (8, 60), (90, 101), (200, 120)], "no"),  # the median of the year
        ([(0, 150), (3, 140), (90, 100)], "yes"),  # the larger ratio counts
        ([(0, 300), (366, 100)], "no"),
        ([(0, 127), (2, 100)], "yes"),  # more than 26 in 48 hours
        ([(0, 126), (1, 100)], "no"),
        ([(0, 127), (2.1, 100)], "no"),
    ],
)
def test_nhs_rule(samples, alert):
    assert patient(*samples).nhs_rule().tolist() == [alert]


def test_the_label_is_neither_trivial_nor_the_rule():
    train, test = COHORT.halves()
    rule = ex.confusion(test.y, COHORT.nhs_rule()[7000:])
    tree = ex.Tree(depth=6, class_weight={"yes": 9}).fit(train)
    assert COHORT.injured.mean() == pytest.approx(0.19, abs=0.03)
    assert (rule.recall, rule.precision) == pytest.approx((0.79, 0.89), abs=0.03)
    assert ex.f_beta(test.y, ["yes"] * 7000) == pytest.approx(0.70, abs=0.03)
    assert ex.f_beta(test.y, tree.predict(test)) == pytest.approx(0.93, abs=0.03)
