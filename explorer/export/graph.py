"""What a diagram holds, before anything has a place; and the same as DOT."""

from dataclasses import dataclass, field
from typing import Any

Attributes = dict[str, Any]  # Graphviz's own; a label is HTML-like markup, as `look` makes it


@dataclass
class Graph:
    """A tree of nodes, framed parts that are graphs themselves, or both."""

    name: str = ""
    attributes: Attributes = field(default_factory=dict)
    every_node: Attributes = field(default_factory=dict)
    every_edge: Attributes = field(default_factory=dict)
    nodes: dict[str, Attributes] = field(default_factory=dict)  # each parent before its children
    edges: list[tuple[str, str, Attributes]] = field(default_factory=list)
    parts: list["Graph"] = field(default_factory=list)
    between: str = ""  # a sign to set between one part and the next

    def node(self, key: object, label: str, **attributes: Any) -> str:
        name = f"{self.name}{key}"
        self.nodes[name] = {"label": label, **attributes}
        return name

    def edge(self, tail: str, head: str, **attributes: Any) -> None:
        self.edges.append((tail, head, attributes))

    def part(self, key: str, **attributes: Any) -> "Graph":
        self.parts.append(Graph(f"{self.name}{key}_", attributes))
        return self.parts[-1]

    def dot(self) -> str:
        return self._written("model").source

    def _written(self, name: str) -> Any:
        import graphviz

        dot = graphviz.Digraph(
            name,
            graph_attr=spelt(self.attributes),
            node_attr=spelt(self.every_node),
            edge_attr=spelt(self.every_edge),
        )
        for part in self.parts:
            dot.subgraph(part._written(f"cluster_{part.name[:-1]}"))
        for node, attributes in self.nodes.items():
            dot.node(node, **spelt(attributes))
        for tail, head, attributes in self.edges:
            dot.edge(tail, head, **spelt(attributes))
        return dot


def spelt(attributes: Attributes) -> dict[str, str]:
    """Return attributes as the text that Graphviz reads."""
    return {
        name: f"<{value}>" if name == "label" and value else f"{_short(value)}"
        for name, value in attributes.items()
    }


def _short(value: Any) -> Any:
    return round(value, 6) if isinstance(value, float) else value
