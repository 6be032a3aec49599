"""Models filled with questions and numbers that came from elsewhere, with no search."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.batch.outlines import Outline, as_trees
from explorer.engine.batch.questions import Questions, Routes
from explorer.engine.batch.runs import group
from explorer.engine.batch.samples import Samples
from explorer.engine.batch.trees import Trees
from explorer.engine.errors import InputError
from explorer.engine.goals import Goal
from explorer.engine.measures import Measure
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


def counted(tree: Trees, rows: Samples, measure: Measure, goal: Goal) -> Trees:
    """Send the rows down one tree, and tally each node and score each question on them.

    A node that was given no value predicts what its rows do or, with none, what its parent does.
    """
    counts, impurity = np.zeros(tree.counts.shape), np.zeros(len(tree.asks))
    said, score = np.full(tree.value.shape, np.nan), np.zeros(len(tree.questions))
    nodes, at = rows.roots(), np.zeros(1, dtype=int)
    while True:
        counts[at], said[at], impurity[at] = nodes.summary(measure)
        if not (going := tree.branches[at] > 0).any():
            break
        nodes, at = nodes.where(going), at[going]
        answer = rows.ask(tree.questions, nodes.rows, nodes.to_rows(tree.question[at]))
        score[tree.question[at]] = goal.of(nodes, answer)
        at, items, runs = group(nodes.to_rows(tree.first_child[at]) + answer)
        nodes = nodes.regroup(items, runs.sizes, 0 * at)

    value = np.where(np.isnan(tree.value), said, tree.value)
    for node in np.isnan(value[:, 0]).nonzero()[0]:
        value[node] = value[tree.parent[node]]
    questions = replace(tree.questions, score=np.where(np.isfinite(score), score, 0))
    apart = ~np.isclose(value, said, rtol=1e-6, atol=1e-9 * np.abs(value).max()).all(axis=1)
    tree = replace(tree, counts=counts, value=value, impurity=impurity)
    return replace(tree, questions=questions, uncounted=False, imposed=apart)
