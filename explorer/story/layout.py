"""Where the nodes of a tree go: as close together as their widths allow, parents centred."""

from collections.abc import Mapping, Sequence

from explorer.story.outline import Entry


def tidy(entries: Sequence[Entry], widths: Mapping[Entry, float]) -> dict[Entry, float]:
    """Return the middle of each node in `widths`, with the left edge of them all at 0.

    Each subtree keeps its left and right edge at every depth (Reingold and Tilford, 1981), and is
    pushed against its elder siblings until some pair of edges touches.
    """
    edges: dict[Entry, list[tuple[float, float]]] = {}
    offset: dict[Entry, float] = {}
    for entry in reversed(entries):
        children = [child for child in entry.children if child in widths]
        below: list[tuple[float, float]] = []
        for child in children:
            own = edges.pop(child)
            shift = max((a[1] - b[0] for a, b in zip(below, own, strict=False)), default=0)
            offset[child] = shift
            for depth, (left, right) in enumerate(own):
                left = below[depth][0] if depth < len(below) else left + shift
                below[depth : depth + 1] = [(left, right + shift)]
        middle = offset[children[-1]] / 2 if children else 0
        for child in children:
            offset[child] -= middle
        half = widths[entry] / 2
        edges[entry] = [(-half, half), *((left - middle, right - middle) for left, right in below)]
    x = {entries[0]: -min(left for left, _ in edges[entries[0]])}
    for entry in entries[1:]:
        assert entry.parent is not None
        x[entry] = x[entry.parent] + offset[entry]
    return x
