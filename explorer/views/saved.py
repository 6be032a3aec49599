"""A recording with everything that it needs in one HTML document, for a file or a notebook."""

import base64
import gzip
from functools import cache
from importlib.resources import files

from explorer.views import player
from explorer.views.markup import html
from explorer.views.packing import dumps, pack
from explorer.views.recording import Recording


def document(recording: Recording, *, bare: bool = False) -> str:
    """Return a page that plays the recording offline; if `bare`, with no heading."""
    page = html(
        player.asset("saved.html"),
        title=recording.title or "Forest Explorer",
        bare=bare,
        poster=_picture(recording),
        style=player.style(),
        player=player.markup(),
        script=player.script(player.asset("saved.js")),
        bokeh=_bokeh(),
        recording=_deflate(dumps(pack(recording))),
    )
    return str(page)


def cell(recording: Recording, height: int) -> str:
    """Return it as a notebook shows it. It steps with no kernel, as it carries its own player."""
    view = html(
        player.asset("notebook.html"),
        title=recording.title or "Forest Explorer",
        page=document(recording, bare=True),
        height=height,
        poster=_picture(recording),
    )
    return str(view)


def _picture(recording: Recording) -> str:
    return html(
        '{% if svg %}<img alt="{{ alt }}" style="max-width:100%" '
        'src="data:image/svg+xml;base64,{{ svg }}">{% else %}<p>{{ last }}</p>{% endif %}',
        svg=base64.b64encode(recording.poster.encode()).decode(),
        alt=recording.title or "The finished model",
        last=recording.narration[-1] if recording.narration else recording.title,
    )


@cache
def _bokeh() -> str:
    return _deflate((files("bokeh") / "server/static/js/bokeh.min.js").read_text(encoding="utf-8"))


def _deflate(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
