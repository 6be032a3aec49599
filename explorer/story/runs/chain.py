"""A boosted chain's run: each step is a round, which adds a small tree to the vote."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.batch.samples import Samples
from explorer.engine.cached import cached_property
from explorer.engine.wording import amount, number
from explorer.forms import form_of
from explorer.story import gradient_sums, surface, vote_sums
from explorer.story.areas import whole
from explorer.story.runs.run import Run, Surfaces
from explorer.story.runs.scene import Choice, Scene
from explorer.story.runs.votes import VoteRun


class ChainRun(VoteRun):
    unit = "round"
    working_title = "Sums"

    @property
    def numeric(self) -> bool:
        return self.data.classes is None

    @property
    def code(self) -> tuple[str, ...]:
        if self.numeric:
            return (
                "start by predicting the mean",
                "for each round:",
                "    fit a small tree to the residuals; add a share of it",
                "predict the start plus all the corrections",
            )
        return (
            "give every row the same weight",
            "for each round:",
            "    fit a small tree with a say α; enlarge its wrong rows",
            "predict the class with the largest sum of α",
        )

    def rounds_at(self, frame: int) -> int:
        """Return how many rounds count at a frame."""
        return self.marks[frame]

    def round(self, frame: int) -> Any:
        """Return the step of the last of those; None if there is none."""
        return self.steps[rounds - 1] if (rounds := self.rounds_at(frame)) else None

    def left(self, frame: int) -> Samples:
        """Return the rows as the next round would get them: their weights, and their residuals."""
        return step.after if (step := self.round(frame)) else self.steps[0].before

    def opened(self, frame: int) -> Any:
        """Return the run of that round's own tree."""
        step = self.round(frame)
        if step not in self._opened:
            run = form_of(step.tree).run
            assert run is not None
            self._opened[step] = run(step.tree, self.plane)
        return self._opened[step]

    @cached_property
    def _opened(self) -> dict[Any, Run]:
        return {}

    @property
    def names(self) -> list[Any]:
        """The class that each of a round's trees is for; None, if a round has just one."""
        return [None]

    def lead(self, step: Any) -> int:
        """Return which of a round's trees stands for them all."""
        return 0

    def trees(self, step: Any) -> list[Any]:
        """Return a round's trees to step through, with rows that hold what they learnt of them."""
        tree = step.tree
        if not self.numeric:
            return [tree]
        return [tree.with_state(data_=replace(tree.data, outcome=tree.targets, target="residual"))]

    @property
    def labels(self) -> list[Any]:
        """The classes, as text."""
        return [] if self.data.classes is None else list(map(str, self.data.classes))

    def corrections(self, matrix: Floats) -> list[Floats | None]:
        """Return, for each frame, what the next round's tree says of some rows; None at the end."""
        rounds = [ballot[:, 0] for ballot in self.model.ballots(matrix)]
        return [rounds[mark] if mark < len(rounds) else None for mark in self.marks]

    @property
    def adds_up(self) -> bool:
        """Whether its rounds add to a score, rather than vote."""
        return self.numeric

    def terms(self, row: Floats) -> tuple[Floats, float, Floats]:
        """Return a row's scores at the start, the rate, and its leaves: rounds × scores."""
        leaves = np.array([ballot[0] for ballot in self.model.ballots(row[None])])
        votes = self.votes(self.voters)
        return np.atleast_1d(self.model.start), votes.max() or 1, leaves * (votes[:, None] > 0)

    def places(self, matrix: Floats) -> Iterator[Ints]:
        for frame in range(len(self.marks)):
            yield (self.opened(frame) if self.round(frame) else self).keys(matrix)

    def followed(self, row: Floats) -> int:
        """Return which of those scores matters most."""
        return 0

    def votes(self, voters: int) -> Floats:
        return self.model.at(voters).votes

    def tally(self, total: Floats, voters: int) -> Floats:
        return total + self.model.start if self.numeric else total / total[0].sum()

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        # Only the last round can change the say of those before it, by being perfect.
        yield self.model.at(0).outputs(matrix)
        votes, marks = self.votes(len(self.steps) - 1), set(self.marks)
        total: Any = 0
        for voters, (vote, ballot) in enumerate(
            zip(votes, self.model.ballots(matrix), strict=False), 1
        ):
            total = total + vote * ballot
            if voters in marks:
                yield self.tally(total, voters)
        yield self.model.outputs(matrix)

    def surfaces(self, patience: float = 1, only: int | None = None) -> Surfaces:
        start = surface.pixels(self.plane, self.model.at(0).outputs(self.plane.grid(1)))
        return {0: start} | super().surfaces(patience, only)

    def alone(self, ballot: Floats) -> Floats:
        if not self.numeric:
            return ballot
        low, high = self.plane.scale  # a correction is small, so it is stretched over the ramp
        return (low + high) / 2 + ballot / (np.abs(ballot).max() or 1) * (high - low) / 2

    def caption(self, frame: int) -> str:
        if self.numeric:
            return super().caption(frame)
        say = self.step(frame).say
        return f"α {number(say, 2) if np.isfinite(say) else '∞'}"

    def opening(self) -> str:
        if self.numeric:
            return (
                f"Boosting starts by predicting the mean, {number(self.model.start, 4)}, for every "
                "row. What it misses by is a row's residual. Press Step to start correcting it."
            )
        rows = amount(int(np.count_nonzero(self.weights)), "row")
        if self.noun == "draw":
            rows = amount(self.weights.sum(), "draw")
        return (
            f"Boosting starts with {rows}{self.held_out}, and no vote. "
            "Each round will attend most to the rows that earlier ones got wrong. Press Step."
        )

    def scene(self, frame: int) -> Scene:
        step, task = self.step(frame), self.left(frame)
        weights = task.weights[0]
        if self.numeric:
            usual = np.abs(self.steps[0].before.outcome[0]).mean() or 1
            weights = (weights > 0) * (0.2 + 2 * np.abs(task.outcome[0]) / usual)
        if not step:
            return Scene(0, weights=weights, relative=not self.numeric)
        first = self.opened(frame).steps[0]
        choices = [Choice(first.audit, first.node.question)] if first.node.question else []
        area = whole(self.plane, [first.node.question] * len(choices), 60)
        return Scene(2, None, area, choices, weights, first.node, not self.numeric)

    def reasons(self, row: Floats) -> list[list[str]]:
        if self.adds_up:
            start, rate, leaves = self.terms(row)
            counts = map(self.rounds_at, range(len(self.marks)))
            return [gradient_sums.reasons(start, rate, leaves[:k], self.data) for k in counts]
        ballots = np.array([ballot[0] for ballot in self.model.ballots(row[None])])
        everyone = self.votes(len(self.steps))
        # Only the last round can change the say of those before it.
        earlier = self.votes(len(self.steps) - 1)
        counted = [everyone if k == len(self.steps) else earlier[:k] for k in self.marks[1:]]
        sums = [vote_sums.by_says(votes, ballots, self.data) for votes in counted]
        return [["No round has voted yet, so the commonest class stands."], *sums]

    @property
    def sizes(self) -> str:
        larger = "a larger residual" if self.numeric else "more weight in the next round"
        notes = [f"Larger: {larger}."] * (not self.plane.curve)
        return " ".join(notes + ["Hollow: out of bag."] * (not self.weights.all()))
