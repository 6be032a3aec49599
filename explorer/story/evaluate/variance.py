"""Bias and variance: a stump, a deep tree, a forest and the recipe, on sample after sample."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.datasets import CATALOGUE, NOISE, ROWS, BuiltIn, load
from explorer.engine.arrays import Array, Floats
from explorer.engine.batch.refits import predictions
from explorer.engine.conditioners import Bagging
from explorer.engine.errors import InputError
from explorer.engine.evaluation.folds import to_learn
from explorer.engine.evaluation.variance import Spread, fit_each
from explorer.engine.model import Model, Progress
from explorer.engine.options import SEED, Option
from explorer.engine.sharpeners import Tree
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import amount, listed, number
from explorer.story.arithmetic import difference, total_sum
from explorer.story.evaluate.case import Case, Judgement, columns
from explorer.story.plane import sample

SAMPLES = Option(20, "Samples", "How many times to draw rows and fit anew.", int, 2, 10_000)
MOST_SAMPLES = 100  # in the app
TESTED = 400  # rows over which the parts of the error are averaged
MEMBERS = 10


def bias_variance(
    model: Model,
    data: str | Dataset,
    samples: int = SAMPLES.default,
    *,
    rows: int | None = None,
    noise: float | None = None,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
) -> Spread:
    """Fit a model to many samples, and see how its predictions scatter and what they miss.

    `data` names a toy, from which each sample draws fresh `rows`. A table can only be bootstrapped.
    """
    draws = Draws.of(data, samples, rows, noise, seed)
    return draws.spread(fit_each(model, draws.samples, progress))


@dataclass(frozen=True, eq=False)
class Draws:
    samples: list[Dataset]
    tested: Floats  # the rows at which the models are compared
    targets: Floats | None = None
    truth: Floats | None = None
    noise: float | None = None

    @classmethod
    def of(
        cls, data: str | Dataset, samples: int, rows: int | None, noise: float | None, seed: int
    ) -> "Draws":
        SAMPLES.check("samples", samples)
        rng = np.random.default_rng(SEED.check("seed", seed))
        toy = CATALOGUE.get(data) if isinstance(data, str) else None
        if not (toy and toy.generated):
            if rows is not None or noise is not None:
                raise InputError("rows and noise have no effect on a table: it is bootstrapped.")
            table = to_learn(Tree(), load(data) if isinstance(data, str) else data)
            drawn = rng.integers(len(table), size=(samples, len(table)))
            return cls(list(map(table.take, drawn)), table.matrix[sample(len(table), TESTED)])
        rows = ROWS.check("rows", ROWS.default if rows is None else rows)
        noise = NOISE.default if noise is None else noise
        table = load(toy.name, rows=TESTED + samples * rows, noise=noise, seed=seed)
        fresh = [table.take(slice(at, at + rows)) for at in range(TESTED, len(table), rows)]
        test = table.take(slice(TESTED))
        if table.classes is not None:
            return cls(fresh, test.matrix, np.eye(len(table.classes))[test.outcome].ravel())
        assert toy.truth is not None
        truth, sd = toy.truth.at(test.matrix), toy.truth.deviation(noise)
        targets = truth + sd * rng.spawn(1)[0].normal(size=(samples, TESTED))
        return cls(fresh, test.matrix, targets, truth, sd**2)

    def spread(self, fits: list[Any]) -> Spread:
        said = np.array(list(predictions(fits, self.tested))).reshape(len(fits), -1)
        return Spread(said, self.targets, self.truth, self.noise)


@dataclass(eq=False)
class Contender:
    title: str
    model: Model
    fits: list[Any]
    spread: Spread

    def parts(self, samples: int) -> dict[str, float]:
        """Return what is known to make up its error, after so many samples."""
        spread = self.spread.first(samples)
        variance = {"variance": spread.variance * (samples > 1)}
        if spread.bias2 is not None and spread.noise is not None:
            return {"bias²": spread.bias2, **variance, "noise": spread.noise}
        if spread.error is None:
            return variance
        return {"bias² and noise": max(spread.error - spread.variance, 0), **variance}

    def outputs(self, matrix: Floats) -> Array:
        return np.array(list(predictions(self.fits, matrix)))


def _toy(case: Case) -> BuiltIn | None:
    """Return the toy from which more rows like the case's can be drawn, if there is one."""
    toy, train = CATALOGUE.get(case.built_in or ""), case.train
    if not (toy and toy.generated):
        return None
    fresh = load(toy.name, rows=1)
    same = (fresh.features, fresh.target, fresh.task) == (train.features, train.target, train.task)
    return toy if same else None


class BiasAndVariance(Judgement):
    def __init__(self, case: Case, values: Mapping[str, Any]) -> None:
        self.case, self.count, recipe = case, values["samples"], case.recipe
        to_learn(case.model, case.train)
        self.toy = _toy(case)
        models: dict[str, Model] = {
            "A stump": Tree(depth=1),
            "A deep tree": Tree(),
            f"A forest of {MEMBERS}": Bagging(Tree(), members=MEMBERS),
        }
        if repr(case.model) not in map(repr, models.values()):
            models["Your recipe"] = case.model
        asked = self.count * TESTED * sum(map(case.asks, models.values()))
        case.afford(((m, self.count) for m in models.values()), f"{self.count} samples", asked)
        self.shape = {"rows": len(case.train), "noise": recipe["noise"]} if self.toy else {}
        data, seed = self.toy.name if self.toy else case.train, recipe["data-seed"]
        rows, noise = self.shape.get("rows"), self.shape.get("noise")
        self.draws = Draws.of(data, self.count, rows, noise, seed)
        self.rivals = []
        for i, (title, model) in enumerate(models.items()):
            progress = case.stretch(0.9 * i / len(models), 0.9 * (i + 1) / len(models))
            fits = fit_each(model, self.draws.samples, progress)
            self.rivals.append(Contender(title, model, fits, self.draws.spread(fits)))
        self.sentences = [self._opening(), *map(self._step, range(1, self.count + 1))]

    @classmethod
    def options(cls, case: Case | None = None) -> dict[str, Option]:
        return {"samples": SAMPLES.but(high=MOST_SAMPLES) if case and case.recipe.app else SAMPLES}

    @property
    def known(self) -> bool:
        return self.draws.truth is not None

    @property
    def caveat(self) -> str:
        if self.known:
            return ""
        if self.toy:
            return "The true probabilities are not known here, so bias cannot be told from noise."
        return "A table has no known true function, so only the spread over bootstraps is shown."

    def _opening(self) -> str:
        rows = amount(len(self.case.train), "row")
        draw = f"{rows} afresh" if self.toy else f"a bootstrap of the {rows}"
        bias = "how far the models' mean is from the truth" if self.toy else ""
        return (
            f"Each step draws {draw}, and fits every model to them. "
            + f"Bias is {bias}. " * bool(bias)
            + "Variance is how far they scatter around their mean. Press Step."
        )

    def working(self, rival: Contender, samples: int) -> str:
        """Return "0.52 + 0.11 + 0.36 = 0.99", or the variance if it is all that is known."""
        parts = list(rival.parts(samples).values())
        return str(total_sum(parts)) if len(parts) > 1 else number(parts[0])

    def _step(self, k: int) -> str:
        if k == 1:
            return "Sample 1. One model is its own mean, so there is no variance to see yet."
        lead = f"After {k} samples"
        if k < self.count:
            rival = self.rivals[-1 if len(self.rivals) > 3 else 1]
            names = " + ".join(f"({n})" if " " in n else n for n in rival.parts(k))
            return f"{lead}, {rival.title.lower()} has {names} = {self.working(rival, k)}."
        stump, tree, forest = (rival.parts(k) for rival in self.rivals[:3])
        steadier = tree["variance"] - forest["variance"]
        found = [f"a deep tree's variance is {number(tree['variance'])}"]
        if self.known:
            found.insert(0, f"a stump's bias² is {number(stump['bias²'])}")
        text = f"{lead}, {listed(found)}."
        if steadier > 0:
            cut = difference(tree["variance"], forest["variance"], steadier)
            text += f" A forest of such trees lowers the variance by {cut}."
        return text

    @property
    def code(self) -> str:
        data = repr(self.toy.name) if self.toy else "train"
        keywords = self.shape | {"seed": self.case.recipe["data-seed"]}
        how = ", ".join([data, f"samples={self.count}", *(f"{k}={v}" for k, v in keywords.items())])
        names = [rival.model.python("ex.") for rival in self.rivals[:3]]
        names += ["model"] * (len(self.rivals) > 3)
        return self.case.program(
            f"for each in [{', '.join(names)}]:", f"    print(each, ex.bias_variance(each, {how}))"
        )

    def report(self) -> list[str]:
        rows = [["", *self.rivals[0].parts(self.count), *["measured error"] * bool(self.toy)]]
        for rival in self.rivals:
            values = [*rival.parts(self.count).values(), rival.spread.error]
            rows.append([rival.title, *(number(value) for value in values if value is not None)])
        return [self.sentences[-1], *[self.caveat] * bool(self.caveat), "", *columns(rows)]
