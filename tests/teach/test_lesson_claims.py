"""What a lesson says of its own results is true: as printed, and on 18 of 20 seeds.

A claim is some of a lesson's words, and a test of the notebook's variables as they stand when the
student reads them. The notebook itself is run, with each `seed=0` in it changed. The questions that
a lesson shares with a tour are in test_claims.py.
"""

from collections import Counter

import numpy as np
import pytest

from tests.teach.reading import cells, run


class Printed(str):
    """It is about fixed rows, or about the very numbers that the student sees."""


CLAIMS = {
    "entropy": {
        "about half as high": Printed("max(curves['Gini']) == max(curves['entropy']) / 2"),
        "the very same questions": Printed("str(by_gini.questions) == str(tree.questions)"),
    },
    "regression": {
        "The bottom of the bowl is at 30": Printed("np.argmin(errors) == 30"),
        "more than half of the variance": Printed("tree.size == 3 and after < before / 2"),
        "`tree.score` gives it": Printed("np.isclose(tree.score(cars), 1 - after / before)"),
        "sinks to almost nothing": (
            "rows[-1][2] < rows[0][2] / 50 and rows[-1][1] > 0.9 * len(wave)"
        ),
        "the tree climbs with them": "np.corrcoef(data.X[:, 0], tree.predict(data))[0, 1] > 0.9",
        "On either side it is flat": "len(set(tree.predict(x[abs(x) > 1, None]))) == 2",
    },
    "pruning": {
        "The training error only ever falls": "max(np.diff(errors['training'])) <= 0",
        "falls and then climbs": "valley(errors['validation'])",
        "does badly on both": "all(curve[0] > min(curve) for curve in errors.values())",
        "a fraction of the size": "chosen.size < full.size / 2",
        "no worse on new rows": "chosen.error(test) <= full.error(test)",
    },
    "cross-validation": {
        "the error moved by several points": "np.ptp(lottery) > 0.04",
        "between two good depths": "np.ptp(lottery) > np.ptp(sorted(ex.validation_curve("
        "ex.Tree(), train, 'depth', range(2, 7)).validation)[:2])",
        "On the left both errors are high": "min(e[0] for e in errors.values()) > 0.3",
        "they part company": "curve.validation[-1] - curve.training[-1] > 0.1",
        "looks clearly better than a coin": "luck.min() < 0.45",
    },
    "variance": {
        "The stumps are much alike": Printed(
            "np.var([*curves(ex.Tree(depth=1)).values()], 0).mean() < "
            "np.var([*curves(ex.Tree()).values()], 0).mean() / 2"
        ),
        "The stump has the most bias": "stump[0] > max(middle[0], deep[0])",
        "the deep tree the most variance": "deep[1] > max(stump[1], middle[1])",
        "in between has the least error": "middle[3] < min(stump[3], deep[3])",
        "To choose a size": "all(abs(sum(p[:3]) / p[3] - 1) < 0.08 for p in (stump, middle, deep))",
        "The bias hardly moves": "abs(forests[30][0] - deep[0]) < 0.1",
        "falls to about half": "0.4 < forests[30][1] / deep[1] < 0.6",
        "little better than ten": "0.9 < forests[30][3] / forests[10][3] < 1.01",
        "close to the tree of depth 4": "abs(forests[30][3] / middle[3] - 1) < 0.1",
        "bag 100 *stumps*": "np.argmax(parts(ex.Bagging(ex.Tree(depth=1), members=100))[:3]) == 0",
    },
    "boosting": {
        "cannot even learn the rows": "chain.error(train) > 0.1",
        "so it needs more rounds": "curves['rate 0.05'][9] > curves['rate 0.3'][9]",
    },
    "gradient-boosting": {
        "added up to a wave": "chain.score(data) > 0.8",
        "Four rows have the values": "np.allclose(mine, chain.predict(data))",
        "the more rounds it needs": (
            "errors['rate 1'][10] < errors['rate 0.1'][10] > errors['rate 0.3'][10]"
        ),
        "the training error only falls": "np.diff([*errors.values()]).max() <= 0",
        # Its last two runs are the very ones of its tour.
    },
    "unbalanced": {
        "only a few points better": "0 < usual.accuracy - np.mean(validation.y == 'A') < 0.07",
        "A low threshold finds more": "curves['recall'][0] > curves['recall'][-1]",
        "wrong more often when it speaks": "curves['precision'][0] < curves['precision'][-1]",
        "is less accurate than that of 0.5": "rows[2][3] < rows[1][3]",
        "it costs the least": "rows[2][4] < min(rows[0][4], rows[1][4])",
        "what the last few B cost": "max(roc.precision[roc.recall > 0.9]) < 0.55",
        "far above the diagonal": "roc.auc > 0.85",
    },
    "importance": {
        "The error rises": "after > 1.2 * before",
        "the size of the car and on its year": (
            "set(sorted(rises, key=rises.get)[-2:]) <= "
            "{'weight', 'displacement', 'cylinders', 'horsepower', 'model_year'} and "
            "rises['model_year'] > before / 4"
        ),
        "hardly on its origin": "rises['origin'] < max(rises.values()) / 10",
        "falls into the trap": "credit['noise'] > 0.08 and on_seen['noise'] > 0.04",
        "worth next to nothing": "abs(on_unseen['noise']) < 0.025",
        "does just as well without it": Printed(
            "stump.importance()['petal_length'] == 1 and np.isclose([whole.mean, without.mean], 1 "
            "/ 3).all()"
        ),
        "Which feature stands in": Printed(
            "ex.Tree(depth=1).fit(others).importance()['petal_width'] == 1"
        ),
        "fewer miles for a heavier car": "by_weight.values[0] > by_weight.values[-1] + 1",
        "the curve climbs": (
            "np.diff(ex.partial_dependence(forest, train, 'model_year', [70, 82]).values) > 2"
        ),
    },
    "your-models": {
        "the counts `[0, 49, 5]`": Printed(
            "'[0.00, 49.00, 5.00]' in export_text(theirs, show_weights=True)"
        ),
        "of the other species": Printed("rows[1][1:] == [0, 0, 1] and rows[0][2] > 0.9"),
        "because it is tiny": Printed("full.tree_.n_node_samples[full.apply(flower)] <= 5"),
        "`f0` is the first feature": Printed("'[f0<' in boosted.get_booster().get_dump()[0]"),
        "The same ideas": Printed("same"),
    },
    "write-a-tree": {"the two agree on every row": "agreed == len(test)"},
    "pivots": {"No shape is best everywhere": "rows[2][2] < min(rows[0][2], rows[1][2])"},
    "forests": {
        "The island is important": Printed("forest.importance()['island'] > 0.05"),
        "all of its own species": Printed("set(penguins.y[closest]) == {penguins.y[0]}"),
    },
    "bits": {
        "Four bits come close to the raw numbers": (
            "curves['on bits'][3] > curves['on raw numbers'][0] - 0.04"
        ),
        'how well "always yes" scores': "curves['always yes'][0] > 0.65",
        "That settles it": "f3(ex.Bit(bits=4), richer) > f3(ex.Bit(bits=4))",
    },
}


def valley(errors):
    return errors[0] > min(errors) < errors[-1]


def broken(name, seed):
    """Yield the claims that fail with this seed."""
    claims = {q: c for q, c in CLAIMS[name].items() if not (seed and isinstance(c, Printed))}
    names = {"np": np, "valley": valley}
    for cell in cells(name):
        if not claims:
            return
        if cell.cell_type == "code" and "check(" not in cell.source.splitlines()[-1]:
            run(cell.source.replace("seed=0", f"seed={seed}"), names)
        elif cell.cell_type == "code":
            run(cell.source.rsplit("\n", 1)[0] or "pass", names)
        for quote in [q for q in claims if q in " ".join(cell.source.split())]:
            if not eval(claims.pop(quote), names):
                yield quote
    assert not claims, "The lesson no longer says this."


@pytest.mark.parametrize("name", CLAIMS)
def test_its_claims_hold(name):
    assert not list(broken(name, 0))
    failures = Counter()
    for seed in range(1, 20):
        if seed - max(failures.values(), default=0) < 18:  # once 18 hold, the rest cannot matter
            failures.update(broken(name, seed))
    assert max(failures.values(), default=0) <= 2, failures
