"""Conditioners: the ways to make many sharpeners into one robust model."""

from explorer.engine.conditioners.assessed import Assessed
from explorer.engine.conditioners.bagging import Bagging
from explorer.engine.conditioners.committee import Committee
from explorer.engine.conditioners.conditioner import Conditioner
from explorer.engine.conditioners.reweighting import Reweighting
from explorer.engine.conditioners.subspace import Subspace

CONDITIONERS: dict[str, type[Conditioner]] = {
    "bagging": Bagging,
    "subspace": Subspace,
    "reweighting": Reweighting,
    "assessed": Assessed,
    "committee": Committee,
}
