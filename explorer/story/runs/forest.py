"""A forest's run: at each step a member joins the vote."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.cached import cached_property
from explorer.engine.wording import amount, number
from explorer.forms import form_of
from explorer.story import surface, vote_sums
from explorer.story.runs.judged import OUT
from explorer.story.runs.run import Run
from explorer.story.runs.scene import Scene
from explorer.story.runs.votes import VoteRun


class ForestRun(VoteRun):
    unit = "member"
    working_title, clicks_rows = "Member", True

    @property
    def code(self) -> tuple[str, ...]:
        build = "give it its own view of the data, and build it"
        return (
            "start with no members",
            "for each member:",
            f"    take it as {self.maker} grew it" if self.maker else f"    {build}",
            "take their weighted median" if self.model.by_median else "let all the members vote",
        )

    @property
    def learner(self) -> Any:
        return self.model.sharpener

    def votes(self, voters: int) -> Floats:
        return self.model.votes

    def tally(self, total: Floats, voters: int) -> Floats:
        return self.model.elect(total, self.model.votes[:voters].sum(), np.array(voters))

    def alone(self, ballot: Floats) -> Floats:
        return self.model.elect(ballot, np.array(1), np.array(1))

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        yield self.model.at(0).outputs(matrix[:1]).repeat(len(matrix), axis=0)
        marks = set(self.marks)
        yield from (stage for k, stage in enumerate(self.model.stages(matrix), 1) if k in marks)

    @cached_property
    def errors(self) -> dict[str, list[float]]:
        """A forest's training error flatters it, so it gives way to the out-of-bag error."""
        oob = [np.nan, *(self.step(frame).oob_error for frame in range(1, len(self.marks)))]
        if np.isnan(oob).all():
            errors = super().errors
        else:
            errors = {OUT: oob} | (super().errors if self.test else {})
        return {name: [np.nan, *values[1:]] for name, values in errors.items()}

    def judged(self) -> dict[str, tuple[Floats, Array]]:
        sets = super().judged()
        return sets if np.isnan(self.steps[-1].oob_error) else {"test": sets["test"]}

    def opening(self) -> str:
        members = amount(len(self.steps), form_of(self.learner).name)
        vote = "average their class shares" if self.soft else "vote"
        if self.maker:
            rows = amount(len(self.data), "row")
            return (
                f"{self.maker} grew a forest of {members}, shown here on {rows}{self.held_out}. "
                "Press Step to add the first."
            )
        return (
            f"A forest of {members} will {vote}, each built from its own view of "
            f"{amount(len(self.data), 'row')}{self.held_out}. Press Step to add the first."
        )

    def scene(self, frame: int) -> Scene:
        line = 2 + (frame == self.last)
        return Scene(line, weights=self.step(frame).sample.weights[0]) if frame else Scene(0)

    @property
    def by_bayes(self) -> bool:
        """Whether its members' ballots are evidence to add to a prior, and not votes."""
        return self.model.by_bayes

    @property
    def soft(self) -> bool:
        """Whether its members' ballots are their class shares."""
        return self.model.vote == "soft" and self.data.classes is not None

    def reasons(self, row: Floats) -> list[list[str]]:
        votes = self.model.votes
        ballots = np.array([ballot[0] for ballot in self.model.ballots(row[None])])
        totals, found = (votes[:, None] * ballots).cumsum(axis=0), []
        for k in self.marks[1:]:
            total, cast = totals[k - 1], votes[:k].sum()
            if self.model.by_median:
                median = number(self.model.at(k).outputs(row[None])[0, 0], 4)
                found.append([f"The weighted median of {amount(k, 'member')} is {median}."])
            elif self.by_bayes:
                prior = self.tally(0 * total[None], k)[0]
                found.append(vote_sums.by_bayes(prior, total / cast * k, self.data))
            else:
                found.append(
                    vote_sums.by_votes(total, cast, (votes == 1).all(), self.data, self.soft)
                )
        return [["No member has voted yet, so the table as a whole speaks."], *found]

    @property
    def sizes(self) -> str:
        first = Run(self.steps[0].member, self.plane)
        first.noun = self.noun
        return first.sizes and f"For the newest member. {first.sizes}"

    @cached_property
    def noun(self) -> str:
        plain = (self.model.weights_ == 1).all()
        return Run(self.steps[0].member, self.plane).noun if plain else "row"

    def nearness(self, rows: Floats) -> Floats:
        matrix = np.vstack([rows[:1], self.data.matrix[self.plane.shown]])
        return self.model.proximity(0, replace(self.data, matrix=matrix))[1:]

    def disagreement(self, size: int) -> Floats:
        """Return how much the members differ at each of size × size pixels, from 0 to 1."""
        grid = replace(self.data, matrix=self.plane.grid(size))
        differ = self.model.disagreement(grid).reshape(size, size)
        classes = surface.class_count(self.plane)
        return differ / ((1 - 1 / classes if classes else differ.max()) or 1)

    @property
    def extent(self) -> str:
        return amount(len(self.steps), "member")
