"""Curved cuts (Fan, 2009)."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Array, Floats
from explorer.engine.pivots.pivot import Chance
from explorer.engine.pivots.scaled import Scaled
from explorer.engine.wording import number

NAMED = 4  # coordinates of the anchor that a question spells out


@dataclass(repr=False, eq=False)
class Kernel(Scaled):
    """Draw one of the node's rows, the *anchor*, and ask how similar a row is to it.

    Similarity is exp(−d²/p), d being the distance in standard deviations over p features.
    """

    def draw(self, nodes: Chance) -> Array:
        return nodes.random_row()

    def respond(self, X: Floats, parameters: Array) -> Floats:
        squared, p = np.zeros(len(X)), np.zeros(len(X))
        for j in self.data.numeric.nonzero()[0]:
            # The anchor is NaN in columns that are not used, and fmax turns NaN into 0.
            squared += np.fmax(((X[:, j] - parameters[:, j]) * self.per_sd[j]) ** 2, 0)
            p += ~np.isnan(parameters[:, j])
        # Rounded, so that rows equally far away tie in any units.
        return np.exp(-np.round(squared / np.maximum(p, 1), 9))

    def credit(self, parameters: Array) -> Floats:
        return (~np.isnan(parameters) & (self.per_sd > 0)).astype(float)

    def anchor(self, parameters: Array) -> Floats:
        return parameters

    def describe(self, parameters: Array, names: list[str]) -> str:
        values = [number(a, 6) for a in parameters if not np.isnan(a)]
        return f"similarity to ({', '.join(values[:NAMED] + ['…'] * (len(values) > NAMED))})"

    def footnotes(self, parameters: Array, names: list[str]) -> list[str]:
        used = (~np.isnan(parameters)).nonzero()[0].tolist()
        sds = [number(1 / self.per_sd[j], 8) if self.per_sd[j] else "∞" for j in used]
        notes = [
            f"A row's ({', '.join(names[j] for j in used)}) has similarity exp(−d) to a point, "
            f"d being the mean of (difference / sd)², with sd = ({', '.join(sds)})."
        ]
        if len(used) > NAMED:
            point = ", ".join(number(parameters[j], 8) for j in used)
            notes.append(f"In full, {self.describe(parameters, names)} is to ({point}).")
        return notes + self._fillings(used, names)

    def expression(self, parameters: Array, x: list[str]) -> str:
        squares = [
            f"(({self._filled(j, x)} - {a!r}) * {float(self.per_sd[j])!r}) ** 2"
            for j, a in enumerate(parameters.tolist())
            if not np.isnan(a)
        ]
        return f"math.exp(-round(({' + '.join(squares)}) / {len(squares)} * 1e9) / 1e9)"
