"""What a fern says as it grows."""

from dataclasses import dataclass

from explorer.engine.audit import Audit
from explorer.engine.listing import Listing
from explorer.engine.node import Node
from explorer.engine.question import Question
from explorer.engine.steps.step import Step, in_brief, inseparable
from explorer.engine.wording import number


@dataclass(eq=False, repr=False)
class FernStep(Step):
    kind = "level"

    level: int  # from 1
    question: Question
    before: dict[int, Node]  # the occupied cells, by number
    after: dict[int, Node]
    audit: Audit

    @property
    def impurities(self) -> tuple[float, float]:
        """The cells' weighted mean impurity, before and after."""
        before, after = (
            sum(cell.weight * cell.impurity for cell in cells) / sum(cell.weight for cell in cells)
            for cells in (self.before.values(), self.after.values())
        )
        return before, after

    @property
    def gain(self) -> float:
        before, after = self.impurities
        return before - after if before - after > 1e-12 * before else 0.0

    @property
    def code(self) -> Listing | None:
        values: dict[str, object] = {"level": self.level - 1, "question": self.question}
        values["cells"] = f"{len(self.before):,} with rows"
        return self.method and Listing(self.method, "cell = cell", values, self.audit.code)

    def __str__(self) -> str:
        empty = 2**self.level - sum(cell.weight > 0 for cell in self.after.values())
        cells = f"{2**self.level:,} cells" + f" ({empty:,} empty)" * (empty > 0)
        return (
            f"Level {self.level} asks every row the same question. {self.audit.how}: "
            f"{in_brief(self.question)}, gain {number(self.gain)}. That makes {cells}, "
            f"with mean {self.impurity(self.impurities[1])}."
        )


@dataclass(eq=False, repr=False)
class BareStep(Step):
    """The only step of a fern that has nothing to ask."""

    kind = "leaf"

    node: Node

    def __str__(self) -> str:
        reason = inseparable(self.node, self.data, pure=self.node.impurity == 0)
        return (
            f"The fern holds {self.contents(self.node)}. "
            f"It stays one cell that predicts {self.node.verdict(self.data)}: {reason}."
        )
