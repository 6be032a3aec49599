"""Rows into bits, bits into integers, and back."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Array, Ints
from explorer.engine.bits.buckets import BITS
from explorer.engine.bits.codes import CODE
from explorer.engine.bits.field import Field
from explorer.engine.bits.packing import pack, unpack
from explorer.engine.configured import Configured
from explorer.engine.errors import InputError, NotFittedError
from explorer.engine.options import declared
from explorer.engine.table.cells import as_columns
from explorer.engine.table.dataset import Dataset


@dataclass(repr=False, eq=False)
class Encoder(Configured):
    """Learns each feature's bucket edges from the training rows, and then spells any row."""

    bits: int = declared(BITS)
    code: str = declared(CODE)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from a `Dataset`, or from rows. The edges never depend on the targets."""
        self.check()
        if not isinstance(X, Dataset):
            columns = as_columns(X)[1]
            X = Dataset.of(X, np.zeros(len(columns[0]) if columns else 0) if y is None else y)
        if not len(X):
            raise InputError("There are no rows to learn from.")
        self.data_: Dataset = X
        self.fields_ = [
            Field.of(feature, values, self.bits, self.code)
            for feature, values in zip(X.features, X.matrix.T, strict=True)
        ]
        return self

    @property
    def fields(self) -> list[Field]:
        """One for each feature, in the order in which they are packed."""
        if "fields_" not in vars(self):
            raise NotFittedError("This Encoder has seen no rows yet: fit it first.")
        return self.fields_

    def __getitem__(self, feature: str | int) -> Field:
        return self.fields[self.data_.column(feature)]

    @property
    def starts(self) -> Ints:
        """Where each field's bits begin in a row, and then where the row ends."""
        return np.cumsum([0] + [field.width for field in self.fields])

    @property
    def width(self) -> int:
        """The bits in a row."""
        return int(self.starts[-1])

    def buckets(self, X: Any) -> Ints:
        """Return rows × features: the bucket of every value."""
        return np.column_stack(list(map(Field.bucket, self.fields, self.data_.encode(X).T)))

    def encode(self, X: Any) -> Array:
        """Return rows × `width` of 0s and 1s."""
        pairs = zip(self.fields, self.buckets(X).T, strict=True)
        return np.hstack([field.table.take(buckets, axis=0) for field, buckets in pairs])

    def pack(self, X: Any) -> Array:
        """Return one integer for each row."""
        return pack(self.encode(X))

    def unpack(self, packed: ArrayLike) -> Array:
        """Return rows that pack to these integers, with each bucket's middle value standing in.

        A model on the same bits cannot tell them from the rows that were packed.
        """
        parts = np.split(unpack(packed, self.width), self.starts[1:-1], axis=1)
        columns = []
        for field, bits in zip(self.fields, parts, strict=True):
            buckets = field.read(bits)
            if (buckets < 0).any():
                raise InputError(
                    f"Packed row {buckets.argmin()} (counting from 0) spells no bucket of "
                    f"{field.name!r}. Was it packed by another encoder?"
                )
            columns.append(field.feature.decode(field.examples[buckets]))
        return np.column_stack(columns)
