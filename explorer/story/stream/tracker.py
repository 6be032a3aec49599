"""Follow the top of a growing tree from frame to frame, at a cost that its size cannot raise."""

from collections import deque
from contextlib import suppress

from explorer.engine.errors import InputError
from explorer.engine.streams import HoeffdingTree
from explorer.engine.streams.race import Race
from explorer.engine.streams.snapshot import StreamNode
from explorer.story.stream.lives import CheckHistory, LeafState, Life

MOST_ALIVE, MOST_EVER = 101, 300  # nodes that are followed
MOST_LOOKS = 700  # past this, a leaf is looked at only when it is born or splits, or has a frame
COUNTED = 8  # features whose counters are kept


class Tracker:
    def __init__(self, tree: HoeffdingTree) -> None:
        self.tree = tree
        self.lives: dict[int, Life] = {}
        self.alive: set[int] = set()
        self.histories: dict[int, CheckHistory] = {}
        self.looks = 0
        self.whole = True  # whether every node of the main tree is followed

    def hear(self, race: Race, frame: int) -> None:
        history = self.histories.get(race.leaf)
        if history is None or race.n <= history.last.n:
            history = CheckHistory(race)
        elif race.R != history.last.R:
            history = CheckHistory(race, list(history.marks), history.checks, history.stride)
        history.add(race, frame)
        self.histories[race.leaf] = history

    def look(self, node: StreamNode, frame: int) -> LeafState:
        race = node.race
        if race is not None and node.number not in self.histories:
            self.hear(race, frame)
        history = self.histories[node.number] if race else None
        look = LeafState(node.number, node.counts, race, history, [], node.dropped, node.asleep)
        if race is not None and not node.question:
            look.counters = self.tree.counters(node.number, list(race.gains)[:COUNTED])
        return look

    def update(self, frame: int, about: int | None = None, last: bool = False) -> LeafState | None:
        """Note how the tree stands at a frame. Return the look at the node that it is about."""
        seen: set[int] = set()
        found, self.whole = None, True
        queue: deque[tuple[StreamNode, Life | None, int, Life | None]] = deque()
        asked = {n: question for n in self.alive if (question := self.lives[n].question)}
        queue.append((self.tree.sketch(MOST_ALIVE + 10, asked), None, 0, None))
        while queue:
            node, parent, branch, rival = queue.popleft()
            life = self.lives.get(node.number) or self._born(node, parent, branch, rival, frame)
            seen.add(life.number)
            if rival is None and life.rival is not None:
                life.crowned = min(life.crowned, frame)
            if life.question is None and (life.number == about or self._due(life, node, last)):
                life.looks[frame], self.looks = self.look(node, frame), self.looks + 1
            if life.number == about:
                found = life.latest
            if node.question and life.question is None:
                life.question, life.opened, life.how = node.question, frame, node.how
            if node.children and (life.children or self._room(len(node.children))):
                for b, child in enumerate(node.children):
                    assert isinstance(child, StreamNode)
                    if child.number not in self.lives:
                        self._born(child, life, b, None, frame)
                    queue.append((child, life, b, None))
            elif node.question:
                self.whole = False
            if (other := node.alternate) and (other.number in self.lives or self._room(1, 10)):
                queue.append((other, parent, branch, life))
        for number in self.alive - seen:
            self.lives[number].gone = frame
        self.alive = seen
        if found is None and about is not None:
            with suppress(InputError):  # an alternate that has just been thrown away
                found = self.look(self.tree.sketch(1, {}, about), frame)
        return found

    def _room(self, nodes: int, spare: int = 0) -> bool:
        return (
            len(self.alive) + nodes <= MOST_ALIVE + spare and len(self.lives) + nodes <= MOST_EVER
        )

    def _born(
        self, node: StreamNode, parent: Life | None, branch: int, rival: Life | None, frame: int
    ) -> Life:
        life = self.lives[node.number] = Life(node.number, parent, branch, frame, rival)
        self.alive.add(life.number)
        if parent is not None:
            parent.children.append(life)
        return life

    def _due(self, life: Life, node: StreamNode, last: bool) -> bool:
        """Whether a leaf has changed enough to be looked at again, out of its turn."""
        if not life.looks or node.question or last:
            return True
        old, race = life.latest, node.race
        if old.asleep != node.asleep:
            return self.looks < 3 * MOST_LOOKS
        turned = old.counts.argmax() != node.counts.argmax()
        grown = race is not None and (old.race is None or race.n >= 2 * old.race.n)
        return (turned or grown) and self.looks < MOST_LOOKS
