"""How large a table may be, and the refusals that say so."""

import math
from dataclasses import dataclass

from explorer.engine.errors import InputError

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The most that one interface reads."""

    size: int  # bytes; a workbook counts as its unpacked size
    rows: float = math.inf
    columns: float = math.inf
    classes: float = math.inf
    advice: str = ""

    def check_size(self, size: int, what: str = "The file is") -> None:
        if size > self.size:
            shown = math.ceil(10 * size / MB) / 10  # never rounded down to the limit itself
            self._refuse(f"{what} {shown:,g} MB, over the limit of {self.size / MB:,g} MB.")

    def check_shape(self, rows: int = 0, columns: int = 0) -> None:
        if rows > self.rows:
            self._refuse(f"The table is over the limit of {self.rows:,} rows.")
        if columns > self.columns:
            self._refuse(f"The table has {columns:,} columns, over the limit of {self.columns:,}.")

    def check_classes(self, target: str, classes: int) -> None:
        if classes > self.classes:
            raise InputError(
                f"The target {target!r} has {classes:,} classes, over the limit of "
                f"{self.classes:,}. Choose another target, or regression if it holds numbers."
            )

    def _refuse(self, reason: str) -> None:
        raise InputError(f"{reason} {self.advice}".strip())


LIMITS = Limits(500 * MB)
APP_LIMITS = Limits(25 * MB, 200_000, 500, 50, "The command line reads larger tables.")
