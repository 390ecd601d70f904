"""Terrain that lies between a viewer and a target without hiding it."""

import math
from collections.abc import Iterator

from ...geometry import Point, Region, Segment, along, between, gap_in, length_inside_in, spans, within
from ...geometry.gaps import least_gap_in
from .seeing import Lookout
from .settings import CoverRule, Model, Piece
from .solids import across

READING = (
    "Terrain is in between if a line from the viewer's centre to the target's base passes over it. "
    "Each target is judged from the nearest model that sees it."
)
_INSIDE_SHARE = 0.001
_ACROSS_THE_BASE = (0.0, -0.5, 0.5, -0.999, 0.999)


def has_cover(lookout: Lookout, rule: CoverRule, viewer: Model, target: Model) -> bool:
    if rule.not_within_in is not None and within(gap_in(viewer, target), rule.not_within_in):
        return False
    pieces = [piece for piece in _may_intervene(lookout, viewer, target) if piece.traits.cover]
    if (near_in := rule.near_target_in) is not None:
        near = (piece for piece in pieces if within(least_gap_in(piece, target), near_in))
        stretches = (stretch for piece in near for stretch in _stretches(piece, viewer, target))
        return any(within(gap_in(Region(stretch), target), near_in) for stretch in stretches)
    return any(
        lookout.is_in(target, piece) or (not lookout.is_in(viewer, piece) and any(_stretches(piece, viewer, target)))
        for piece in pieces
    )


def is_obscured(lookout: Lookout, rule: CoverRule, viewer: Model, target: Model) -> bool:
    surroundings = [model.grown(rule.obscured_beyond_in or 0) for model in (viewer, target)]
    return any(
        not within(math.dist(*stretch), length_inside_in(surroundings, *stretch))
        for piece in _may_intervene(lookout, viewer, target)
        if piece.traits.heavy
        for stretch in _stretches(piece, viewer, target)
    )


def _may_intervene(lookout: Lookout, viewer: Model, target: Model) -> list[Piece]:
    """A piece that both models stand above is not in between."""
    floor_in = min(viewer.z_in, target.z_in) if lookout.rule.kind == "true" else 0
    return [piece for piece in between(viewer, target, lookout.pieces) if not 0 < (piece.height_in or 0) <= floor_in]


def _stretches(piece: Piece, viewer: Model, target: Model) -> Iterator[Segment]:
    """Where lines from the viewer's centre to the target run over the piece."""
    eye = viewer.centre
    for aim in _aims(piece, eye, target):
        length_in = math.dist(eye, aim)
        for enters, leaves in spans(piece, eye, aim):
            yield along(eye, aim, enters / length_in), along(eye, aim, leaves / length_in)


def _aims(piece: Piece, eye: Point, target: Model) -> Iterator[Point]:
    """Points spread across the target, and those behind the piece's corners, so that no thin post is missed."""
    yield from across(target, eye, _ACROSS_THE_BASE)
    apart_in = math.dist(eye, target.centre)
    for corner in piece.points:
        inside = along(corner, piece.centre, _INSIDE_SHARE)
        if 0 < (off_in := math.dist(eye, inside)) < apart_in:
            aim = along(eye, inside, apart_in / off_in)
            if target.holds(aim):
                yield aim
