"""Small, awkward tables: ties, gaps, categories, constant columns and weights."""

import numpy as np
from hypothesis import strategies as st

import explorer as ex


@st.composite
def tables(draw, task="classification", categories=True, most_rows=24):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    rows = draw(st.integers(1, most_rows))
    columns = {}
    for j in range(draw(st.integers(1, 3))):
        column = rng.integers(0, draw(st.sampled_from([1, 2, 4, 5, 40])), rows).astype(object)
        if categories and draw(st.booleans()):
            column = np.array([f"c{value % 5}" for value in column], dtype=object)
        column[rng.random(rows) < draw(st.sampled_from([0, 0, 0.3]))] = None
        columns[f"f{j}"] = column
    y = rng.integers(0, draw(st.integers(1, 4)), rows)
    if task == "regression":
        y = y + rng.integers(0, 3, rows) / 2
    weights = draw(
        st.sampled_from([np.ones(rows), rng.integers(1, 4, rows), rng.random(rows) + 0.1])
    )
    return ex.Dataset.of(columns, y, task=task), weights
