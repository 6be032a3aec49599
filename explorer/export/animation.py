"""Slides as an animated GIF."""

from collections.abc import Iterable
from dataclasses import replace
from io import BytesIO

from PIL import Image

from explorer.engine.errors import InputError
from explorer.engine.model import Progress
from explorer.export.options import Settings
from explorer.export.pictures import picture

DPI = 96  # 1280 by 720 pixels
FRAMES = 10  # a GIF may have this many times the pixels of a PNG; each takes one byte meanwhile
HELD = 2  # times as long is the last slide shown, before it all starts again


def gif(slides: Iterable[str], settings: Settings, progress: Progress) -> bytes:
    settings, frames = replace(settings, dpi=settings.dpi or DPI), list[Image.Image]()
    most = FRAMES * settings.pixels
    for slide in slides:
        frame = Image.open(BytesIO(picture([slide], "png", settings, progress))).convert("RGB")
        if (len(frames) + 1) * frame.width * frame.height > most:
            raise InputError(
                f"The GIF would be over the limit of {most:,} pixels in all. "
                "Choose a lower dpi or an earlier step, or export a PDF."
            )
        frames.append(_indexed(frame))
    each = round(1000 * settings.seconds)
    times = [each] * (len(frames) - 1) + [HELD * each]
    frames[0].save(file := BytesIO(), "gif", append_images=frames[1:], duration=times, loop=0)
    return file.getvalue()


def _indexed(frame: Image.Image) -> Image.Image:
    """Return a frame in 256 colours. The commonest stay exact, or the paper would flicker."""
    return frame.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
