"""What quantile bits do to a value, a tree and a score, as numbers and sentences."""

from explorer.datasets import CATALOGUE, kidney
from explorer.engine.table.dataset import Dataset
from explorer.story.text import shorten


def title(data: Dataset) -> str:
    """Return what to call a table on the screen. The cohort's title says that it is synthetic."""
    entry = CATALOGUE.get(data.name)
    return entry.title if entry and entry.credit == data.credit else shorten(data.name, 30)


def axis_label(data: Dataset, feature: str) -> str:
    """The cohort's short names leave out what they measure."""
    if data.credit == kidney.SYNTHETIC and feature in kidney.IN_MICROMOLES:
        return f"creatinine: {feature}, µmol/L"
    return shorten(feature, 28, data.names)
