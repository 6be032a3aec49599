"""One feature's part of a packed row."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints
from explorer.engine.bits.buckets import edges_between
from explorer.engine.bits.codes import CODES
from explorer.engine.cached import cached_property
from explorer.engine.question import quoted
from explorer.engine.table.columns import Feature
from explorer.engine.wording import number


@dataclass(frozen=True, eq=False, repr=False)
class Field:
    """If training met gaps, "missing" is one more bucket, after the others, and has a flag bit."""

    feature: Feature
    code: str
    edges: Floats  # a value's bucket is the number of edges that it is at least
    known: Floats  # the training values, in order
    flag: bool

    @classmethod
    def of(cls, feature: Feature, values: Floats, bits: int, code: str) -> Self:
        known = np.sort(values[~np.isnan(values)])
        flag = 0 < len(known) < len(values)
        if feature.numeric:
            return cls(feature, code, edges_between(known, 2**bits), known, flag)
        # These categories have no order for the other codes to respect, and binary is the shortest.
        return cls(feature, "binary", np.unique(known)[1:], known, flag)

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def buckets(self) -> int:
        return len(self.edges) + 1

    @cached_property
    def table(self) -> Array:
        """The bits of each bucket. The flag comes last, and a missing value sets no other bit."""
        table = CODES[self.code](self.buckets)
        if self.flag:
            table = np.pad(table, (0, 1))
            table[-1, -1] = 1
        return table

    @property
    def width(self) -> int:
        return self.table.shape[1]

    @cached_property
    def counts(self) -> Ints:
        """How many training values each bucket holds."""
        return np.diff(self.known.searchsorted(self.edges), prepend=0, append=len(self.known))

    @cached_property
    def examples(self) -> Floats:
        """A value from each bucket: its middle training value."""
        middles = self.counts.cumsum() - (self.counts + 1) // 2
        return np.append(self.known[middles] if len(self.known) else [], np.nan)[: len(self.table)]

    @cached_property
    def missing(self) -> int:
        """The bucket of a gap. With no flag to set, it passes for a typical value."""
        if self.flag:
            return self.buckets
        if not self.feature.numeric:
            return int(self.counts.argmax())
        return int(self.counts.cumsum().searchsorted(len(self.known) / 2))

    def bucket(self, values: Floats) -> Ints:
        """Return each value's bucket. Values beyond the training range go in the end buckets."""
        buckets = self.edges.searchsorted(values, side="right")
        if self.feature.numeric:
            buckets[np.isnan(values)] = self.missing
        else:  # a category that training never met is as good as missing
            buckets[self.examples.take(buckets) != values] = self.missing
        return buckets

    def read(self, bits: Array) -> Ints:
        """Return the bucket that each row of bits spells, or −1 if it spells none."""
        buckets = {row.tobytes(): k for k, row in enumerate(self.table)}
        return np.array([buckets.get(row.tobytes(), -1) for row in bits.astype(np.uint8)], int)

    def edge(self, index: int, value: float = np.nan) -> str:
        """Return an edge in the fewest digits that keep training values, and `value`, in place."""
        edge = float(self.edges[index])
        for text in (number(edge, digits) for digits in range(3, 18)):
            as_read, exact = self.known.searchsorted([float(text), edge])
            if as_read == exact and (value >= float(text)) == (value >= edge):
                return text
        return repr(edge)

    def categories(self, first: int, last: int) -> list[Any]:
        """Return the categories in a run of buckets. Ordered ones need not have been seen."""
        if not self.feature.ordered:
            return self.feature.decode(self.examples[first : last + 1]).tolist()
        names = self.feature.categories or ()
        start, end = self.bucket(np.arange(len(names), dtype=float)).searchsorted([first, last + 1])
        return list(names[start:end])

    def span(self, first: int, last: int) -> str:
        """Return a run of buckets in the feature's own units: "< 1.6", "1.6 to 4.35", "clay"."""
        if first == self.buckets or not len(self.known):
            return "missing"
        if self.feature.categories is not None:
            names = list(map(quoted, self.categories(first, last)))
            short = self.feature.ordered and len(names) > 2
            return f"{names[0]} to {names[-1]}" if short else ", ".join(names)
        edges = self._printed
        if last == self.buckets - 1:
            return f"≥ {edges[first - 1]}" if first else "known"
        return f"{edges[first - 1]} to {edges[last]}" if first else f"< {edges[last]}"

    @cached_property
    def _printed(self) -> list[str]:
        return list(map(self.edge, range(len(self.edges))))

    def __repr__(self) -> str:
        return f"<Field {self.name}: {self.buckets} buckets in {self.width} bits>"
