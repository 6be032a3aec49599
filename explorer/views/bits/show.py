"""What `ex.show` makes of a fitted encoder."""

from explorer.engine.bits.encoder import Encoder
from explorer.engine.errors import InputError
from explorer.engine.options import Option
from explorer.story.bits.journey import VALUE, Journey
from explorer.story.plane import Plane
from explorer.views.bits.follow import follow
from explorer.views.bits.stripes import stripes_reel
from explorer.views.reel import Reel

PICTURE = Option("value", "Picture", "What to show.", choices=("value", "stripes"))


def encoder_reel(
    encoder: Encoder,
    feature: str | None = None,
    value: float | None = None,
    *,
    picture: str = "value",
    x: str | int | None = None,
    y: str | int | None = None,
) -> Reel:
    """Follow one value of a feature into its bits, or show each bit's stripes on the x, y plane."""
    _ = encoder.fields  # refuses if it is not fitted
    if PICTURE.check("picture", picture) == "value" and x is None and y is None:
        return follow(Journey.of(encoder, feature, VALUE.check("value", value)))
    if feature is not None or value is not None:
        raise InputError("Give a feature and a value to follow, or x and y for stripes; not both.")
    return stripes_reel(encoder, Plane.of(encoder.data_, x, y))
