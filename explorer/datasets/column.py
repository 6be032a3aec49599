"""One column of a user's table, and whether it looks like something to learn from."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.cached import cached_property
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.columns import Feature, in_order
from explorer.engine.table.distinct import Distinct

KIND = Option(
    "number",
    "Kind",
    "Numbers are cut at a threshold; categories are grouped.",
    choices=("number", "category"),
)

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)([\W_]|$))|[a-z](ID|Id)$")
_COUNTER_NAME = re.compile(r"(?i)#|no\.?|nr\.?|index|row( ?(number|no\.?))?|rownames|unnamed: \d+")
_COORDINATE_NAME = re.compile(r"[xyz]_?\d*")
_PROSE_NAME = re.compile(r"(?i)\b(comment|note|remark|description)s?\b")
_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T].*)?")


@dataclass(frozen=True, eq=False)
class Column:
    feature: Feature
    values: Floats  # numbers or category codes, NaN where missing
    named: bool = True  # False if the file gave it no name
    numbers: Floats | None = None  # for categories: those cells that are numbers, if any are
    doubt: str = ""  # why its kind must be chosen before it is used
    written: bytes | Array | None = None  # its cells before they were read; see `Written`

    @classmethod
    def of_labels(cls, like: Feature, cells: Distinct) -> Self:
        """Return categories, named and read as `like` is. None and "" are missing."""
        labels = in_order([x for x in cells.places if x is not None and x != ""])
        feature = replace(like, categories=tuple(labels)).in_time_order()
        return cls(feature, cells.codes(feature.categories or ()))

    def reading(self, **how: Any) -> Self:
        return replace(self, feature=replace(self.feature, **how))

    @property
    def unit_notes(self) -> list[str]:
        unit = self.feature.unit if self.kind == "number" else ""
        return [f"Read {self.name!r} as numbers, without the unit {unit!r}."] * bool(unit)

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def kind(self) -> str:
        return self.feature.kind

    @cached_property
    def missing(self) -> int:
        """How many cells have no value."""
        return int(np.isnan(self.values).sum())

    @property
    def known(self) -> int:
        return len(self.values) - self.missing

    @cached_property
    def levels(self) -> Floats:
        """The different values (or codes), in order."""
        return np.unique(self.values[~np.isnan(self.values)])

    @property
    def distinct(self) -> int:
        return len(self.levels)

    @cached_property
    def whole(self) -> bool:
        return self.kind == "number" and not (np.abs(self.values - np.rint(self.values)) > 0).any()

    def cells(self, rows: Array | slice = slice(None)) -> Array:
        """Return values as the user would write them, with None where one is missing."""
        values = self.values[rows]
        if self.kind == "category":
            return self.feature.decode(values)
        gaps = np.isnan(values)
        exact = self.whole and np.abs(self.levels).max(initial=0) < 2**53
        cells = (np.where(gaps, 0, values).astype(np.int64) if exact else values).astype(object)
        cells[gaps] = None
        return cells

    def first(self, rows: int) -> Self:
        numbers = None if self.numbers is None else self.numbers[:rows]
        return replace(self, values=self.values[:rows], numbers=numbers)

    def as_kind(self, kind: str) -> "Column":
        """Return it as numbers (any other cell is then missing) or as categories."""
        if KIND.check(f"The kind of {self.name!r}", kind) == self.kind:
            return replace(self, numbers=None, doubt="")
        if kind == "category":
            labelled = Column.of_labels(self.feature, Distinct.of(self.cells().tolist()))
            return replace(labelled, written=self.written)
        categories = self.feature.categories or ()
        feature = replace(self.feature, categories=None, ordered=False)
        if self.numbers is not None:
            wordy = bool(np.isnan(self.numbers).sum() > self.missing)
            return Column(replace(feature, wordy=wordy), self.numbers, written=self.written)
        if any(isinstance(category, str) for category in categories):
            raise InputError(
                f"{self.name!r} holds words, such as {categories[-1]!r:.40}, and no numbers."
            )
        return Column(feature, self.cells().astype(float), written=self.written)

    def unordered(self) -> Self:
        """Return it with its categories sorted, as classes are."""
        if not self.feature.ordered:
            return self
        labels = tuple(in_order(self.feature.codes))
        feature = replace(self.feature, categories=labels, ordered=False)
        return replace(self, feature=feature, values=feature.encode(self.cells()))

    @cached_property
    def left_out(self) -> str:
        """Why a model should not learn from it, or "" if it should."""
        known = self.known
        if not known:
            return "no values"
        if not self.named and 10 * known < len(self.values):
            return "no name and few values"
        if self.feature.ordered and self.feature.month_first is False and not self.feature.times:
            # Somebody took care to put these in order.
            return ""
        called_id = bool(ID_NAME.search(self.name))
        if self.kind == "category" and not self.doubt:
            return self._why_not_text(known, called_id)
        if not self.whole and not self.doubt:
            return ""
        unique = self.distinct == known > 2
        if unique and self.whole and self.levels[0] in (0, 1) and np.ptp(self.levels) == known - 1:
            long_enough = known >= 10 and not _COORDINATE_NAME.fullmatch(self.name)
            if long_enough or _COUNTER_NAME.fullmatch(self.name):
                return "row numbers"
        if (called_id and 2 * self.distinct > known) or (
            unique and _COUNTER_NAME.fullmatch(self.name)
        ):
            return "identifiers"
        return ""

    def _why_not_text(self, known: int, called_id: bool) -> str:
        texts = [str(label) for label in (self.feature.categories or ())[:200]]
        words = np.mean([len(text.split()) for text in texts])
        if self.distinct > 10 and all(map(_DATE.fullmatch, texts)):
            return "dates"
        # Categories repeat. What hardly ever repeats can only be learnt by heart.
        varied = 2 * self.distinct > known and (self.distinct > 20 or called_id)
        if varied or self.distinct == known > 5:
            unique = called_id or self.distinct > 0.9 * known
            return "free text" if words > 3 else "identifiers" if unique else "one-off labels"
        return "free text" if words > 3 and _PROSE_NAME.search(self.name) else ""
