"""The colours of a picture. Its paper is opaque, so it reads on any slide."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from explorer.story import palette

CONTRAST = 3  # what WCAG asks of a graphic against its background


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    faint: str
    grid: str
    accent: str
    wash: float  # how strongly a leaf takes its class's colour

    def washed(self, colour: str, strength: float | None = None) -> str:
        return _mixed(colour, self.paper, self.wash if strength is None else strength)

    def colour(self, index: int) -> str:
        """Return a class's colour, lightened if it would sink into a dark leaf."""
        return _clear(palette.colour(index), self)


@cache
def _clear(colour: str, theme: Theme) -> str:
    if luminance(theme.paper) > 0.5:
        return colour
    tries = (_mixed("#ffffff", colour, share) for share in np.linspace(0, 1, 21))
    behind = max((theme.washed(hue) for hue in palette.HUES), key=luminance)
    return next(own for own in tries if contrast(own, behind) >= CONTRAST)


@cache
def _mixed(colour: str, other: str, share: float) -> str:
    mixed = palette.rgb(colour) * share + palette.rgb(other) * (1 - share)
    return "#" + bytes(round(channel) for channel in mixed).hex()


def luminance(colour: str) -> float:
    shares = palette.rgb(colour) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return float(linear @ [0.2126, 0.7152, 0.0722])


def contrast(light: str, dark: str) -> float:
    return (luminance(light) + 0.05) / (luminance(dark) + 0.05)


def _from(colours: dict[str, str], wash: float) -> Theme:
    names = ("paper", "ink", "muted", "faint", "grid", "accent")
    return Theme(**{name: colours[name] for name in names}, wash=wash)


THEMES = {
    "light": _from(palette.LIGHT | {"paper": "#ffffff"}, wash=0.13),
    "dark": _from(palette.DARK, wash=0.2),
    "print": Theme("#ffffff", "#000000", "#000000", "#6e6e6e", "#d9d9d9", "#000000", wash=0),
}
