"""What a round of gradient boosting says as its tree or its fern grows."""

from dataclasses import dataclass, field, fields

from explorer.engine.measures import FLATTEST, Newton
from explorer.engine.node import Node
from explorer.engine.steps.fern import BareStep, FernStep
from explorer.engine.steps.step import Step, in_brief
from explorer.engine.steps.tree import LeafStep, SplitStep
from explorer.engine.wording import amount, apart, number, operands


def penalty(newton: Newton, *nodes: Node) -> float:
    """Return λ. Where H + λ would be next to 0, that is the little that stands in for it."""
    flat = any(node.sums and node.sums[1] < 1e6 * FLATTEST for node in nodes)
    return max(newton.l2, FLATTEST * flat)


@dataclass(eq=False, repr=False)
class Summed(Step):
    """A step that is told in the sums G and H of its rows' gradients and curvatures."""

    given: str = field(kw_only=True)  # the library that took it, if we did not

    def holds(self, node: Node) -> str:
        G, H = node.sums or (0, 0)
        return f"holds {amount(node.weight, self.noun)}, with G = {number(G)} and H = {number(H)}"

    def worth(self, node: Node) -> str:
        if self.given:
            return f"{self.given} gave it the value {node.verdict(self.data)}."
        assert node.sums and isinstance(self.measure, Newton)
        (G, H), l2 = node.sums, penalty(self.measure, node)
        terms = operands(lambda minus_G, H, l2: minus_G / (H + l2), -G, H, l2)
        return "Its value is −G / (H + λ) = {} / ({} + {}) = {}.".format(
            *terms, number(-G / (H + l2))
        )


@dataclass(eq=False, repr=False)
class NewtonSplit(Summed, SplitStep):
    @property
    def gain(self) -> float:
        return self.node.gain

    def __str__(self) -> str:
        node = self.node
        if self.audit is None or node.question is None:
            return SplitStep.__str__(self)
        return (
            f"Node {node.number} {self.holds(node)}. {self.audit.how}: "
            f"{in_brief(node.question)}, gain {number(self.gain)}."
        )


@dataclass(eq=False, repr=False)
class NewtonLeaf(Summed, LeafStep):
    @property
    def reason(self) -> str:
        node = self.node
        if self.given:
            return node.reason
        if self.rules.pure(node, self.data):
            alone = node.weight == 1
            return "one row cannot be split" if alone else "its rows' gradients are equal"
        if self.audit is None:
            return node.reason.replace("the target", "their gradients")
        spelt = apart([gain := self.audit.chosen.score, self.rules.min_gain])
        return f"its question would gain {spelt[gain]}, and γ = {spelt[self.rules.min_gain]}"

    def __str__(self) -> str:
        node = self.node
        return (
            f"Node {node.number} holds {amount(node.weight, self.noun)}, and becomes a leaf: "
            f"{self.reason}. {self.worth(node)}"
        )


@dataclass(eq=False, repr=False)
class NewtonLevel(Summed, FernStep):
    @property
    def gain(self) -> float:
        return self.question.score

    def __str__(self) -> str:
        worth = f"has a value from {self.given}" if self.given else "is worth its own −G / (H + λ)"
        return (
            f"Level {self.level} asks every row the same question. {self.audit.how}: "
            f"{in_brief(self.question)}, which gains {number(self.gain)} over all the cells. "
            f"Each of the {2**self.level:,} cells {worth}."
        )


@dataclass(eq=False, repr=False)
class NewtonBare(Summed, BareStep):
    def __str__(self) -> str:
        why = "it was given no question" if self.given else "no question gains more than γ"
        return (
            f"The fern {self.holds(self.node)}. It stays one cell: {why}. {self.worth(self.node)}"
        )


KINDS = {SplitStep: NewtonSplit, LeafStep: NewtonLeaf, FernStep: NewtonLevel, BareStep: NewtonBare}


def as_newton_step(step: Step, given: str) -> Step:
    """Return a tree's or a fern's step, told in sums of gradients."""
    return KINDS[type(step)](**{f.name: getattr(step, f.name) for f in fields(step)}, given=given)
