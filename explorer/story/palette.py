"""Every colour and marker, for the screen and for exports alike."""

import math

import numpy as np

from explorer.engine.arrays import Array, Floats

# Draw with these, and the player swaps each for its partner in DARK. In HTML, write var(--ink).
PAPER = "#fffffe"  # not pure white, so that "#ffffff" stays white on both themes
INK = "#1c2733"
MUTED = "#5b6877"
FAINT = "#aab4c0"
GRID = "#e4e8ee"
ACCENT = "#b5208a"  # what is being decided now; no class has this colour
GOOD = "#13795b"
BAD = "#c0352b"
# Round the first two classes' points, which on the dark theme would sink into their own regions.
RIMS = "#2468d1", "#b2781f"

LIGHT = {
    "paper": PAPER,
    "ink": INK,
    "muted": MUTED,
    "faint": FAINT,
    "grid": GRID,
    "accent": ACCENT,
    "good": GOOD,
    "bad": BAD,
    "blue-rim": RIMS[0],
    "orange-rim": RIMS[1],
}
DARK = {
    "paper": "#1a212b",
    "ink": "#e8edf3",
    "muted": "#a3afbe",
    "faint": "#5d6a7a",
    "grid": "#2d3744",
    "accent": "#ff85d6",
    "good": "#5ed6a8",
    "bad": "#ff8f85",
    "blue-rim": "#8ab8ff",
    "orange-rim": "#ffd08a",
}

# Blue, orange and green lead: they differ in lightness too, so they survive greyscale.
HUES = (
    *("#2468d0", "#f7a72b", "#14a37f", "#d9482b", "#6cc5f0"),
    *("#9a6fdb", "#94622f", "#c5cc3a", "#f291b4", "#7d8896"),
)
# Each further ten classes take the hues again, mixed with this much white (or, below 0, black).
TINTS = (0.0, 0.38, -0.24, 0.19, -0.12)
MARKERS = ("circle", "triangle", "square", "diamond", "inverted_triangle", "plus", "star")
RAMP = ("#4a4fb5", "#2f7fc1", "#23a6a6", "#6cc56f", "#f3d03e")


def rgb(colour: str) -> Floats:
    """Return red, green and blue, each from 0 to 255."""
    return np.array(list(bytes.fromhex(colour[1:])), dtype=float)


def _spell(channels: Floats) -> str:
    return "#" + bytes(np.rint(channels).astype(np.uint8)).hex()


def _tinted(colour: str, tint: float) -> str:
    return _spell(rgb(colour) * (1 - abs(tint)) + 255 * max(tint, 0))


COLOURS = tuple(_tinted(hue, tint) for tint in TINTS for hue in HUES)
# A point's outline. Light colours get a darker one, to stand out from their own pale regions.
EDGES = (*RIMS, *(_tinted(own, -0.28 * (rgb(own).mean() > 130)) for own in COLOURS[2:]))


def contrast(one: str, other: str) -> float:
    """Return the ratio by which the Web Content Accessibility Guidelines judge two colours."""
    shares = np.array([rgb(one), rgb(other)]) / 255
    linear = np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    dark, light = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return float(light / dark)


def _lightened(own: str) -> str:
    tints = (_tinted(own, tint / 20) for tint in range(21))
    return next(tinted for tinted in tints if contrast(tinted, DARK["grid"]) >= 3)


# The classes' colours that would sink into the dark theme, and what stands in for each there.
ON_DARK = {own: light for own in COLOURS if (light := _lightened(own)) != own}


def colour(index: int) -> str:
    """Return the colour of the class with this index."""
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    """Return its marker, by Bokeh's name. Classes that share a hue never share a marker."""
    return MARKERS[index % len(MARKERS)]


def colours(indices: Array) -> Array:
    return np.take(COLOURS, indices, mode="wrap")


def markers(indices: Array) -> Array:
    return np.take(MARKERS, indices, mode="wrap")


def ramp_rgb(shares: Array) -> Floats:
    """Return the regression colour of each share from 0 to 1, with channels on a new last axis."""
    stops = np.linspace(0, 1, len(RAMP))
    channels = np.array([rgb(stop) for stop in RAMP]).T
    return np.stack([np.interp(np.nan_to_num(shares), stops, c) for c in channels], axis=-1)


_SHADES = np.array([_spell(shade) for shade in ramp_rgb(np.linspace(0, 1, 64))])


def ramp(values: Array | float, low: float = 0.0, high: float = 1.0) -> Array:
    """Return the regression colours of values from `low` (dark blue) to `high` (yellow)."""
    shares = np.nan_to_num((np.asarray(values) - low) / ((high - low) or 1))
    return _SHADES[np.rint(shares.clip(0, 1) * (len(_SHADES) - 1)).astype(int)]


def outline(index: int) -> list[tuple[float, float]]:
    """Return the corners of a class's marker, within 1 of the origin, y pointing down."""
    name = marker(index)
    if name == "plus":
        arm = [(-0.35, -0.35), (-0.35, -1.0), (0.35, -1.0)]
        turned = [complex(*corner) * 1j**quarter for quarter in range(4) for corner in arm]
        return [(z.real, z.imag) for z in turned]
    radii, start = {
        "circle": ([0.85] * 20, 0),
        "triangle": ([1.0] * 3, 0),
        "square": ([1.0] * 4, 45),
        "diamond": ([1.0, 0.7] * 2, 0),
        "inverted_triangle": ([1.0] * 3, 180),
        "star": ([1.0, 0.45] * 5, 0),
    }[name]
    angles = [math.radians(start + 360 * i / len(radii)) for i in range(len(radii))]
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]
