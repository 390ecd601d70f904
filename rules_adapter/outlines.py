"""The outlines that a piece might truly have, when a scan guessed the one that the table gives."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .geometry import Frame, Point, Region, clipped, heading, length_inside_in, overlaps, spans
from .pieces import Feature, Figure, most_thinning_in, swollen

Outline: TypeAlias = tuple[Point, ...]

_REACH = 0.5  # of its error: most of that is a missed or added part, and the edge that a line clips is out by less
_SHARES = (0.25, 0.5, 0.75, 1.0)
_NECK, _WIDEST_NECK, _BODIES_AT = 0.9, 3.0, (1.5, 2.5)
"""A neck is under this share of the bodies beside it. Its width, and how far off they are sought, count in errors."""


class Leeway:
    """One piece's error, taken each way that bears on a line along `axis`, between the `parties`."""

    def __init__(self, piece: Feature[Any], axis: Frame, parties: Sequence[Figure[Any]]) -> None:
        self.piece, self.axis, self.error_in = piece, axis, _REACH * piece.terrain.error_in
        near = [
            figure for figure in parties if piece.inside_by_in(figure.centre) > -2 * self.error_in - figure.reach_in
        ]
        self.inside = [figure for figure in near if piece.holds(figure.centre)]
        self.outside = [figure for figure in near if figure not in self.inside]
        self.is_touched = any(overlaps(figure, piece) for figure in near)

    def widest(self) -> Outline:
        """It may take in a model that stands beside it."""
        return tuple(swollen(self.piece, self.error_in))

    def wider(self) -> Outline:
        return self._short_of_models(lambda share: swollen(self.piece, share * self.error_in))

    def narrower(self, way: int) -> Outline:
        """Off the axis by the shorter way (1) or the other (-1). A thin wall cannot shrink, so it slides instead."""
        thinning_in = min(self.error_in, most_thinning_in(self.piece))
        thin = Region(swollen(self.piece, -thinning_in))
        lefts_in = [self.axis.local(point)[1] for point in thin.points]
        slide_in = (self.error_in - thinning_in) * (way if max(lefts_in) > -min(lefts_in) else -way)
        dx, dy = heading(self.axis.facing_deg + 90)
        return self._short_of_models(lambda share: thin.shifted(dx * slide_in * share, dy * slide_in * share).points)

    def parted(self) -> Outline | None:
        """If the axis crosses it at a neck, it may be two pieces with a gap between. This is one of them."""
        error_in, (forward_in, _) = self.piece.terrain.error_in, self.axis.local(self.piece.centre)

        def across(left_in: float) -> list[Point]:
            return [self.axis.point(forward_in + way * self.piece.reach_in, left_in) for way in (-1, 1)]

        def width_in(left_in: float) -> float:
            return length_inside_in([self.piece], *across(left_in))

        if not 0 < (neck_in := min(width_in(way * self.error_in) for way in (-1, 0, 1))) < _WIDEST_NECK * error_in:
            return None
        if any(_NECK * max(width_in(way * off * error_in) for off in _BODIES_AT) < neck_in for way in (-1, 1)):
            return None
        part = clipped(self.piece, *across(self.error_in))
        return tuple(part.points) if part else None

    def along(self, way: int, shut_out: Sequence[Figure[Any]] = ()) -> Outline:
        """Slid forwards (1) or backwards (-1), and as much further as leaves behind the models in `shut_out`."""
        dx, dy = heading(self.axis.facing_deg + 90 - 90 * way)
        slide_in, across_in = self.error_in, 2 * self.piece.reach_in
        for figure in shut_out:
            x, y = figure.centre
            behind = spans(self.piece, figure.centre, (x - dx * across_in, y - dy * across_in))
            slide_in = max(slide_in, figure.reach_in + (behind[0][1] if behind else 0))
        return self.piece.shifted(dx * slide_in, dy * slide_in).points

    def _short_of_models(self, outline: Callable[[float], Sequence[Point]]) -> Outline:
        """As far as it goes before it takes in a model's centre, since no model stands inside a wall."""
        kept: Sequence[Point] = self.piece.points
        for share in _SHARES if self.outside else _SHARES[-1:]:
            region = Region(outline(share))
            if any(region.holds(figure.centre) for figure in self.outside):
                break
            kept = region.points
        return tuple(kept)
