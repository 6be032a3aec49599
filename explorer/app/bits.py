"""The Bits workspace: six parts, from one value's bits to the synthetic kidney study."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from explorer.app import bits_study, controls
from explorer.app.bits_controls import code_controls, depth_control
from explorer.app.recipe_controls import data_controls
from explorer.app.recipes import Setup, setup_over
from explorer.app.screen import Act, Patch, Screen, Visit
from explorer.datasets import kidney
from explorer.engine.bits.encoder import Encoder
from explorer.engine.options import Option
from explorer.engine.pivots import Bit
from explorer.engine.sharpeners import Tree
from explorer.engine.table.dataset import Dataset
from explorer.recipe import DATA_OPTIONS
from explorer.story.bits.curve import bits_curve
from explorer.story.bits.journey import VALUE, Journey, followable
from explorer.story.bits.study import CURVE_FEATURES
from explorer.story.plane import Plane
from explorer.views.bits.curve import curve_recording
from explorer.views.bits.follow import follow, nothing_to_follow
from explorer.views.bits.stripes import stripes_recording
from explorer.views.bits.trees import trees_recording

FEATURE = Option(None, "Feature", "Whose values to show.", optional=True)
STUDY = ("study", "forest")  # the parts about the kidney study


def screen(visit: Visit) -> Screen:
    key = visit.read({"part": PART})["part"]
    if "part" in visit.changed:
        visit.forget("step")
        if (visit.before.get("part") in STUDY) != (key in STUDY):
            visit.forget("depth")  # of one tree, or of the study's members
    if "data" in visit.changed:
        visit.forget("feature")
    if visit.changed & {"data", "feature"}:
        visit.forget("value")
    made = PARTS[key].screen(visit)
    titles = {name: part.title for name, part in PARTS.items()}
    return replace(made, controls=[controls.parts(titles, key), *made.controls])


def followers(visit: Visit) -> dict[str, Callable[[Dataset], Tree]]:
    """The models that follow the brush while a visitor paints points."""
    pivot = Bit(**visit.read(Bit.options()))
    return {
        "On raw numbers": lambda data: Tree().fit(data),
        "On bits": lambda data: Tree(pivot).fit(data),
    }


def _follow(visit: Visit) -> Screen:
    given = _data(visit, {"data": "kidney"}, plotted=False)
    chosen, code = code_controls(visit, bits=5)
    encoder = Encoder(**chosen).fit(given.train)
    names = followable(encoder)
    if not names:
        return Screen(nothing_to_follow(encoder), [code, _data_controls(given, plotted=False)])
    usual = "mean" if "mean" in names else max(names, key=lambda name: encoder[name].buckets)
    options = {"feature": FEATURE.but(default=usual, choices=tuple(names)), "value": VALUE}
    journey = Journey.of(encoder, **visit.read(options))
    field = journey.field
    # The usual ones depend on the number of bits, and must not move when that does.
    visit.link |= {"feature": field.name, "value": journey.text}

    def drag(to: Callable[[float], Journey]) -> Callable[[Act], Patch]:
        def action(act: Act) -> Patch:
            moved = to(act.number("x"))
            recording = replace(follow(moved), stage="", style="")
            return Patch(
                recording, link={"value": moved.text}, redraw=act.values.get("phase") == "end"
            )

        return action

    def to_bucket(x: float) -> Journey:
        return Journey.to_bucket(encoder, field, int(np.clip(round(x), 0, field.buckets - 1)))

    listed = {name: name for name in names}
    value = [
        controls.choice("feature", options["feature"], field.name, labels=listed, kind="select"),
        controls.entry("value", VALUE, journey.text),
    ]
    side = [code, controls.group("Follow", *value), _data_controls(given, plotted=False)]
    return Screen(follow(journey), side, {"value": drag(journey.near), "bucket": drag(to_bucket)})


def _stripes(visit: Visit) -> Screen:
    given = _data(visit, {"data": "moons"})
    chosen, code = code_controls(visit, bits=4)
    train = given.train.select(*dict.fromkeys(given.plotted))
    recording = stripes_recording(Encoder(**chosen).fit(train), Plane.of(train, *given.plotted))
    return Screen(recording, [code, _data_controls(given)])


def _trees(visit: Visit) -> Screen:
    given = _data(visit, {"data": "moons"})
    depth, slider = depth_control(visit, None)
    chosen, code = code_controls(visit, slider, bits=4)
    raw = given.recipe.but({"depth": depth})
    recipes = raw, raw.but({"pivot": "bit", **chosen})
    trees: list[Any] = [replace(given, recipe=recipe).fit(visit.progress) for recipe in recipes]
    x, y = given.plotted
    recording, rest = trees_recording(*trees, test=given.test, x=x, y=y, progress=visit.progress)
    return Screen(recording, [code, _data_controls(given)]).followed_by(rest, visit)


def _curve(visit: Visit) -> Screen:
    given = _data(visit, {"data": "kidney", "rows": "2000"}, plotted=False)
    depth, slider = depth_control(visit, None)
    chosen, code = code_controls(visit, slider, bits=None)
    data = given.table
    if data.credit == kidney.SYNTHETIC:
        data = data.select(*CURVE_FEATURES)
    recording = curve_recording(bits_curve(data, chosen["code"], depth, visit.progress))
    return Screen(recording, [code, _data_controls(given, plotted=False)])


def _data(visit: Visit, example: dict[str, str], plotted: bool = True) -> Setup:
    """Each part has its own example, until the visitor chooses data for all of them."""
    if visit.changed & DATA_OPTIONS.keys():
        visit.link.setdefault("data", example["data"])
    # The trees are built here, so the recipe's own must not count against the limit on work.
    fixed = {"depth": "1"} | ({} if plotted else {"columns": "all"})
    return setup_over(visit, example | fixed, DATA_OPTIONS.keys() - fixed.keys())


def _data_controls(given: Setup, plotted: bool = True) -> Markup:
    """A part with no plane has no use for a choice of axes, which a narrow table is not offered."""
    return data_controls(given if plotted else replace(given, table=given.table.select(0)))


class BitsPart(NamedTuple):
    title: str
    screen: Callable[[Visit], Screen]


PARTS = {
    "follow": BitsPart("From a number to bits", _follow),
    "stripes": BitsPart("What a bit asks", _stripes),
    "trees": BitsPart("Raw numbers against bits", _trees),
    "curve": BitsPart("How many bits?", _curve),
    "study": BitsPart("Kidney study (synthetic)", bits_study.study),
    "forest": BitsPart("The study's forest", bits_study.forest),
}
PART = Option("follow", "Part", "Which part of the workspace shows.", choices=tuple(PARTS))
