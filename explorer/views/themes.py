"""The colours of a picture that stands alone. Its paper is opaque, so it reads on any slide."""

from dataclasses import dataclass
from functools import cache

from explorer.story import palette


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    faint: str
    grid: str
    accent: str
    bad: str
    wash: float  # how strongly a leaf takes its class's colour

    def washed(self, colour: str, strength: float | None = None) -> str:
        return _mixed(colour, self.paper, self.wash if strength is None else strength)

    def colour(self, index: int) -> str:
        """Return a class's colour, lightened if it would sink into dark paper."""
        own = palette.colour(index)
        return palette.ON_DARK.get(own, own) if self.paper == palette.DARK["paper"] else own


@cache
def _mixed(colour: str, other: str, share: float) -> str:
    mixed = palette.rgb(colour) * share + palette.rgb(other) * (1 - share)
    return "#" + bytes(round(channel) for channel in mixed).hex()


def _from(colours: dict[str, str], wash: float) -> Theme:
    names = ("paper", "ink", "muted", "faint", "grid", "accent", "bad")
    return Theme(**{name: colours[name] for name in names}, wash=wash)


THEMES = {
    "light": _from(palette.LIGHT | {"paper": "#ffffff"}, wash=0.13),
    "dark": _from(palette.DARK, wash=0.2),
    "print": Theme("#ffffff", "#000000", "#000000", "#6e6e6e", "#d9d9d9", "#000000", "#000000", 0),
}
# A thumbnail follows the theme of the page that it is in, if that has one.
PAGE = _from({name: f"var(--{name}, {colour})" for name, colour in palette.LIGHT.items()}, wash=0)
