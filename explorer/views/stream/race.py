"""The race: the gap between a leaf's two best features, against the bound that falls to meet it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape

import numpy as np
from markupsafe import Markup

from explorer.engine.streams.hoeffding import bound, hoeffding_bound, rows_needed
from explorer.engine.streams.race import Race
from explorer.engine.wording import amount, apart, number
from explorer.story.arithmetic import difference, worked
from explorer.story.outline import NEVER
from explorer.story.stream.lives import LeafState, Mark
from explorer.story.text import shorten
from explorer.views.chart import Chart, Point, Scale
from explorer.views.svg import during, tag

WIDTH, HEIGHT = 345, 160
TAU_ROOM = 50  # beside the plot, where no check's label can run into τ's
NAME_ROOM, NAME_HEIGHT = 100, 50  # how far from a check the bound's name is safe, in a low panel
RUNNERS = 4  # features that get a bar
_GAP = tag("b", "gap", class_="accent")

VERDICTS = {
    "bound": "Split: won by the bound",
    "tie": "Split: forced by a tie",
    "wait": "Waiting",
    "pure": "Pure",
    "nearly pure": "All but pure",
    "no gain": "Nothing to gain",
}


def track(rules: Race, marks: Sequence[Mark], stops: Sequence[tuple[int, int, Race]]) -> Markup:
    """Return one leaf's chart. `stops` are checks to dwell on, each from a frame until another."""
    delta, tau, R = rules.delta, rules.tau, rules.R
    farthest = max([rules.grace, *(mark.n for mark in marks), *(race.n for *_, race in stops)])
    tie = rows_needed(max(tau, 1e-6), delta, R)
    length = max(1.12 * farthest, min(1.4 * tie, 20 * max(farthest, 2 * rules.grace)))
    gaps = [*(mark.gap for mark in marks), *(race.gap for *_, race in stops)]
    top = 1.2 * max(min(hoeffding_bound(max(rules.grace, length / 40), delta, R), R), *gaps, 0.01)
    unit = f" ({rules.measure.unit})" if rules.measure.unit else ""
    x = Scale("n: rows that this leaf has counted", 0, length, whole=True)
    y = Scale(f"gap between gains{unit}", 0, max(top, min(2.4 * tau, R)))
    chart = Chart(x, y, WIDTH, HEIGHT, TAU_ROOM)

    parts = [_zones(chart, delta, tau, R, tie), _name(chart, rules, [race for *_, race in stops])]
    points = sorted({*marks, *(Mark(born, race.n, race.gap) for born, _, race in stops)})
    for before, mark in zip([None, *points], points, strict=False):
        steps = [chart.line([before[1:], mark[1:]], "gap")] if before else []
        parts.append(tag("g", *steps, chart.dot(mark[1:], "gap", 2.5), **during(mark.frame)))
    parts += [tag("g", *_now(chart, race), **during(born, gone)) for born, gone, race in stops]
    return chart.picture("The gap between the two best features, and the bound, by rows", *parts)


@lru_cache(maxsize=64)
def _curve(chart: Chart, delta: float, R: float) -> list[Point]:
    first = min((hoeffding_bound(1, delta, R) / chart.y.high) ** 2, chart.x.high)
    ns = np.geomspace(first, chart.x.high, 28)
    return list(zip(ns, hoeffding_bound(ns, delta, R), strict=True))


def _name(chart: Chart, rules: Race, checks: Sequence[Race]) -> Markup:
    """Name the bound halfway down its curve, where no check's dot or label comes."""
    taken = [chart.at(race.n, race.gap) for race in checks]

    def clearance(point: Point) -> float:
        x, y = chart.at(*point)
        return min(
            [1.0, *(max(abs(x - u) / NAME_ROOM, abs(y - v) / NAME_HEIGHT) for u, v in taken)]
        )

    curve = _curve(chart, rules.delta, rules.R)
    place = max([*curve[12:-5], *curve[11:1:-1]], key=clearance)
    return chart.words(place, "ε, the bound", "start ask", 4, -5)


@lru_cache(maxsize=64)
def _zones(chart: Chart, delta: float, tau: float, R: float, tie: int) -> Markup:
    """Above the bound the gap wins. Below it the leaf waits, until the bound is under τ."""
    length, top = chart.x.high, chart.y.high
    curve = _curve(chart, delta, R)
    parts = [chart.line([*curve, (length, top)], "zone bound")]
    parts.append(
        chart.words(
            (length, top), "above the curve: a clear win, split", "end bound wide-18", -6, 14
        )
    )
    parts.append(
        chart.words((length, top), "below it: too close to call, wait", "end wide-18", -6, 27)
    )
    if tie < length:
        under = [(tie, min(tau, top)), *(point for point in curve if point[0] > tie)]
        parts.append(chart.line([*under, (length, 0), (tie, 0)], "zone tie"))
        parts.append(
            chart.words((length, top), "once ε < τ: a tie, split anyway", "end tie wide-18", -6, 40)
        )
    if 0 < tau <= top:
        parts.append(chart.line([(0, tau), (length, tau)], "tau"))
        parts.append(chart.words((length, tau), f"τ = {number(tau)}", "start tie", 4, 3))
    return Markup().join([*parts, chart.line(curve, "epsilon")])


def _now(chart: Chart, race: Race) -> list[Markup]:
    """Mark one check: the gap, how far it is from the bound, and where it is heading."""
    here, bound = (race.n, race.gap), (race.n, race.epsilon)
    parts = [chart.line([here, bound], "short"), chart.dot(bound, "epsilon")]
    if race.forecast:
        parts.append(chart.line([here, (race.n + race.forecast[0], race.gap)], "ahead"))
    left = race.n > 0.8 * chart.x.high
    low = race.gap < race.epsilon and race.gap > 0.14 * chart.y.high
    place = -8 if left else 8, 15 if low else -7
    label = chart.words(
        here, f"gap {race.printed[0]}", f"hue ask {'end' if left else 'start'}", *place
    )
    return [*parts, chart.dot(here, "gap", 5.5), label]


def standings(race: Race, dropped: Sequence[str]) -> Markup:
    """Return a bar for each feature's gain. The part by which the best leads is the gap."""
    gains, (_, best), (_, second) = list(race.gains.items()), *race.ranking
    full, shown = max(best, 1e-9), RUNNERS - bool(dropped)
    said, names = apart([round(gain, 9) for _, gain in gains[:shown]]), race.data.names
    bars = [
        (shorten(name, 30, among=names), said[round(g, 9)], g / full, min(g, second) / full)
        for name, g in gains[:shown]
    ]
    parts = [_runners(bars, len(gains) - shown, "weaker feature")]
    if dropped:
        struck = tag("s", ", ".join(shorten(name, 12, among=names) for name in dropped[:2]))
        more = f" and {len(dropped) - 2} more" * (len(dropped) > 2)
        parts.append(tag("p", "dropped: ", struck, more, class_="muted"))
    working, gap = difference(best, second, round(race.gap, 9))
    parts.append(tag("p", _GAP, f" = {working} = ", tag("b", gap, class_="accent")))
    return Markup("".join(parts))


def starters(names: Sequence[str]) -> Markup:
    """Return the same for a leaf that has had no check."""
    bars = [(shorten(name, 30, among=names), "?", 0.0, 0.0) for name in names[:RUNNERS]]
    rule = tag("p", _GAP, " = best gain − second best")
    return _runners(bars, len(names) - RUNNERS, "more feature") + rule


def _runners(bars: list[tuple[str, str, float, float]], rest: int, noun: str) -> Markup:
    """Each bar has a name, a gain, its length, and how much of that the second best matches."""
    lines = "".join(
        f'<span>{escape(name)}</span><i style="--g:{length:.0%};--s:{matched:.0%}">'
        f"</i><span>{gain}</span>"
        for name, gain, length, matched in bars
    )
    table = tag("div", Markup(lines), class_="runners")
    return table + tag("p", f"and {amount(rest, noun)}", class_="muted") if rest > 0 else table


def formula(rules: Race, n: int, gap: float | None = None) -> Markup:
    """Return the bound with a check's numbers, to follow "ε = √(R²·ln(1/δ) / 2n)"."""
    working, epsilon = worked(
        f"√({{}}²·ln(1/{{}}) / (2·{n:,}))",
        lambda R, delta: float(bound(n, delta, R)),
        *(rules.R, rules.delta),
        digits=3 if gap is None else next(_digits(rules)),
    )
    when = tag("p", "at its first check") if gap is None else Markup()
    return tag("p", f"= {working} = ", tag("b", epsilon)) + when


def _digits(race: Race) -> Iterator[int]:
    """Yield the digits with which ε reads as it does in the race's own sentence."""
    return (digits for digits in range(3, 18) if number(race.epsilon, digits) == race.printed[1])


def verdict(look: LeafState, grace: int) -> Markup:
    """Return what a leaf has decided, and why."""
    if look.asleep:
        badge, why = (
            "Asleep",
            "Its counters were freed for more promising leaves. It still predicts.",
        )
    elif look.race is None:
        badge, why = (
            "Counting",
            f"Its first check comes once it has counted {amount(grace, 'row')}.",
        )
    else:
        reason = look.race.reason.removesuffix(": won by the bound").removesuffix(
            ": forced by a tie"
        )
        badge, why = VERDICTS[look.race.verdict], f"At row {look.race.row:,}, {reason}."
    kind = look.race.verdict if look.race and look.race.splits else "wait"
    return tag("span", badge, class_=f"badge {kind}") + " " + why


def stretches(frames: Sequence[int]) -> list[tuple[int, int]]:
    return list(zip(frames, [*frames[1:], NEVER], strict=True))
