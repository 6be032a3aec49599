"""A model's growth as slides of one size: the plane, the diagram or both, over each sentence."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

from markupsafe import Markup

from explorer.export.cards import Cards
from explorer.export.diagram import legend
from explorer.export.films import Shot
from explorer.export.label_svg import drawn
from explorer.export.labels import NOTHING, Words, visible
from explorer.export.plane import drawn_on, sliced
from explorer.export.room import Room
from explorer.export.steady import diagrams
from explorer.export.subject import Subject
from explorer.story.plane import Plane
from explorer.views.sheet import document
from explorer.views.svg import tag

WIDTH, HEIGHT = 960, 540  # points: the usual 16:9 slide
MARGIN, TOP, GAP = 28, 54, 12
SIDE = 300  # of the plane, before it is scaled: small, so that its type is large
PLANE = 0.45  # the most of the width that it takes beside a diagram
SAID = 104  # the height within which a sentence should stay, by smaller type if need be


def slides(subject: Subject, last_only: bool = False) -> Iterator[str]:
    """Yield an SVG document for each slide."""
    settings, cards = subject.settings, Cards(subject)
    film = subject.form.film(_stretch(subject, 0, 0.1))
    plane, shots, theme = sliced(film.plane, subject), film.shots, cards.theme
    title = visible(subject.titled(""))
    heading = _fitted([title], WIDTH - 2 * MARGIN - 150, 30, 20, bold=True)[0]
    sentences = _fitted([shot.sentence for shot in shots], WIDTH - 2 * MARGIN, SAID, 19)
    floor = HEIGHT - MARGIN + 6 - max(words.height for words in sentences)
    left, width, height = float(MARGIN), float(WIDTH - 2 * MARGIN), floor - TOP - 2 * GAP

    if with_plane := settings.picture != "diagram":
        wide, tall = _size(_plane(subject, plane, shots[-1]))
        share = 1 if settings.picture == "plane" else PLANE
        zoom = min(share * width / wide, (height + GAP) / tall)
        corner = (
            left + (width - zoom * wide) / 2 * (share == 1) - 8,
            TOP - 6 + (height + GAP - zoom * tall) / 2,
        )
        left, width = left + zoom * wide, width - zoom * wide
    if with_diagram := settings.picture != "plane":
        sample = subject.form.diagram(
            _stretch(subject, 0.1, 0.1), Room(replace(settings, levels=1), parts=1)
        )
        # The plane has its own legend, which will do unless the cards' colours mean something else.
        key = legend(cards, sample) if sample.scale or not with_plane else NOTHING
        room = width, height - key.height - 4
        pieces, scale = diagrams(_stretch(subject, 0.1, 0.2), shots, *room)

    for i, shot in list(enumerate(shots))[-1 if last_only else 0 :]:
        drawing = _stretch(subject, 0.2, 1).part(shot.model, i, len(shots))
        counter = Words(shot.counter, theme.muted, 15)
        parts = [
            _named("title", *drawn(heading, MARGIN, 30 - heading.height / 2, "l")),
            _named("counter", *drawn(counter, WIDTH - MARGIN - counter.width, 22, "r")),
        ]
        if with_plane:
            parts.append(_moved("plane", *corner, zoom, _plane(drawing, plane, shot)))
        if with_diagram:
            x, y = left + (width - scale * pieces[i].width) / 2, TOP + key.height + 8
            parts.append(_named("legend", *drawn(key, left + (width - key.width) / 2, TOP)))
            parts.append(_moved("diagram", x, y, scale, *pieces[i].put(0, 0)))
        parts.append(
            tag("path", d=f"M{MARGIN},{floor - 9:.0f}H{WIDTH - MARGIN}", stroke=theme.grid)
        )
        parts.append(_named("sentence", *drawn(sentences[i], MARGIN, floor, "l")))
        label = visible(f"{title}, {shot.counter}")
        yield document(WIDTH, HEIGHT, label, theme.paper, *parts, unit="pt", fill=theme.ink)


def _stretch(subject: Subject, start: float, end: float) -> Subject:
    """Return the subject, with a part of the progress."""

    def progress(done: float, total: float) -> None:
        subject.progress(start + (end - start) * done / (total or 1), 1)

    return replace(subject, progress=progress)


def _fitted(
    texts: list[str], width: float, height: float, size: int, bold: bool = False
) -> list[Words]:
    """Return texts that are wrapped to a width, in the largest type at which all fit a height."""

    def wrapped(text: str) -> Words:
        line = int(2.4 * width / size)
        while (words := Words(text, size=size, bold=bold, line=line)).width > width:
            line -= 2
        return words

    texts = [textwrap.shorten(visible(text), 1200, placeholder=" …") for text in texts]
    while max(words.height for words in map(wrapped, texts)) > height and size > 10:
        size -= 1
    return [*map(wrapped, texts)]


def _plane(subject: Subject, plane: Plane, shot: Shot) -> Markup:
    quiet = replace(subject, model=shot.model, progress=lambda done, total: subject.progress(0, 1))
    return drawn_on(replace(plane, data=shot.rows) if shot.rows else plane, quiet, side=SIDE)


def _size(picture: str) -> tuple[float, float]:
    root = ElementTree.fromstring(picture)
    return float(root.attrib["width"]), float(root.attrib["height"])


def _named(name: str, *elements: Markup, **more: str) -> Markup:
    return tag("g", *elements, data_name=name, **more)


def _moved(name: str, x: float, y: float, scale: float, *elements: Markup) -> Markup:
    return _named(name, *elements, transform=f"translate({x:.1f} {y:.1f}) scale({scale:.4f})")
