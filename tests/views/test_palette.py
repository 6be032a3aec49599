from itertools import combinations

import numpy as np
import pytest

from explorer.story import palette

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
BLINDNESS = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    "none": np.eye(3),
}
XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    c = palette.rgb(colour) / 255
    return np.where(c < 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)


def lab(colour, blindness="none"):
    x, y, z = np.cbrt(XYZ @ (BLINDNESS[blindness] @ linear(colour)).clip(0, 1) / XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def apart(i, j, blindness="none"):
    return np.linalg.norm(lab(palette.colour(i), blindness) - lab(palette.colour(j), blindness))


def contrast(*colours):
    dark, light = sorted(XYZ[1] @ linear(colour) + 0.05 for colour in colours)
    return light / dark


def test_three_classes_differ_in_greyscale():
    assert np.diff(sorted(lab(palette.colour(i))[0] for i in range(3))).min() > 12


@pytest.mark.parametrize("blindness", BLINDNESS)
def test_five_classes_differ_by_colour_alone_for_everyone(blindness):
    assert min(apart(i, j, blindness) for i, j in combinations(range(5), 2)) > 15


def test_no_two_of_fifty_classes_look_alike():
    for i, j in combinations(range(50), 2):
        assert apart(i, j) > (15 if palette.marker(i) == palette.marker(j) else 4), (i, j)


@pytest.mark.parametrize("theme", [palette.LIGHT, palette.DARK])
def test_text_and_classes_stand_out_on_both_themes(theme):
    for name in ("ink", "muted", "accent", "good", "bad"):
        assert contrast(theme[name], theme["paper"]) >= 4.5
    assert min(contrast(colour, theme["paper"]) for colour in palette.COLOURS) > 1.35


def test_every_class_has_a_contrast_of_three_on_the_dark_theme():
    for colour in palette.COLOURS:
        shown = palette.ON_DARK.get(colour, colour)
        assert min(contrast(shown, palette.DARK[ground]) for ground in ("paper", "grid")) >= 3


def test_the_ramp_gets_steadily_lighter():
    assert (np.diff([lab(c)[0] for c in palette.ramp(np.arange(10), 0, 9)]) > 0).all()
    assert palette.ramp(np.array([-1, 5]), 0, 2).tolist() == [palette.RAMP[0], palette.RAMP[-1]]
