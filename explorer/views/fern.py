"""A fern: one question a level, and its table, in which every level halves every cell."""

from markupsafe import Markup

from explorer.engine.steps.step import in_brief
from explorer.engine.wording import amount, number
from explorer.story.runs.fern import FernRun
from explorer.story.text import LETTER, breadth, shorten, wrap
from explorer.views import svg
from explorer.views.sums import answers
from explorer.views.svg import tag

LABELLED, MOST_CELLS = 6, 400  # a deeper table draws only its heaviest cells, with no words
LINE = 13

Box = tuple[float, float, float, float]  # left, top, width and height


def picture(run: FernRun, frame: int) -> Markup:
    """Return it twice: with the table beside the questions and, for a narrow panel, under them."""
    count = max(len(run.questions), 1)
    beside, above = max(270, 19 * count), 20 * count
    wide = _drawing(run, frame, (2, 20, 176, min(beside, 58 * count)), (190, 20, 350, beside))
    return wide + _drawing(run, frame, (2, 20, 306, above), (0, above + 40, 310, 190))


def _drawing(run: FernRun, frame: int, questions: Box, table: Box) -> Markup:
    depth, cells = run.depth(frame), run.cells[frame]
    drawn = list(range(2**depth))
    if depth > LABELLED:
        drawn = sorted(cells, key=lambda cell: -cells[cell].weight)[:MOST_CELLS]
    title = f"{amount(2**depth, 'cell')}, {2**depth - len(cells):,} empty"
    if len(drawn) < len(cells):
        title += f"; the {len(drawn)} fullest are drawn"
    elif 0 < depth <= LABELLED:
        title += " · Y and N: the answers, in order"
    x, y, wide, tall = table
    frame_of_table = svg.rect(*table, class_="ghost")
    parts = [svg.text(x + wide / 2, y - 7, title, class_="count")]
    parts += [*[frame_of_table] * (depth > LABELLED), *_questions(run, depth, questions)]
    parts += [_cell(run, frame, cell, table) for cell in drawn]
    return svg.picture(x + wide, y + tall, f"A fern of depth {depth}", *parts, class_="drawing")


def _questions(run: FernRun, depth: int, box: Box) -> list[Markup]:
    x, top, wide, high = box
    pitch = high / max(len(run.questions), 1)
    tall = pitch - min(pitch / 6, 12)
    letters, room = int((wide - 26) / (LETTER * 11)), max(1, int(tall // LINE))
    parts = [svg.text(x + wide / 2, top - 7, "Every row is asked, in turn", class_="count")]
    for level, question in enumerate(run.questions):
        y = top + level * pitch
        kind = "ghost" if level >= depth else "ring" if level == depth - 1 else "box"
        shapes = [svg.rect(x, y, wide, tall, rx=6, class_=kind)]
        shapes.append(svg.text(x + 10, y + tall / 2 + 4, str(level + 1), class_="count"))
        if level >= depth:
            parts += shapes
            continue
        words, names = f"{in_brief(question)}?", run.data.names
        lines = wrap(words, letters, room, names) if room > 1 else [shorten(words, letters, names)]
        first = y + tall / 2 + 4 - LINE / 2 * (len(lines) - 1)
        shapes.append(svg.text(x + 21, first, lines, LINE, class_="start"))
        tip = f"Y: {in_brief(question, 1)}\nN: {in_brief(question, 0)}"
        parts.append(tag("g", *shapes, data_tip=tip, data_seek=level + 1))
    return parts


def _cell(run: FernRun, frame: int, cell: int, table: Box) -> Markup:
    depth, node = run.depth(frame), run.cells[frame].get(cell)
    corner, size = [*map(float, table[:2])], [*map(float, table[2:])]
    for level in range(depth):
        size[level % 2] /= 2
        corner[level % 2] += size[level % 2] * (cell >> level & 1)
    (x, y), (wide, tall) = corner, size
    key, last = map(int, run.span(cell, depth))
    about = {"class_": "node", "data_tip": run.tip(cell, frame), "data_key": key, "data_last": last}
    if depth > LABELLED:
        assert node is not None
        fill = svg.shade(node, run.data)
        return svg.rect(x, y, max(wide - 1, 3), max(tall - 1, 3), fill=fill, **about)
    kind = "box" if node else "box empty"
    parts = [svg.rect(x + 1.5, y + 1.5, wide - 3, tall - 3, rx=4, class_=kind)]
    middle, centre, roomy = x + wide / 2, y + tall / 2, tall > 50
    name, count = answers(cell, depth) or "all rows", ""
    if node:
        count = amount(node.weight, run.noun) if wide > 60 else number(node.weight)
        length = min(wide - 10, 120)
        foot = centre - 3 * roomy if tall > 32 else y + tall - 6
        parts.append(svg.bar(node, run.data, middle - length / 2, foot, length, 9 if roomy else 3))
    # What a small cell has no room for is left to its tooltip.
    if tall > 32 and 8.2 * len(name) < wide:
        kind = "ask" if roomy and node and wide > 70 else "count"
        parts.append(svg.text(middle, centre - (10 if roomy else 3), name, class_=kind))
    if count and breadth(count, 11) < wide:
        line = centre + (19 if roomy else 14 if tall > 32 else 2)
        parts.append(svg.text(middle, line, count, class_="count"))
    return tag("g", *parts, **about)
