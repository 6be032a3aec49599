"""How complex? Training and cross-validated error against one setting, a fold at a time."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.evaluation.curves import Trials, ValidationCurve
from explorer.engine.evaluation.folds import FOLDS
from explorer.engine.measures import MEASURES, variance
from explorer.engine.options import Option
from explorer.engine.wording import amount, listed, number
from explorer.recipe import Recipe
from explorer.story.evaluate.case import Case, Judgement, columns, counted


class Dial(NamedTuple):
    key: str  # in a recipe
    label: str
    one: str  # a value in a sentence; with no braces, a noun to count
    values: tuple[int, ...] = ()


SETTINGS = {
    "members": Dial("members", "members", "member", (1, 2, 3, 5, 10, 20, 50, 100)),
    "rounds": Dial("rounds", "rounds", "round", (1, 2, 3, 5, 10, 20, 50, 100)),
    "depth": Dial("depth", "depth", "depth {}", (1, 2, 3, 4, 5, 6, 8, 10, 12)),
    "leaves": Dial("max-leaves", "most leaves", "{} leaves", (2, 3, 4, 6, 8, 12, 16, 32, 64)),
    "alpha": Dial("prune", "price of a leaf, α", "α = {}"),
    "rows": Dial("", "rows to learn from", "row"),
}
VARY = Option("depth", "Vary", "The setting to try many values of.", choices=tuple(SETTINGS))
AT = Option(None, "Model", "The value whose model shows.", optional=True)
MOST_FOLDS = 20  # in the app


def cannot_vary(recipe: Recipe, name: str) -> str:
    """Return why a recipe has no such setting to try; "" if it has."""
    if name == "rows":
        return ""
    if recipe.option("depth").high == 1 and name in ("depth", "leaves"):
        return "A null sharpener asks one question."
    if name == "members" and not recipe.kind("conditioner"):
        return "Only a conditioner has members."
    return recipe.idle(SETTINGS[name].key)


class Complexity(Judgement):
    def __init__(self, case: Case, values: Mapping[str, Any]) -> None:
        self.case, self.name, self.folds = case, values["vary"], values["folds"]
        self.setting, seed = SETTINGS[self.name], case.recipe["data-seed"]
        self.values = self._values()
        trials = Trials(case.model, case.train, self.name, self.values, self.folds, seed)
        self.models = list(map(trials.model_at, self.values))
        built = self.models[-1:] if self.name == "members" else self.models
        case.afford(((model, self.folds + 1) for model in built), amount(self.folds, "fold"))
        subsets = [*trials.others, np.arange(len(case.train))]
        self.fits = list(trials.fitted(subsets, case.stretch(0, 0.8)))  # the last has every fold
        judged = []
        for i, pair in enumerate(zip(self.values, self.fits, strict=True)):
            case.stretch(0.8, 0.95)(i, len(self.values))
            judged.append(trials.judged(*pair))
        self.curve = ValidationCurve(trials.setting, self.values, judged)
        self.fold, self.notes = trials.fold, judged[0].notes
        self.sizes = np.bincount(self.fold).tolist()
        self.best = self.values.index(self.curve.best)
        spelt = list(map(self.spelt, range(len(self.values))))
        self.chosen = spelt.index(values["at"]) if values.get("at") in spelt else self.best
        self.test_error = self.fits[self.best][-1].error(case.test) if len(case.test) else None
        self.sentences = [self._opening(), *map(self._fold, range(self.folds)), self._mean()]
        self.sentences += [self._reveal()] if len(case.test) else []
        self.start = self.folds + 1

    @classmethod
    def options(cls, case: Case | None = None) -> dict[str, Option]:
        if case is None:
            return {"vary": VARY.but(default=None), "folds": FOLDS}
        names = tuple(name for name in SETTINGS if not cannot_vary(case.recipe, name))
        most = max(2, min(len(case.train), MOST_FOLDS if case.recipe.app else len(case.train)))
        folds = FOLDS.but(high=most, default=min(FOLDS.default, most))
        return {"vary": VARY.but(default=names[0], choices=names), "folds": folds}

    def _values(self) -> list[Any]:
        train, recipe = self.case.train, self.case.recipe
        if self.name == "rows":
            most = max(1, len(train) - -(-len(train) // self.folds))
            return sorted({round(rows) for rows in np.geomspace(max(1, most / 25), most, 8)})
        if self.name == "alpha":  # in the units of the impurity, which for numbers are anything
            if self.case.classes:
                mixed = float(MEASURES[recipe["measure"]].impurity(np.bincount(train.outcome)))
            else:
                mixed = variance(train.outcome, np.ones(len(train)))
            top = int(np.log10(mixed or 1))
            prices = [float(f"{n}e{power}") for power in range(top - 5, top + 1) for n in (1, 2, 5)]
            return [0, *[price for price in prices if price <= 0.3 * (mixed or 1)][-8:]]
        values, option = list(self.setting.values), recipe.option(self.setting.key)
        if self.name in ("members", "rounds") and (own := recipe[self.name]) and own > 4:
            values = [*(n for n in (*values, 200, 500) if n < own), own]  # up to the recipe's own
        return list(filter(option.accepts, values))

    def spelt(self, index: int) -> str:
        return number(self.values[index])

    def called(self, index: int) -> str:
        """Return "depth 4", or "20 rounds"."""
        one = self.setting.one
        return one.format(self.spelt(index)) if "{}" in one else amount(self.values[index], one)

    def _opening(self) -> str:
        case, ends = self.case, (0, len(self.values) - 1)
        errors = case.spell(*self.curve.training[[*ends]])
        pairs = [f"{error} with {self.called(i)}" for i, error in zip(ends, errors, strict=True)]
        locked = f" The {counted(case.test, 'test')} stay locked away." * bool(len(case.test))
        return (
            f"On rows that it learnt from, the {case.error_name} is {listed(pairs)}. To see how it "
            f"does on others, deal the {counted(case.train, 'training')} into {self.folds} folds."
            f"{locked}"
        )

    def _fold(self, k: int) -> str:
        errors, size = [trial.errors[k] for trial in self.curve.trials], self.sizes[k]
        least = int(np.argmin(errors))
        return (
            f"Hold out fold {k + 1}, and learn from the other {len(self.fold) - size:,} rows. On "
            f"its {amount(size, 'row')}, the {self.case.error_name} is least with "
            f"{self.called(least)}: {self.case.working(errors[least], size)}."
        )

    def _mean(self) -> str:
        trial, simplest = self.curve.trials[self.best], self.values.index(self.curve.simplest)
        text = (
            f"Over all the folds, the {self.case.error_name} is least with "
            f"{self.called(self.best)}: {self.case.mean_of(trial.errors)}."
        )
        if simplest == self.best:
            return text
        margin = self.case.spell(trial.standard_error)[0]
        return f"{text} Within one standard error, {margin}, {self.called(simplest)} will do."

    def _reveal(self) -> str:
        assert self.test_error is not None
        refitted = f", fitted again on all {len(self.fold):,} rows," * (self.name != "rows")
        return (
            f"Only now, with the choice made, are the test rows unlocked. The model with "
            f"{self.called(self.best)}{refitted} has a test {self.case.error_name} of "
            f"{self.case.working(self.test_error, len(self.case.test))}."
        )

    @property
    def code(self) -> str:
        folds = f"folds={self.folds}, seed={self.case.recipe['data-seed']}"
        lines = [
            f"values = {self.values}",
            f"curve = ex.validation_curve(model, train, {self.name!r}, values, {folds})",
            "print(curve)",
            "print(curve.best)",
        ]
        if len(self.case.test) and self.name != "rows":
            lines += [f"best = {self.models[self.best].python('ex.')}"]
            lines += ["print(best.fit(train).error(test))"]
        return self.case.program(*lines)

    def report(self) -> list[str]:
        errors = (
            self.case.spell(*errors) for errors in (self.curve.training, self.curve.validation)
        )
        rows = zip(map(self.spelt, range(len(self.values))), *errors, strict=True)
        return [*self.sentences, "", *columns([(self.name, "training", "cross-validated"), *rows])]
