"""VFDT as plainly as it can be written: one row at a time, in lists and dicts, with no NumPy."""

import math
from collections import Counter, defaultdict
from statistics import NormalDist, fmean, variance


def entropy(counts):
    n = sum(counts.values())
    return sum(c / n * math.log2(n / c) for c in counts.values() if c > 0)


def gain(branches):
    whole = sum(branches, Counter())
    n = whole.total()
    return entropy(whole) - sum(b.total() / n * entropy(b) for b in branches) if n else 0


def commonest(counts):
    return min(counts, key=lambda label: (-counts[label], label))


def bell(values):
    spread = variance(values) if len(values) > 1 else 0
    return NormalDist(fmean(values), math.sqrt(max(spread, 1e-9)))


class Node:
    def __init__(self, number, counts):
        self.number, self.counts, self.children = number, counts, {}
        self.restart()

    def restart(self):
        self.rows, self.lead, self.dropped, self.awake = [], 0, set(), True

    def values(self, j):
        by_class = defaultdict(list)
        for x, y in self.rows:
            if x[j] is not None:
                by_class[y].append(x[j])
        return by_class

    def splits(self, j):
        """Yield each threshold (None for a category) with the class counts of its branches."""
        by_class = self.values(j)
        values = [v for own in by_class.values() for v in own]
        if values and isinstance(values[0], str):
            count = lambda v: +Counter({y: own.count(v) for y, own in by_class.items()})  # noqa: E731
            yield None, {v: count(v) for v in sorted(set(values))}
        elif values and (span := max(values) - min(values)):
            bells = {y: bell(own) for y, own in by_class.items()}
            for i in range(1, 11):
                t = round(min(values) + span * i / 11, -math.floor(math.log10(span / 1000)))
                left, right = Counter(), Counter()
                for y, own in by_class.items():
                    share = 0 if t <= min(own) else 1 if t > max(own) else bells[y].cdf(t)
                    left[y], right[y] = len(own) * share, len(own) * (1 - share)
                yield t, {False: left, True: right}

    def best(self, j):
        best = 0, None, None
        for t, branches in self.splits(j):
            known = sum(b.total() for b in branches.values()) / len(self.rows)
            if (g := gain(branches.values()) * known) > best[0] + 1e-9:
                best = g, t, branches
        return best

    def bayes(self, x, categories):
        n = Counter(y for _, y in self.rows)
        score = {y: math.log(n[y] + 1) for y in n}
        for j, v in enumerate(x):
            if v is None or j in self.dropped:
                continue
            own = self.values(j)
            for y in n:
                if isinstance(v, str):
                    score[y] += math.log((own[y].count(v) + 1) / (n[y] + len(categories[j])))
                elif all(len(own[c]) >= 2 for c in n):
                    curve = bell(own[y])
                    score[y] -= math.log(curve.stdev) + curve.zscore(v) ** 2 / 2
        return min(y for y in n if score[y] >= max(score.values()) - 1e-12)


class Plain:
    def __init__(self, delta, tau, grace, leaves="majority", max_active=None, drop_poor=False):
        vars(self).update(locals())
        self.root = Node(1, Counter())
        self.tips, self.born, self.row, self.guesses = [self.root], 1, 0, []
        self.classes, self.categories = set(), defaultdict(set)

    def leaf(self, x):
        node = self.root
        while node.children:
            v = x[node.column]
            key = v if v is None or node.threshold is None else v >= node.threshold
            node = node.children.get(key, node.heaviest)
        return node

    def learn(self, x, y):
        self.row += 1
        for j, v in enumerate(x):
            if isinstance(v, str):
                self.categories[j].add(v)
        leaf = self.leaf(x)
        guess = majority = commonest(leaf.counts) if +leaf.counts else None
        if self.leaves != "majority" and leaf.rows:
            bayes = leaf.bayes(x, self.categories)
            guess = bayes if self.leaves == "bayes" or leaf.lead >= 0 else majority
            leaf.lead += (bayes == y) - (majority == y)
        self.guesses.append(guess)
        self.classes.add(y)
        leaf.counts[y] += 1
        if leaf.awake:
            leaf.rows.append((x, y))
            if len(leaf.rows) % self.grace == 0:
                self.check(leaf, len(x))
        if self.row % 1000 == 0:
            self.ration()

    def check(self, leaf, features):
        n, R = len(leaf.rows), math.log2(max(len(self.classes), 2))
        epsilon = math.sqrt(R * R * math.log(1 / self.delta) / (2 * n))
        found = {j: leaf.best(j) for j in range(features) if j not in leaf.dropped}
        first, second = sorted([0, 0, *(g for g, _, _ in found.values())], reverse=True)[:2]
        mixed = max(Counter(y for _, y in leaf.rows).values()) / n <= 0.99
        if first > 1e-9 and (first - second > epsilon or (epsilon < self.tau and mixed)):
            leaf.column = next(j for j in found if found[j][0] >= first - 1e-9)
            leaf.how = "bound" if first - second > epsilon else "tie"
            self.split(leaf, *found[leaf.column][1:])
        elif self.drop_poor:
            leaf.dropped |= {j for j in found if first - found[j][0] > epsilon}

    def split(self, leaf, threshold, branches):
        leaf.threshold, leaf.at = threshold, self.row
        for key in branches:
            self.born += 1
            leaf.children[key] = Node(self.born, Counter())
        for y, count in leaf.counts.items():
            parts = [b[y] for b in branches.values()]
            parts = parts if sum(parts) else [b.total() for b in branches.values()]
            for i, child in enumerate(leaf.children.values()):
                upto = [round(count * sum(parts[:k]) / sum(parts)) for k in (i, i + 1)]
                child.counts[y] = upto[1] - upto[0]
        most = max(b.total() for b in branches.values())
        leaf.heaviest = next(
            leaf.children[k] for k, b in branches.items() if b.total() > most - 1e-9
        )
        self.tips = [tip for tip in self.tips if tip is not leaf] + [*leaf.children.values()]
        self.ration()

    def ration(self):
        wrong = lambda leaf: leaf.counts.total() - max(leaf.counts.values())  # noqa: E731
        ranked = sorted(self.tips, key=lambda leaf: (-wrong(leaf), leaf.number))
        for place, leaf in enumerate(ranked if self.max_active else ()):
            if leaf.awake != (place < self.max_active):
                leaf.restart()
                leaf.awake = place < self.max_active

    def outline(self, node=None):
        node = node or self.root
        if not node.children:
            return node.number, dict(+node.counts), len(node.rows)
        below = [self.outline(child) for child in node.children.values()]
        return node.number, node.column, node.threshold, node.how, node.at, below


def outline(node, data):
    """Return the same description of one of the engine's trees."""
    if not node.children:
        counts = zip(data.classes.tolist(), node.counts.tolist(), strict=True)
        return node.number, {label: n for label, n in counts if n}, node.n
    question, below = node.question, [outline(child, data) for child in node.children]
    return node.number, question.column, question.threshold, node.how, node.children[0].born, below


def messy(rng, rows):
    """Return rows with gaps, and with a class, a category and a whole column that come late."""
    X, y = [], []
    for i in range(rows):
        a, b = rng.gauss(0, 1), rng.uniform(1000, 1010)
        soil = rng.choice(["sand", "clay", "loam", "bog"][: 3 + (i > rows // 2)])
        late = rng.choice(["u", "v"]) if i > rows // 3 else None
        label = "yes" if (a > 0.3) != (soil == "clay") else "no"
        label = "aside" if i > rows // 4 and b > 1008 else label
        X.append([None if rng.random() < 0.05 else value for value in (a, soil, b, late)])
        y.append(rng.choice(["no", "yes"]) if rng.random() < 0.1 else label)
    return X, y
