"""What a trunk says as it grows."""

from dataclasses import dataclass

from explorer.engine.audit import Audit
from explorer.engine.listing import Listing
from explorer.engine.node import Node
from explorer.engine.question import Question
from explorer.engine.steps.step import NAMED, Step, in_brief
from explorer.engine.wording import amount, number


@dataclass(eq=False)
class Claim:
    """One class's bid for the rows down one branch of a question."""

    label: int  # an index into the classes
    question: Question  # its score is the class's sureness, (n_c + 1) / (n + 2)
    side: int
    claimed: Node  # also the rows that another class claims too
    audit: Audit

    def __str__(self) -> str:
        return self.question.condition(self.side)

    @property
    def brief(self) -> str:
        return in_brief(self.question, self.side)


@dataclass(eq=False, repr=False)
class TrunkStep(Step):
    kind = "claims"

    level: int  # from 1
    node: Node  # the undecided rows before
    claims: list[Claim]
    decided: dict[int, Node]  # for each class with a claim, the rows that it alone claims
    rest: Node  # the undecided rows after

    @property
    def code(self) -> Listing | None:
        decided = sum(node.weight for node in self.decided.values())
        rows = {"node": self.node.weight, "decided": decided, "rest": self.rest.weight}
        values = {name: amount(count, self.noun) for name, count in rows.items()}
        values |= {"level": str(self.level - 1), "question": amount(len(self.claims), "claim")}
        return self.method and Listing(self.method, "decided =", values, self.claims[0].audit.code)

    def __str__(self) -> str:
        claims = [
            f"“{claim.claimed.verdict(self.data)}” claims {claim.brief} "
            f"(sureness {number(claim.question.score)})"
            for claim in self.claims
        ]
        if len(claims) > NAMED:
            claims[NAMED - 1 :] = [f"{len(claims) - NAMED + 1} more classes claim rows too"]
        decided = amount(sum(node.weight for node in self.decided.values()), self.noun)
        return (
            f"Level {self.level} has {amount(self.node.weight, 'undecided ' + self.noun)}: "
            f"{'; '.join(claims)}. That decides {decided} and leaves {number(self.rest.weight)}."
        )


@dataclass(eq=False, repr=False)
class RestStep(Step):
    kind = "rest"

    node: Node

    @property
    def code(self) -> Listing | None:
        values = {"level": self.node.depth, "rest": amount(self.node.weight, self.noun)}
        line = "for level" if "limit" in self.node.reason else "break"
        return self.method and Listing(self.method, line, values)

    def __str__(self) -> str:
        node = self.node
        rest = f"The rest, {self.contents(node)}," if node.weight else "A new row left over"
        return f"The trunk ends: {node.reason}. {rest} is called {node.verdict(self.data)}."
