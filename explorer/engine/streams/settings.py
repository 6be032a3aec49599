"""The settings of a Hoeffding tree: the bound's own, and a switch for every refinement."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.engine.errors import InputError
from explorer.engine.options import declared, setting
from explorer.engine.streams.hoeffding import DELTA
from explorer.engine.streams.learner import RECENT, Learner
from explorer.engine.table.columns import Feature

MOST_STORED = 1_000_000


def idle_rules(tau: float, features: Sequence[Feature] | None = None) -> dict[str, str]:
    """Return why each setting that is idle, with this τ or on these features, has no effect."""
    needs = {"purity": (tau > 0, "tau is above 0")}
    if features is not None:
        needs["numeric"] = any(f.numeric for f in features), "some feature is a number"
        needs["drop_poor"] = len(features) > 1, "there are two features or more"
    return {
        name: f"{name} has no effect unless {need}."
        for name, (met, need) in needs.items()
        if not met
    }


@dataclass(repr=False, eq=False, kw_only=True)
class HoeffdingSettings(Learner):
    delta: float = declared(DELTA)
    tau: float = setting(
        0.05,
        "τ (tie)",
        "Once ε is below this, the two best features count as tied and the leaf splits. 0: never.",
        float,
        low=0,
    )
    grace: int = setting(
        200, "Grace period", "Rows that a leaf takes in between two looks for a split.", int, low=1
    )
    measure: str = setting(
        "entropy", "Measure", "How to score mixed classes.", choices=("entropy", "gini")
    )
    numeric: str = setting(
        "gaussian",
        "Numbers",
        "What a leaf remembers of a number: a bell curve for each class, or counts in 32 bins.",
        choices=("gaussian", "histogram"),
    )
    leaves: str = setting(
        "majority",
        "Leaves",
        "How a leaf predicts: its commonest class, naive Bayes, or whichever has done better.",
        choices=("majority", "bayes", "adaptive"),
    )
    purity: float = setting(
        0.99,
        "Pure enough",
        "No tie splits a leaf whose commonest class holds more than this share. 1: any may.",
        float,
        low=0,
        high=1,
    )
    max_active: int | None = setting(
        None,
        "Active leaves",
        "How many leaves may keep counters. The least promising sleep.",
        int,
        low=1,
        optional=True,
    )
    max_memory: int | None = setting(
        None,
        "Memory (bytes)",
        "A budget for nodes and counters. As it fills, leaves sleep, and in the end growth stops.",
        int,
        low=2000,
        optional=True,
    )
    drop_poor: bool = setting(
        False,
        "Drop poor features",
        "A leaf stops counting a feature that trails the best by more than ε.",
        bool,
    )
    start: int = setting(
        0,
        "Offline start",
        "After this many rows, carry on from a pruned offline tree of them. 0: never.",
        int,
        low=0,
        high=MOST_STORED,
    )
    rescan: int = setting(
        0,
        "Rescan",
        "Keep this many rows, and replay them each time that as many new ones have come. 0: never.",
        int,
        low=0,
        high=MOST_STORED,
    )
    drift: bool = setting(
        False,
        "Adapt to drift",
        "Where the error rises, grow an alternate subtree, and swap it in if it does better.",
        bool,
    )

    def check(self) -> None:
        super().check()
        self.check_features(None)

    def check_features(self, features: Sequence[Feature] | None) -> None:
        for name, reason in idle_rules(self.tau, features).items():
            if getattr(self, name) != self.options()[name].default:
                raise InputError(reason)

    @property
    def budgeted(self) -> bool:
        return self.max_active is not None or self.max_memory is not None

    @property
    def kept(self) -> int:
        return max(RECENT, self.rescan, self.start if self.rows_ <= self.start else 0)
