"""What gradient boosting says after each round."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from explorer.engine.arrays import Array, Floats
from explorer.engine.batch.losses import Loss
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.sums import Recalled, Sums
from explorer.engine.cached import cached_property
from explorer.engine.listing import Listing
from explorer.engine.measures import Measure
from explorer.engine.steps.step import Step, in_brief
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, apart, number, percent

MOST_SCORES = 2_000_000  # that the steps of a run keep between them


@dataclass(eq=False, repr=False)
class GradientStep(Step):
    kind = "gradient"

    number: int  # from 1
    shape: str
    sizes: list[int]  # the questions in each of its trees
    rate: float
    loss: str  # its name
    training: tuple[float, ...]  # the loss before and after
    validation: tuple[float, ...]  # on the rows that `patience` set aside, if any
    given: str  # the library that grew it, if we did not
    recall: Callable[[], tuple[Samples, Floats]]
    replay: "Replay"

    @cached_property
    def trees(self) -> list[Any]:
        """Fitted trees or ferns: one for each class, if there are over two."""
        rows, lines = self.before, range(len(self.sizes))
        return [self.replay.fitted(self.number - 1, line, rows) for line in lines]

    @cached_property
    def lead(self) -> int:
        """Which of them changes the scores most."""
        if len(self.sizes) == 1:
            return 0
        said = self.replay.sums.said(self.number - 1, self.replay.loss.rows.ask, len(self.data))
        return int(abs(said).sum(axis=0).argmax())

    @cached_property
    def tree(self) -> Any:
        """That one."""
        return self.replay.fitted(self.number - 1, self.lead, self.before)

    @property
    def before(self) -> Samples:
        """What it learnt from: minus the gradient as `.outcome`, with a line for each tree."""
        return self.recall()[0]

    @property
    def after(self) -> Samples:
        """What the next round will."""
        loss = self.replay.loss
        return loss.rows.with_outcome(loss.truth - loss.predict(self.recall()[1]))

    @property
    def code(self) -> Listing | None:
        values = {"tree": self._grown, "rate": self.rate}
        return self.method and Listing(self.method, "score = score", values)

    @property
    def _grown(self) -> str:
        size = amount(sum(self.sizes), "question")
        if len(self.sizes) > 1:
            return f"a {self.shape} for each class, with {size} in all"
        return f"a {self.shape} of {size}"

    def __str__(self) -> str:
        to = "residuals" if self.data.classes is None else "gradients"
        text = f"Round {self.number} fits {self._grown}{',' * (len(self.sizes) > 1)} to the {to}"
        if self.given:
            text = f"Round {self.number} of {self.given} is {self._grown}"
        elif self.sizes == [1]:
            text = f"Round {self.number} asks {in_brief(self.tree.questions[0])}"
        elif not any(self.sizes):
            text = f"Round {self.number} finds no question that gains enough"
        text += f", and {percent(self.rate)} of each leaf is added." if self.rate < 1 else "."
        if not len(self.data):
            return text
        aside = self.validation and f"; on the rows set aside, {_from_to(self.validation)}"
        return f"{text} The {self.loss} goes {_from_to(self.training)}{aside or ''}."


@dataclass(eq=False, repr=False)
class StopStep(Step):
    """The last step under `patience`: back to the round that did best on the rows set aside."""

    kind = "stop"

    grown: int
    kept: int
    patience: int
    loss: str
    least: float

    @property
    def code(self) -> Listing | None:
        values = {"grown": self.grown, "best": self.kept, "patience": self.patience}
        return self.method and Listing(self.method, "return cls", values | {"least": self.least})

    def __str__(self) -> str:
        why = f"{amount(self.patience, 'round')} brought no improvement"
        why = why if self.grown - self.kept >= self.patience else "its rounds are used up"
        best = f"after round {self.kept}" if self.kept else "at the start"
        return (
            f"Boosting stops: {why}. On the rows set aside the {self.loss} was least {best}, "
            f"{number(self.least, 4)}, so it keeps {amount(self.kept, 'round')} of {self.grown}."
        )


def _from_to(losses: tuple[float, ...]) -> str:
    spelt = apart(losses, 4)
    return f"from {spelt[losses[0]]} to {spelt[losses[1]]}"


@dataclass(eq=False, repr=False)
class Replay:
    """Only the trees are kept. The same loop, run again on those, gives all else."""

    boost: Callable[..., Iterator[tuple[Recalled, Floats]]]  # that loop
    sums: Sums
    loss: Loss
    aside: Array  # the weights of the rows that `patience` set aside
    fitted: Callable[[int, int, Samples], Any]  # a round's tree for one score, given its rows

    def steps(
        self, data: Dataset, measure: Measure, shape: str, given: str
    ) -> Iterator[GradientStep]:
        sums, loss, rounds = self.sums, self.loss, len(self.sums.rounds)
        judges = [loss.rows.weights[:1], *[self.aside] * bool(self.aside.any())]
        # A long run keeps the scores only now and then, and its steps go on from those.
        stride = 1 + rounds * loss.truth.size // MOST_SCORES
        since, method = (0, sums.start.T), None if given else self.boost
        before = [loss.mean(since[1], weights).item() for weights in judges]
        for done, (_, score) in enumerate(self._rounds(*since, rounds), 1):
            after = [loss.mean(score, weights).item() for weights in judges]
            training, validation, *_ = *zip(before, after, strict=True), ()
            about = done, shape, sums.questions_in(done - 1), sums.rate, loss.name
            rest = training, validation, given, partial(self._recall, *since, done), self
            yield GradientStep(data, measure, *about, *rest, method=method)
            before, since = after, since if done % stride else (done, score)

    def _rounds(self, first: int, score: Floats, end: int) -> Iterator[tuple[Recalled, Floats]]:
        number, sums = count(first), self.sums
        loss = self.loss.starting_at(score)
        return self.boost(
            loss, lambda rows: Recalled(sums, next(number), rows), end - first, sums.rate
        )

    def _recall(self, first: int, score: Floats, end: int) -> tuple[Samples, Floats]:
        """Return what the last of these rounds learnt from, and the scores after it."""
        [(last, score)] = deque(self._rounds(first, score, end), maxlen=1)
        return last.rows, score
