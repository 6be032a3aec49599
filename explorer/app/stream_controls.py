"""The Stream workspace's side bar."""

from typing import Any

from markupsafe import Markup

from explorer.app import controls, own
from explorer.app.screen import Visit
from explorer.datasets import CATALOGUE
from explorer.datasets.streams import GENERATORS
from explorer.engine.options import Option
from explorer.engine.wording import amount
from explorer.recipe import DATA_OPTIONS
from explorer.recipe.stream import APP_ROWS, CLASSROOM, PAPER, StreamRecipe
from explorer.story.stream.run import StreamRun
from explorer.views.markup import html

DETAIL = Option(
    0,
    "Every check from row",
    "A long run skips checks. From this row on, the next 200 are each a step.",
    int,
    low=0,
    high=APP_ROWS,
)
STOPS: dict[str, list[Any]] = {
    "rows": [
        500,
        1000,
        2000,
        3000,
        5000,
        *(n * 10**p for p in (4, 5, 6) for n in (1, 2, 5)),
        10**7,
    ],
    "noise": [None, *(i / 20 for i in range(11)), 0.7, 1.0],
    "delta": [1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.05, 0.1, 0.2, 0.5],
    "tau": [0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5],
    "grace": [1, 5, 10, 20, 50, 100, 200, 500, 1000],
    "purity": [0.9, 0.95, 0.99, 0.999, 1.0],
    "max-active": [1, 2, 3, 5, 10, 20, 50, 100, None],
    "max-memory": [10_000, 20_000, 50_000, 100_000, 1_000_000, 10_000_000, None],
    "start": [0, 50, 100, 200, 500, 1000, 5000],
    "rescan": [0, 100, 200, 500, 1000, 5000],
    "members": [2, 3, 5, 10, 20, 50],
}
WORDS: dict[str, dict[Any, str]] = {
    "noise": {None: "usual"},
    "max-active": {None: "all"},
    "max-memory": {n: f"{n // 1000:,} kB" if n else "any" for n in STOPS["max-memory"]},
    "start": {0: "off"},
    "rescan": {0: "off"},
    "rows": {n * 10**6: f"{n} M" for n in (1, 2, 5, 10)},
    "leaves": {"majority": "Majority", "bayes": "Naive Bayes", "adaptive": "Adaptive"},
    "conditioner": {"none": "One tree", "bagging": "Online bagging"},
}
LAPS = (1, 2, 3, 5, 10, 20, 50, 100)
RULES = ("delta", "tau", "grace")


def side_bar(visit: Visit, recipe: StreamRecipe, run: StreamRun, detail: int) -> list[Markup]:
    def fields(*keys: str) -> list[Markup]:
        return [_field(recipe, key) for key in keys if not recipe.idle(key)]

    entries: dict[str, Any] = {**CATALOGUE, **GENERATORS}
    option = recipe.option("data")
    titles = {
        name: entries[name].title + " (table)" * (name not in GENERATORS)
        for name in option.choices
        if name in entries
    }
    titles = {key: data.name for key, data in own.tables(visit).items()} | titles
    about = option.but(help=getattr(entries.get(recipe["data"]), "description", option.help))
    source = [controls.choice("data", about, recipe["data"], labels=titles, kind="select")]
    source += [own.buttons(visit)]
    source += fields("rows", "change", "region")
    source += [controls.entry("detail", DETAIL, detail)] * (run.recorder.thinned or detail > 0)
    rare = fields("noise", "data-seed", "shuffle")
    rare += [
        controls.entry(k, recipe.option(k), recipe[k])
        for k in ("at", "width")
        if not recipe.idle(k)
    ]
    if len(names := run.plane.data.names) > 2:
        labels = dict(zip(names, names, strict=True))
        for key, ruler in zip("xy", run.plane.rulers, strict=True):
            chosen = ruler.feature.name
            rare.append(
                controls.choice(key, DATA_OPTIONS[key], chosen, labels=labels, kind="select")
            )

    memory = fields("max-active", "max-memory", "drop-poor")
    others = fields(
        "start", "rescan", "numeric", "measure", "purity", "conditioner", "members", "seed"
    )
    return [
        controls.group(
            "Data", *source, controls.more(*rare, name="more-data"), name="data-controls"
        ),
        controls.group("When to split", *fields(*RULES), _whose(recipe), name="bound-controls"),
        controls.group(
            "Refinements",
            *fields("leaves", "drift"),
            controls.more(*memory, title="Memory", name="more-memory"),
            controls.more(*others),
            name="refinements",
        ),
    ]


def _field(recipe: StreamRecipe, key: str) -> Markup:
    if key.endswith("seed"):
        return controls.entry(key, recipe.option(key), recipe[key])
    details: dict[str, Any] = {
        name: table[key] for name, table in (("stops", STOPS), ("labels", WORDS)) if key in table
    }
    if key == "rows" and (table := recipe.table) is not None:
        laps = {n * len(table): amount(n, "lap") for n in LAPS if n * len(table) <= APP_ROWS}
        details = {"stops": list(laps), "labels": laps}
    return controls.field(key, recipe.option(key), recipe[key], **details)


def _whose(recipe: StreamRecipe) -> Markup:
    """Say whether these are the paper's settings, and offer the other kind."""
    paper = "δ = 1e-7, τ = 0.05, grace 200"
    if all(recipe[key] == PAPER[key] for key in RULES):
        words = "These are the paper's settings: a split can take thousands of rows."
        button = controls.button(
            "Use classroom settings", link=dict.fromkeys([*CLASSROOM, "step", "leaf"])
        )
    else:
        classroom = all(recipe[key] == CLASSROOM[key] for key in RULES)
        words = "Classroom settings, for quick splits. " * classroom + f"The paper's are {paper}."
        rules = PAPER if recipe.table is None else {key: PAPER[key] for key in RULES}
        button = controls.button(
            "Use the paper's settings", link=rules | {"step": None, "leaf": None}
        )
    return html(
        '<p class="small muted">{{ words }}</p>{{ row }}', words=words, row=controls.row(button)
    )
