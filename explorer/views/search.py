"""What a step's search tried, and how far its choice is from the best there was."""

from markupsafe import Markup

from explorer.engine.steps.step import in_brief
from explorer.engine.wording import number
from explorer.story.arithmetic import against
from explorer.story.margins import contenders
from explorer.story.runs.run import Run
from explorer.story.runs.scene import Choice
from explorer.views.recording import Steps
from explorer.views.sketches import generations
from explorer.views.sums import shares
from explorer.views.svg import tag

LISTED = 7


def panels(run: Run) -> Steps:
    return Steps([panel(run, frame) for frame in run.each_frame()])


def panel(run: Run, frame: int) -> Markup:
    choices = [choice for choice in run.scene_at(frame).choices if choice.question]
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
        rounds = [[question.score for question in generation] for generation in audit.rounds]
        return [*parts, generations(run.score, rounds)] if among == 1 else parts
    ranked = sorted(contenders(choice), key=lambda question: -question.score)
    scores = {in_brief(question): max(question.score, 0) for question in ranked[: LISTED // among]}
    scores.setdefault(in_brief(chosen), score)
    if choice.disturbed:
        parts.append(tag("p", "The scores as disturbed, not the true ones:", class_="muted"))
    parts.append(
        shares(scores, max(scores.values()), chosen=in_brief(chosen), among=run.data.names)
    )
    notes = [f"The top {LISTED} of {len(ranked):,}."] * (len(ranked) > LISTED)
    if audit.given:
        notes.append("The grey ones are our own search of these rows.")
    elif audit.search.scans:
        notes.append("Each is the best cut of its kind.")
    return parts + [tag("p", " ".join(notes), class_="muted")] * (among == 1)


def _verdict(run: Run, choice: Choice) -> str:
    assert choice.question is not None
    score, best = max(choice.question.score, 0), choice.audit.best
    if best is None or best.score <= score * (1 + 1e-9) + 1e-12:
        return f"Its {run.score}, {number(score)}, is the best on offer."
    own, most, share = against(score, best.score)
    return f"Its {run.score}, {own}, is {share} of the best on offer: {most}, for {in_brief(best)}."
