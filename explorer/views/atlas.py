"""The atlas as a table of thumbnails."""

from collections.abc import Callable

from explorer.engine.model import Progress
from explorer.engine.wording import amount, listed
from explorer.story.atlas import LEFT_OUT, Atlas, Cell
from explorer.story.compare import error_name, spell_error, word
from explorer.story.plane import Plane
from explorer.views.markup import html
from explorer.views.plane import legend
from explorer.views.plane_svg import thumbnail
from explorer.views.player import asset
from explorer.views.reel import Reel

PIXELS = 96  # each way, for a single model
NAMED = 3  # cells that the sentence names


def atlas_reel(atlas: Atlas, plane: Plane, link: Callable[[Cell], str], progress: Progress) -> Reel:
    """Fit the atlas, and return its view. `link` gives the address that a cell opens."""
    pixels = PIXELS // 2 if atlas.recipe.kind("conditioner") else PIXELS
    pictures = {cell: thumbnail(plane, model, pixels=pixels) for cell, model in atlas.fit(progress)}
    measure, best = error_name(atlas.judged_on, atlas.train), atlas.best
    rows = amount(len(atlas.test or atlas.train), "row")
    sentence = f"Every pivot under every sharpener, with its {measure} on {rows}"
    sentence += " and its size in questions."
    if best:
        names = listed(cell.name for cell in best)
        whose = f"shared by {len(best)}" if len(best) > NAMED else f"by {names}"
        sentence += f" The lowest is {spell_error(best[0].error, atlas.train)}, {whose}."
    words = {"word": word, "spell_error": spell_error, "amount": amount, "left_out": LEFT_OUT}
    parts = {"pictures": pictures, "best": best, "measure": measure, "key": legend(plane)}
    return Reel(
        html(asset("atlas.html"), atlas=atlas, plane=plane, link=link, **words, **parts),
        [sentence],
        style=asset("compare.css"),
        title=f"The atlas of {atlas.train.name}",
    )
