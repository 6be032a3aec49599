"""How much of a model to draw."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from explorer.engine.errors import InputError
from explorer.export.options import Settings

READABLE = 127  # boxes that `auto` gives a model on its own
DEEPEST = 8  # levels that `auto` shows at most
WITH_HISTOGRAMS = 31  # boxes, up to which they are drawn unasked
MOST_BOXES = 12_000


@dataclass
class Room:
    settings: Settings
    boxes: int = READABLE  # what `auto` aims for
    alone: bool = True  # it is not one of many on a sheet
    parts: int | None = None  # the most members or rounds to show
    spent: list[int] = field(default_factory=lambda: [0])  # on the whole sheet, so shared

    def spend(self, boxes: int) -> None:
        """Count boxes before they are drawn."""
        self.spent[0] += boxes
        self.check(self.spent[0])

    def check(self, boxes: int) -> None:
        if boxes > MOST_BOXES:
            raise InputError(
                f"The diagram would be over the limit of {MOST_BOXES:,} boxes. Show fewer levels, "
                "one member or an earlier step, or export the rules as text."
            )

    def levels(self, sizes: Iterable[int]) -> int:
        """Return how many levels to show, given the boxes that 0, 1, 2... levels would take."""
        wanted, shown = self.settings.levels, (0, 0)
        for level, size in enumerate(sizes):
            if wanted == "auto" and level > 1 and size > self.boxes:
                break
            shown = level, size
            if level == (DEEPEST if wanted == "auto" else wanted) or size > MOST_BOXES:
                break
        self.spend(shown[1])
        return shown[0]

    def rounds(self, count: int) -> int:
        """Return how many of so many rounds to show."""
        few = not self.alone and self.settings.levels != "all"
        return min(count, self.parts or count, max(1, self.boxes // 7) if few else count)

    def histograms(self, boxes: int) -> bool:
        wanted = self.settings.histograms
        return self.alone and boxes <= WITH_HISTOGRAMS if wanted is None else wanted

    def shared(self, models: int) -> Self:
        """Return the room for each of so many models."""
        boxes = int(np.clip(1050 // max(models, 1), 3, 31)) if self.alone else 7
        return replace(self, boxes=boxes, alone=False)
