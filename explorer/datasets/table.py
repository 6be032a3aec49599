"""A user's table as it was read, before anyone has said what to predict from what."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from explorer.datasets.column import Column
from explorer.datasets.limits import LIMITS, Limits
from explorer.engine.arrays import Array, Floats
from explorer.engine.errors import InputError
from explorer.engine.table.columns import Feature
from explorer.engine.table.dataset import Dataset
from explorer.engine.table.target import TASK, guess_task
from explorer.engine.table.written import Written
from explorer.engine.wording import amount, listed

# What a saved column keeps of its feature, besides its name and its categories.
READING: dict[str, Any] = {
    "ordered": bool,
    "unit": str,
    "decimal": str,
    "wordy": bool,
    "month_first": bool | None,
}


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns with their guessed kinds. `dataset` adds the user's choices."""

    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # what was done to the file
    outset: Mapping[int, str] = field(default_factory=dict)  # how the file's first lines start

    @classmethod
    def of(cls, name: str, columns: list[Column], notes: list[str]) -> Self:
        """A column with neither a name nor a value is only a stray separator."""
        columns = [column for column in columns if column.named or column.known]
        if sum(column.known > 0 for column in columns) < 2:
            raise InputError("A table needs two columns with values: a feature and a target.")
        return cls(name, tuple(columns), tuple(notes))

    @classmethod
    def from_dataset(cls, data: Dataset) -> Self:
        columns = list(map(Column, data.features, data.matrix.T))
        target = data.target + " (target)" * (data.target in data.names)
        columns.append(
            Column(replace(data.target_feature, name=target), data.outcome.astype(float))
        )
        return cls(data.name, tuple(columns), data.notes)

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self):,} rows, columns {listed(map(repr, self.names), most=6)}>"

    def __getitem__(self, name: str) -> Column:
        """Find a column by name. Outer spaces never matter, nor case unless it tells two apart."""
        for spell in (str, lambda text: " ".join(str(text).casefold().split())):
            found = [column for column in self.columns if spell(column.name) == spell(name)]
            if len(found) == 1:
                return found[0]
        raise InputError(
            f"There is no column {name!r}. There are: {listed(map(repr, self.names), most=30)}."
        )

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def target(self) -> str:
        """The default target: the last column, not counting empty ones and margin notes."""
        real = [c for c in self.columns if c.known and (c.named or not c.left_out)]
        return (real or self.columns)[-1].name

    def head(self, rows: int = 5) -> list[list[Any]]:
        """Return the first rows, with None where a value is missing."""
        return np.column_stack([column.cells(slice(rows)) for column in self.columns]).tolist()

    def left_out(
        self, target: str | None = None, keep: Iterable[str] = (), drop: Iterable[str] = ()
    ) -> dict[str, str]:
        """Return the columns that will not be features, each with the reason."""
        goal = self[self.target if target is None else target]
        kept, dropped = self._named(keep), self._named(drop)
        others = [c for c in self.columns if c is not goal and c.name not in dropped]
        reasons = {c.name: c.left_out for c in others if c.left_out and c.name not in kept}
        first = self.columns[0]
        # pandas writes its index first and nameless, even after rows were filtered or shuffled.
        is_index = not first.named and self.columns[1].named and first.distinct == len(self)
        if is_index and first.whole and first in others and first.name not in kept:
            reasons[first.name] = "row numbers"
        if len(reasons) == len(others):  # doubtful features are better than none
            reasons = {c.name: c.left_out for c in others if not c.known}
        return reasons | {name: "as asked" for name in dropped if name != goal.name}

    def dataset(
        self,
        *,
        target: str | None = None,
        task: str | None = None,
        kinds: Mapping[str, str] | None = None,
        keep: Iterable[str] = (),
        drop: Iterable[str] = (),
        limits: Limits = LIMITS,
    ) -> Dataset:
        """Return rows to learn from. `keep` puts columns back, and `drop` leaves more out."""
        target = self[self.target if target is None else target].name
        kinds = {self[name].name: kind for name, kind in (kinds or {}).items()}
        left_out = self.left_out(target, [*self._named(keep), *kinds], drop)
        if TASK.check("task", task) == "classification":
            kinds[target] = "category"
        elif task == "regression" and not self[target].doubt:
            kinds[target] = "number"

        notes = [*self.notes, *_left_out_notes(left_out)]
        used = {
            c.name: _settled(c, kinds.get(c.name), notes)
            for c in self.columns
            if c.name not in left_out
        }
        goal = used.pop(target).unordered()
        notes += [
            f"The dates in {name!r} could have the day or the month first, so they have no order. "
            "Write them as 2024-12-31."
            for name, column in used.items()
            if column.feature.month_first is None and not column.feature.numeric
        ]
        if not used:
            raise InputError(f"No column is left to predict {target!r} from.")
        if not goal.known:
            raise InputError(f"The target {target!r} has no values. Choose another column.")
        if goal.kind == "category" and goal.left_out and goal.distinct > 50 and target not in kinds:
            raise InputError(
                f"The target {target!r} has {goal.distinct:,} different values, which look like "
                f"{goal.left_out} and not like classes. Choose another column as the target."
            )
        if goal.missing:
            notes.append(f"Dropped {amount(goal.missing, 'row')} with no value for {target!r}.")

        rows = ~np.isnan(goal.values)
        outcome: Array = goal.values[rows]
        classes = None
        if goal.kind == "category" or (task or guess_task(outcome)) == "classification":
            limits.check_classes(target, goal.distinct)
            _, first, outcome = np.unique(outcome, return_index=True, return_inverse=True)
            classes = goal.cells(rows)[first]
            if not any(isinstance(label, str) for label in classes):
                classes = np.array(classes.tolist())
        matrix = np.column_stack([column.values for column in used.values()])
        features = tuple(column.feature for column in used.values())
        data = Dataset(
            matrix[rows] if goal.missing else matrix,
            outcome,
            features,
            classes,
            target,
            self.name,
            tuple(notes),
            target_reading=replace(goal.feature, categories=None),
        )
        wanted = (c for c in self.columns if left_out.get(c.name) != "as asked")
        cells = {c.name: c.written for c in wanted if c.written is not None}
        return data.from_cells(Written(cells, rows.nonzero()[0]) if cells else None)

    def _named(self, names: Iterable[str]) -> list[str]:
        return [self[name].name for name in ([names] if isinstance(names, str) else names)]

    def to_json(self) -> dict[str, Any]:
        """Return plain lists and dicts, ready for `json.dumps`."""
        columns = [
            {
                "name": column.name,
                "categories": None
                if column.kind == "number"
                else list(column.feature.categories or ()),
                "values": _listed(column.values),
                "named": column.named,
                "numbers": None if column.numbers is None else _listed(column.numbers),
                "doubt": column.doubt,
                **_saved_reading(column.feature),
            }
            for column in self.columns
        ]
        return {"name": self.name, "notes": list(self.notes), "columns": columns}

    @classmethod
    def from_json(cls, saved: Any, limits: Limits = LIMITS) -> Self:
        """The reverse of `to_json`. A saved file may have been edited, so all of it is checked."""
        try:
            rows = len(saved["columns"][0]["values"])
            limits.check_shape(rows, len(saved["columns"]))
            columns = [_restored(column, rows) for column in saved["columns"]]
            if len({column.name for column in columns}) < len(columns):
                raise ValueError("two columns share a name")
            return cls.of(str(saved["name"]), columns, [str(note) for note in saved["notes"]])
        except InputError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"The saved table is damaged ({error!r:.100}).") from None


def _settled(column: Column, kind: str | None, notes: list[str]) -> Column:
    if kind is None:
        if column.doubt:
            raise InputError(column.doubt)
        return column
    changed = column.as_kind(kind)
    notes[:] = [note for note in notes if note not in column.unit_notes] + changed.unit_notes
    if lost := changed.missing - column.missing:
        notes.append(
            f"Read {column.name!r} as numbers, so words in {amount(lost, 'cell')} are missing."
        )
    return changed


def _left_out_notes(left_out: dict[str, str]) -> list[str]:
    names: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        names.setdefault(reason, []).append(repr(name))
    return [f"Left out {listed(names[reason], most=12)} ({reason})." for reason in names]


def _saved_reading(feature: Feature) -> dict[str, Any]:
    plain = Feature(feature.name)
    given = {k: getattr(feature, k) for k in READING if getattr(feature, k) != getattr(plain, k)}
    return {"reading": given} if given else {}


def _listed(values: Floats) -> list[float | None]:
    """Whole numbers are written without ".0"."""
    whole = (values == np.rint(values)) & (np.abs(values) < 2**53)
    broken = ~whole & ~np.isnan(values)
    cells = np.full(len(values), None)
    cells[whole] = values[whole].astype(np.int64)
    cells[broken] = values[broken]
    return cells.tolist()


def _restored(saved: dict[str, Any], rows: int) -> Column:
    name = str(saved["name"])
    values, numbers = (
        None if cells is None else Feature(name).encode(np.array(cells, dtype=object))
        for cells in (saved["values"], saved["numbers"])
    )
    if values is None or any(v is not None and v.shape != (rows,) for v in (values, numbers)):
        raise ValueError(f"{name} does not have {rows} values")
    reading: dict[str, Any] = dict(saved.get("reading", {}))
    if not all(isinstance(value, READING[key]) for key, value in reading.items()):
        raise ValueError(f"{name} has a reading that makes no sense")
    feature = Feature(name, mended=True, **reading)
    column = Column(feature, values, bool(saved["named"]), numbers, str(saved["doubt"]))
    if (categories := saved["categories"]) is None:
        return column.reading(ordered=False)
    labels = {label for label in categories if isinstance(label, str | int | float)}
    if len(labels) < len(categories) or not np.isin(column.levels, range(len(labels))).all():
        raise ValueError(f"{name} does not match its categories")
    return column.reading(categories=tuple(categories))
