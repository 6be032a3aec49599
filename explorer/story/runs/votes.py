"""Runs in which each step adds a voter: the rounds of boosting, and the members of a forest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.wording import amount, number
from explorer.story import surface, voting
from explorer.story.areas import whole
from explorer.story.runs.run import MOST_PIXELS, OUT, Choice, Run, Scene

FINEST, THUMBNAIL = 405, 45  # pixels each way; see `Tiles.coarser`
BY_BAYES = ("fern",)  # the forms whose forests add up evidence
QUICK = 4_000_000  # questions that can be put to pixels without a noticeable wait


class VoteRun(Run):
    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        raise NotImplementedError

    def tally(self, total: Floats, voters: int) -> Floats:
        """Return outputs, given the sum of vote × ballot over the first so many voters."""
        raise NotImplementedError

    def votes(self, voters: int) -> Floats:
        """Return how much each one counts once so many have joined."""
        raise NotImplementedError

    @cached_property
    def tiles(self) -> surface.Tiles | None:
        return surface.Tiles.of(self.model, self.plane, FINEST)

    @property
    def tiled(self) -> bool:
        """Whether its voters are rectangles, which are quick to paint finely."""
        return self.tiles is not None

    @property
    def coarse(self) -> bool:
        return not self.tiled

    def painting(self, size: int, tiles: surface.Tiles | None = None) -> Array:
        """Return size × size pixels of the finished model."""
        tiles = tiles or surface.Tiles.of(self.model, self.plane, size)
        if tiles is None:
            return surface.asked(self.model, self.plane, size, self.progress)
        return next(self._painted(tiles, [tiles.voters]))

    def _painted(self, tiles: surface.Tiles, counts: list[int]) -> Iterator[Array]:
        totals = tiles.totals(self.votes(max(counts, default=0)), counts)
        for voters, total in zip(counts, totals, strict=True):
            yield tiles.spread(surface.codes(self.plane, self.tally(total, voters)))

    def affordable(self, patience: float) -> int:
        """Return the side of a grid whose every pixel can be put to every voter."""
        voters, size = len(self.steps), self.model.size
        asked = min(size, max(3 * voters * np.log2(2 + size / voters), size / 4))
        width = 1 + len(self.data.features) / 8 + surface.class_count(self.plane) / 8
        return int(np.clip((QUICK * patience / (1 + asked) / width) ** 0.5, 24, FINEST))

    def surfaces(self, patience: float = 1) -> dict[int, Array | None]:
        if self.tiles is None:
            return self.painted(1, self.affordable(patience))
        early = self.marks[1:-1]
        stride = next(k for k in (1, 3, 5, 9) if (FINEST / k) ** 2 * len(early) <= MOST_PIXELS)
        images = zip(
            self.each_frame(), self._painted(self.tiles.coarser(stride), early), strict=False
        )
        frames: dict[int, Array | None] = {k + 1: image for k, image in images}
        frames[len(early) + 1] = self.painting(FINEST, self.tiles)
        return frames

    def thumbnails(self) -> list[Array]:
        """Return small pixels of what the voter that joins at each frame would say alone."""
        wanted, size = {mark - 1 for mark in self.marks}, THUMBNAIL
        if self.tiles is not None:
            ballots = self.tiles.coarser(FINEST // THUMBNAIL).each(sorted(wanted)[1:])
        else:
            size = min(size, self.affordable(1))
            everyone = enumerate(self.ballots(self.plane.grid(size)))
            ballots = (ballot for i, ballot in everyone if i in wanted)
        return [surface.pixels(self.plane, self.alone(ballot)) for ballot in ballots]

    def alone(self, ballot: Floats) -> Floats:
        return ballot

    def caption(self, frame: int) -> str:
        """Return what to write on the thumbnail of the voter that joins at a frame."""
        return str(self.marks[frame])


class ChainRun(VoteRun):
    form, name, unit = "boosting", "boosted chain", "round"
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

    def votes(self, voters: int) -> Floats:
        return self.model.at(voters).grove.votes()[:, self.model.index_]

    def tally(self, total: Floats, voters: int) -> Floats:
        return total + self.model.start if self.numeric else total / total[0].sum()

    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        for step in self.steps:
            outputs = step.tree.outputs(matrix)
            yield outputs if self.numeric else np.eye(outputs.shape[1])[self.decide(outputs)]

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        # Only the last round can change the say of those before it, by being perfect.
        yield self.model.at(0).outputs(matrix)
        votes, marks = self.votes(len(self.steps) - 1), set(self.marks)
        total: Any = 0
        for voters, (vote, ballot) in enumerate(zip(votes, self.ballots(matrix), strict=False), 1):
            total = total + vote * ballot
            if voters in marks:
                yield self.tally(total, voters)
        yield self.model.outputs(matrix)

    def surfaces(self, patience: float = 1) -> dict[int, Array | None]:
        start = surface.pixels(self.plane, self.model.at(0).outputs(self.plane.grid(1)))
        return {0: start} | super().surfaces(patience)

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
        step = self.step(frame)
        task = step.after if step else self.steps[0].before
        weights = task.weights[0]
        if self.numeric:
            usual = np.abs(self.steps[0].before.outcome[0]).mean() or 1
            weights = (weights > 0) * (0.2 + 2 * np.abs(task.outcome[0]) / usual)
        if not step:
            return Scene(0, weights=weights, relative=not self.numeric)
        first = step.tree.steps()[0]
        choices = [Choice(first.audit, first.node.question)] if first.node.question else []
        area = whole(self.plane, [first.node.question] * len(choices), 60)
        return Scene(2, None, area, choices, weights, first.node, not self.numeric)

    def reasons(self, row: Floats) -> list[list[str]]:
        ballots = np.array([ballot[0] for ballot in self.ballots(row[None])])
        everyone = self.votes(len(self.steps))
        # Only the last round can change the say of those before it.
        earlier = self.votes(len(self.steps) - 1)
        counted = [everyone if k == len(self.steps) else earlier[:k] for k in self.marks[1:]]
        if self.numeric:
            sums = [voting.corrected(self.model.start, votes, ballots) for votes in counted]
            return [["No round has corrected it yet: it is the mean of all the rows."], *sums]
        sums = [voting.by_says(votes, ballots, self.data) for votes in counted]
        return [["No round has voted yet, so the commonest class stands."], *sums]

    @property
    def sizes(self) -> str:
        larger = "a larger residual" if self.numeric else "more weight in the next round"
        return f"Larger: {larger}." + " Hollow: out of bag." * (not self.weights.all())


class ForestRun(VoteRun):
    form, name, unit = "forest", "forest", "member"
    working_title, clicks_rows = "Member", True
    code = (
        "start with no members",
        "for each member:",
        "    give it its own view of the data, and build it",
        "let all the members vote",
    )

    @property
    def learner(self) -> Any:
        return self.model.sharpener

    def votes(self, voters: int) -> Floats:
        return self.model.votes

    def tally(self, total: Floats, voters: int) -> Floats:
        return self.model.elect(total, self.model.votes[:voters].sum(), np.array(voters))

    def ballots(self, matrix: Floats) -> Iterator[Floats]:
        return self.model.ballots(matrix)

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
        members = amount(len(self.steps), self.learner.form.replace("boosting", "boosted chain"))
        return (
            f"A forest of {members} will vote, each built from its own view of "
            f"{amount(len(self.data), 'row')}{self.held_out}. Press Step to add the first."
        )

    def scene(self, frame: int) -> Scene:
        line = 2 + (frame == len(self.marks) - 1)
        return Scene(line, weights=self.step(frame).member.weights_) if frame else Scene(0)

    @property
    def by_bayes(self) -> bool:
        """Whether its members' ballots are evidence to add to a prior, and not votes."""
        return self.data.classes is not None and self.learner.form in BY_BAYES

    def reasons(self, row: Floats) -> list[list[str]]:
        votes = self.model.votes
        ballots = np.array([ballot[0] for ballot in self.ballots(row[None])])
        totals, found = (votes[:, None] * ballots).cumsum(axis=0), []
        for k in self.marks[1:]:
            total, cast = totals[k - 1], votes[:k].sum()
            if self.by_bayes:
                prior = self.tally(0 * total[None], k)[0]
                found.append(voting.by_bayes(prior, total / cast * k, self.data))
            else:
                found.append(voting.by_votes(total, cast, (votes == 1).all(), self.data))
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
