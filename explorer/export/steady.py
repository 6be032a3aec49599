"""A film's diagrams, each laid out so that nothing moves from one slide to the next."""

from dataclasses import replace

import numpy as np

from explorer.export.cards import Cards
from explorer.export.drawing import Piece, headed, placed
from explorer.export.films import Shot
from explorer.export.graph import Box, Edge, Graph
from explorer.export.labels import Block, Label
from explorer.export.room import DEEPEST, Room
from explorer.export.subject import Subject
from explorer.export.tree_layout import TreeLayout

LEGIBLE = 0.66  # `auto` shows as many levels as fit with no more shrinking than this
LARGEST = 1.5
MOST_ADDED = 4  # of one step's trees
TRIED = 3  # of the largest shots decide how many levels fit


def diagrams(
    subject: Subject, shots: list[Shot], width: float, height: float
) -> tuple[list[Piece], float]:
    """Return a drawing for each shot, and the one scale at which all of them fit the room."""

    def scale(pieces: list[Piece]) -> float:
        wide, tall = np.max([(piece.width, piece.height) for piece in pieces], axis=0)
        return float(min(LARGEST, width / (wide or 1), height / (tall or 1)))

    levels = subject.settings.levels
    if levels == "auto":
        largest, levels = sorted(shots, key=_size)[-TRIED:], 1
        quiet = replace(subject, progress=lambda done, total: subject.progress(0, 1))
        while levels < DEEPEST and scale(_pieces(quiet, largest, levels + 1)) >= LEGIBLE:
            levels += 1
    pieces = _pieces(subject, shots, levels)
    return pieces, scale(pieces)


def _size(shot: Shot) -> int:
    models = [shot.model] if shot.added is None else shot.added.values()
    return sum(model.size for model in models if model is not None)


def _pieces(subject: Subject, shots: list[Shot], levels: int | str) -> list[Piece]:
    own = subject.settings
    settings = replace(own, levels=levels, histograms=bool(own.histograms), brief=True)
    subject, down = replace(subject, settings=settings), own.direction == "down"
    graphs = [_graph(subject.part(s.model, i, len(shots)), s) for i, s in enumerate(shots)]
    if shots[0].added is not None:  # each voter is a tree of its own
        return [headed(graph, "", down, lambda done, total: None) for graph in graphs]
    places = [_places(graph) for graph in graphs]
    plan = TreeLayout(_union(graphs, places), down)
    return [
        placed(graph, "", plan.holding(graph, where))
        for graph, where in zip(graphs, places, strict=True)
    ]


def _graph(subject: Subject, shot: Shot) -> Graph:
    if subject.settings.member is None:
        subject = replace(subject, whole=shot.model)  # it is no member, whose rows are draws
    cards = Cards(subject)
    if shot.added is None:
        graph = subject.form.diagram(subject, Room(subject.settings))
        if subject.row is None and (box := graph.boxes.get(f"node{shot.node}")):
            box.pen = box.pen._replace(colour=cards.theme.accent, width=2.6)
        return graph
    shown = list(shot.added.items())[:MOST_ADDED]
    sheet = Graph(across=2 if subject.settings.picture != "diagram" else None)
    for i, (title, model) in enumerate(shown):
        own = subject.part(model, i, len(shown))
        part = Graph() if model is None else own.form.diagram(own, Room(own.settings, parts=2))
        hidden = (len(shot.added) - len(shown)) * (i == len(shown) - 1)
        sheet.parts[f"part{i}"] = cards.framed(part, title, f"and {hidden} more" * bool(hidden))
    return sheet


def _places(graph: Graph) -> dict[str, str]:
    """Return each box's place: the branches that lead to it. An alternate may take another's."""
    places = dict.fromkeys(list(graph.boxes)[:1], "root")
    taken = dict.fromkeys(graph.boxes, 0)
    for edge in graph.edges:
        places[edge.head] = f"{places[edge.tail]} {taken[edge.tail]}"
        taken[edge.tail] += 1
    return places


def _union(graphs: list[Graph], places: list[dict[str, str]]) -> Graph:
    """Return a tree with every place that is ever taken, as large as all that it ever holds."""
    boxes: dict[str, Box] = {}
    edges: dict[str, Edge] = {}
    for graph, place in zip(graphs, places, strict=True):
        for name, box in graph.boxes.items():
            known = boxes.get(place[name], box)
            boxes[place[name]] = replace(box, label=_larger(known.label, box.label))
        for edge in graph.edges:
            label = _larger(edges.get(place[edge.head], edge).label, edge.label)
            edges[place[edge.head]] = Edge(place[edge.tail], place[edge.head], label, edge.pen)
    return Graph(boxes, list(edges.values()))


def _larger(one: Label, other: Label) -> Block:
    return Block(max(one.width, other.width), max(one.height, other.height))
