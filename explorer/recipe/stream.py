"""One description of a run on a stream, which links, flags, widgets and Python code all spell.

recipe = StreamRecipe.from_flags({"data": "sea", "rows": "50000", "leaves": "adaptive"})
model = recipe.learnt()
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log2
from typing import Any, ClassVar

from explorer.datasets import CATALOGUE, load
from explorer.datasets.streams import GENERATORS, USUAL_LENGTH, Stream, idle_settings
from explorer.engine.cached import cached_property
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.streams import HoeffdingTree, OnlineBagging
from explorer.engine.streams.hoeffding import rows_needed
from explorer.engine.streams.settings import idle_rules
from explorer.engine.table.dataset import Dataset
from explorer.recipe.base import BaseRecipe

_STREAM_NAMES = {"length": "rows", "seed": "data-seed"}  # where a key is not the setting's name


def _sources() -> tuple[str, ...]:
    tables = (name for name, entry in CATALOGUE.items() if entry.task == "classification")
    return tuple(dict.fromkeys([*GENERATORS, *tables]))


STREAM_OPTIONS = {
    "data": Option("moons", "Stream", "A generator, or a table to replay.", choices=_sources()),
    **{_STREAM_NAMES.get(name, name): option for name, option in Stream.options().items()},
}
STREAM_OPTIONS["rows"] = STREAM_OPTIONS["rows"].but(
    default=USUAL_LENGTH,
    optional=False,
    help="How many rows to learn. By default a table comes once; repeats are learnt, not scored.",
)
TREE_OPTIONS = {name.replace("_", "-"): option for name, option in HoeffdingTree.options().items()}
FOREST_OPTIONS = {
    "conditioner": Option(
        "none", "Conditioner", "One tree, or many by online bagging.", choices=("none", "bagging")
    ),
    **OnlineBagging.options(),
}
OPTIONS = STREAM_OPTIONS | TREE_OPTIONS | FOREST_OPTIONS

# With the paper's settings the first split can take thousands of rows, so the app opens on these.
CLASSROOM = {"delta": 0.0001, "tau": 0.15, "grace": 20, "rows": 3000}
PAPER = {key: OPTIONS[key].default for key in CLASSROOM}
APP_ROWS = 10_000_000
APP_CEILINGS = {
    "rows": APP_ROWS,
    "at": APP_ROWS,
    "width": APP_ROWS,
    "tau": 10,
    "grace": 100_000,
    "max-active": 100_000,
    "max-memory": 10**9,
    "start": 20_000,
    "rescan": 20_000,
    "members": 50,
}
STRIDE = 2**15  # rows in one call of learn
APP_WORK = 40_000_000  # see `StreamRecipe.work`


@dataclass(frozen=True)
class StreamRecipe(BaseRecipe):
    keys: ClassVar[Mapping[str, Option]] = OPTIONS

    own: Dataset | None = None  # a user's table, to replay in place of what `data` names

    @cached_property
    def table(self) -> Dataset | None:
        """The table that is replayed, unless the rows come from a generator."""
        if self.own is not None or self["data"] in GENERATORS:
            return self.own
        return load(self["data"])

    def options(self) -> dict[str, Option]:
        return {key: self.option(key) for key in OPTIONS}

    def option(self, key: str) -> Option:
        option = OPTIONS[key]
        if key == "data":  # a course may have added tables
            return option.but(choices=_sources())
        if self.app and key in APP_CEILINGS:
            option = option.but(high=APP_CEILINGS[key])
        if key == "rows" and self.table is not None:
            return option.but(default=max(len(self.table), 1))
        return option.but(default=CLASSROOM[key]) if self.app and key in CLASSROOM else option

    def idle(self, key: str) -> str:
        if key in OnlineBagging.options() and self["conditioner"] == "none":
            return f"{key} has no effect unless conditioner is bagging."
        if key in TREE_OPTIONS:
            name = key.replace("-", "_")
            return idle_rules(self["tau"], self.first.features).get(name, "").replace(name, key, 1)
        return idle_settings(self["change"], self.table is not None).get(key, "")

    @cached_property
    def first(self) -> Dataset:
        """The stream's first row, for its features and classes."""
        return self.stream.rows(0, 1)

    @property
    def too_late(self) -> list[str]:
        """Why each thing that is due only after the last row never happens."""
        changes, rows = self.stream.changes, self["rows"]
        due = {"offline start": self["start"], "first rescan": self["rescan"]}
        late = {what: row for what, row in due.items() if row > rows}
        late |= {"change": changes[0]} if changes and changes[0] >= rows else {}
        return [
            f"The {what} is due at row {row:,}, and the run ends at row {rows:,}, so it never "
            f"comes. Choose more rows or an earlier {what}."
            for what, row in late.items()
        ]

    def _values(self, names: Mapping[str, str]) -> dict[str, Any]:
        return {name: self[key] for name, key in names.items() if not self.idle(key)}

    @cached_property
    def stream(self) -> Stream:
        settings = self._values({name: _STREAM_NAMES.get(name, name) for name in Stream.options()})
        return Stream(self["data"] if self.own is None else self.own, **settings)

    def tree(self) -> HoeffdingTree:
        return HoeffdingTree(**self._values({key.replace("-", "_"): key for key in TREE_OPTIONS}))

    def model(self) -> HoeffdingTree | OnlineBagging:
        if self["conditioner"] == "none":
            return self.tree()
        return OnlineBagging(self.tree(), members=self["members"], seed=self["seed"])

    def learnt(self, progress: Progress | None = None) -> Any:
        """Return the model after the whole run."""
        model, stream, rows = self.model(), self.stream, self.stream.length
        for start in range(0, rows, STRIDE):
            model.learn(stream.rows(start, min(start + STRIDE, rows)))
            if progress is not None:
                progress(model.rows, rows)
        return model

    def work(self) -> float:
        """Return roughly how much a run costs, in rows counted by a plain tree on a toy shape."""
        tree, classes = (
            self.tree(),
            len(self.first.classes if self.first.classes is not None else ()),
        )
        width = 1 + len(self.first.features) * classes / 100
        check = 500 if tree.budgeted else 100  # under a budget, checks go one by one
        check += 100 * (tree.numeric == "histogram")
        R = log2(max(classes, 2)) if tree.measure == "entropy" else 1
        wait = rows_needed(max(tree.tau, 1e-6), tree.delta, R)  # few leaves wait longer to split
        growing = check / tree.grace + 800 / max(wait, tree.grace)
        each = 1 + growing + 2 * (tree.leaves != "majority")
        if tree.drift or self["change"] != "none":  # one tree or its rival adapts
            each += 8 + 6 * growing  # the faster it grows, the more alternates it tries
        trees = 1 if self["conditioner"] == "none" else 1 + self["members"]
        return self["rows"] * each * width * trees * (2 if self["rescan"] else 1)

    def code(self, source: str | None = None) -> str:
        """Return a program that makes the same run. `source` is Python for a user's table."""
        stream = self.stream
        made = stream.python("ex.")
        if self.own is None and (entry := CATALOGUE.get(self["data"])) and entry.file:
            reading = [f"{name}={value!r}" for name, value in entry.reading.items()]
            source = source or f"ex.load({', '.join([repr(entry.file), *reading])})"
        if source or not isinstance(stream.source, str):
            made = made.replace(repr(stream.source), source or "data", 1)
        lines = ["import explorer as ex", "", f"stream = {made}"]
        lines += [f"model = {self.model().python('ex.')}"]
        lines += [f"for rows in stream.chunks({stream.length}):", "    model.learn(rows)"]
        return "\n".join([*lines, "print(model.accuracy)", ""])
