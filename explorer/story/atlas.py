"""Every pivot under every sharpener, on the same rows."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate
from math import nan

from explorer.engine.cached import cached_property
from explorer.engine.model import Model, Progress
from explorer.engine.pivots import PIVOTS
from explorer.engine.sharpeners import SHARPENERS
from explorer.engine.table.dataset import Dataset
from explorer.recipe import APP_WORK, Recipe
from explorer.story.progress import stretch

LEFT_OUT = "Too much work to do beside all the others. Click to open it alone."
# With its usual 100 rounds at 0.1 this row would take half of the atlas's time or more, for much
# the same errors.
SHORTER = {"gradient-boosting": {"rounds": 30, "rate": 0.2}}


@dataclass(eq=False)
class Cell:
    recipe: Recipe
    refusal: str  # why these layers cannot learn these rows, if they cannot
    work: float = 0
    error: float = nan  # on the test rows or, if there are none, on the training rows
    size: int = 0

    @property
    def name(self) -> str:
        return f"{self.recipe['pivot']} {self.recipe['sharpener']}"


@dataclass(eq=False)
class Atlas:
    recipe: Recipe  # what all the cells have in common
    train: Dataset
    test: Dataset

    def __post_init__(self) -> None:
        self.rows = {s: {p: self._cell(p, s) for p in PIVOTS} for s in SHARPENERS}
        self.cells = [cell for row in self.rows.values() for cell in row.values()]

    def _cell(self, pivot: str, sharpener: str) -> Cell:
        recipe = self.recipe.but({"pivot": pivot, "sharpener": sharpener})
        recipe = recipe.but(SHORTER.get(sharpener, {}))
        refusal = recipe.refusal(self.train)
        return Cell(recipe, refusal, 0 if refusal else recipe.work(self.train))

    @property
    def judged_on(self) -> str:
        return "test" if self.test else "training"

    @cached_property
    def affordable(self) -> list[Cell]:
        """The cheapest cells first, as many as the app's limit on work allows together."""
        cells = sorted((cell for cell in self.cells if not cell.refusal), key=lambda c: c.work)
        totals = accumulate(cell.work for cell in cells)
        return [cell for cell, total in zip(cells, totals, strict=True) if total <= APP_WORK]

    def twin(self, cell: Cell, among: Collection[Cell]) -> Cell | None:
        """With no categories, the pivots that read one column all ask the same questions."""
        row = self.rows[cell.recipe["sharpener"]]
        plain = [row[name] for name in row if PIVOTS[name].plain and self.train.numeric.all()]
        return next((other for other in plain if cell in plain and other in among), None)

    def fit(self, cell: Cell, progress: Progress) -> Model:
        """Fit and score one of the affordable cells. `progress` is of them all."""
        works = [other.work for other in self.affordable]
        before, total = sum(works[: self.affordable.index(cell)]), sum(works) or 1
        report = stretch(progress, before / total, (before + cell.work) / total)
        model = cell.recipe.model(self.train).fit(self.train, progress=report)
        cell.error, cell.size = model.error(self.test or self.train), model.size
        return model

    @property
    def best(self) -> list[Cell]:
        """The fitted cells with the least error."""
        least = min((cell.error for cell in self.cells if cell.error >= 0), default=nan)
        return [cell for cell in self.cells if cell.error <= least * (1 + 1e-9)]
