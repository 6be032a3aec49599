"""How many voters come to one row's prediction, as sentences and sums for a probe."""

import numpy as np

from explorer.engine.arrays import Floats, first_largest
from explorer.engine.table.dataset import Dataset
from explorer.engine.wording import number, percent
from explorer.story.arithmetic import MOST_TERMS, among_sum, share_sum, total_sum, worked


def by_says(votes: Floats, ballots: Floats, data: Dataset) -> list[str]:
    """Return each class's sum of α, and the leader's share of them all."""
    assert data.classes is not None
    says = votes[:, None] * ballots[: len(votes)]
    totals = says.sum(axis=0)
    best = int(first_largest(totals / totals.sum()))
    if np.count_nonzero(votes) == 1 and votes.max() == 1:
        return [f"Round {votes.argmax() + 1} stands alone."]
    others = [c for c in np.argsort(-totals, kind="stable").tolist() if c != best and totals[c]]
    lines = []
    for c in [best, *others][:3]:
        terms, label = says[says[:, c] > 0, c].tolist(), f"Σα for {data.classes[c]}"
        if len(terms) > MOST_TERMS:
            label += f" ({len(terms) - 1:,} rounds, and its latest)"
            terms = [sum(terms[:-1]), terms[-1]]
        lines.append(f"{label} = {total_sum(terms) if len(terms) > 1 else number(terms[0])}")
    if not others:
        return [*lines, "No round votes for another class."]
    if len(others) >= MOST_TERMS:
        return [f"Its share of all α = {share_sum(totals[best], totals.sum())}", *lines]
    return [f"Its share of all α = {among_sum(totals[[best, *others]].tolist())}", *lines]


def by_votes(
    total: Floats, cast: float, equal: bool, data: Dataset, soft: bool = False
) -> list[str]:
    """Return the leader's share of the votes, or the mean of the members' numbers."""
    votes = "members" if equal else "weight of the votes"
    if data.classes is None:
        said = "predictions" if equal else "weighted predictions"
        return [f"The sum of the {said} / the {votes} = {share_sum(total[0], cast, number, 4)}"]
    best = int(first_largest(total / cast))
    ballots = f"sum of the members' {'' if equal else 'weighted '}shares" if soft else "votes"
    return [
        f"The {ballots} for {data.classes[best]} / the {votes} = {share_sum(total[best], cast)}"
    ]


def by_bayes(prior: Floats, evidence: Floats, data: Dataset) -> list[str]:
    """Return the leader's share of prior × exp(evidence)."""
    assert data.classes is not None
    odds = np.log(prior) + evidence
    best = int(first_largest(np.exp(odds - odds.max())))
    rivals = [c for c in np.argsort(-odds, kind="stable").tolist() if c != best]
    words = (
        "By Bayes' rule, each class weighs its prior × exp(the members' evidence for it, "
        f"less that for {data.classes[best]}):"
    )
    weights = np.exp(odds - evidence[best])
    if len(rivals) >= MOST_TERMS:
        return [words, str(share_sum(weights[best], weights.sum()))]
    terms = "".join(f" + {{{2 * i + 1}}} × exp({{{2 * i + 2}}})" for i in range(len(rivals)))
    values = [v for c in rivals for v in (prior[c], evidence[c] - evidence[best])]

    def share(own: float, *rest: float) -> float:
        return own / (own + float(np.dot(rest[::2], np.exp(rest[1::2]))))

    return [
        words,
        str(
            worked(f"{{0}} / ({{0}}{terms})", share, prior[best], *values, spell=percent, digits=1)
        ),
    ]
