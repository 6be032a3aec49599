"""A model that learns from a stream: it predicts each row first, and is then told its class."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from explorer.engine.arrays import Bools
from explorer.engine.errors import InputError
from explorer.engine.predictor import Predictor
from explorer.engine.steps.step import Step
from explorer.engine.streams import schema
from explorer.engine.streams.rows import Rows
from explorer.engine.table.dataset import Dataset

RECENT = 1000  # rows that `data` holds, and that `recent_accuracy` looks back over


@dataclass(repr=False, eq=False)
class Learner(Predictor):
    """However the stream is cut into calls, it learns exactly the same."""

    def begin(self) -> None:
        """Set up whatever is learnt, empty."""
        raise NotImplementedError

    def adapt(self, known: Dataset, moved: Any) -> None:
        """Make room for new classes and categories. The old classes have `moved` to new places."""
        raise NotImplementedError

    def digest(self, rows: Rows, pause: bool = True) -> Iterator[Step]:
        """Guess and learn rows, passing each on to `note` before any later decision is told.

        With no `pause` after each check it is much faster, and tells only some of them, late.
        """
        raise NotImplementedError

    @property
    def kept(self) -> int:
        """How many of the latest rows are kept."""
        return RECENT

    def learn(self, X: Any, y: Any = None) -> Self:
        """Learn any number of further rows: a `Dataset`, or rows X and their labels y."""
        deque(self._take(X, y, pause=False), maxlen=0)
        return self

    def watch(self, X: Any, y: Any = None) -> Iterator[Step]:
        """Learn further rows, pausing after each decision. Each prints as a sentence."""
        return self._take(X, y, pause=True)

    def _take(self, X: Any, y: Any, pause: bool) -> Iterator[Step]:
        self._check_settings()
        if schema.is_empty(X, y):
            return iter(())
        # All is read and checked first, so that bad input leaves the model as it was.
        known, filled = (self.known_, self.filled_) if self.fitted else (None, None)
        data = schema.read(known, filled, X, y)
        return self.digest(self.admit(data, np.ones(len(data))), pause)

    def _check_settings(self) -> None:
        now = self.get_params()
        if self.fitted and all(now[name] is value for name, value in self.settings_.items()):
            return
        self.check()
        for name, value in self.settings_.items() if self.fitted else ():
            if now[name] != value:
                raise InputError(
                    f"{name} was changed from {value!r} halfway through the stream. "
                    "Change it back, or start afresh with fit or set_params."
                )

    def fit(self, X: Any, y: Any = None) -> Self:
        """Forget everything, and learn these rows in their order."""
        self.__dict__ = replace(self).learn(X, y).__dict__
        return self

    def admit(self, data: Dataset, weight: Any) -> Rows:
        """Get ready for rows that are in our codes already."""
        rows = Rows.of(data.matrix, data.outcome, weight)
        if not self.fitted:
            known = data.take(np.arange(0))
            self.rows_, self.right_ = 0, 0
            self.settings_: dict[str, Any] = self.get_params()
            self.filled_: Bools = np.zeros(len(data.features), dtype=bool)
            self.known_: Dataset = known  # the columns and classes, with no rows
            self._keep(rows[np.arange(0)])
            self.begin()
            self.adapt(known, np.arange(0))
        elif data.features != self.known_.features or data.classes is not self.known_.classes:
            known = data.take(np.arange(0))
            moved = schema.places(np.asarray(self.known_.classes), np.asarray(known.classes))
            self.known_, old = known, self.recent_
            old.y, old.guess = moved[old.y], np.where(old.guess < 0, -1, moved[old.guess])
            self._keep(old)
            self.adapt(known, moved)
        for j in (~self.filled_).nonzero()[0]:
            self.filled_[j] = not all(map(math.isnan, data.matrix[:, j]))
        return rows

    def note(self, rows: Rows) -> None:
        """Score rows that have been guessed and learnt, and keep the latest."""
        self.rows_ += len(rows)
        self.right_ += int(np.count_nonzero(rows.guess == rows.y))
        self._keep((self.recent_ + rows[-self.kept :])[-self.kept :])

    def _keep(self, rows: Rows) -> None:
        self.recent_: Rows = rows
        self.data_ = replace(self.known_, matrix=rows.X[-RECENT:], outcome=rows.y[-RECENT:])

    @property
    def rows(self) -> int:
        """How many rows it has learnt."""
        return self.rows_ if self.fitted else 0

    @property
    def accuracy(self) -> float:
        """Test-then-train accuracy: the share of all rows that it got right at first sight."""
        _ = self.data  # refuses if it has seen no rows
        return self.right_ / max(self.rows_, 1)

    @property
    def hits(self) -> Bools:
        """Whether it got each of the rows in `data`, the latest 1,000, right."""
        return self.data.outcome == self.recent_.guess[-RECENT:]

    @property
    def recent_accuracy(self) -> float:
        """Test-then-train accuracy on the latest 1,000 rows."""
        return float(self.hits.sum() / max(len(self.data), 1))
