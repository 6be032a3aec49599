"""Models filled with questions and numbers that came from elsewhere, with no search."""

from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.outlines import Outline, as_trees
from explorer.engine.batch.questions import Questions, Routes
from explorer.engine.batch.trees import Trees
from explorer.engine.errors import InputError
from explorer.engine.searches.by_hand import NOT_PLAIN, branches, check_cut, turn
from explorer.engine.searches.menu import Menu
from explorer.engine.table.dataset import Dataset

# A feature; a threshold, or the categories that go right; and perhaps the branch, 0 or 1, of
# missing values. It is 0 unless it is given.
GivenCut = tuple[str, float | Collection[Any]] | tuple[str, float | Collection[Any], int]


def given_question(menu: Menu, cut: GivenCut) -> Questions:
    if not menu.pivot.plain:
        raise InputError(NOT_PLAIN)
    if not (isinstance(cut, tuple | list) and len(cut) >= 2 and list(cut[2:]) in ([], [0], [1])):
        raise InputError(f"A cut is a feature, where to cut and perhaps 0 or 1, not {cut!r:.60}.")
    check_cut(cut[0], cut[1], menu.data, multiway=False)
    column, where, missing = menu.data.column(cut[0]), cut[1], np.array(cut[2:] or [0], dtype=int)
    threshold = np.array([where if isinstance(where, Real) else np.nan], dtype=float)
    question = Questions.cuts(np.array([[column]]), np.zeros(1), threshold, missing)
    if isinstance(where, Collection):
        names, right = menu.data.features[column].categories or (), set(map(str, where))
        sides = np.array([str(name) in right for name in names], dtype=int)
        question.routes = Routes(np.array([len(names)]), np.arange(len(names)), sides)
    return question


def given_value(value: Any, data: Dataset) -> Floats:
    """Return a prediction: a number, or a share for each class."""
    width = 1 if data.classes is None else len(data.classes)
    numbers = np.ravel(value)
    if numbers.dtype.kind in "iuf" and len(numbers) == width and np.isfinite(numbers).all():
        if data.classes is None:
            return numbers.astype(float)
        if (numbers >= 0).all() and numbers.any():
            return numbers / numbers.sum()
    wanted = "a number" if data.classes is None else f"a share for each of the {width} classes"
    raise InputError(f"A prediction must be {wanted}, not {value!r:.60}.")


def given_tree(menu: Menu, cuts: Mapping[str, GivenCut], values: Mapping[str, Any]) -> Trees:
    paths = [""]
    for path in paths:
        paths += [path + turn(branch) for branch in (0, 1) if path in cuts]
    for path in (cuts.keys() | values.keys()) - set(paths):
        branches(path)  # refuses what is no path
        raise InputError(f"There is no node {path}: the one above it has no cut.")

    node = {path: i for i, path in enumerate(paths)}
    children = np.array([[node.get(path + turn(b), -1) for b in (0, 1)] for path in paths])
    counts, value = np.full((2, len(paths), menu.rows.classes or 1), np.nan)
    for path, prediction in values.items():
        value[node[path]] = given_value(prediction, menu.data)
    asked = [given_question(menu, cuts[path]) for path in paths if path in cuts]
    outline = Outline(children, value, counts, np.full(len(paths), np.nan))
    return as_trees([outline], Questions.join(asked or [Questions.none(0)]), menu.rows.classes)
