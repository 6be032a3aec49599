"""What each bit of the two plotted features asks, and where on the plane its answer is yes."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.field import Field
from explorer.engine.bits.question import answer_in_words, stripes
from explorer.engine.wording import amount, percent
from explorer.story.plane import Plane, Ruler


@dataclass(frozen=True, eq=False)
class Asked:
    ruler: Ruler
    field: Field
    bit: int  # from 0 at the top
    share: float  # of the training rows, that answer yes

    @property
    def spans(self) -> list[tuple[float, float]]:
        """The stretches of the axis on which the bit is 1."""
        edges = np.array(self.ruler.edges(self.field.edges.tolist()))
        buckets = self.field.bucket(self.ruler.values((edges[:-1] + edges[1:]) / 2))
        runs = stripes(self.field.table[buckets, self.bit])
        return [(edges[first], edges[last + 1]) for first, last in runs]

    @property
    def words(self) -> str:
        return answer_in_words(self.field, self.field.table[:, self.bit], 1)

    def __str__(self) -> str:
        field = self.field
        count = len(stripes(field.table[: field.buckets, self.bit]))
        if not count:
            kind = "This is the flag for missing values"
        elif field.feature.categories is not None:
            kind = "Categories are simply numbered, so a bit picks out a set of them"
        elif field.code == "thermometer":
            kind = "Every bit of a thermometer is a plain threshold"
        elif self.bit == 0:
            halves = 0.45 <= self.share <= 0.55
            kind = "The top bit halves the rows" if halves else "Equal values keep it from halving"
        else:
            kind = f"A lower bit is no threshold: it picks out {amount(count, 'stripe')}"
            kind = kind if count > 1 else "This lower bit picks out one band"
        return (
            f"Bit {self.bit + 1} of {field.name} is 1 where {field.name} is {self.words}: "
            f"{percent(self.share)} of the rows. {kind}."
        )


def asked(encoder: Encoder, plane: Plane) -> list[Asked]:
    found = []
    for ruler in plane.rulers:
        if ruler.column is not None:
            field = encoder.fields[ruler.column]
            buckets = field.bucket(plane.data.matrix[:, ruler.column])
            shares = np.bincount(buckets, minlength=len(field.table)) / len(buckets) @ field.table
            found += [Asked(ruler, field, bit, share) for bit, share in enumerate(shares.tolist())]
    return found
