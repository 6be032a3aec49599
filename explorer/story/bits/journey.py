"""One value on its way: through the binary search, into its bucket, its bits and the packed row."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.bits.buckets import binary_search
from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.field import Field
from explorer.engine.cached import cached_property
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.engine.table.columns import LARGEST
from explorer.engine.wording import amount, number, percent

VALUE = Option(None, "Value", "The value to follow.", float, -LARGEST, LARGEST, optional=True)
BINS = 60
TAIL = 0.005  # the share at each end that a histogram may leave out, lest outliers squash it


class Halving(NamedTuple):
    edge: str
    above: bool
    first: int  # the buckets that are still possible after it
    last: int

    @property
    def left(self) -> str:
        one = self.first == self.last
        return f"bucket {self.first}" if one else f"buckets {self.first} to {self.last}"


def followable(encoder: Encoder) -> list[str]:
    """Return the features that have a binary search to follow."""
    return [f.name for f in encoder.fields if f.feature.categories is None and f.buckets > 1]


def spelt(bits: Array) -> str:
    return "".join(map(str, bits.tolist()))


@dataclass(eq=False, repr=False)
class Journey:
    encoder: Encoder
    column: int
    value: float

    @classmethod
    def of(cls, encoder: Encoder, feature: str | None = None, value: float | None = None) -> Self:
        """By default, follow a value from the bucket 19/32 of the way up, as the article does."""
        if not (names := followable(encoder)):
            raise InputError(
                "There is no value to follow: every feature here is a category or a constant."
            )
        field = encoder[names[0] if feature is None else feature]
        if field.name not in names:
            raise InputError(f"{field.name!r} is a category or a constant. Try {names[0]!r}.")
        if value is None:
            return cls.to_bucket(encoder, field, field.buckets * 19 // 32)
        return cls(encoder, encoder.fields.index(field), value)

    @classmethod
    def to_bucket(cls, encoder: Encoder, field: Field, bucket: int) -> Self:
        """Follow the shortest number near the middle of a bucket."""
        middle = float(field.examples[bucket])
        short = np.array([float(number(middle, digits)) for digits in range(3, 18)] + [middle])
        value = float(short[field.bucket(short) == bucket][0])
        return cls(encoder, encoder.fields.index(field), value)

    def near(self, value: float) -> Self:
        """Follow instead a short number within about a pixel of `value` on the histogram."""
        pixel = np.ptp(histogram(self.field)[0]) / 600
        return replace(self, value=round(value, -math.floor(math.log10(pixel))) + 0.0)

    @property
    def field(self) -> Field:
        return self.encoder.fields[self.column]

    @property
    def text(self) -> str:
        return repr(float(self.value)).removesuffix(".0")

    @property
    def bucket(self) -> int:
        return int(self.field.bucket(np.array([self.value]))[0])

    @cached_property
    def comparisons(self) -> list[Halving]:
        first, last, made = 0, self.field.buckets - 1, []
        for index, above in binary_search(self.field.edges, self.value):
            first, last = (index + 1, last) if above else (first, index)
            made.append(Halving(self.field.edge(index, self.value), above, first, last))
        return made

    @cached_property
    def nearest(self) -> Floats:
        """The training row that comes nearest to the value."""
        matrix = self.encoder.data_.matrix
        return matrix[np.nanargmin(abs(matrix[:, self.column] - self.value))]

    @cached_property
    def row(self) -> Floats:
        """That row, with the value in place of its own."""
        row = self.nearest[None].copy()
        row[0, self.column] = self.value
        return row

    @cached_property
    def words(self) -> list[str]:
        """The bits of each field of `row`."""
        pairs = zip(self.encoder.fields, self.row.T, strict=True)
        return [spelt(field.table[field.bucket(value)[0]]) for field, value in pairs]

    @property
    def narration(self) -> list[str]:
        field, k = self.field, self.bucket
        share = percent(field.counts[k] / len(field.known))
        word = self.words[self.column][: field.width - field.flag]
        word = word if len(word) <= 32 else f"{amount(k, 'one')} and then zeros"
        code = {"gray": "Gray code", "thermometer": "a thermometer"}.get(field.code, field.code)
        start = self.encoder.starts[self.column]
        end = start + field.width - field.flag
        place = f"bits {start + 1} to {end}" if end - start > 1 else f"bit {end}"
        return [
            f"The quantiles of “{field.name}” cut its training values into {field.buckets} "
            f"buckets. Which one holds {self.text}? Step through the binary search.",
            *(
                f"Is {self.text} at least {c.edge}? {'Yes' if c.above else 'No'}, "
                f"which leaves {c.left}."
                for c in self.comparisons
            ),
            f"Bucket {k} ({field.span(k, k)}) holds {share} of the training values. "
            f"In {code}, {k} is {word}.",
            f"The value {self.text} falls in bucket {k} (of 0 to {field.buckets - 1}), which in "
            f"{code} is {word}. That is all that is kept of it: {place} of the row's "
            f"{self.encoder.width:,}. Reset and Step to see how.",
        ]


def histogram(field: Field) -> tuple[Floats, Array]:
    """Return rising cuts, and the height of the bar between each two. Every edge is a cut."""
    low, high = np.quantile(field.known, [TAIL, 1 - TAIL])
    reach = (high - low) / 4  # near enough to draw after all
    low, high = max(field.known[0], low - reach), min(field.known[-1], high + reach)
    low, high = min(low, field.examples[0]), max(high, field.examples[field.buckets - 1])
    margin = max((high - low) / (2 * BINS), 4 * BINS * np.spacing(max(abs(low), abs(high))))
    bins = np.linspace(low - margin, high + margin, BINS + 1)
    counts = np.diff(field.known.searchsorted(bins))
    cuts = np.union1d(bins, field.edges)
    return cuts, counts[bins.searchsorted(cuts[:-1], side="right") - 1]
