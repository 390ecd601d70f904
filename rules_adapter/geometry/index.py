"""Find what is near a line without looking at what is far from it."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from .points import Point, off_segment_in

Circle: TypeAlias = tuple[Point, float]
_LEAF = 8


class _Node(NamedTuple):
    centre: Point
    radius_in: float
    parts: "list[_Node]"
    name: str = ""


class Index:
    """Named circles, in a tree of circles round circles."""

    def __init__(self, circles: Mapping[str, Circle]) -> None:
        self.circles = circles
        leaves = [_Node(centre, radius_in, [], name) for name, (centre, radius_in) in circles.items()]
        self._roots = _grouped(leaves)

    def near(self, start: Point, end: Point, within_in: float) -> Iterator[str]:
        """The names of the circles that come within a distance of a segment."""
        waiting = list(self._roots)
        while waiting:
            centre, radius_in, parts, name = waiting.pop()
            if off_segment_in(centre, start, end) <= radius_in + within_in:
                if parts:
                    waiting += parts
                else:
                    yield name


def _grouped(nodes: list[_Node], cell_in: float = 6.0) -> list[_Node]:
    """Gathers nodes by the squares of ever coarser grids, until few are left."""
    while len(nodes) > _LEAF:
        cells: dict[Point, list[_Node]] = {}
        for node in nodes:
            cells.setdefault((node.centre[0] // cell_in, node.centre[1] // cell_in), []).append(node)
        nodes = [_round(parts, ((x + 0.5) * cell_in, (y + 0.5) * cell_in)) for (x, y), parts in cells.items()]
        cell_in *= 4
    return nodes


def _round(parts: list[_Node], centre: Point) -> _Node:
    if len(parts) == 1:
        return parts[0]
    return _Node(centre, max(math.dist(centre, part.centre) + part.radius_in for part in parts), parts)
