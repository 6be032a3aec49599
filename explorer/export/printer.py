"""The Graphviz that comes inside pygraphviz: it measures labels, and draws what has been placed."""

import os
import re
import threading
from collections.abc import Iterable
from functools import cache

from explorer.export.graph import Attributes, Graph, spelt

POINTS = 72  # in an inch

_ONE_AT_A_TIME = threading.Lock()  # Graphviz keeps its state in globals


def drawn(page: Graph, format: str) -> bytes:
    """Draw a graph with no parts, whose nodes and edges all have their `pos`."""
    import pygraphviz

    library = pygraphviz.graphviz
    with _ONE_AT_A_TIME:
        _load_fonts()
        # Built piece by piece, as pygraphviz would parse DOT by way of a file on disk.
        graph = pygraphviz.AGraph(name="model", directed=True, strict=False)
        graph.graph_attr.update(spelt(page.attributes))
        graph.node_attr.update(spelt(page.every_node))
        graph.edge_attr.update(spelt(page.every_edge))
        for name, attributes in page.nodes.items():
            graph.add_node(name, **spelt(attributes))
        for tail, head, attributes in page.edges:
            graph.add_edge(tail, head, **spelt(attributes))
        # AGraph.draw would do the same, but prints a warning for every graph of 1,000 nodes.
        context = library.gvContextWithBuiltins()
        try:
            library.gvLayout(context, graph.handle, b"nop2")
            return library.gvRenderData(context, graph.handle, format.encode())[1]
        finally:
            library.gvFreeLayout(context, graph.handle)
            graph.close()
            library.gvFreeContext(context)


def measured(labels: Iterable[str], font: Attributes) -> dict[str, tuple[float, float]]:
    """Return the width and the height of each label, in points."""
    distinct = list(dict.fromkeys(labels))
    probe = Graph(every_node=font | {"shape": "plain", "pos": "0,0"})
    for i, label in enumerate(distinct):
        probe.node(i, label)
    sizes = re.findall(rb"^node (\d+) \S+ \S+ (\S+) (\S+)", drawn(probe, "plain"), re.MULTILINE)
    return {distinct[int(i)]: (float(w) * POINTS, float(h) * POINTS) for i, w, h in sizes}


@cache
def _load_fonts() -> None:
    """The bundled Fontconfig complains, once, of settings that are newer than itself."""
    import pygraphviz

    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        pygraphviz.AGraph(label="a").draw(format="svg", prog="dot")
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
