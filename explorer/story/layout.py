"""Where the nodes of a tree go: as close together as their widths allow, parents centred."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def tidy(children: Mapping[T, Sequence[T]], widths: Mapping[T, float]) -> dict[T, float]:
    """Return each node's middle, with the left edge of them all at 0. Parents come first.

    Each subtree keeps its left and right edge at every depth (Reingold and Tilford, 1981), and is
    pushed against its elder siblings until some pair of edges touches.
    """
    edges: dict[T, list[tuple[float, float]]] = {}
    offset: dict[T, float] = {}
    for node, family in reversed([*children.items()]):
        below: list[tuple[float, float]] = []
        for child in family:
            own = edges.pop(child)
            shift = max((a[1] - b[0] for a, b in zip(below, own, strict=False)), default=0)
            offset[child] = shift
            for depth, (left, right) in enumerate(own):
                left = below[depth][0] if depth < len(below) else left + shift
                below[depth : depth + 1] = [(left, right + shift)]
        middle = offset[family[-1]] / 2 if family else 0
        for child in family:
            offset[child] -= middle
        half = widths[node] / 2
        edges[node] = [(-half, half), *((left - middle, right - middle) for left, right in below)]
    x = {root: -min(left for left, _ in own) for root, own in edges.items()}
    for node, family in children.items():
        for child in family:
            x[child] = x[node] + offset[child]
    return x
