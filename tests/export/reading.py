"""Reading an export back, as a person or another program would."""

import io
import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from explorer.export import render

SVG = "{http://www.w3.org/2000/svg}"


@dataclass
class Card:
    name: str
    lines: list
    fills: list
    box: tuple  # left, top, right, bottom
    outline: dict
    branches: dict = field(default_factory=dict)  # the label of each edge: its card
    lit_edge: bool = False

    @property
    def words(self):
        return " | ".join(self.lines)


def glyph(marker):
    """Return the sign that a marker's outline looks like."""
    if marker.tag == f"{SVG}circle":
        return "●", float(marker.get("cy")) + 2.5
    corners = np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", marker.get("points")), dtype=float)
    x, y = corners.T
    if len(corners) == 3:
        sign = "▲" if y.mean() > (y.min() + y.max()) / 2 else "▼"
    elif len(corners) == 4:
        sign = "■" if np.ptp(x) > 0.9 * np.ptp(y) else "◆"
    else:
        sign = {12: "✚", 10: "★"}[len(corners)]
    return sign, y.mean() + 2.5


def lines_of(element):
    """Return the text of an element, with a space between the pieces of each line."""
    lines, baseline = [], None
    for part in element:
        if part.tag == f"{SVG}text":
            words, y = part.text.replace("\xa0", " "), float(part.get("y"))
        elif part.tag in (f"{SVG}circle", f"{SVG}polygon"):
            words, y = glyph(part)
        else:
            continue
        if baseline is not None and abs(y - baseline) < 4:
            lines[-1] += f" {words}"
        else:
            lines.append(words)
        baseline = y
    return lines


def cards(model, **options):
    return cards_in(render(model, "svg", **options))


def cards_in(drawing):
    """Return every node of an SVG by name, linked by its labelled edges."""
    groups, found = list(ElementTree.fromstring(drawing).iter(f"{SVG}g")), {}
    for group in [g for g in groups if g.get("class") == "node"]:
        name, rects = group.get("data-name"), group.findall(f"{SVG}rect")
        box, outline = (), next((rect.attrib for rect in rects if rect.get("stroke")), {})
        if outline:
            x, y, width, height = (float(outline[key]) for key in ("x", "y", "width", "height"))
            box = x, y, x + width, y + height
        fills = [rect.get("fill") for rect in rects if not rect.get("stroke")]
        found[name] = Card(name, lines_of(group), fills, box, outline)
    for group in [g for g in groups if g.get("class") == "edge"]:
        tail, head = group.get("data-tail"), group.get("data-head")
        found[tail].branches[" ".join(lines_of(group))] = found[head]
        found[head].lit_edge = group.find(f"{SVG}path").get("stroke") == "#b5208a"
    return found


def words(model, **options):
    return "\n".join(card.words for card in cards(model, **options).values())


def overlapping(found):
    boxes = [card.box for card in found.values() if card.box and not card.name.endswith("frame")]
    left, top, right, bottom = np.transpose(boxes)
    meet = (left[:, None] < right) & (top[:, None] < bottom)
    return int((meet & meet.T).sum()) - len(boxes)


def image(model, **options):
    return Image.open(io.BytesIO(render(model, "png", **options)))


def module(model, **options):
    """Run the exported Python, and return its names."""
    names = {}
    exec(compile(render(model, "py", **options), "model.py", "exec"), names)
    return names


def rules(model, **options):
    return render(model, "txt", **options).decode()
