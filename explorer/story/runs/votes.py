"""Runs in which each step adds a voter: the rounds of boosting, and the members of a forest."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.cached import cached_property
from explorer.story import surface
from explorer.story.runs.run import MOST_PIXELS, Run, Surfaces

FINEST, THUMBNAIL = 405, 45  # pixels each way; see `Tiles.coarser`
QUICK = 4_000_000  # questions that can be put to pixels without a noticeable wait


class VoteRun(Run):
    def tally(self, total: Floats, voters: int) -> Floats:
        """Return outputs, given the sum of vote × ballot over the first so many voters."""
        raise NotImplementedError

    def votes(self, voters: int) -> Floats:
        """Return how much each one counts once so many have joined."""
        raise NotImplementedError

    @property
    def voters(self) -> int:
        """How many join, one at each step."""
        return len(self.steps)

    def counted(self, voters: int) -> int:
        """Return how many of all the voters count in the end."""
        return voters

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

    def predicted(self, size: int, tiles: surface.Tiles | None = None) -> Array:
        """Return size × size pixels of the finished model."""
        tiles = tiles or surface.Tiles.of(self.model, self.plane, size)
        if tiles is None:
            return surface.asked(self.model, self.plane, size, self.progress)
        return next(self._painted(tiles, [self.counted(tiles.voters)]))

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

    def surfaces(self, patience: float = 1, only: int | None = None) -> Surfaces:
        if self.tiles is None:
            return self.painted(1, self.affordable(patience), only)
        stride = next(k for k in (1, 3, 5, 9) if (FINEST / k) ** 2 * (self.last - 1) <= MOST_PIXELS)
        images: Surfaces = {}
        if early := [k for k in range(1, self.last) if only in (None, k)]:
            painted = self._painted(self.tiles.coarser(stride), [self.marks[k] for k in early])
            images.update(zip(self.each_frame(early), painted, strict=True))
        if only in (None, self.last):
            images[self.last] = self.predicted(FINEST, self.tiles)
        return images

    def thumbnails(self, frames: Sequence[int]) -> list[Array]:
        """Return small pixels of what the voter that joins at each of some frames says alone."""
        wanted, size = [self.marks[frame] - 1 for frame in frames], THUMBNAIL
        if self.tiles is not None:
            ballots = self.tiles.coarser(FINEST // THUMBNAIL).each(wanted)
        else:
            size = min(size, self.affordable(1))
            everyone = enumerate(self.model.ballots(self.plane.grid(size)))
            ballots = (ballot for i, ballot in everyone if i in wanted)
        return [surface.pixels(self.plane, self.alone(ballot)) for ballot in ballots]

    @property
    def joining(self) -> list[int]:
        """The frames at which a voter joins."""
        return [frame for frame, mark in enumerate(self.marks) if 0 < mark <= self.voters]

    def alone(self, ballot: Floats) -> Floats:
        return ballot

    def caption(self, frame: int) -> str:
        """Return what to write on the thumbnail of the voter that joins at a frame."""
        return str(self.marks[frame])
