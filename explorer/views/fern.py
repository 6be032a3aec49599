"""A fern: one question a level, and its table, in which every level halves every cell."""

from markupsafe import Markup

from explorer.engine.arrays import first_largest
from explorer.engine.steps.step import in_brief
from explorer.engine.wording import amount, number
from explorer.story import palette
from explorer.story.runs.fern import FernRun
from explorer.story.text import LETTER, shorten, wrap
from explorer.views import svg
from explorer.views.sums import answers
from explorer.views.svg import tag

WIDE, HIGH, LIST = 560, 310, 190  # the drawing, and the list of questions at its left
LABELLED, MOST_CELLS = 6, 400  # a deeper table draws only its heaviest cells, with no words


def picture(run: FernRun, frame: int) -> Markup:
    depth, cells = run.depth(frame), run.cells[frame]
    drawn = list(range(2**depth))
    if depth > LABELLED:
        drawn = sorted(cells, key=lambda cell: -cells[cell].weight)[:MOST_CELLS]
    title = f"{amount(2**depth, 'cell')}, {2**depth - len(cells):,} empty"
    if len(drawn) < len(cells):
        title += f"; the {len(drawn)} fullest are drawn"
    elif 0 < depth <= LABELLED:
        title += " · Y and N: the answers, in order"
    table = tag("rect", x=LIST, y=20, width=WIDE - LIST, height=HIGH - 20, class_="ghost")
    parts = [svg.text((WIDE + LIST) / 2, 12, title, class_="count"), *[table] * (depth > LABELLED)]
    parts += [*_questions(run, depth), *(_cell(run, frame, cell) for cell in drawn)]
    return svg.picture(WIDE, HIGH, f"A fern of depth {depth}", *parts, class_="drawing")


def _questions(run: FernRun, depth: int) -> list[Markup]:
    pitch = min(58.0, (HIGH - 20) / max(len(run.questions), 1))
    tall = pitch - min(pitch / 5, 12)
    parts = [svg.text(LIST / 2 - 5, 12, "Every row is asked, in turn", class_="count")]
    for level, question in enumerate(run.questions):
        y = 20 + level * pitch
        kind = "ghost" if level >= depth else "ring" if level == depth - 1 else "box"
        shapes = [tag("rect", x=2, y=y, width=LIST - 14, height=tall, rx=6, class_=kind)]
        shapes.append(svg.text(12, y + tall / 2 + 3.5, str(level + 1), class_="count"))
        if level >= depth:
            parts += shapes
            continue
        size, lines = _fitted(f"{in_brief(question)}?", tall)
        first = y + tall / 2 + size / 3 - size / 2 * (len(lines) - 1)
        shapes.append(
            svg.text(22, first, lines, size, class_="ask start", style=f"font-size:{size}px")
        )
        tip = f"Y: {in_brief(question, 1)}\nN: {in_brief(question, 0)}"
        parts.append(tag("g", *shapes, data_tip=tip, data_seek=level + 1))
    return parts


def _fitted(words: str, tall: float) -> tuple[int, list[str]]:
    """Return the largest font in which a question fits its box, and its lines."""
    for size in (12, 10, 8):
        letters, room = int((LIST - 36) / (LETTER * size)), max(1, int(tall // (size + 1)))
        if len(lines := wrap(words, letters, 99)) <= room:
            return size, lines
    return size, wrap(words, letters, room) if room > 1 else [shorten(words, letters)]


def _cell(run: FernRun, frame: int, cell: int) -> Markup:
    depth, node = run.depth(frame), run.cells[frame].get(cell)
    corner, size = [float(LIST), 20.0], [float(WIDE - LIST), HIGH - 20.0]
    for level in range(depth):
        size[level % 2] /= 2
        corner[level % 2] += size[level % 2] * (cell >> level & 1)
    (x, y), (wide, tall) = corner, size
    key, last = map(int, run.span(cell, depth))
    linked = {
        "class_": "node",
        "data_key": key,
        "data_last": last,
        "data_tip": run.tip(cell, frame),
    }
    if depth > LABELLED:
        assert node is not None
        fill = palette.colour(int(first_largest(node.value)))
        if run.data.classes is None:
            fill = svg.shade(node, run.data)
        return tag(
            "rect", x=x, y=y, width=max(wide - 1, 3), height=max(tall - 1, 3), fill=fill, **linked
        )
    box = {"x": x + 1.5, "y": y + 1.5, "width": wide - 3, "height": tall - 3, "rx": 4}
    parts = [tag("rect", class_="box" if node else "box empty", **box)]
    middle, centre, roomy = x + wide / 2, y + tall / 2, tall > 50
    name = answers(cell, depth) or "all rows"
    parts.append(
        svg.text(
            middle, centre - (10 if roomy else 4), name, class_="ask" if roomy and node else "count"
        )
    )
    if node:
        length = min(wide - 10, 120)
        parts.append(
            svg.bar(
                node, run.data, middle - length / 2, centre - 3 * roomy, length, 9 if roomy else 4
            )
        )
        count = amount(node.weight, run.noun) if wide > 60 else number(node.weight)
        parts.append(svg.text(middle, centre + (19 if roomy else 14), count, class_="count"))
    return tag("g", *parts, **linked)
