"""The budget for what the open pages of one process keep. docs/hosting.md states it."""

import gc
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from threading import RLock
from types import FunctionType, ModuleType
from typing import Any, Protocol

import numpy as np
import psutil

from explorer.datasets.limits import MB
from explorer.engine.errors import InputError

KEPT = 200 * MB  # in models and tables, by all pages together but the one that keeps most
PINNED = 300 * MB  # in what could not be had again, and so is never dropped
CROWDED = 500 * MB  # a process this large runs one long job at a time, and spares no page
FULL = 1700 * MB  # a process this large stops a long job that makes it larger
WORTH_COLLECTING = 50 * MB
SAMPLE = 50  # objects
NO_ROOM = (
    f"That takes more memory than is left of the {FULL / MB:,.0f} MB that the app allows itself. "
    "Choose something smaller, or run it on the command line."
)

Counted = list[tuple[Any, float]]  # each thing, and how many it stands for


class Keeper(Protocol):
    """What the server keeps for one page."""

    droppable: int  # bytes

    @property
    def pinned(self) -> int: ...

    def drop(self) -> None: ...


class Budget:
    def __init__(self) -> None:
        self._pages: dict[Keeper, None] = {}  # the one that has been idle longest comes first
        self._lock = RLock()
        self._most = 0  # that was kept since garbage was last collected
        self._process = psutil.Process()

    @property
    def kept(self) -> int:
        return sum(page.pinned + page.droppable for page in list(self._pages))

    def note_use(self, page: Keeper) -> None:
        with self._lock:
            self._pages.pop(page, None)
            self._pages[page] = None

    def forget(self, page: Keeper) -> None:
        with self._lock:
            self._pages.pop(page, None)
            self.trim()

    def check_room(self, page: Keeper, size: int) -> None:
        """Refuse to pin so many bytes for a page, unless they fit beside other pages' data."""
        others = sum(other.pinned for other in list(self._pages) if other is not page)
        if others + size > PINNED:
            raise InputError(
                f"The server is full: this table needs about {size / MB:,.0f} MB, and other "
                f"visitors' tables take {others / MB:,.0f} of the {PINNED / MB:,.0f} MB that it "
                "has for them. Try again in a moment, or with a smaller table."
            )

    def trim(self, spare_largest: bool = True) -> None:
        """Drop what pages keep, the idlest first, until it is within the budget.

        One model may be larger than the whole budget. It is spared until long work needs its room,
        or each click on it would fit it again.
        """
        with self._lock:
            self._most = max(self._most, self.kept)
            pages = list(self._pages)
            if pages and spare_largest:
                pages.remove(max(pages, key=lambda page: page.droppable))
            excess = sum(page.droppable for page in pages) - KEPT
            for page in pages:
                if excess > 0:
                    excess -= page.droppable
                    page.drop()
            if self._most > self.kept + WORTH_COLLECTING:
                self._most = self.kept
                gc.collect()  # a screen's actions refer to each other

    def make_room(self) -> bool:
        """For a long job, free memory if it is short. Return whether there was plenty."""
        if crowded := self.process_size() > CROWDED:
            self.trim(spare_largest=False)
        return not crowded

    def process_size(self) -> int:
        return int(self._process.memory_info().rss)

    def check_process(self, before: int) -> None:
        """Stop work that no estimate foresaw. Freed memory may count too, so it must grow."""
        if self.process_size() > max(FULL, before + WORTH_COLLECTING):
            raise InputError(NO_ROOM)

    def check_growth(self, size: int) -> None:
        """Refuse to make so many bytes of small objects: they cannot use what arrays freed."""
        if size > WORTH_COLLECTING and self.process_size() + size > FULL:
            self.trim(spare_largest=False)
            gc.collect()  # what stopped work has left
            if self.process_size() + size > FULL:
                raise InputError(NO_ROOM)


def sizes_of(*groups: Any) -> list[int]:
    """Return about how many bytes each group keeps alive, beyond what the groups before it do."""
    seen: set[int] = set()

    def size_of(root: Any) -> float:
        size, level = 0.0, [(root, 1.0)]
        seen.add(id(root))
        while level:
            size += sum(many * sys.getsizeof(thing) for thing, many in level)
            level = [each for alike in _below(level, seen) for each in _some(alike)]
        return size

    return [int(size_of(group)) for group in groups]


def _below(level: Counted, seen: set[int]) -> Iterable[Counted]:
    """Return the unseen things that a level refers to, in groups of those that are alike.

    One sample of them all could miss the one forest among its thousand steps.
    """
    found: dict[int, tuple[Any, float, type]] = {}
    for thing, many in level:
        for part in _parts(thing):
            if id(part) not in seen and not isinstance(part, type | ModuleType):
                shared = id(part) in found  # then it stands for itself alone
                found[id(part)] = part, 1.0 if shared else many, type(thing)
    seen.update(found)
    groups: dict[Any, Counted] = defaultdict(list)
    for part, many, holder in found.values():
        groups[holder, type(part), sys.getsizeof(part).bit_length()].append((part, many))
    return groups.values()


def _some(alike: Counted) -> Counted:
    """Of many things only a sample is followed, each standing for several."""
    if (share := SAMPLE / len(alike)) >= 1:
        return alike
    return [(thing, many / share) for thing, many in Random(0).sample(alike, SAMPLE)]


def _parts(thing: Any) -> Sequence[Any]:
    if isinstance(thing, FunctionType):
        return thing.__closure__ or ()
    if isinstance(thing, np.ndarray):
        return [thing.base]  # a view's size leaves out the numbers that it shows
    return gc.get_referents(thing)
