"""The engine's one door to data frame libraries: pandas, Polars, and whatever narwhals knows.

narwhals is imported only once somebody hands over something that may be a frame.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.engine.arrays import Array

PLAIN_KINDS = "iufb"  # NumPy's whole numbers, fractions and truths
_PLAIN = (np.ndarray, list, tuple, range, str, bytes, type(None))


def named_columns(table: Any) -> list[tuple[str, Any]] | None:
    """Return the names and columns of a frame, a dict or records; None for anything else."""
    if hasattr(table, "items"):  # a dict; or pandas, whose names may repeat
        return [(str(name), column) for name, column in table.items()]
    if isinstance(table, list | tuple) and table and all(isinstance(x, Mapping) for x in table):
        keys = dict.fromkeys(key for row in table for key in row)
        return [(str(key), [row.get(key) for row in table]) for key in keys]
    if isinstance(table, np.ndarray) and table.dtype.names:
        return [(name, table[name]) for name in table.dtype.names]
    if isinstance(table, _PLAIN):
        return None
    import narwhals as nw

    frame = nw.from_native(table, pass_through=True)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    if not isinstance(frame, nw.DataFrame):
        return None
    return [(column.name, column.to_native()) for column in frame.iter_columns()]


def plain_block(frame: Any) -> tuple[list[str], Array, Array] | None:
    """Return a frame's names, the NumPy kind of each column, and its plain columns in one piece.

    Those hold numbers or truths. Return None for anything that cannot hand them over at once.
    """
    if hasattr(frame, "iloc") and getattr(frame, "ndim", 0) == 2:  # pandas
        types = frame.dtypes.tolist()
        kinds = np.array([t.kind if isinstance(t, np.dtype) else "O" for t in types], dtype="U1")
        plain = np.isin(kinds, list(PLAIN_KINDS))
        some = frame if plain.all() else frame.iloc[:, plain]
        return list(map(str, frame.columns.tolist())), kinds, some.to_numpy(float)
    if hasattr(frame, "null_count") and hasattr(frame, "to_numpy") and hasattr(frame, "dtypes"):
        types = set(map(str, set(frame.dtypes)))  # Polars, whose nulls come out as NaN
        if types and types <= {"Float64", "Float32", "Int64", "Int32", "Int16", "Int8", "UInt8"}:
            return frame.columns, np.full(frame.width, "f"), frame.to_numpy(order="c")
    return None


def column_at(frame: Any, j: int) -> Any:
    return frame.iloc[:, j] if hasattr(frame, "iloc") else frame[:, j]


def cells_of(column: Any) -> Array | None:
    """Return a frame's column as an array, with None for its nulls; None for anything else."""
    if _plain_numbers(column):
        return np.asarray(column)
    if (series := _series(column)) is None:
        return None
    nulls, kind = series.is_null().to_numpy(), series.dtype
    too_long = "128" in str(kind)  # NumPy has no whole numbers of so many bits
    if (kind.is_integer() or kind.is_float()) and not (too_long or nulls.any()):
        return series.to_numpy()
    cells = np.fromiter(series.to_list(), object, len(series))
    cells[nulls] = None
    return cells


def declared(column: Any) -> tuple[Any, ...] | None:
    """Return the order of a column that was declared as categories: () if it has none."""
    if _plain_numbers(column) or (series := _series(column)) is None:
        return None
    import narwhals as nw

    if isinstance(series.dtype, nw.Enum):
        return tuple(series.dtype.categories)
    return () if series.dtype == nw.Categorical else None


def _plain_numbers(column: Any) -> bool:
    kind = getattr(column, "dtype", None)
    return isinstance(kind, np.dtype) and kind.kind in PLAIN_KINDS


def _series(column: Any) -> Any:
    if isinstance(column, _PLAIN):
        return None
    import narwhals as nw

    pandas = nw.dependencies.get_pandas()
    if pandas and isinstance(column, pandas.Index | pandas.api.extensions.ExtensionArray):
        column = pandas.Series(column)
    series = nw.from_native(column, allow_series=True, pass_through=True)
    return series if isinstance(series, nw.Series) else None
