"""One description of a run on a stream, which links, flags, widgets and Python code all spell.

recipe = StreamRecipe.from_flags({"data": "sea", "rows": "50000", "leaves": "adaptive"})
model = recipe.learnt(recipe.stream())
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from explorer.datasets import CATALOGUE
from explorer.datasets.streams import GENERATORS, Stream
from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.engine.options import Option
from explorer.engine.streams import HoeffdingTree, OnlineBagging
from explorer.engine.table.dataset import Dataset

_TABLES = [n for n, e in CATALOGUE.items() if n not in GENERATORS and e.task == "classification"]
_STREAM_NAMES = {"length": "rows", "seed": "data-seed"}  # where a key is not the setting's name

STREAM_OPTIONS = {
    "data": Option(
        "moons", "Stream", "A generator, or a table to replay.", choices=(*GENERATORS, *_TABLES)
    ),
    **{_STREAM_NAMES.get(name, name): option for name, option in Stream.options().items()},
}
STREAM_OPTIONS["rows"] = STREAM_OPTIONS["rows"].but(
    help="How many rows to learn. By default a table is replayed once."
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
class StreamRecipe:
    given: Mapping[str, Any] = field(default_factory=dict)  # the values that were chosen
    app: bool = False  # whether the app's ceilings and classroom defaults apply

    @classmethod
    def from_flags(cls, flags: Mapping[str, str], table: Dataset | None = None) -> Self:
        """Read values from a command line. Refuse a bad one, or one that would have no effect."""
        recipe = cls({key: OPTIONS[key].parse(key, flags[key]) for key in OPTIONS if key in flags})
        stream = recipe.stream(table)
        for key in recipe.given:
            if reason := recipe.idle(key, stream):
                raise InputError(reason)
        return recipe

    def options(self) -> dict[str, Option]:
        return {key: self.option(key) for key in OPTIONS}

    def option(self, key: str) -> Option:
        option = OPTIONS[key]
        if self.app and key in APP_CEILINGS:
            option = option.but(high=APP_CEILINGS[key])
        return option.but(default=CLASSROOM[key]) if self.app and key in CLASSROOM else option

    def __getitem__(self, key: str) -> Any:
        return self.given[key] if key in self.given else self.option(key).default

    def idle(self, key: str, stream: Stream) -> str:
        """Return why a key has no effect on this recipe, or "" if it has one."""
        needs = {
            "noise": (stream.table is None, "the rows come from a generator"),
            "shuffle": (stream.table is not None, "a table is replayed"),
            "at": (self["change"] != "none", "change is abrupt or gradual"),
            "region": (self["change"] != "none", "change is abrupt or gradual"),
            "width": (self["change"] == "gradual", "change is gradual"),
            "members": (self["conditioner"] != "none", "conditioner is bagging"),
            "seed": (self["conditioner"] != "none", "conditioner is bagging"),
        }
        met, condition = needs.get(key, (True, ""))
        return "" if met else f"{key} has no effect unless {condition}."

    def stream(self, table: Dataset | None = None) -> Stream:
        """Return the stream that `data` names or, if one is given, a table replayed."""
        settings = {name: self[_STREAM_NAMES.get(name, name)] for name in Stream.options()}
        stream = Stream(self["data"] if table is None else table, **settings)
        once = stream.table is not None and not self.app and "rows" not in self.given
        return replace(stream, length=len(stream.table or ())) if once else stream

    def tree(self) -> HoeffdingTree:
        return HoeffdingTree(**{key.replace("-", "_"): self[key] for key in TREE_OPTIONS})

    def model(self) -> HoeffdingTree | OnlineBagging:
        if self["conditioner"] == "none":
            return self.tree()
        return OnlineBagging(self.tree(), members=self["members"], seed=self["seed"])

    def learnt(self, stream: Stream, progress: Progress | None = None, rows: int = 0) -> Any:
        """Return the model after the whole run, or after so many rows of it."""
        model, rows = self.model(), rows or stream.length
        for start in range(0, rows, STRIDE):
            model.learn(stream.rows(start, min(start + STRIDE, rows)))
            if progress is not None:
                progress(model.rows, rows)
        return model

    def work(self, stream: Stream) -> float:
        """Return roughly how much a run costs, in rows counted by a plain tree on a toy shape."""
        row = stream.rows(0, 1)
        width = 1 + len(row.features) * len(row.classes if row.classes is not None else ()) / 100
        check = 500 if self.tree().budgeted else 100  # under a budget, checks go one by one
        each = 1 + check / self["grace"] + 2 * (self["leaves"] != "majority")
        each += 15 * (self["drift"] or self["change"] != "none")  # one tree or its rival adapts
        trees = 1 if self["conditioner"] == "none" else 1 + self["members"]
        return stream.length * each * width * trees * (2 if self["rescan"] else 1)

    def code(self, stream: Stream, source: str | None = None) -> str:
        """Return a program that makes the same run. `source` is Python for a user's table."""
        made = stream.python("ex.")
        if not isinstance(stream.source, str):
            made = made.replace(repr(stream.source), source or "data", 1)
        lines = ["import explorer as ex", "", f"stream = {made}"]
        lines += [f"model = {self.model().python('ex.')}"]
        lines += [f"for rows in stream.chunks({stream.length}):", "    model.learn(rows)"]
        return "\n".join([*lines, "print(model.accuracy)", ""])
