"""A synthetic cohort of invented patients, shaped like the one in "Compacting Decision Trees".

Injury is a hidden cause that raises creatinine, never a rule applied to the samples. Noise,
harmless rises and short histories keep it hard to see. Nothing here describes real patients.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from explorer.engine.arrays import Array, Bools, Floats, Ints
from explorer.engine.cached import cached_property
from explorer.engine.options import Option
from explorer.engine.table.dataset import Dataset

PATIENTS = Option(14_000, "Patients", "How many to invent.", int, low=2, high=200_000)
SEED = Option(0, "Cohort seed", "The same seed invents the same patients.", int, 0, 2**32 - 1)
MOST_SAMPLES = 45
IN_MICROMOLES = "latest", "mean", "median", "spread", "lowest", "highest"
TARGET = "synthetic_injury"
SYNTHETIC = "Synthetic: every patient is invented, and no result says anything about real ones."


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    age: Ints
    male: Bools
    injured: Bools
    # Patients × 45, with NaN where there is no sample. The first is today's.
    days_ago: Floats
    creatinine: Floats  # µmol/L

    def __len__(self) -> int:
        return len(self.age)

    def __repr__(self) -> str:
        return f"<Synthetic cohort: {len(self):,} invented patients>"

    @cached_property
    def table(self) -> Dataset:
        """One row for each patient: a history of any length becomes a few numbers."""
        values = self.creatinine
        count = (~np.isnan(values)).sum(axis=1)
        some = np.where(count > 0, count, np.nan)
        mean, median = np.nansum(values, axis=1) / some, _median(values)
        columns = {
            "sex": np.where(self.male, "male", "female"),
            "age": self.age,
            "samples": count,
            "latest": values[:, 0],
            "mean": mean,
            "median": median,
            "spread": np.sqrt(np.nansum((values - mean[:, None]) ** 2, axis=1) / some),
            "lowest": _lowest(values),
            "highest": np.fmax.reduce(values, axis=1),
            "latest/median": values[:, 0] / median,
        }
        about = {"name": "kidney", "target": TARGET, "notes": (SYNTHETIC,), "credit": SYNTHETIC}
        return Dataset.of(columns, _words(self.injured), None, None, **about)

    def halves(self) -> tuple[Dataset, Dataset]:
        """Return the first half of the patients to train on, and the second to test on."""
        half = len(self) // 2
        return self.table.take(slice(half)), self.table.take(slice(half, None))

    def nhs_rule(self) -> Array:
        """Return whether NHS England's rule for adults alerts on each patient: "yes" or "no"."""
        latest, earlier, days = self.creatinine[:, 0], self.creatinine[:, 1:], self.days_ago[:, 1:]

        def taken(when: Bools) -> Floats:
            return np.where(when, earlier, np.nan)

        reference = np.fmin(_lowest(taken(days <= 7)), _median(taken((days > 7) & (days <= 365))))
        rise = latest - _lowest(taken(days <= 2))
        return _words((latest / reference >= 1.5) | (rise > 26))


def cohort(patients: int = PATIENTS.default, seed: int = SEED.default) -> Cohort:
    """Invent patients, each with 0 to 45 dated creatinine samples."""
    n, rng = PATIENTS.check("patients", patients), np.random.default_rng(SEED.check("seed", seed))
    age, male, chronic = rng.integers(18, 96, n), rng.random(n) < 0.5, rng.random(n) < 0.12
    baseline = np.where(male, 88, 70) * np.exp(0.004 * (age - 55)) * rng.lognormal(0, 0.18, n)
    baseline *= np.where(chronic, rng.uniform(1.4, 3, n), 1)

    log_odds = -1.6 + 0.02 * (age - 55) + 0.6 * chronic
    injured = rng.random(n) < 1 / (1 + np.exp(-log_odds))
    harmless = np.where(rng.random(n) < 0.1, rng.uniform(1.1, 1.4, n), 1)
    factor = np.where(injured, 1.2 + 0.7 * rng.lognormal(0, 0.6, n), harmless)
    onset = rng.uniform(1, 6, n)  # days ago

    shape = n, MOST_SAMPLES
    count = np.where(rng.random(n) < 0.01, 0, rng.geometric(0.1, n))
    recent = rng.random(shape) < 0.3
    days_ago = np.where(recent, rng.uniform(0, 7, shape), rng.uniform(7, 500, shape))
    days_ago[:, 0] = 0
    days_ago[np.arange(MOST_SAMPLES) >= count[:, None]] = np.nan
    days_ago.sort(axis=1)

    rise = 1 + (factor[:, None] - 1) * np.maximum(0, 1 - days_ago / onset[:, None])
    creatinine = baseline[:, None] * rise * rng.lognormal(0, 0.08, shape)
    return Cohort(age, male, injured, days_ago, creatinine)


def usual_table() -> Dataset:
    """Return the caller's own copy of the default cohort's table, which is invented only once."""
    return _usual_table().take(np.arange(PATIENTS.default))


@cache
def _usual_table() -> Dataset:
    return cohort().table


def _words(yes: Bools) -> Array:
    return np.where(yes, "yes", "no")


def _lowest(values: Floats) -> Floats:
    return np.fmin.reduce(values, axis=1)


def _median(values: Floats) -> Floats:
    """As `np.nanmedian`, which is slow on short rows and warns of the empty ones."""
    ordered, count = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1)
    rows = np.arange(len(values))
    return (ordered[rows, (count - 1) // 2] + ordered[rows, count // 2]) / 2
