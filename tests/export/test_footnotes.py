"""A question with a shortened label can still be followed by hand, from its note."""

import re

import numpy as np

import explorer as ex
from explorer.export import render


def numbers(text):
    return np.array([float(word) for word in text.split(", ")])


def test_a_kernel_question_can_be_worked_out_from_the_rules():
    data = ex.load("penguins")  # five numeric features, with gaps
    tree = ex.Null(ex.Kernel()).fit(data)
    text = render(tree, "txt").decode()
    names, sd = re.search(r"A row's \((.*?)\).* sd = \((.*?)\)", text).groups()
    point = re.search(r"is to \((.*?)\)", text)[1]
    X = data.select(*names.split(", ")).matrix.copy()
    for name, mean in re.findall(r"A missing (\w+) counts as (.*)\.", text):
        column = X[:, names.split(", ").index(name)]
        column[np.isnan(column)] = float(mean)
    similarity = np.exp(-(((X - numbers(point)) / numbers(sd)) ** 2).mean(axis=1))
    right = similarity >= float(re.search(r"≥ (\S+)", text)[1])
    assert right.nonzero()[0].tolist() == tree.root.children[1].rows.tolist()
    assert "exp(−d)" in render(tree, "dot").decode()


def test_every_stripe_of_a_low_bit_is_listed():
    x = np.arange(16)
    text = render(ex.Tree(ex.Bit(4)).fit({"x": x}, x % 2), "txt").decode()
    spans = re.search(r"Bit 4 of x is 1, the second branch, for (.*)\.", text)[1]
    edges = [float(edge) for edge in re.findall(r"[\d.]+", spans)]
    assert (np.searchsorted(edges, x, side="right") % 2).tolist() == (x % 2).tolist()
