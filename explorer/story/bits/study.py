"""The article's kidney-injury study, rerun on the synthetic cohort."""

from dataclasses import dataclass, replace
from functools import lru_cache

from explorer.datasets import kidney
from explorer.engine.bits.encoder import Encoder
from explorer.engine.conditioners import Bagging
from explorer.engine.confusion import Confusion, confusion
from explorer.engine.model import Model, Progress
from explorer.engine.pivots import Axis, Bit, Pivot
from explorer.engine.sharpeners import Tree
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import apart, number

# The article's C struct, and the bits of each member: a bool, a byte and three floats.
RECORD = {"sex": 8, "age": 8, "mean": 32, "latest": 32, "spread": 32}
RATIO = "latest/median"
CURVE_FEATURES = "sex", "age", "latest", "median"
METHODS = "always", "rule", "raw", "raw-ratio", "bits", "bits-ratio"
ARTICLE_F3 = 0.985  # as the article reports it, on its own data

cohort = lru_cache(maxsize=2)(kidney.cohort)


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    bits: int | None  # in a patient's record
    scores: Confusion


def scored(model: Model, test: Dataset) -> Confusion:
    return Confusion.count(test.outcome, model.verdicts(test.matrix), ["no", "yes"], "yes")


@lru_cache(maxsize=2)
def _baselines(seed: int) -> tuple[Method, Method]:
    patients = cohort(seed=seed)
    truth = patients.halves()[1].y
    return (
        Method("Always yes", 0, confusion(truth, ["yes"] * len(truth))),
        Method("NHS rule", None, confusion(truth, patients.nhs_rule()[-len(truth) :])),
    )


@dataclass(frozen=True)
class Study:
    bits: int = 3
    code: str = "binary"
    weight: float = 9  # F3 counts a miss as 9 false alarms
    members: int = 10
    depth: int | None = 8
    seed: int = 0  # of the cohort

    @property
    def cohort(self) -> kidney.Cohort:
        return cohort(seed=self.seed)

    def encoder(self, *extra: str) -> Encoder:
        return Encoder(self.bits, self.code).fit(self.cohort.halves()[0].select(*RECORD, *extra))

    def forest(self, pivot: Pivot, *extra: str, progress: Progress | None = None) -> Bagging:
        """Return a forest fitted to the article's record, and any extra features."""
        tree = Tree(pivot, features="sqrt", depth=self.depth)
        forest = Bagging(tree, members=self.members, class_weight={"yes": self.weight})
        return forest.fit(self.cohort.halves()[0].select(*RECORD, *extra), progress=progress)

    def contenders(self, progress: Progress = lambda done, total: None) -> dict[str, Method]:
        """Return two baselines and four forests, all scored on the same test patients."""
        always, rule = _baselines(self.seed)
        found = {"always": always, "rule": rule}
        raw, floats = replace(self, bits=Study.bits, code=Study.code), sum(RECORD.values())
        for key, name, width, study, extra in (
            ("raw", "Forest on raw numbers", floats, raw, ()),
            ("raw-ratio", f"Raw, with {RATIO}", floats + 32, raw, (RATIO,)),
            ("bits", "Forest on bits", self.encoder().width, self, ()),
            ("bits-ratio", f"Bits, with {RATIO}", self.encoder(RATIO).width, self, (RATIO,)),
        ):
            progress(len(found), len(METHODS))
            found[key] = Method(name, width, _tested(study, study is self, extra))
        return found


@lru_cache(maxsize=64)  # the bits slider then leaves the raw forests alone
def _tested(study: Study, on_bits: bool, extra: tuple[str, ...]) -> Confusion:
    forest = study.forest(Bit(study.bits, study.code) if on_bits else Axis(), *extra)
    return scored(forest, study.cohort.halves()[1].select(*RECORD, *extra))


def verdict(found: dict[str, Method]) -> str:
    scores = {key: contender.scores.f_beta(3) for key, contender in found.items()}
    texts = apart(scores.values(), 3, lambda score, places: number(score, places=places))
    f3 = {key: texts[score] for key, score in scores.items()}
    return (
        f"On the synthetic test patients, a forest scores F3 = {f3['raw']} on the "
        f"{found['raw'].bits}-bit record and {f3['bits']} on {found['bits'].bits:,} bits. "
        f"With {RATIO} in {found['bits-ratio'].bits:,} bits, it scores {f3['bits-ratio']}. "
        "None of this says anything about real patients."
    )
