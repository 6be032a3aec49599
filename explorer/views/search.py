"""What a step's search tried, and how far its choice is from the best there was."""

from typing import Any

from markupsafe import Markup

from explorer.engine.steps.step import in_brief
from explorer.engine.wording import amount, number, percent
from explorer.story.margins import contenders
from explorer.story.runs.run import Choice, Run
from explorer.views import svg
from explorer.views.sketches import sketch
from explorer.views.sums import shares
from explorer.views.svg import tag

LISTED = 7


def panel(run: Run, frame: int) -> Markup:
    choices = [choice for choice in run.scenes[frame].choices if choice.question]
    if not choices:
        return tag("p", "No question was chosen at this step.", class_="muted")
    return Markup().join(
        part for choice in choices[:3] for part in _choice(run, choice, len(choices))
    )


def _choice(run: Run, choice: Choice, among: int) -> list[Markup]:
    audit, chosen = choice.audit, choice.question
    assert chosen is not None
    score, who = max(chosen.score, 0), ""
    if choice.label is not None and run.data.classes is not None:
        who = f"For {run.data.classes[choice.label]}: "
    parts = [tag("p", f"{who}{audit.how}. ", _verdict(run, choice))]
    if len(audit.rounds) > 2:
        return [*parts, _generations(run, audit.rounds)] if among == 1 else parts
    ranked = sorted(contenders(choice), key=lambda question: -question.score)
    scores = {in_brief(question): max(question.score, 0) for question in ranked[: LISTED // among]}
    scores.setdefault(in_brief(chosen), score)
    if choice.disturbed:
        parts.append(tag("p", "The scores as disturbed, not the true ones:", class_="muted"))
    parts.append(shares(scores, max(scores.values()), chosen=in_brief(chosen)))
    notes = [f"The top {LISTED} of {len(ranked):,}."] * (len(ranked) > LISTED)
    if audit.search.scans:
        notes.append("Each is the best cut of its kind.")
    return parts + [tag("p", " ".join(notes), class_="muted")] * (among == 1)


def _verdict(run: Run, choice: Choice) -> str:
    assert choice.question is not None
    score, best = max(choice.question.score, 0), choice.audit.best
    if best is None or best.score <= score * (1 + 1e-9) + 1e-12:
        return f"Its {run.score}, {number(score)}, is the best on offer."
    return (
        f"Its {run.score}, {number(score)}, is {percent(score / best.score)} of the best on offer: "
        f"{number(best.score)}, for {in_brief(best)}."
    )


def _generations(run: Run, rounds: list[list[Any]]) -> Markup:
    top = max(question.score for generation in rounds for question in generation) or 1
    dots, fittest = "", []
    for i, generation in enumerate(rounds):
        x = 44 + 256 * i / (len(rounds) - 1)
        heights = [80 - 72 * max(question.score, 0) / top for question in generation]
        dots += "".join(f"M{x:.0f},{y:.0f}h0" for y in heights)
        fittest += [(x, min(heights))] if heights else []
    return sketch(
        "Scores by generation",
        tag("path", d="M34,8V80H306", class_="rule"),
        tag("path", d=dots, class_="crowd"),
        tag("path", d=svg.path([fittest]), class_="drop"),
        svg.text(30, 12, number(top, 2), class_="count end"),
        svg.text(30, 48, run.score[:4], class_="count end"),
        svg.text(30, 83, "0", class_="count end"),
        svg.text(
            170, 93, f"{amount(len(rounds), 'generation')}; the line is the fittest", class_="count"
        ),
    )
