"""What stands in, on a site, for the libraries that have no build for the browser.

This is the one seam: nothing else asks where it runs.
"""

import json
from functools import partial

from explorer.datasets.limits import APP_LIMITS
from explorer.views import figures, plane_figure
from explorer.views.bits import forest, stripes
from explorer.views.recording import Picture

UPLOAD_LIMIT = APP_LIMITS.size
BOKEH_JS = "bokeh/server/static/js/bokeh.min.js"  # of all Bokeh, a saved page needs only this
PIXELS = b"from imagecodecs import png_decode as decoded\n"  # Pillow's one job
# Every Bokeh picture that a recording may hold.
PICTURES: tuple[Picture, ...] = (
    plane_figure.picture,
    partial(plane_figure.picture, curved=True),
    forest.picture,
    stripes.picture,
)


def files() -> dict[str, bytes]:
    """Return the files to add or replace, by their paths under site-packages."""
    drawn = {figures.name_of(picture): figures.drawn(picture) for picture in PICTURES}
    return {
        f"explorer/views/{figures.READY}": json.dumps(drawn).encode(),
        "explorer/export/pixels.py": PIXELS,
        "bokeh/__init__.py": b"",
    }
