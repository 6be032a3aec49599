"""Reading a user's table, beside pandas, and how quickly a table past a limit is refused."""

import io
from contextlib import suppress
from functools import partial

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.timing import header, ms, row, seconds
from explorer.datasets import APP_LIMITS, load
from explorer.engine.errors import InputError


def mixed(rows):
    """Fifteen columns: an id, measurements with gaps, counts, categories and a class."""
    rng = np.random.default_rng(0)
    columns = {"id": [f"P{i:07}" for i in range(rows)]}
    for j in range(6):
        columns[f"measure_{j}"] = rng.normal(50, 20, rows).round(4)
        columns[f"measure_{j}"][rng.random(rows) < 0.03 * (j % 2)] = np.nan
    columns |= {f"count_{j}": rng.poisson(8**j, rows) for j in range(1, 4)}
    for j in range(1, 5):
        columns[f"group_{j}"] = rng.choice([f"group {k}" for k in range(3 * j)], rows)
    return pd.DataFrame(columns | {"class": rng.choice(["yes", "no"], rows)})


def workbook(frame):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [list(frame), *frame.astype(object).where(frame.notna(), None).values.tolist()]:
        sheet.append(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def refuse(data):
    with suppress(InputError):
        load(data, limits=APP_LIMITS)
        raise AssertionError("The table was not refused.")


def line(name, rows, data, ours, peer=None):
    jobs = [lambda: ours(data)] + [lambda: peer(io.BytesIO(data))] * (peer is not None)
    times = [*map(ms, seconds(*jobs)), ""]
    size = f"{len(data) / 1e6:.2f}" if isinstance(data, bytes) else ""
    row(name, f"{rows:,}", size, *times[:2])


def main():
    load(b"x,y\n1,a")  # so that importing the reader's libraries is not timed
    header("Reading 15 mixed columns", "Rows", "MB", "`ex.load`", "pandas")
    for rows in (500, 50_000, 500_000):
        line("CSV", rows, mixed(rows).to_csv(index=False).encode(), load, pd.read_csv)
    frame = mixed(50_000)
    style = {"sep": ";", "decimal": ","}
    european = frame.to_csv(index=False, na_rep="NA", **style).encode()
    line("CSV with `;`, `1,5` and `NA`", 50_000, european, load, partial(pd.read_csv, **style))
    line("DataFrame", 50_000, frame, load)
    line("xlsx", 10_000, workbook(frame[:10_000]), load, partial(pd.read_excel, engine="calamine"))
    names = ",".join(f"c{j}" for j in range(60)).encode()
    line("Refusing 60 columns of digits", 200_001, names + (b"\n1" + b",1" * 59) * 200_001, refuse)
