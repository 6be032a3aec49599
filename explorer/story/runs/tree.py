"""A tree's run: a node is opened at each step, and then subtrees are pruned."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from explorer.engine.arrays import Array, Floats, Ints, as_verdicts
from explorer.engine.cached import cached_property
from explorer.engine.node import Node
from explorer.engine.sharpeners import Tree
from explorer.engine.wording import apart, percent
from explorer.story.areas import Area, whole
from explorer.story.arithmetic import share_sum
from explorer.story.outline import Entry, contents, outline
from explorer.story.regions import Region, tree_areas, tree_regions
from explorer.story.runs.frames import thinned
from explorer.story.runs.run import MOST_CURVED, Run, Surfaces
from explorer.story.runs.scene import Choice, Scene

MOST_BOXES = 1500  # steps that get outlined boxes; later ones get pixels
NEXT = {
    "breadth": "the shallowest",
    "depth": "the deepest",
    "best": "a leaf, or the one with most to gain",
}


class TreeRun(Run):
    @property
    def code(self) -> list[str]:
        if self.maker:
            return [
                "put all the rows in one open node",
                f"while some node is open, take {NEXT[self.order]}:",
                f"    if {self.maker} stopped here: make it a leaf",
                "    else: ask its question, and open a child for each answer",
            ]
        pruning = [f"prune the subtrees that {prune.doomed}"] if (prune := self.model.prune) else []
        return [
            "put all the rows in one open node",
            f"while some node is open, take {NEXT[self.order]}:",
            "    if it is pure, or a rule says stop: make it a leaf",
            "    else: pick a question, and open a child for each answer",
            *pruning,
        ]

    @cached_property
    def grown(self) -> int:
        """How many steps come before pruning."""
        return sum(step.kind != "prune" for step in self.steps)

    @cached_property
    def marks(self) -> list[int]:
        pruning = thinned(len(self.steps) - self.grown)[1:]
        return thinned(self.grown) + [self.grown + step for step in pruning]

    @property
    def stops(self) -> dict[str, list[int]]:
        return {"Skip to pruning": [self.frame(self.grown)]} if self.grown < len(self.steps) else {}

    @cached_property
    def entries(self) -> list[Entry]:
        frames = [(step.node, self.frame(k)) for k, step in enumerate(self.steps, 1)]
        return outline(frames[0][0], dict(frames[: self.grown]), dict(frames[self.grown :]))

    @cached_property
    def entry(self) -> dict[Node, Entry]:
        return {entry.node: entry for entry in self.entries}

    @cached_property
    def _areas(self) -> dict[Entry, Area]:
        questions = (entry.node.question for entry in self.entries if entry.node.question)
        return {self.entries[0]: whole(self.plane, questions)}

    def area(self, entry: Entry) -> Area:
        line = [entry]
        while line[-1] not in self._areas:
            line.append(line[-1].parent)  # type: ignore[arg-type]
        for above in reversed(line[1:]):
            parts = self._areas[above].split(above.node.question)  # type: ignore[arg-type]
            self._areas.update(zip(above.children, parts, strict=True))
        return self._areas[entry]

    @cached_property
    def _outlined(self) -> int:
        """How many frames have outlined regions."""
        most = MOST_BOXES if self.area(self.entries[0]).boxes else MOST_CURVED
        return len(self.marks) if self.grown <= most else self.frame(most + 1)

    @cached_property
    def regions(self) -> list[Region]:
        drawn = {e: self.area(e) for e in self.entries if e.born < self._outlined and e.as_leaf}
        regions = tree_regions(self.plane, drawn, self.noun)
        for region in regions if self._outlined < len(self.marks) else ():
            region.gone = min(region.gone, self._outlined)
        return regions

    def last_regions(self) -> list[Region]:
        return tree_regions(self.plane, tree_areas(self.plane, outline(self.model.root)))

    def surfaces(self, patience: float = 1, only: int | None = None) -> Surfaces:
        return self.painted(self._outlined, 280, only)

    def opening(self) -> str:
        first = self.steps[0]
        ask = "Where would you cut? " * bool(first.node.children)
        if self.maker:
            ask = f"The cuts and predictions are {self.maker}'s, and the gains are on these rows. "
        return f"The root holds {self.first_look(first.node)} {ask}Press Step."

    def closing(self) -> str:
        spared = self.model.prune is not None and not self.stops
        return "Pruning finds nothing to cut. " * spared + self._chosen_alpha() + super().closing()

    def _chosen_alpha(self) -> str:
        if not ((prune := self.model.prune) and prune.priced and prune.alpha == "cv"):
            return ""
        search = self.model.alpha_search()
        best, simplest = map(
            apart([search.best, search.simplest]).get, (search.best, search.simplest)
        )
        more = f"; up to {simplest} is within one standard error" * (simplest != best)
        return f"Cross-validation chose α = {best}{more}. "

    def scene(self, frame: int) -> Scene:
        step = self.step(frame) or self.steps[0]
        node, audit = step.node, getattr(step, "audit", None)
        choices = [Choice(audit, node.question if frame else None)] if audit else []
        if not frame:
            return Scene(0, choices=choices, node=node)
        line = {"leaf": 2, "split": 3, "prune": 4}[step.kind]
        # The last frame shows the finished tree, so it dims no rows.
        rows = node.reached_by if frame < self.last else None
        return Scene(line, rows, self.area(self.entry[node]), choices, node=node)

    def keys(self, matrix: Floats) -> Ints:
        key = np.zeros(len(self.entries) + 1, dtype=int)
        key[[entry.node.number for entry in self.entries]] = range(len(self.entries))
        return key[self._unpruned.leaves(matrix)]

    @cached_property
    def pruning_path(self) -> list[tuple[float, int]]:
        """Each price of a leaf, and the leaves that it leaves; none unless it prunes by a price."""
        return self.model.pruning_path() if self.model.prune.priced else []

    @cached_property
    def _unpruned(self) -> Tree:
        return self.model.at(self.grown, self.order) if self.stops else self.model

    def _standing(self) -> Iterator[Ints]:
        """Yield at each frame, for every node, the key of the leaf that then stands in for it."""
        standing, done = np.zeros(len(self.entries), dtype=int), 0
        for mark in self.marks:
            for step in self.steps[done:mark]:
                entry = self.entry[step.node]
                for leaf in [entry] if step.kind == "prune" else entry.children:
                    standing[leaf.key : leaf.last + 1] = leaf.key
            done = mark
            yield standing

    def places(self, matrix: Floats) -> Iterator[Ints]:
        keys = self.keys(matrix)
        return (standing.take(keys) for standing in self._standing())

    def stages(self, matrix: Floats) -> Iterator[Floats]:
        values = np.array([entry.node.value for entry in self.entries])
        return (values.take(keys, axis=0) for keys in self.places(matrix))

    def predictions(self, matrix: Floats) -> Iterator[Array]:
        values = np.array([entry.node.value for entry in self.entries])
        said, keys = as_verdicts(values, self.data.classes is not None), self.keys(matrix)
        return (said.take(standing).take(keys) for standing in self._standing())

    @cached_property
    def question_counts(self) -> list[int]:
        lives = [(e.opened, min(e.cut, e.gone)) for e in self.entries if e.children]
        start, end = np.reshape(lives, (-1, 2)).T
        return [int(((start <= k) & (k < end)).sum()) for k in range(len(self.marks))]

    @cached_property
    def impurities(self) -> list[float]:
        impurity = np.array([entry.node.impurity for entry in self.entries])
        weight = np.array([0 if entry.children else entry.node.weight for entry in self.entries])
        return [float(impurity[leaf] @ weight / weight.sum()) for leaf in self._standing()]

    def routes(self, row: Floats) -> list[list[str]]:
        path = [self.entry[node] for node in self.entries[0].node.path(row)[1:]]
        answers = [(entry, entry.condition) for entry in path]
        frames = range(len(self.marks))
        return [[text for e, text in answers if e.born <= frame < e.gone] for frame in frames]

    def holders(self, row: Floats) -> list[Node]:
        return [self.entries[keys[0]].node for keys in self.places(row[None])]

    def reasons(self, row: Floats) -> list[list[str]]:
        def reason(leaf: Node) -> list[str]:
            held = f"Its leaf holds {contents(leaf, self.data, self.noun)}."
            if leaf.imposed and self.data.classes is not None:
                share = percent(leaf.value.max())
                return [f"{held} It was given its prediction: {leaf.verdict(self.data)}, {share}."]
            if self.data.classes is None or not leaf.weight:
                return [held]
            return [f"{held} So {share_sum(leaf.counts.max(), leaf.weight)}"]

        return [*map(cache(reason), self.holders(row))]

    def called(self, node: Node) -> str:
        return f"Node {node.number}"

    @property
    def sizes(self) -> str:
        if not len(self.model.validation_rows):
            return super().sizes
        also = "" if self.model.weights_.all() else "out of bag, or "
        return super().sizes.replace("out of bag", f"{also}kept back to judge the pruning")
