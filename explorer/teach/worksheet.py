"""A worksheet and its key, each a page to print."""

import math

from explorer.engine.options import Option
from explorer.teach.problems import problems
from explorer.views.markup import html
from explorer.views.player import asset

SEED = Option(1, "Sheet number", "Each number gives different problems.", int, 0, 999_999)


def worksheet(seed: int = SEED.default) -> tuple[str, str]:
    """Return the students' page and the key, as HTML documents."""
    parts = {
        "problems": problems(SEED.check("seed", seed)),
        "seed": seed,
        "logs": {n: f"{math.log2(n):.3f}" for n in range(1, 17)},
    }
    template = asset("worksheet.html", "explorer.teach")
    return str(html(template, key=False, **parts)), str(html(template, key=True, **parts))
