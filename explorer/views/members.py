"""The voters as a strip of thumbnails: a forest's members, or the rounds of a chain."""

from collections.abc import Sequence
from itertools import count
from math import ceil

from markupsafe import Markup

from explorer.story import surface
from explorer.story.curve import Curve
from explorer.story.runs.votes import VoteRun
from explorer.views import plane_svg, svg
from explorer.views.svg import during, tag

SHAPE = 0.56  # its panel's height over its width


def thumbnails(run: VoteRun, frames: Sequence[int]) -> dict[int, str]:
    """Return, as data URLs, what the voter that joins at each of some frames would say alone."""
    if run.plane.curve:
        lines = Curve(run.plane, 60).voters(run)
        return {frame: plane_svg.voter(run.plane, lines[frame - 1]) for frame in frames}
    inks = surface.inks(surface.class_count(run.plane))
    pictures = (svg.png(pixels, inks) for pixels in run.thumbnails(frames))
    return dict(zip(frames, pictures, strict=True))


def strip(run: VoteRun, opens: bool = False, tipped: bool = True) -> Markup:
    """With `opens`, a click on a member puts it in the link; otherwise it goes to its step."""
    cells = []
    for frame, picture in thumbnails(run, run.joining).items():
        step = run.step(frame)
        caption, name = run.caption(frame), f"{run.unit} {step.number}"
        face = [tag("img", src=picture, alt=""), tag("span", caption)]
        if opens:
            link = f"member={step.number - 1}&step="
            face.append(
                tag("button", type="button", data_link=link, aria_label=f"Open {name}", tabindex=-1)
            )
        tip = run.sentences[frame] + "\nClick to step through it." * opens if tipped else None
        about = {"data_tip": tip, "data_seek": None if opens else frame, "data_now": frame}
        cells.append(tag("div", tag("div", *face, **about, **during(frame))))
    columns = next(n for n in count(5) if ceil(len(cells) / n) <= n * SHAPE)
    return tag("div", *cells, class_="strip", style=f"--columns:{columns}").replace("</img>", "")
