"""A visitor's own model in place of a recipe's, shown on the table that the link names."""

from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from explorer.app import controls
from explorer.app.own.data import UPLOADED, OwnData
from explorer.app.own.upload import ModelFile
from explorer.app.recipes import Setup
from explorer.app.screen import Visit
from explorer.engine.errors import InputError
from explorer.engine.wording import amount
from explorer.recipe.limits import APP_WORK, times
from explorer.views.markup import html

WORK = 40  # of one row in one tree, on the scale of `APP_WORK`
ABSENT = "This link was made with someone's own model, and the model is not in it."


@dataclass
class OpenedModel:
    name: str  # of its file
    model: Any
    given: Setup  # with the table as the model reads it
    sample: bool  # whether it is the file that comes with the package

    @property
    def code(self) -> str:
        opening = self.given.code.partition("\nmodel = ")[0]
        file = "SAMPLE" if self.sample else repr(self.name)
        opening = "from explorer.adoption.files import SAMPLE\n" * self.sample + opening
        return f"{opening}\nmodel = ex.adopt({file}, train)\n"

    def controls(self, *more: Markup) -> Markup:
        about = html(
            '<p class="small">{{ name }}: {{ size }}, by {{ maker }}. {{ notes|join(" ") }}</p>',
            name=self.name,
            size=amount(self.model.size, "question"),
            maker=self.model.given_,
            notes=[note for note in self.model.data.notes if note not in self.given.table.notes],
        )
        away = controls.button("Grow one of ours", link={"model": None})
        return controls.group("Your model", about, *more, controls.row(away), name="own-model")


def opened_model(given: Setup) -> OpenedModel | None:
    """Return the model that the link asks for. If it cannot be shown, it leaves with a note."""
    visit = given.visit
    if "data" in visit.changed:
        visit.forget("model")
    if "model" not in visit.link:
        return None
    from explorer.adoption import adopt  # the first screen need not wait for these
    from explorer.adoption.files import SAMPLE

    sample = visit.link["model"] == "sample"
    try:
        file = ModelFile.of(SAMPLE.name, SAMPLE.read_bytes()) if sample else _uploaded(visit)
        if (work := WORK * len(file.plan.parts) * (len(given.table) + 2000)) > APP_WORK:
            raise InputError(
                f"{file.name} on this table is about {times(work, APP_WORK)} times the work that "
                "the app allows at once. Use fewer rows, or forest-explorer export --model."
            )
        recipe = given.recipe.but({"columns": "all"})
        model = adopt(file.plan, given.table)
        table = replace(model.data, notes=given.table.notes)
        recipe = recipe.without(*(key for key in "xy" if recipe[key] not in table.names))
        train, test = recipe.split(table)
        model = adopt(file.plan, train) if len(test) else model
    except InputError as error:
        visit.notes.append(str(error))
        del visit.link["model"]
        return None
    if "columns" in visit.changed:
        visit.notes.append(f"{file.name} was fitted on all its features, so it needs them all.")
    visit.link["columns"] = "all"
    given = replace(given, recipe=recipe, table=table, train=train, test=test)
    return OpenedModel(file.name, model, given, sample)


def _uploaded(visit: Visit) -> ModelFile:
    upload = OwnData.of(visit.own).upload
    if upload and upload.model and visit.link.get("data") == visit.link["model"] == UPLOADED:
        return upload.model
    raise InputError(ABSENT)
