"""How much of a target's side is hidden from a point, and the point of a base from which least is."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from ...geometry import Point, Region, Segment, Span, along, clipped, crosses, disc, gap, joined, spans
from .footprints import Footprint, Side
from .limits import EQUAL_IN

Cast: TypeAlias = Callable[[Point], Span]
"""From an eye to the one stretch that a convex thing hides. A stretch that ends before it starts is empty."""

_NOTHING: Span = (math.inf, -math.inf)
_LEAST_OFF_IN = 1e-6
_RIM_IN = 0.004
_FINEST_IN = 0.004  # eyes are never tried closer together than this


class Screen(NamedTuple):
    """Something that gives cover: to the points that lie `behind` it, to those `within` it, or to both."""

    id: str
    region: Region
    is_hard: bool
    behind: bool = True
    within: bool = True


def _convex_parts(region: Region) -> list[Region]:
    """A line from outside crosses a region exactly when it crosses one of these."""
    return [region] if region.is_convex else [Region(edge) for edge in region.edges]


class Flat:
    """One side of a rectangle. Stretches are in inches to the left of its middle, as it looks outward."""

    def __init__(self, boundary: Footprint, side: Side) -> None:
        self._out, self.length_in = boundary.facing_out(side), boundary.length_in(side)
        self._half_in = self.length_in / 2

    def casts(self, screen: Screen) -> Iterator[Cast]:
        # A side that is flush with a piece's outline is in the piece only if the unit is.
        half_in, point = self._half_in, self._out.point
        start, end = point(-EQUAL_IN, -half_in), point(-EQUAL_IN, half_in)
        held = [(a - half_in, b - half_in) for a, b in spans(screen.region, start, end)]
        if screen.within:
            yield from (partial(_always, span) for span in held)
        if screen.behind:
            cuts = [-half_in, *(at for span in held for at in span), half_in]
            windows = [(a, b) for a, b in zip(cuts[::2], cuts[1::2], strict=True) if a < b]
            for part in _convex_parts(screen.region):
                if ahead := clipped(part, point(0, 1), point(0, -1)):
                    corners = [self._out.local(corner) for corner in ahead.outline()]
                    yield from (partial(self._shadow, corners, window) for window in windows)

    def _shadow(self, corners: list[Point], window: Span, eye: Point) -> Span:
        eye_off, eye_left = self._out.local(eye)
        eye_off = max(eye_off, _LEAST_OFF_IN)
        ends = []
        last_off, last_left = corners[-1]
        for off, left in corners:
            if off < eye_off:
                ends.append(eye_left + (left - eye_left) * eye_off / (eye_off - off))
            if (off < eye_off) != (last_off < eye_off):  # it reaches level with the eye, so its shadow has no end
                level_left = left + (last_left - left) * (eye_off - off) / (last_off - off)
                ends.append(math.copysign(math.inf, level_left - eye_left))
            last_off, last_left = off, left
        return (max(min(ends), window[0]), min(max(ends), window[1])) if ends else _NOTHING

    def stretch(self, span: Span, eye: Point) -> Segment:
        return self._out.point(0, span[0]), self._out.point(0, span[1])

    def whole(self, eye: Point) -> Segment:
        return self.stretch((-self._half_in, self._half_in), eye)


class Round:
    """A round base, of which only the point nearest the eye counts: all of it is hidden, or none."""

    length_in = 1.0

    def __init__(self, base: Footprint) -> None:
        self._base = base

    def casts(self, screen: Screen) -> Iterator[Cast]:
        parts: list[Region | None] = [*_convex_parts(screen.region)] if screen.behind else []
        return (partial(self._shadow, screen, part) for part in parts + [None] * screen.within)

    def _shadow(self, screen: Screen, part: Region | None, eye: Point) -> Span:
        """With no part, the piece hides only what is in it."""
        nearest, _ = self.whole(eye)
        is_held = screen.region.holds(nearest)
        is_hidden = is_held if part is None else (screen.within or not is_held) and crosses(part, eye, nearest)
        return (0, self.length_in) if is_hidden else _NOTHING

    def stretch(self, span: Span, eye: Point) -> Segment:
        return self.whole(eye)

    def whole(self, eye: Point) -> Segment:
        nearest = gap(self._base, disc(eye)).line[0]
        return nearest, nearest


def _always(span: Span, eye: Point) -> Span:
    return span


class Vantage(NamedTuple):
    hidden_in: float
    eye: Point
    shadows: list[Span]


def _covered_in(shadows: Sequence[Span]) -> float:
    return sum(b - a for a, b in joined([(a, b) for a, b in shadows if a < b]))


def best_vantage(front: Region, casts: Sequence[Cast], enough_in: float, worth_in: Callable[[float], float]) -> Vantage:
    """The point of a front edge or a round base from which least is hidden, by branch and bound.

    What a convex thing hides from two eyes, it hides from every eye between them. So a stretch of the edge is
    searched only if that much is at most `worth_in(least so far)`. The search stops once `enough_in` is reached.
    """

    def look(eye: Point) -> Vantage:
        shadows = [cast(eye) for cast in casts]
        return Vantage(_covered_in(shadows), eye, shadows)

    rim = front.outline(_RIM_IN)
    views = []
    for eye in rim:
        views.append(look(eye))
        if views[-1].hidden_in <= enough_in:
            return views[-1]
    best = min(views, key=lambda view: view.hidden_in)
    waiting = list(pairwise(views + views[:1] if len(rim) > 2 else views))
    for first, second in waiting:
        both = [(max(a, c), min(b, d)) for (a, b), (c, d) in zip(first.shadows, second.shadows, strict=True)]
        if math.dist(first.eye, second.eye) < _FINEST_IN or _covered_in(both) > worth_in(best.hidden_in):
            continue
        middle = look(along(first.eye, second.eye, 0.5))
        if middle.hidden_in <= enough_in:
            return middle
        best = middle if middle.hidden_in < best.hidden_in else best
        waiting += [(first, middle), (middle, second)]
    return best
