"""Adopting 500 trees on 100,000 rows, and then drawing one of them."""

from functools import partial
from time import process_time

from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from xgboost import XGBClassifier

import explorer as ex
from benchmarks.timing import header, ms, row, table

ROWS, TREES = 100_000, 500


def timed(job):
    start = process_time()
    return job(), process_time() - start


def main():
    X, y = table(ROWS, 20)
    few = X[:10_000], y[:10_000]  # a booster's size does not depend on its rows
    # Growing 500 full trees would take ten minutes, so five are repeated.
    forest = RandomForestClassifier(5, random_state=0).fit(X, y)
    forest.estimators_ *= TREES // 5
    quiet = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}
    header(f"{TREES} trees, {ROWS:,} rows", "Questions", "Adopt and check", "First six as SVG")
    for name, model in {
        "XGBoost": XGBClassifier(n_estimators=TREES, n_jobs=1).fit(*few),
        "LightGBM": LGBMClassifier(n_estimators=TREES, n_jobs=1, verbose=-1).fit(*few),
        "CatBoost": CatBoostClassifier(TREES, **quiet).fit(*few),
        "Random forest, fully grown": forest,
    }.items():
        mine, adopting = timed(partial(ex.adopt, model, X, y))
        row(name, f"{mine.size:,}", ms(adopting), ms(timed(mine._repr_svg_)[1]))
