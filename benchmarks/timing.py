"""A stopwatch, a table printer and inputs that the benchmarks share."""

from statistics import median
from time import perf_counter

import numpy as np


def seconds(*jobs, budget=1.5):
    """Return each job's median time. They take turns, so that noise hits all alike."""
    times = [[] for _ in jobs]
    while len(times[0]) < 25 and sum(map(sum, times)) < budget:
        for job, own in zip(jobs, times, strict=True):
            start = perf_counter()
            job()
            own.append(perf_counter() - start)
    return [median(own[1:] or own) for own in times]  # the first turn only warms up


def ms(time):
    return f"{time * 1000:,.{1 if time < 0.1 else 0}f} ms"


def header(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(rows, columns, classes=2, seed=0):
    """Return rows whose class is a noisy, curved function of their first few columns."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    signal = X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 2:5].sum(axis=1) / 2 + rng.normal(0, 0.5, rows)
    if not classes:
        return X, signal
    return X, np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))
