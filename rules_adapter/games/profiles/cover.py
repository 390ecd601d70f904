"""Terrain that lies between a viewer and a target without hiding it."""

import math
from collections.abc import Iterator

from ...geometry import Region, Segment, along, between, gap_in, joined, spans, within
from .seeing import Lookout
from .settings import CoverRule, Model, Piece
from .solids import across

READING = (
    "Terrain is in between if a line from the viewer's centre to the target's base passes over it. "
    "Each target is judged from the nearest model that sees it."
)
_ACROSS_THE_BASE = (0.0, -0.5, 0.5, -0.999, 0.999)


def has_cover(lookout: Lookout, rule: CoverRule, viewer: Model, target: Model) -> bool:
    if rule.not_within_in is not None and within(gap_in(viewer, target), rule.not_within_in):
        return False
    for piece, stretch in _intervening(lookout, viewer, target):
        if not piece.traits.cover:
            continue
        if rule.near_target_in is not None:
            if within(gap_in(Region(stretch), target), rule.near_target_in):
                return True
        elif lookout.is_in(target, piece) or not lookout.is_in(viewer, piece):
            return True
    return False


def is_obscured(lookout: Lookout, beyond_in: float, viewer: Model, target: Model) -> bool:
    for piece, (start, end) in _intervening(lookout, viewer, target):
        if piece.traits.heavy:
            near = [span for model in (viewer, target) for span in spans(model.grown(beyond_in), start, end)]
            if not within(math.dist(start, end), sum(leaves - enters for enters, leaves in joined(near))):
                return True
    return False


def _intervening(lookout: Lookout, viewer: Model, target: Model) -> Iterator[tuple[Piece, Segment]]:
    """The stretches of terrain under lines to the target: spread across it, and through the terrain's corners."""
    floor_in = min(viewer.z_in, target.z_in) if lookout.rule.kind == "true" else 0
    for piece in between(viewer, target, lookout.pieces):
        if piece.height_in is not None and 0 < piece.height_in <= floor_in:
            continue
        eye, apart_in = viewer.centre, math.dist(viewer.centre, target.centre)
        aims = across(target, eye, _ACROSS_THE_BASE)
        for corner in piece.points:
            inside = along(corner, piece.centroid, 0.001)
            if 0 < (off_in := math.dist(eye, inside)) < apart_in and target.holds(
                aim := along(eye, inside, apart_in / off_in)
            ):
                aims.append(aim)
        for aim in aims:
            length_in = math.dist(eye, aim)
            for enters, leaves in spans(piece, eye, aim):
                yield piece, (along(eye, aim, enters / length_in), along(eye, aim, leaves / length_in))
