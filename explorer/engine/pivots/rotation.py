"""Cuts along principal components (Rodríguez, Kuncheva and Alonso, 2006)."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, first_largest
from explorer.engine.batch.samples import Samples
from explorer.engine.pivots.pivot import Responses
from explorer.engine.pivots.scaled import Linear
from explorer.engine.table.dataset import Dataset

GROUP = 3  # features rotated together
SAMPLE = 0.75


@dataclass(repr=False, eq=False)
class Rotation(Linear):
    """Once for each member, rotate random triples of features onto their principal components."""

    def effort(self, data: Dataset) -> tuple[int, float]:
        return int(data.numeric.sum()), 2

    def menu(self, inputs: Array, samples: Samples) -> Responses:
        usable = samples.columns & (self.per_sd > 0)
        most = max(1, int(usable.sum(axis=1).max()))
        columns = np.zeros((len(samples), most, GROUP), dtype=int)
        loadings = np.zeros(columns.shape)
        for i, rng in enumerate(samples.dice.fork("rotation").generators()):
            shuffled = rng.permutation(usable[i].nonzero()[0])
            for first in range(0, len(shuffled), GROUP):
                group = np.sort(shuffled[first : first + GROUP])
                rows = self._some_rows(samples, i, rng)
                place = i, slice(first, first + len(group)), slice(len(group))
                columns[place] = group
                loadings[place] = components(inputs[np.ix_(rows, group)] * self.per_sd[group])
        width = min(most, GROUP, inputs.shape[1])
        parameters = self._parameters(columns[..., :width], loadings[..., :width])
        return np.arange(most) < usable.sum(axis=1, keepdims=True), parameters

    def _some_rows(self, samples: Samples, member: int, rng: np.random.Generator) -> Ints:
        """Return a bootstrap of some of the classes: this is what makes rotations differ."""
        rows = samples.weights[member].nonzero()[0]
        if samples.classes:
            label = samples.outcome[member, rows]
            while not (kept := (rng.random(samples.classes) < 0.5)[label]).any():
                pass
            rows = rows[kept]
        return rng.choice(rows, int(np.ceil(SAMPLE * len(rows))))


def components(z: Floats) -> Floats:
    """Return the principal components as rows, the widest first, largest loading positive."""
    centred = z - z.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors.T[::-1]
    largest = axes[np.arange(len(axes)), first_largest(np.abs(axes))]
    return axes * np.sign(largest)[:, None]
