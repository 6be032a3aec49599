"""Follow the top of a growing tree from frame to frame, at a cost that its size cannot raise."""

from collections import deque

from explorer.engine.pivots import Multiway
from explorer.engine.streams import HoeffdingTree
from explorer.engine.streams.leaves import ASLEEP
from explorer.engine.streams.looking import counters, question_of
from explorer.engine.streams.race import Race
from explorer.engine.streams.sprout import Sprout
from explorer.story.stream.lives import Heat, Life, Look

MOST_ALIVE, MOST_EVER = 101, 300  # nodes that are followed
MOST_LOOKS = 700  # past this, a leaf is looked at only when it is born or splits, or has a frame
COUNTED = 8  # features whose counters are kept


class Tracker:
    def __init__(self, tree: HoeffdingTree) -> None:
        self.tree = tree
        self.lives: dict[int, Life] = {}
        self.alive: set[int] = set()
        self.heats: dict[int, Heat] = {}
        self.looks = 0
        self.whole = True  # whether every node of the main tree is followed

    def hear(self, race: Race, frame: int) -> None:
        heat = self.heats.get(race.leaf)
        if heat is None or race.n <= heat.last.n:
            heat = Heat(race)
        elif race.R != heat.last.R:
            heat = Heat(race, list(heat.marks), heat.checks, heat.stride)
        heat.add(race, frame)
        self.heats[race.leaf] = heat

    def look(self, sprout: Sprout, frame: int) -> Look:
        leaves, race = self.tree.leaves_, sprout.race
        if race is not None and sprout.number not in self.heats:
            self.hear(race, frame)
        heat = self.heats[sprout.number] if race else None
        if sprout.children:
            below = [node.seat for node in sprout.walk() if not node.children]
            return Look(sprout.number, leaves.counts[below].sum(axis=0), race, heat)
        look = Look(sprout.number, leaves.counts[sprout.seat].copy(), race, heat)
        look.asleep = bool((page := leaves.page[sprout.seat]) == ASLEEP)
        if not look.asleep:
            look.dropped = [leaves.known.names[j] for j in leaves.dropped[page].nonzero()[0]]
        if race is not None:
            leading = [leaves.known.column(name) for name in list(race.gains)[:COUNTED]]
            look.counters = counters(leaves, sprout, sorted(leading))
        return look

    def update(self, frame: int, about: int | None = None, last: bool = False) -> Look | None:
        """Note how the tree stands at a frame. Return the look at the node that it is about."""
        seen: set[int] = set()
        found, self.whole = None, True
        queue: deque[tuple[Sprout, Life | None, int, Life | None]] = deque()
        queue.append((self.tree.top_, None, 0, None))
        while queue:
            sprout, parent, branch, rival = queue.popleft()
            life = self.lives.get(sprout.number) or self._born(sprout, parent, branch, rival, frame)
            seen.add(life.number)
            if rival is None and life.rival is not None:
                life.crowned = min(life.crowned, frame)
            if life.question is None and (life.number == about or self._due(life, sprout, last)):
                life.looks[frame], self.looks = self.look(sprout, frame), self.looks + 1
            if life.number == about:
                found = life.latest
            if sprout.children and life.question is None:
                self._opened(life, sprout, frame)
            if sprout.children and (life.children or self._room(len(sprout.children))):
                for b, child in enumerate(sprout.children):
                    if child.number not in self.lives:
                        self._born(child, life, b, None, frame)
                    queue.append((child, life, b, None))
            elif sprout.children:
                self.whole = False
            if (other := sprout.alternate) and (other.number in self.lives or self._room(1, 10)):
                queue.append((other, parent, branch, life))
        for number in self.alive - seen:
            self.lives[number].gone = frame
        self.alive = seen
        if found is None and about is not None:
            nodes = self.tree.top_.walk(alternates=True)
            found = next((self.look(node, frame) for node in nodes if node.number == about), None)
        return found

    def _room(self, nodes: int, spare: int = 0) -> bool:
        return (
            len(self.alive) + nodes <= MOST_ALIVE + spare and len(self.lives) + nodes <= MOST_EVER
        )

    def _born(
        self, sprout: Sprout, parent: Life | None, branch: int, rival: Life | None, frame: int
    ) -> Life:
        life = self.lives[sprout.number] = Life(sprout.number, parent, branch, frame, rival)
        self.alive.add(life.number)
        if parent is not None:
            parent.children.append(life)
        return life

    def _due(self, life: Life, sprout: Sprout, last: bool) -> bool:
        """Whether a leaf has changed enough to be looked at again, out of its turn."""
        if not life.looks or sprout.children or last:
            return True
        old, race = life.latest, sprout.race
        if old.asleep != (self.tree.leaves_.page[sprout.seat] == ASLEEP):
            return self.looks < 3 * MOST_LOOKS
        turned = old.counts.argmax() != self.tree.leaves_.counts[sprout.seat].argmax()
        grown = race is not None and (old.race is None or race.n >= 2 * old.race.n)
        return (turned or grown) and self.looks < MOST_LOOKS

    def _opened(self, life: Life, sprout: Sprout, frame: int) -> None:
        data = self.tree.data
        life.question = question_of(sprout, Multiway().adapted(self.tree.known_), data.matrix)
        life.opened, life.how = frame, sprout.race.verdict if sprout.race else "offline"
