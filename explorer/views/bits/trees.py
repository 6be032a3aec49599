"""The tree on raw numbers beside the tree on bits, stepping together."""

from collections.abc import Callable
from typing import Any

from explorer.engine.sharpeners import Tree
from explorer.story.bits import title
from explorer.story.bits.rivals import FLOAT, Rival, narration, scores
from explorer.views import player, tree
from explorer.views.growth import Growth
from explorer.views.markup import html
from explorer.views.recording import Recording, Steps, merge

ROOM = 400, 220  # for each tree's diagram
SHRINK = 0.75  # these planes are half the usual size

COSTS = """{% for name, texts, shares in rows %}<div class="cost"><h3>{{ name }}</h3>
{% for text in texts %}<span>{{ ("Raw", "Bits")[loop.index0] }}</span>
<span><i style="width:{{ shares[loop.index0] }}%"></i></span><b>{{ text }}</b>{% endfor %}</div>
{% endfor %}"""


def trees_recording(
    raw: Tree, bits: Tree, **details: Any
) -> tuple[Recording, Callable[[], Recording]]:
    """Return the view, and a function for the rest of it: what is slow, and not needed at first.

    `details` go to `Growth.of`: the `test` rows, `x`, `y` and `progress`.
    """
    left, right = (
        Growth.of(model, prefix=prefix, margins=False, room=ROOM, shrink=SHRINK, **details)
        for model, prefix in ((raw, "raw-"), (bits, "bits-"))
    )
    rivals = (
        Rival("Raw", left.run, FLOAT * len(raw.data.features)),
        Rival("Bits", right.run, bits.pivot_.encoder.width),  # type: ignore[attr-defined]
    )
    sentences = narration(*rivals)
    recording = Recording(
        stage=html(
            player.asset("bits-trees.html"), sides=[(left, "On raw numbers"), (right, "On bits")]
        ),
        narration=sentences,
        panels={
            "data": title(raw.data),
            "costs": Steps([_costs(rivals, k, len(sentences) - 1) for k in range(len(sentences))]),
        },
        start=-1,
        style=tree.style() + player.asset("bits.css"),
        title="Raw numbers against bits",
    )
    merge(recording, left.parts(), right.parts())
    return recording, lambda: merge(left.rest(), right.rest())


def _costs(rivals: tuple[Rival, Rival], frame: int, last: int) -> str:
    def counts(name: str, values: list[Any], most: float = 0) -> tuple[str, list[str], list[int]]:
        most = most or max(value or 0 for value in values) or 1
        texts = ["–" if value is None else f"{value:,}" for value in values]
        return name, texts, [round(100 * (value or 0) / most) for value in values]

    def scored(rows: str) -> tuple[str, list[str], list[int]]:
        numeric = rivals[0].run.data.classes is None
        name = f"{rows.capitalize()} {'squared error' if numeric else 'accuracy'}"
        return name, scores(rivals, rows, frame), [r.bar(rows, frame) for r in rivals]

    at, where = (frame, "this node") if 0 < frame < last else (1, "the root")
    rows = [
        counts(
            f"Questions to try at {where}",
            [r.tried(at) for r in rivals],
            max(r.tried(1) or 0 for r in rivals),
        ),
        counts("Bits in a row", [r.width for r in rivals]),
        counts("Nodes", [r.nodes(frame) for r in rivals], max(r.nodes(last) for r in rivals)),
        *map(scored, rivals[0].run.errors),
    ]
    return html(COSTS, rows=rows)
