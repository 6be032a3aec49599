"""The user's rows as a table of ours, read as the adopted model reads them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from explorer.adoption.pipelines import Strand, is_sparse, traced, transformed
from explorer.adoption.plan import LOST, Plan, refuse
from explorer.adoption.restating import Columns
from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.errors import InputError
from explorer.engine.table.cells import as_column, as_columns, holds_numbers
from explorer.engine.table.columns import Feature, labels_of
from explorer.engine.table.dataset import Dataset, places
from explorer.engine.table.frames import declared, named_columns
from explorer.engine.table.reading import MISSING, is_missing
from explorer.engine.table.target import read_truth
from explorer.engine.wording import listed

ANOTHER = "a new value"


@dataclass
class Rows:
    """The columns that a model or its pipeline is handed, in its own order."""

    X: Any  # as they were given; None if they were not
    names: list[str]
    named: bool
    cells: list[Array]
    at: list[int]  # where each one is in X

    @classmethod
    def of(cls, X: Any, wanted: Sequence[str] | None, width: int) -> "Rows":
        names: list[str] | None = None
        cells = [np.zeros(0)] * width
        if isinstance(X, Dataset):
            columns = {f.name: f.decode(x) for f, x in zip(X.features, X.matrix.T, strict=True)}
            if wanted is not None and X.written:  # the reader may have left out one that is wanted
                columns = {n: X.written[n] for n in X.written.columns if n != X.target} | columns
            names, cells = list(columns) if X.named else None, list(columns.values())
        elif X is not None:
            names, cells = as_columns(X.toarray() if hasattr(X, "toarray") else X)
        at = list(range(len(cells)))
        if wanted is not None and names is not None:
            at = places(list(wanted), names)
        elif len(cells) != width:
            raise InputError(f"The model learnt from {width} columns, but X has {len(cells)}.")
        own = wanted if names is None else [names[j] for j in at]
        plain = [f"x{j}" for j in range(width)]
        return cls(X, list(own or plain), own is not None, [cells[j] for j in at], at)

    def __len__(self) -> int:
        return len(self.cells[0])

    def take(self, rows: Ints, categories: Sequence[int] = ()) -> Any:
        """Return some rows in the form that the library was given, or else would take."""
        X = self.X
        if hasattr(X, "iloc"):
            return X.iloc[rows, self.at]
        if hasattr(X, "toarray"):
            return X.tocsr()[rows]
        if isinstance(X, np.ndarray) and not X.dtype.names:
            return X[rows]
        if type(X).__module__.startswith("polars") and hasattr(X, "shape"):
            return X[rows, self.at]
        if self.named and (pandas := sys.modules.get("pandas")):
            frame = pandas.DataFrame(dict(zip(self.names, self.cells, strict=True))).infer_objects()
            return frame.astype({self.names[j]: "category" for j in categories}).iloc[rows]
        table = np.column_stack([column[rows] for column in self.cells])
        return table.astype(float) if holds_numbers(table.ravel()) else table

    def labels(self, j: int) -> tuple[Any, ...] | None:
        """Return a column's categories in the order of their codes, unless it holds numbers."""
        columns = None if isinstance(self.X, Dataset) else named_columns(self.X)
        if columns and declared(column := columns[self.at[j]][1]) is not None:
            if hasattr(getattr(column, "cat", None), "categories"):
                return tuple(column.cat.categories.tolist())
            return declared(column) or labels_of(self.names[j], self.cells[j])
        return None if holds_numbers(self.cells[j]) else labels_of(self.names[j], self.cells[j])


@dataclass(frozen=True, eq=False, repr=False)
class Transformed(Dataset):
    """The outputs of a pipeline's transformers. New rows are put through those first."""

    before: tuple[Any, ...] = ()

    @property
    def caveat(self) -> str:
        steps = listed(dict.fromkeys(type(step).__name__ for step in self.before))
        return f"The questions are about the outputs of {steps}, not the table's own columns."

    @classmethod
    def after(cls, before: Sequence[Any], data: Dataset) -> "Transformed":
        parts = {field.name: getattr(data, field.name) for field in fields(Dataset) if field.init}
        table = cls(**parts, before=tuple(before))
        return replace(table, notes=(*data.notes, table.caveat))

    def encode(self, X: Any) -> Floats:
        names = X.names if isinstance(X, Dataset) else [name for name, _ in named_columns(X) or ()]
        inputs = list(getattr(self.before[0], "feature_names_in_", []))
        if names == self.names:  # it has been through them already
            return super().encode(X)
        if names and (inputs or isinstance(X, Dataset | dict | list | tuple)):
            rows = Rows.of(X, inputs or None, len(names))
            X = rows.take(np.arange(len(rows)))
        X = transformed(self.before, X)
        X = X.toarray() if hasattr(X, "toarray") else X
        return super().encode(dict(zip(self.names, as_columns(X)[1], strict=True)))


def columns_of(plan: Plan, before: Sequence[Any], rows: Rows) -> Columns:
    """Trace the model's columns to the user's, and decide how each of those is to be read."""
    single = (np.float32 if x.dtype == np.float32 else np.float64 for x in rows.cells)
    strands = traced(before, [Strand(j, dtype) for j, dtype in enumerate(single)])
    if len(strands) != plan.width:
        raise InputError(f"The model learnt from {plan.width} columns, but X has {len(strands)}.")
    plan = replace(plan, categories=plan.categories | _by_frame(plan, strands, rows))
    if plan.sparse_is_missing and (is_sparse(before) or hasattr(rows.X, "toarray")):
        plan.absent = dict.fromkeys(range(plan.width), 0.0)
    features = [Feature(name) for name in rows.names]
    for k, strand in enumerate(strands):
        j, labels = strand.column, strand.labels
        if labels is None and not strand.scaled:
            labels = _native(plan, k, rows, j)
        if labels is not None:
            # To the library, OSLO is not Oslo. But a table of ours has had its spellings mended.
            exact = not isinstance(rows.X, Dataset) and all(isinstance(x, str) for x in labels)
            features[j] = replace(features[j], categories=labels, exact=exact)
        elif k in plan.absent and strand(np.array([plan.absent[k]]))[0] == plan.absent[k]:
            features[j] = replace(features[j], absent=plan.absent[k])

    # A new category is read as missing, unless the model tells the two apart.
    columns = Columns(plan, strands, features)
    for k, strand in enumerate(strands):
        feature = features[strand.column]
        if feature.categories is not None and strand.steps and not feature.open_ended:
            new, missing = columns.of_categories(k)[-2:]
            if new != missing and not np.isnan([new, missing]).all():
                categories = (*feature.categories, ANOTHER)
                features[strand.column] = replace(feature, categories=categories, open_ended=True)
    return columns


def _by_frame(plan: Plan, strands: list[Strand], rows: Rows) -> dict[int, Any]:
    """Find the columns of labels that were kept by their order among a frame's categories."""
    if not plan.unplaced:
        return {}
    own = {k: rows.labels(s.column) for k, s in enumerate(strands) if not s.steps}
    found = [k for k, labels in own.items() if labels is not None]
    if len(found) > len(plan.unplaced):  # plain booleans are numbers to it
        found = [k for k in found if not all(isinstance(label, bool) for label in own[k] or ())]
    if len(found) != len(plan.unplaced):
        refuse(plan.library, "it needs rows to tell which of its columns held ordered categories")
    return dict(zip(found, plan.unplaced, strict=True))


def _native(plan: Plan, k: int, rows: Rows, j: int) -> tuple[Any, ...] | None:
    """Return the categories of the user's column j, if the model's column k takes them as such."""
    labels = plan.categories.get(k)
    if labels and labels[0] != LOST:
        return tuple(label for label in labels if not is_missing(label))
    if k not in plan.categories:
        return None
    own = rows.labels(j)
    if labels and len(own or ()) != len(labels):
        refuse(
            plan.library,
            f"it has not kept the names of the {len(labels)} categories of {rows.names[j]!r}, so "
            "it needs rows that hold them all",
        )
    if own is not None:
        plan.categories[k] = own
        return own
    cuts = (part.cuts for part in plan.parts)
    codes = {int(code) for c in cuts for i in c.sets if c.column[i] == k for code in c.sets[i]}
    present = np.unique(Feature(rows.names[j]).encode(rows.cells[j]))
    return tuple(sorted(codes | set(present[present >= 0].astype(int).tolist())))


def table_of(columns: Columns, rows: Rows, y: Any) -> Dataset:
    """Return the rows as a table. Columns of text that the model never reads are left out."""
    read = {strand.column for strand in columns.strands}
    kept = [j for j, x in enumerate(rows.cells) if j in read or not rows.named or holds_numbers(x)]
    for j in set(kept) - read:
        unread = Feature.of(rows.names[j], rows.cells[j])
        columns.features[j] = replace(unread, wordy=rows.X is None)  # it may hold anything
    columns.strands = [replace(s, column=kept.index(s.column)) for s in columns.strands]
    features = columns.features = [columns.features[j] for j in kept]
    cells = [rows.cells[j] for j in kept]
    about: dict[str, Any] = {"target": str(getattr(y, "name", None) or "y")}
    if isinstance(X := rows.X, Dataset):
        y, about = X.y, {"target": X.target, "name": X.name, "notes": X.notes, "credit": X.credit}
        spelt = {feature.name: feature for feature in X.features}
        for j, feature in enumerate(features):  # so that new rows may be written as these were
            own = spelt.get(feature.name, feature)
            features[j] = replace(feature, unit=own.unit, decimal=own.decimal, wordy=own.wordy)
            if X.written and feature.name in X.written.columns:
                cells[j] = _respelt(features[j], cells[j], X.written[feature.name])
                rows.cells[kept[j]] = cells[j]
    matrix = np.column_stack(list(map(Feature.encode, features, cells)))
    for feature, column, codes in zip(features, cells, matrix.T, strict=True):
        feature.check_matched(column, codes)
    data = Dataset(matrix, np.zeros(0), tuple(features), None, named=rows.named, **about)
    return _with_target(data, columns.plan, np.zeros(0) if y is None else as_column(y))


def _respelt(feature: Feature, mended: Array, written: Array) -> Array:
    """Return a file's column as the model knows it, which may not be as our reader mended it."""
    if feature.categories is None:
        return mended if holds_numbers(mended) else feature.encode(mended)
    known = feature.decode(feature.encode(written))
    gaps = np.array([is_missing(cell) or cell in MISSING for cell in mended.tolist()], dtype=bool)
    return np.where(np.equal(known, np.array(None)), np.where(gaps, np.array(None), mended), known)


def _with_target(data: Dataset, plan: Plan, y: Array) -> Dataset:
    if y.shape not in ((len(data),), (len(data), 1)):
        raise InputError(f"X has {len(data)} rows, so y needs as many; its shape is {y.shape}.")
    y, classes = y.ravel(), plan.classes
    if classes is None:
        return replace(data, outcome=read_truth(y, Feature(data.target)))
    labels = labels_of(data.target, y)
    coded = classes.tolist() == list(range(len(classes))) and not set(labels) <= set(classes)
    if coded and len(labels) == len(classes):
        each = listed((f"{label} for {code}" for code, label in enumerate(labels)), most=6)
        note = f"The model knows its classes by number. They are taken in sorted order: {each}."
        data, classes = replace(data, notes=(*data.notes, note)), np.array(labels)
    outcome = read_truth(y, Feature(data.target, tuple(classes.tolist())))
    if (outcome < 0).any():
        raise InputError(
            f"y holds {y.tolist()[(outcome < 0).argmax()]!r:.40}, and the model's classes are "
            f"{listed(map(repr, classes.tolist()), most=6)}."
        )
    return replace(data, outcome=outcome, classes=classes)
