"""Gradient boosting against scikit-learn and XGBoost's exact method, one thread each.

All grow 100 rounds of depth 3 at a rate of 0.1, and try every cut.
"""

import xgboost
from sklearn import ensemble

import explorer as ex
from benchmarks.timing import header, ms, row, seconds, table

CASES = [(300, 2, 2), (2000, 2, 2), (2000, 10, 2), (20_000, 8, 2), (2000, 10, 5), (2000, 10, 0)]
EXACT = {"tree_method": "exact", "max_depth": 3, "learning_rate": 0.1, "min_child_weight": 0}


def rivals(classes):
    if classes:
        return ensemble.GradientBoostingClassifier(), xgboost.XGBClassifier(n_jobs=1, **EXACT)
    return ensemble.GradientBoostingRegressor(), xgboost.XGBRegressor(n_jobs=1, **EXACT)


def main():
    times = "Ours", "scikit-learn", "Speed-up", "XGBoost, exact", "Speed-up"
    header("Gradient boosting", "Rows × features", *times)
    for rows, columns, classes in CASES:
        X, y = table(rows, columns, classes)
        models = ex.GradientBoosting(), *rivals(classes)
        ours, *theirs = seconds(*(lambda m=m, X=X, y=y: m.fit(X, y) for m in models), budget=5)
        against = [cell for time in theirs for cell in (ms(time), f"{time / ours:.2f}×")]
        name = f"{classes} classes" if classes else "Numbers"
        row(name, f"{rows:,} × {columns}", ms(ours), *against)
