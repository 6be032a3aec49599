"""A round's small tree or fern, drawn for its leaves: each is a number to add to the score."""

from collections.abc import Callable, Sequence
from functools import partial

from markupsafe import Markup

from explorer.engine.node import Node
from explorer.engine.wording import number
from explorer.story.outline import Entry, outline
from explorer.story.runs import FernRun, Run
from explorer.story.text import breadth
from explorer.views import fern, svg, tree
from explorer.views.brief import LOOSEST, BriefTree, Face, at_a_glance, few_letters, pill
from explorer.views.card import tip
from explorer.views.svg import tag

Inks = tuple[str, str]  # for a leaf that lowers the score, and for one that raises it

PILL, LEAF, GAP = 19, 32, 5
SMALL, MOST_NODES = 21, 31  # in a tree: those that are drawn for their leaves, and at all
LEVELS = 6  # the deepest fern that is drawn so


def of_tree(run: Run, inks: Inks) -> Markup:
    """Return a round's tree in several sizes. The first that fits will show."""
    entries = outline(run.model.root)
    two_way = all(len(entry.children) <= 2 for entry in entries)
    if run.data.classes is None and two_way and len(entries) <= SMALL:
        return Markup().join(_tree(run, entries, inks, tight) for tight in (False, True))
    shown = tree.visible(entries, MOST_NODES)
    return at_a_glance(tree.TreePicture(shown, run.data, run.noun, note=lambda node: ""))


def of_fern(run: FernRun, inks: Inks) -> Markup:
    if len(run.questions) <= LEVELS:
        return Markup().join(_fern(run, inks, width) for width in (540, 310))
    seeking = fern.picture(run, run.last)  # its levels are no steps of this run
    return seeking.replace(Markup("data-seek"), Markup("data-level"))


def _painter(leaves: Sequence[Node], inks: Inks) -> Callable[[Node, float, float], Face]:
    """Return what gives a leaf a face of some size: the larger its value, the deeper its colour."""
    most = max(abs(float(leaf.value[0])) for leaf in leaves) or 1

    def paint(leaf: Node, wide: float, tall: float, x: float, y: float) -> Markup:
        value, top = float(leaf.value[0]), y - tall / 2
        box = partial(svg.rect, x - wide / 2, top, wide, tall, rx=4)
        tint = f"{0.5 * abs(value) / most:.2f}"
        parts = [box(class_="box"), box(fill=inks[value > 0], fill_opacity=tint)]
        texts = (_signed(value, digits) for digits in (3, 2, 1))
        if text := next((text for text in texts if breadth(text, 12) <= wide), ""):
            parts.append(svg.text(x, top + 14, text, class_="ask"))
        if tall >= LEAF and breadth(rows := number(leaf.weight), 11) + 26 <= wide:
            parts.append(svg.text(x, top + 27, f"{rows} row{'s' * (rows != '1')}"))
        return Markup().join(parts)

    return lambda leaf, wide, tall: Face(wide, tall, partial(paint, leaf, wide, tall))


def _signed(value: float, digits: int = 3) -> str:
    return "+" * bool(value > 0) + number(value, digits)


def _tree(run: Run, entries: Sequence[Entry], inks: Inks, tight: bool) -> Markup:
    """Return a tree of two-way questions. A `tight` one has no counts, and few answers."""
    face = _painter([entry.node for entry in entries if not entry.children], inks)
    least = 0 if tight else breadth(f"{number(entries[0].node.weight)} rows", 11) + 4

    def leaf(node: Node) -> Face:
        wide = max(breadth(_signed(node.value[0]), 12) + 3, least)
        return face(node, wide, PILL if tight else LEAF)

    brief = BriefTree({e: pill(e, True) if e.children else leaf(e.node) for e in entries}, GAP)
    room = brief.width, brief.height(10 if tight else LOOSEST)
    told = entries[0].children if tight else entries
    return brief.svg(room, partial(tip, data=run.data, noun=run.noun), told)


def _fern(run: FernRun, inks: Inks, width: float) -> Markup:
    """Return a fern as a table: each question halves every cell of the line above."""
    depth, frame = len(run.questions), run.last
    asked = list(map(few_letters, run.questions))
    left = max((breadth(words, 12) for words in asked), default=0) + 8
    over = 16 * (left > width / 3)  # the questions go over their lines, to leave the cells room
    left, pitch = 0 if over else left, PILL + 3 + over
    cells, parts = run.cells[frame], []
    face = _painter([*cells.values()], inks)
    for level in range(1, depth + 2):
        y, known = 2.0 + over + pitch * (level - 1), min(level, depth)
        words, wide = [*asked, "value"][level - 1], (width - left) / 2**known
        place, side = ((0, y - 4), "start") if over else ((left - 6, y + 14), "end")
        parts.append(svg.text(*place, words, class_=f"say {side}"))
        for cell in range(2**known):
            key, last = map(int, run.span(cell, known))
            x, about = left + wide * (key >> depth - known), {"data_key": key, "data_last": last}
            if level > depth and cell in cells:
                drawn = [face(cells[cell], wide - 2, LEAF).draw(x + wide / 2 - 1, y + LEAF / 2)]
            else:
                tall, kind = (LEAF, "box empty") if level > depth else (PILL, "box")
                drawn = [svg.rect(x, y, wide - 2, tall, rx=4, class_=kind)]
                said = "0" if level > depth else ("no", "yes")[cell >> level - 1]
                drawn += [svg.text(x + wide / 2 - 1, y + 14, said, class_="count")] * (wide > 22)
            held = run.tip(cell, frame if level > depth else level)
            parts.append(tag("g", *drawn, class_="node", data_tip=held, **about))
    height = pitch * depth + over + LEAF + 4
    return svg.picture(width, height, f"A fern of depth {depth}", *parts, class_="drawing")
