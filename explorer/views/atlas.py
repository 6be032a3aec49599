"""The atlas as a table of thumbnails, which fills in as its cells are fitted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from time import thread_time

from markupsafe import Markup

from explorer.engine.model import Progress
from explorer.engine.wording import amount, listed
from explorer.forms import form_of
from explorer.story.atlas import LEFT_OUT, SHORTER, Atlas, Cell
from explorer.story.differences import word
from explorer.story.errors import error_name, spell_errors
from explorer.story.plane import Plane
from explorer.views.markup import html
from explorer.views.plane import legend
from explorer.views.plane_svg import thumbnail
from explorer.views.player import asset
from explorer.views.recording import Recording

PIXELS, OF_MANY = 96, 48  # each way: of a single model, and of a forest
OF_ROUNDS = 64  # each pixel is asked hundreds of questions
NAMED = 3  # cells that the sentence names
STAGE = Markup(
    '<div class="card" data-card="atlas" data-title="Atlas" data-at="1 1" data-least="340 340" '
    'data-control="atlas"><div class="scroll" data-panel="atlas"></div></div>'
)


@dataclass(eq=False)
class AtlasView:
    atlas: Atlas
    plane: Plane
    link: Callable[[Cell], str]  # the address that a cell opens
    hint: str = ""  # how the sentence ends
    pictures: dict[Cell, Markup] = field(default_factory=dict)

    @property
    def waiting(self) -> list[Cell]:
        return [cell for cell in self.atlas.affordable if cell not in self.pictures]

    def fill(self, progress: Progress, seconds: float = inf) -> None:
        """Fit and draw further cells, until they are done or that much computing has passed."""
        until = thread_time() + seconds
        for cell in self.waiting:
            if twin := self.atlas.twin(cell, self.pictures):
                cell.error, cell.size = twin.error, twin.size
                self.pictures[cell] = self.pictures[twin]
            else:
                model = self.atlas.fit(cell, progress)
                form = form_of(model)
                pixels = OF_MANY if form.has_members else OF_ROUNDS if form.has_rounds else PIXELS
                self.pictures[cell] = thumbnail(self.plane, model, pixels=pixels)
            if thread_time() >= until:
                break

    def recording(self) -> Recording:
        recording = self.cells()
        recording.stage, recording.style = STAGE, asset("compare.css")
        recording.title = f"The atlas of {self.atlas.train.name}"
        return recording

    def cells(self) -> Recording:
        """Return the parts that change as it fills."""
        atlas, waiting = self.atlas, self.waiting
        measure, best = error_name(atlas.train, atlas.judged_on), [] if waiting else atlas.best
        rows = amount(len(atlas.test or atlas.train), "row")
        sentence = f"Every pivot under every sharpener, with its {measure} on {rows}"
        sentence += " and its size in questions."
        if best:
            names = listed(cell.name for cell in best)
            whose = f"shared by {len(best)}" if len(best) > NAMED else f"by {names}"
            sentence += f" The lowest is {spell_errors([best[0].error], atlas.train)[0]}, {whose}."
        words = {"word": word, "spell": spell_errors, "amount": amount, "left_out": LEFT_OUT}
        parts = {"waiting": waiting, "best": best, "measure": measure, "key": legend(self.plane)}
        table = html(asset("atlas.html"), **vars(self), **words, **parts, shorter=SHORTER)
        return Recording(narration=[f"{sentence} {self.hint}".strip()], panels={"atlas": table})
