"""What `ex.show` makes of a fitted encoder."""

from dataclasses import replace

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.bits.encoder import Encoder
from explorer.engine.bits.field import Field
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.story.bits.curve import ScoreCurve
from explorer.story.bits.journey import VALUE, Journey
from explorer.story.plane import Plane
from explorer.views.bits.curve import curve_recording
from explorer.views.bits.follow import follow
from explorer.views.bits.stripes import stripes_recording
from explorer.views.recording import Recording
from explorer.views.sheet import line_chart

PICTURE = Option("value", "Picture", "What to show.", choices=("value", "stripes"))


def encoder_recording(
    encoder: Encoder,
    feature: str | None = None,
    value: float | None = None,
    *,
    picture: str = "value",
    x: str | int | None = None,
    y: str | int | None = None,
) -> Recording:
    """Follow one value of a feature into its bits, or show each bit's stripes on the x, y plane."""
    _ = encoder.fields  # refuses if it is not fitted
    if PICTURE.check("picture", picture) == "value" and x is None and y is None:
        journey = Journey.of(encoder, feature, VALUE.check("value", value))
        return replace(follow(journey), poster=_staircase(journey.field))
    if feature is not None or value is not None:
        raise InputError("Give a feature and a value to follow, or x and y for stripes; not both.")
    plane = Plane.of(encoder.data_, x, y)
    return replace(
        stripes_recording(encoder, plane), poster=_waves(encoder[plane.across.column or 0])
    )


def _values(field: Field) -> Floats:
    """Return the ends of every bucket, in order."""
    edges = np.column_stack([np.nextafter(field.edges, -np.inf), field.edges]).ravel()
    return np.concatenate([field.known[:1], edges, field.known[-1:]])


def _staircase(field: Field) -> str:
    x = _values(field)
    return line_chart(x, {"": field.edges.searchsorted(x, "right")}, field.name, "bucket")


def _waves(field: Field) -> str:
    """Return the first few bits one above another, each raised where it is 1."""
    x = _values(field)
    bits = field.table[field.edges.searchsorted(x, "right")].T[:8]
    waves = {f"bit {i}": i + bit / 2 for i, bit in enumerate(bits, 1)}
    return line_chart(x, waves, field.name, "bit, raised where it is 1")


def scores_recording(curve: ScoreCurve) -> Recording:
    means = {f"{n:,} rows": s.mean(axis=1) for n, s in zip(curve.sizes, curve.bits, strict=True)}
    poster = line_chart(np.arange(1, curve.bits.shape[1] + 1), means, "bits", curve.score)
    return replace(curve_recording(curve), poster=poster)
