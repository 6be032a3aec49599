"""The Grow workspace: pick data and three layers, and step through the making of the model."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from explorer.app import controls, grow_exports, presets, probes, rounds, turn
from explorer.app.coded import coded
from explorer.app.opened_model import opened_model
from explorer.app.recipe_controls import data_controls, layer_controls
from explorer.app.recipes import Setup, evaluate_link, setup
from explorer.app.screen import Action, Screen, Visit
from explorer.engine.options import Option
from explorer.forms import form_of
from explorer.recipe import OPTIONS
from explorer.recipe.elsewhere import elsewhere
from explorer.story.progress import stretch
from explorer.views.growth import Growth
from explorer.views.markup import html
from explorer.views.recording import merge

EXAMPLE = {"data": "moons", "depth": "4"}  # what an empty link opens on

MEMBER = Option(None, "Look at", "The whole forest, or one member of it.", int, 0, optional=True)


def screen(visit: Visit) -> Screen:
    if not visit.link.keys() & {*OPTIONS, "preset"}:
        visit.link |= EXAMPLE
    if visit.changed & {"conditioner", "members", "preset"}:
        visit.forget("member")
    probes.forget_stale(visit)
    presets.expand(visit)
    given = asked = setup(visit)
    theirs = None
    if written := coded(visit):
        given, model = written.setup(given), written.fitted()
    elif theirs := opened_model(given):
        given, asked, model = theirs.given, theirs.given, theirs.model
    else:
        model = given.fit(stretch(visit.progress, 0, 0.7))
    member = _member(visit, model)
    x, y = given.plotted
    shown = model if member is None else model.member(member)
    opened = rounds.opened(visit, shown, "model" if member is None else "member")
    growth = Growth.of(
        opened.tree if opened else shown,
        None if opened else given.test,
        x=x,
        y=y,
        order=given.recipe["order"],
        progress=stretch(visit.progress, 0.7, 1),
        served=not visit.offline,
        member=member,
        round=(opened.name, opened.back) if opened else None,
        opening=visit.opening,
        still=visit.hurried and not given.recipe.by_hand,
    )
    run = growth.run
    exported, part = (opened.tree, None) if opened else (model, member)

    actions: dict[str, Action] = {
        "probe": lambda act: probes.drop(act, run),
        "export": grow_exports.action(exported, run, part),
    }
    inside = _member_choice(model, member, "member", MEMBER) + (opened.controls if opened else [])
    side = [data_controls(asked)]
    menu = grow_exports.menu(*_member_choice(exported, part, "export-member", grow_exports.PART))
    if theirs:
        side += [theirs.controls(*inside)]
    else:
        side += [presets.control(asked.recipe, asked.train), layer_controls(asked, "", *inside)]
    other = written or theirs  # a model that the controls did not make
    if not other and (game := turn.take(visit, given, run)):
        export = grow_exports.action(model, run, member, now=game.on_screen)
        return Screen(game.recording(visit), side, {"turn": game.act, "export": export}, [menu])
    side += [_to_evaluate(visit, asked)]
    code = (other or given).code
    code += "" if member is None else f"member = model.member({member})\n"
    code += opened.code if opened else ""
    code += "" if other else elsewhere(given.recipe, given.train)
    recording = merge(growth.recording(code, complete=False), probes.linked(visit, run))
    if visit.offline:
        recording.poster = growth.poster()
    whole = replace(growth, still=False) if growth.still else growth
    made = Screen(recording, side, actions, [menu])
    made.followed_by(whole.extras, visit, run, steps=lambda: whole.recording(code, complete=False))
    return made if other else turn.invite(made, given, run)


def _to_evaluate(visit: Visit, given: Setup) -> Markup:
    """Each workspace keeps its own place, so the header's tab would leave this model behind."""
    own = {"part": "mistakes", "model": visit.link["model"]} if "model" in visit.link else {}
    link = '<a class="onward" data-control="to-evaluate" href="{{ to }}">Evaluate this model</a>'
    return html(link, to=evaluate_link(given.recipe, **own))


def _member(visit: Visit, model: Any) -> int | None:
    if not form_of(model).has_members:
        visit.link.pop("member", None)
        return None
    return visit.read({"member": MEMBER.but(high=model.members - 1)})["member"]


def _member_choice(model: Any, member: int | None, name: str, option: Option) -> list[Markup]:
    if not form_of(model).has_members:
        return []
    labels = {None: "Whole forest"} | {i: f"Member {i + 1}" for i in range(model.members)}
    return [controls.choice(name, option, member, labels=labels, kind="select")]
