"""A graph, written as DOT or drawn by the Graphviz that comes inside pygraphviz."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from explorer.engine.errors import InputError

Attributes = dict[str, Any]  # a label between < and > is HTML-like

_ONE_AT_A_TIME = threading.Lock()  # Graphviz keeps its state in globals


@dataclass
class Graph:
    name: str = "model"  # a part whose name starts with "cluster" gets a frame
    attributes: Attributes = field(default_factory=dict)
    every_node: Attributes = field(default_factory=dict)
    every_edge: Attributes = field(default_factory=dict)
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[tuple[str, str, Attributes]] = field(default_factory=list)
    parts: list["Graph"] = field(default_factory=list)

    def node(self, key: object, label: str, **attributes: Any) -> str:
        name = f"{self.name.removeprefix('cluster_')}_{key}"
        self.nodes[name] = {"label": f"<{label}>", **attributes}
        return name

    def edge(self, tail: str, head: str, label: str = "", **attributes: Any) -> None:
        self.edges.append((tail, head, ({"label": f"<{label}>"} if label else {}) | attributes))

    def part(self, name: str, **attributes: Any) -> "Graph":
        self.parts.append(Graph(name, attributes))
        return self.parts[-1]

    def dot(self) -> str:
        return self._written().source

    def _written(self) -> Any:
        import graphviz

        dot = graphviz.Digraph(
            self.name,
            graph_attr=_spelt(self.attributes),
            node_attr=_spelt(self.every_node),
            edge_attr=_spelt(self.every_edge),
        )
        for name, attributes in self.nodes.items():
            dot.node(name, **_spelt(attributes))
        for part in self.parts:
            dot.subgraph(part._written())
        for tail, head, attributes in self.edges:
            dot.edge(tail, head, **_spelt(attributes))
        return dot

    def drawn(self, format: str) -> bytes:
        try:
            import pygraphviz
        except ImportError:
            return self._drawn_by_dot(format)
        library = pygraphviz.graphviz
        with _ONE_AT_A_TIME:
            _load_fonts()
            # Built piece by piece, as pygraphviz parses DOT only by way of a file on disk.
            graph = pygraphviz.AGraph(name=self.name, directed=True, strict=False)
            context = library.gvContextWithBuiltins()
            try:
                self._fill(graph)
                library.gvLayout(context, graph.handle, b"dot")
                return library.gvRenderData(context, graph.handle, format.encode())[1]
            finally:
                library.gvFreeLayout(context, graph.handle)
                graph.close()
                library.gvFreeContext(context)

    def _fill(self, graph: Any) -> None:
        graph.graph_attr.update(_spelt(self.attributes))
        graph.node_attr.update(_spelt(self.every_node))
        graph.edge_attr.update(_spelt(self.every_edge))
        for name, attributes in self.nodes.items():
            graph.add_node(name, **_spelt(attributes))
        for part in self.parts:
            part._fill(graph.add_subgraph(name=part.name))
        for tail, head, attributes in self.edges:
            graph.add_edge(tail, head, **_spelt(attributes))

    def _drawn_by_dot(self, format: str) -> bytes:
        """For the platforms on which pygraphviz has no wheel."""
        if not shutil.which("dot"):
            raise InputError(
                "Pictures need Graphviz. Install pygraphviz with pip, or get the dot program from "
                "https://graphviz.org/download/. DOT, rules and Python need neither."
            )
        command = ["dot", f"-T{format}"]
        run = subprocess.run(command, input=self.dot().encode(), capture_output=True, check=True)
        return run.stdout


def _spelt(attributes: Attributes) -> dict[str, str]:
    return {k: f"{v:.6g}" if isinstance(v, float) else str(v) for k, v in attributes.items()}


@cache
def _load_fonts() -> None:
    """The bundled Fontconfig complains, once, of settings newer than itself. They are harmless."""
    import pygraphviz

    with _silence():
        pygraphviz.AGraph(label="a").draw(format="svg", prog="dot")


@contextmanager
def _silence() -> Iterator[None]:
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
